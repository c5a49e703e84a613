#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "world/transaction.hpp"

/// What a Jira site stores. Ids are strings of digits, and times are RFC 3339. An unset field is left out.
namespace sandlot::jira {

/// Fields of one shape, with spaces between their names.
struct Run {
  expr::Shape shape;
  std::string_view names;
};

std::vector<expr::Field> declare(std::initializer_list<Run> runs, std::vector<expr::Field> fields = {});

/// By `accountId`. Indexes: "handle", "email" (in lower case).
const Collection& users();
/// By name, in lower case.
const Collection& groups();

// The rest are by `id_key`, and their ids rise with time.

/// Index: "key".
const Collection& projects();
/// Index of both: "project" (`key_in(project_id, id)`).
const Collection& components();
const Collection& versions();
/// Indexes: "key", "project" (`key_in(project_id, id)`), "parent" (`key_in(parent_id, id)`), "rank", "key_order",
/// "project_rank", "open_sprint".
const Collection& issues();
/// Indexes: "inward" and "outward" (`key_in(inward_id, id)` and so on).
const Collection& issue_links();

// The parts of an issue. Each has `issue_id`, `issue_key`, `project`, and the index "issue" (`key_in(issue_id, id)`).

const Collection& comments();
const Collection& worklogs();
const Collection& attachments();
const Collection& remote_links();
/// These two also have the index "account".
const Collection& watchers();
const Collection& votes();
const Collection& notifications();
/// Its `items` are as the API shows them.
const Collection& changelog();

/// By "ENTITY/ID/KEY", where the entity is "issue", "comment", "worklog" or "project".
const Collection& properties();
/// Hidden. The bytes of attachments.
const Collection& attachment_contents();
/// Hidden. The site's settings and counters, by name.
const Collection& settings();

std::vector<const Collection*> core_collections();

/// An id, as a string or a number, padded so that keys sort as numbers. Empty for what cannot be an id.
std::string id_key(const Value& id);
/// With a null `id`, what all the keys of one owner start with.
std::string key_in(const Value& owner_id, const Value& id = {});
/// An issue's key in a form that sorts by number: "ENG/0000000012".
std::string key_order(const Value& issue);
/// The next id of a sequence, from "10000".
Value next_id(Transaction& tx, std::string_view sequence);
/// An id as the number that some replies have.
Value id_number(const Value& id);

/// Null if there is no such record, as is the next.
Value find_by_id(const World& world, const Collection& collection, const Value& id);
/// In an index whose keys are in lower case.
Value find_in_any_case(const World& world, const Collection& collection, std::string_view index, std::string_view key);

/// What an index holds under one owner's id, oldest first.
std::vector<Value> owned_by(const World& world, const Collection& collection, std::string_view index, const Value& id);
std::vector<Value> parts_of(const World& world, const Collection& collection, const Value& issue);
std::vector<Value> all_of(const World& world, const Collection& collection);

/// Stores a record under its `id`, without its null members.
Value put_record(Transaction& tx, const Collection& collection, const Value& record,
                 Authorship authorship = Authorship::direct);

}  // namespace sandlot::jira
