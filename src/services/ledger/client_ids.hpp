#pragma once

#include <string_view>

namespace sandlot::ledger {

/// Axorum's clients name a transaction "txn_" and a UUIDv7 in base 32. The digits of the first such id, or none.
std::string_view find_client_id(std::string_view text);

}  // namespace sandlot::ledger
