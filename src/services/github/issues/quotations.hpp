#pragma once

#include "world/transaction.hpp"

/// Timelines are hidden from checks, but go on showing words that have since been edited or deleted everywhere else.
namespace sandlot::github {

/// One record for each text that a repository's timelines quote, by `key_in(the repository's id, the text's hash)`.
const Collection& quotations();

/// Keeps what an event with these details quotes, if anything.
void note_quotation(Transaction& tx, const Value& issue, const Value& details);

}  // namespace sandlot::github
