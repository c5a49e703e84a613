#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/paging.hpp"
#include "world/transaction.hpp"

/// The collections, and how their records are keyed and found. A field that is unset is left out of a record.
namespace sandlot::zendesk {

const Collection& tickets();
const Collection& comments();  ///< Keyed by ticket, and then by id
const Collection& audits();    ///< Likewise
const Collection& disclosures();
const Collection& attachments();
const Collection& users();
const Collection& identities();
const Collection& organizations();
const Collection& organization_memberships();
const Collection& groups();
const Collection& group_memberships();
const Collection& ticket_fields();
const Collection& macros();
const Collection& views();

// Hidden from checks.
const Collection& deleted_tickets();
const Collection& deleted_users();
const Collection& attachment_contents();
const Collection& job_statuses();
const Collection& idempotency_keys();
const Collection& settings();
const Collection& outbox();

std::vector<const Collection*> all_collections();

/// Sorts as the number does.
std::string key_of(const Value& id);
/// What starts the keys of all that belongs to a record, in an index or in `comments` and `audits`.
std::string prefix_of(const Value& id);
/// The same for a text, whatever its case.
std::string text_prefix(std::string_view text);

/// Null if there is none.
Value find_record(const World& world, const Collection& collection, const Value& id);
/// Refuses with RecordNotFound if there is none.
Value get_record(const World& world, const Collection& collection, const Value& id);
/// Those whose `field`, which has an index of that name, is `value`: an id, or a text in any case.
std::vector<Value> all_with(const World& world, const Collection& collection, std::string_view field,
                            const Value& value);
Value first_with(const World& world, const Collection& collection, std::string_view field, const Value& value);

/// Ids other than those of tickets do not fit in 32 bits.
Value next_id(Transaction& tx);
/// In whole seconds.
Value stamp(Time time);

/// "/api/v2/PATH.json" as a whole address.
Value api_url(std::string_view path);
Value api_url(std::string_view kind, const Value& id);
/// These fields of a record, which have spaces between them, with null for those that are unset.
Value pick(const Value& record, std::string_view names);
/// The strings among these values and in their lists and maps, a line for each.
Value prose_of(const std::vector<Value>& values);

}  // namespace sandlot::zendesk
