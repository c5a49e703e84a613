#pragma once

#include "world/transaction.hpp"

namespace sandlot::slack {

/// Puts a user who is no member into the channel, with Slack's notice, and returns the channel.
Value add_member(Transaction& tx, const Value& channel, const Value& user, const Value& inviter = {});

/// The direct message between two users. If they have none, Slack opens it by itself.
Value open_dm(Transaction& tx, const Value& user_id, const Value& other_id);

}  // namespace sandlot::slack
