#pragma once

#include "value/document.hpp"
#include "world/transaction.hpp"

namespace sandlot::github {

/// Fills a world from the `github` section of its file.
void seed(Transaction& tx, const Node& section);

/// Of a person's token, and of the agent's unless the file says otherwise. Only roles then limit the caller.
const Value& full_scopes();

}  // namespace sandlot::github
