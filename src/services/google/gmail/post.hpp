#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/gmail/mailbox.hpp"
#include "services/google/gmail/mime/compose.hpp"

/// How mail travels: from its sender, into mailboxes, and on through their filters, forwarding and vacation replies.
namespace sandlot::google::gmail {

/// The mail as Gmail keeps it for the owner of a mailbox: from an address of theirs, with a Date and a Message-ID.
/// Refuses malformed recipients.
Value stamp(Transaction& tx, std::string_view mailbox, std::string_view raw);
/// The same for a letter, whose sender is believed.
Value stamp(Transaction& tx, mime::Letter letter, std::optional<Time> time = {});

/// Returns the sender's copy. Refuses a mail without recipients.
Value send(Transaction& tx, const Value& mail, Placement placement);
/// Sends what Gmail writes by itself because of the caller's settings, such as a request for confirmation.
void send_notice(Transaction& tx, std::string_view to, std::string subject, std::string text);

/// Puts a mail into a mailbox and lets its rules act, unless it has already come. Returns the mailbox's copy.
Value receive(Transaction& tx, const Value& mail, Placement placement);

std::vector<TimerAction> timer_actions();

}  // namespace sandlot::google::gmail
