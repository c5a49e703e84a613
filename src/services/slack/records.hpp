#pragma once

#include <string>
#include <string_view>

#include "services/common/lookup.hpp"
#include "world/world.hpp"

/// What a Slack workspace stores.
namespace sandlot::slack {

/// By id. Indexes: "handle", "name", "email".
const Collection& users();
/// Channels and direct messages, by id. Indexes: "name" (channels), "party" (direct messages; see `party_key`).
const Collection& channels();
/// By `ts`. Indexes: "history" (`key_in(channel, ts)`), "thread" (`key_in(thread_ts, ts)`, of replies).
const Collection& messages();
/// By `key_in(ts, key_in(name, user))`.
const Collection& reactions();
/// By id. Index: "queue" (`key_in(channel, key_in(post_at, id))`).
const Collection& scheduled_messages();

/// Hidden. What stands in for a deleted message while it has replies, with the keys and the "history" of `messages`.
/// It is no message, so that a check for a message's presence cannot be met by its remains.
const Collection& tombstones();
/// Hidden. "team", "app", "retired_ts", and the timer of each scheduled message under its id.
const Collection& workspace();

/// `{id, name, domain}`.
Value team(const World& world);
/// `{scopes, profile, uninstalled}`, where the profile is the `bot_profile` of the agent's messages.
Value app(const World& world);

/// The key of one of the things that `owner` holds. With an empty `key`, what all of those start with.
std::string key_in(std::string_view owner, std::string_view key);
/// The same for the same user ids in any order.
std::string party_key(const Value& members);

inline bool is_reply(const Value& message) {
  return !message["thread_ts"].is_null() && message["thread_ts"] != message["ts"];
}

}  // namespace sandlot::slack
