#pragma once

#include <string>
#include <vector>

#include "world/transaction.hpp"

/// How Google's other APIs send mail: invitations, replies to them, and notices of sharing.
namespace sandlot::google::gmail {

struct Attachment {
  std::string filename;
  std::string type;  ///< "text/calendar"
  std::string bytes;
};

struct Notice {
  std::string from_name;
  std::string from;             ///< An address, which need not have an account
  std::vector<std::string> to;  ///< Addresses. Those without an account are passed over.
  std::string subject;
  std::string text;
  std::vector<Attachment> attachments;
};

/// Puts the message, unread, into each recipient's mailbox, where their filters and forwarding act on it. The sender
/// keeps no copy, and the writes are derived. What it shows to `to` is for the caller to `disclose`.
void deliver(Transaction& tx, const Notice& notice);

}  // namespace sandlot::google::gmail
