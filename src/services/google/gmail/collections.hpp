#pragma once

#include <string_view>
#include <vector>

#include "world/world.hpp"

/// Each record names its owner's address as `mailbox`. Messages are keyed by their id, and the rest by `key_in`.
namespace sandlot::google::gmail {

/// A record for each copy in a mailbox. The only ones that count as a caller's creation are those that were sent.
const Collection& messages();
const Collection& drafts();
/// What was put into a mailbox without being sent.
const Collection& imports();
const Collection& labels();
const Collection& filters();
const Collection& forwarding_addresses();
const Collection& send_as();
const Collection& delegates();
/// One record for each mailbox, under its address.
const Collection& mail_settings();
/// Hidden. By mailbox and id.
const Collection& history();
/// Hidden. A mailbox's `messages`, `threads` and `historyId` under its address, and when it last answered a sender.
const Collection& tallies();

std::vector<const Collection*> all_collections();

/// The indexes of messages. Each system label that is listed often has one too, by date and under its id.
namespace by {
inline constexpr const char* date = "date";
inline constexpr const char* thread = "thread";
inline constexpr const char* message_id = "message_id";
inline constexpr std::string_view labels = "DRAFT STARRED SPAM TRASH UNREAD SENT INBOX";
}  // namespace by

}  // namespace sandlot::google::gmail
