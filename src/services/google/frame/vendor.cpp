#include "services/google/frame/vendor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sandlot::google {
namespace {

/// Empty if no line has this first word.
std::string_view find_line(std::span<const std::string_view> lines, std::string_view word) {
  const auto found = std::ranges::lower_bound(lines, word);
  return found != lines.end() && found->substr(0, found->find(' ')) == word ? *found : std::string_view();
}

}  // namespace

std::optional<VendorMethod> find_method(std::string_view id) {
  const std::string_view line = find_line(vendor_routes(), id);
  if (line.empty()) return {};
  const auto words = split(line, ' ');
  return VendorMethod{words[3], words[4].starts_with('u'), words[4].ends_with('d'), {words.begin() + 5, words.end()}};
}

std::string_view field_type(std::string_view api, std::string_view schema, std::string_view field) {
  if (field.find_first_of(" :") != std::string_view::npos) return {};
  const std::string_view line = find_line(vendor_schemas(), fmt::format("{}.{}", api, schema));
  const std::size_t found = line.find(fmt::format(" {}:", field));
  if (found == std::string_view::npos) return {};
  const std::string_view rest = line.substr(found + field.size() + 2);
  return rest.substr(0, rest.find(' '));
}

std::string camel_case(std::string_view name) {
  std::string camel;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool is_joint = name[at] == '_' && at + 1 < name.size() && is_ascii_lower(name[at + 1]);
    camel += is_joint ? static_cast<char>(name[++at] - 'a' + 'A') : name[at];
  }
  return camel;
}

}  // namespace sandlot::google
