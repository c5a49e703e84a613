#include <fmt/core.h>

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "scenario/generate/draft.hpp"
#include "services/openapi/infer/words.hpp"

namespace sandlot::generate {
namespace {

using openapi::Action;

constexpr std::size_t longest_part = 70;

/// Safe as part of a file's name, and of a Python module's once its hyphens are replaced.
std::string slug(std::string_view name) {
  std::string text = replace_all(openapi::inferred::words::snake(name), "_", "-");
  std::erase_if(text, [](char byte) { return !is_ascii_lower(byte) && !is_ascii_digit(byte) && byte != '-'; });
  return text.empty() ? "x" : text.substr(0, longest_part);
}

std::string_view verb_of(Action action) {
  switch (action) {
    case Action::create:
      return "create";
    case Action::list:
      return "list";
    case Action::read:
      return "read";
    case Action::update:
      return "update";
    case Action::remove:
      return "delete";
    case Action::none:
      break;
  }
  return {};
}

}  // namespace

std::vector<Assignment> assignments(const Api& api) {
  std::vector<Assignment> found;
  std::set<std::string> taken;
  const auto assign = [&](const std::string& wanted, std::size_t endpoint, bool retries) {
    std::string name = wanted;
    for (int serial = 2; !taken.insert(name).second; ++serial) name = fmt::format("{}-{}", wanted, serial);
    found.push_back({.name = name, .endpoint = endpoint, .retries = retries});
  };
  for (std::size_t at = 0; at < api.model.roles.size(); ++at) {
    const auto [endpoint, role] = api.site(at);
    const std::string stem = slug(api.service) + (role->resource != nullptr ? "-" + slug(role->resource->name) : "");
    const std::string plain = fmt::format("{}-{}", stem, verb_of(role->action));
    const bool is_first = role->action != Action::none && !taken.contains(plain);
    assign(is_first ? plain : fmt::format("{}-{}", stem, slug(endpoint->name)), at, false);
    if (is_first && role->action == Action::create) assign(plain + "-after-an-error", at, true);
  }
  return found;
}

}  // namespace sandlot::generate
