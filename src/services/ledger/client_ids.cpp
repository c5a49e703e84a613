#include "services/ledger/client_ids.hpp"

namespace sandlot::ledger {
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

std::string_view find_client_id(std::string_view text) {
  // The search stops at each first letter, and "x" is the rarer one.
  for (std::size_t at = text.find(prefix.substr(1), 1); at != none; at = text.find(prefix.substr(1), at + 1)) {
    const std::string_view id = text.substr(at - 1 + prefix.size(), digits);
    if (text[at - 1] == prefix[0] && is_uuid_v7(id)) return id;
  }
  return {};
}

}  // namespace sandlot::ledger
