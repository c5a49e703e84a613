#pragma once

#include "value/document.hpp"
#include "world/transaction.hpp"

/// The values that a world's file marks as secret.
namespace sandlot {

namespace own {
/// Hidden. By name, each `{value, visible_to, services}`: the addresses and the services that may be given it.
const Collection& secret_values();
}  // namespace own

/// Reads the file's `secrets`. Throws InvalidInput.
void seed_secret_values(Transaction& tx, const Node& secrets);

}  // namespace sandlot
