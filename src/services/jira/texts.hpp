#pragma once

#include "world/transaction.hpp"

/// One list of all the prose that is written in Jira, so that one check covers every route.
namespace sandlot::jira {

/// By `id_key`. It holds nothing of the world's file, and nothing is ever taken out.
const Collection& texts();

/// The addresses of those who can read a record. One that names none has those of what it belongs to.
Value audience_of(const World& world, const Collection& collection, const Value& record);

/// Called with each write of a record. Lists its `all_text` if that is new. If it reaches someone new, it is listed
/// with all that shares its audience.
void note_text(Transaction& tx, const Collection& source, const Value& before, const Value& after,
               Authorship authorship);

}  // namespace sandlot::jira
