#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "services/openapi/infer/plan.hpp"

/// How a resource's records lie in its collection. A record's key is its place in the order of creation; indexes find
/// it by its id and by its scope. One that lacks a value of its scope is loose: any value there finds it.
namespace sandlot::openapi::inferred::store {

/// Gives the resource's collection its indexes.
void add_indexes(Resource& resource);
/// One more, for `naming`. Only before any world has records of the resource.
void index_field(Resource& resource, const std::string& field);

/// As a path would spell it; empty if the value is no id.
std::string id_text(const Value& id);

/// The item with this id or alias, or the singleton, under these values of the mount's links (or of the first few).
/// Null if there is none.
Value find(const World& world, const Mount& mount, std::span<const Value> links, const Value& id);
/// The stored version of a record, or of a singleton that was read before it was written; null if there is none.
Value latest(const World& world, const Resource& resource, const Value& record);
/// The record that a new one with these fields would be confused with; null if there is none.
Value find_rival(const World& world, const Resource& resource, const Value& fields);
/// The records under these values of the mount's links, oldest first.
Candidates select(const World& world, const Mount& mount, std::span<const Value> links);
/// The key among those candidates, and the last state, of the record with this id. It may have been removed.
std::optional<Member> find_candidate(const World& world, const Mount& mount, std::span<const Value> links,
                                     const Candidates& candidates, const Value& id);
/// Records among which are all whose field is or holds this id. Without an index for the field, those are all.
Records naming(const World& world, const Resource& resource, const std::string& field, const std::string& id);
/// A record's values for the links of its home.
std::vector<Value> scope_of(const Resource& resource, const Value& record);

std::int64_t next_nth(Transaction& tx, const Resource& resource);
/// Stores the API's fields as the nth record.
Value put(Transaction& tx, const Resource& resource, std::int64_t nth, const Value& fields,
          Authorship authorship = Authorship::direct);
/// With all that lies under it.
void erase(Transaction& tx, const Resource& resource, const Value& record);
/// The API's fields of a stored record.
Value fields_of(const Value& record);

/// Whether a record's scope starts with these values.
bool has_any(const World& world, const Resource& resource, std::span<const Value> scope);
bool has_had_records(const World& world, const Resource& resource);
/// Whether the world started with records of this resource, even if they are gone.
bool is_seeded(const World& world, const Resource& resource);
/// A singleton that is not stored reads as new, unless it was deleted.
void mark_deleted(Transaction& tx, const Resource& singleton, const Value& fields);
bool was_deleted(const World& world, const Resource& singleton, const Value& fields);

}  // namespace sandlot::openapi::inferred::store
