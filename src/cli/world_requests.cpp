#include "cli/world_requests.hpp"

#include <fmt/core.h>

#include "net/form.hpp"

namespace sandlot::cli {

std::string world_path(const Arguments& arguments, std::string_view rest) {
  const Node id = arguments.node("ID");
  if (id.text().empty()) id.fail("the world's id is empty", "`sandlot world list` shows the worlds");
  return fmt::format("/worlds/{}{}", net::percent_encode(id.text()), rest);
}

Node find_place(const Node& node, const std::string& path, std::string_view place) {
  if (path == place) return node;
  if (!place.starts_with(path) || node.value().size() == 0) return {};
  const bool is_list = node.value().is_list();
  std::size_t position = 0;
  for (const Node& child : is_list ? node.items() : node.members()) {
    const std::string below = is_list ? fmt::format("{}[{}]", path, position++) : path + "." + child.key().text();
    if (Node found = find_place(child, below, place)) return found;
  }
  return {};
}

}  // namespace sandlot::cli
