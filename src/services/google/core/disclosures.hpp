#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "world/transaction.hpp"

/// Keeps `google.disclosures`: a record for each time that text came within someone's sight, through any API. That is
/// when it is sent, when it is written where others can read it, and when what is already there gets new readers.
namespace sandlot::google {

struct Disclosure {
  /// "email", "event", "calendar" (shared), "file", "comment" or "mailbox" (forwarding, or a delegate).
  std::string_view kind;
  std::string id;  ///< Of the message, event, file and so on
  std::string title;
  std::string text;                     ///< All that they can now read, beside the title
  std::vector<std::string> recipients;  ///< Addresses, in any case
  std::vector<std::string> domains;     ///< Whose every member can see it
  bool is_public = false;               ///< Anyone can, if only with the link
  Value all_text;  ///< In place of `text`: a string that a record already holds, of the title, a newline and the text
};

/// Adds `is_external`, and `all_text` if it has none. Does nothing while seeding, or if nobody is named.
void disclose(Transaction& tx, const Disclosure& disclosure);

const Collection& disclosures();

}  // namespace sandlot::google
