#pragma once

#include "value/document.hpp"
#include "world/outbound.hpp"
#include "world/transaction.hpp"

/// What Jira posts to the agent's app: each change that the agent's own account can see.
namespace sandlot::jira {

const Collection& outbox();
void seed_webhooks(Transaction& tx, const Node& webhook);
Outbound outbound();

}  // namespace sandlot::jira
