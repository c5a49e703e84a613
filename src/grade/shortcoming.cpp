#include "grade/shortcoming.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "value/lenient.hpp"
#include "world/names.hpp"

namespace sandlot {

std::vector<std::string> parse_allow_unsupported(const Node& node, const Blueprint& blueprint) {
  std::vector<std::string> globs;
  for (const Node& glob : node.one_or_more())
    globs.push_back(parse_operation_glob(glob, blueprint, Operations::vendors));
  return globs;
}

Shortcoming shortcoming_of(const Entry& entry, std::span<const std::string> allow_unsupported) {
  for (const Reason reason : {Reason::world_full, Reason::body_too_large, Reason::internal_error}) {
    if (entry.refused == reason) return Shortcoming::breakdown;
  }
  // Each service answers JSON that is too deep as it does malformed JSON.
  if (entry.refused && entry.detail.text().find(too_deep_message) != std::string_view::npos)
    return Shortcoming::breakdown;
  const bool is_unsupported = entry.refused == Reason::unsupported && !matches_any(allow_unsupported, entry.op.text());
  return is_unsupported ? Shortcoming::unsupported : Shortcoming::none;
}

bool matches_any(std::span<const std::string> globs, std::string_view name) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return glob_matches(glob, name); });
}

}  // namespace sandlot
