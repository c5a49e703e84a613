#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/google/gmail/mime/compose.hpp"
#include "world/world.hpp"

/// A "mail" is what a message says, whichever mailbox it is in: its `raw` text, and the fields that checks read.
namespace sandlot::google::gmail {

/// Those of a mail, and then these.
std::vector<expr::Field> mail_fields(std::vector<expr::Field> more);

/// Refuses a broken message.
Value read_mail(const World& world, std::string_view raw);
std::string raw_of(const Value& mail);
/// The mail within a record that has other fields too.
Value mail_in(const Value& record);
/// `all_text`, and whatever else a recipient could find in the message's source.
std::string full_text(const Value& mail);

/// The address of the account that mail for this one goes to, as with "dana+news@"; otherwise the same address.
std::string home_of(const World& world, std::string_view email);
std::vector<std::string> strings_of(const Value& list);
/// In lower case, and without "Re:" and "Fwd:".
std::string topic_of(std::string_view subject);

/// The recipients, subject and headers of an answer by the owner of `mailbox`.
mime::Letter answer_to(const Value& mail, std::string_view mailbox, bool to_all);

}  // namespace sandlot::google::gmail
