#pragma once

#include <string_view>

#include "world/transaction.hpp"

/// What handlers tell the agent's app. The payload is made only if an app listens, from the world just after the call,
/// and gets its `action`, `repository`, `organization`, `installation` and `sender` then.
namespace sandlot::github {

/// `type` is "push", "create", "delete", "status", "check_run.completed", "release.published" and so on. `members` are
/// the rest of the payload, as the app is to see them. `records` are more of it, as they are stored: a `comment`, a
/// `label`, a `milestone` or an `assignee`.
void announce(Transaction& tx, const Value& repository, std::string_view sender, std::string_view type,
              const Value& members, const Value& records = {});

/// Likewise, with an issue's or pull request's record. A type that starts with "pull_request" gets `pull_request` (and
/// `number`), and any other `issue`.
void announce_about(Transaction& tx, const Value& issue, std::string_view sender, std::string_view type,
                    const Value& members = {}, const Value& records = {});

}  // namespace sandlot::github
