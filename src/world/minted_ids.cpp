#include "world/minted_ids.hpp"

namespace sandlot {
namespace {

constexpr std::string_view prefix = "txn_";
constexpr std::size_t digits = 26;
constexpr std::size_t none = std::string_view::npos;

/// The eleventh digit holds the UUID's version and one more bit.
bool is_uuid_v7(std::string_view text) {
  return text.size() == digits && (text[10] == 'e' || text[10] == 'f') &&
         text.find_first_not_of("0123456789abcdefghjkmnpqrstvwxyz") == none;
}

}  // namespace

std::optional<std::string> MintedIds::numbered(std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  // The search stops at each first letter, and "x" is the rarer one.
  for (std::size_t at = text.find(prefix.substr(1), 1); at != none; at = text.find(prefix.substr(1), at + 1)) {
    const std::size_t start = at - 1 + prefix.size();
    const std::string_view id = text.substr(start, digits);
    if (text[at - 1] != prefix[0] || !is_uuid_v7(id)) continue;
    const std::size_t number = numbers_.try_emplace(std::string(id), numbers_.size()).first->second;
    out.append(text, copied, start - copied).append("#").append(std::to_string(number));
    copied = start + digits;
  }
  if (copied == 0) return {};
  return out.append(text, copied);
}

}  // namespace sandlot
