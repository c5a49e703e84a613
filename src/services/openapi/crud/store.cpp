#include "services/openapi/crud/store.hpp"

#include <algorithm>
#include <functional>

#include "services/openapi/infer/words.hpp"

namespace sandlot::openapi::inferred::store {
namespace {

constexpr std::string_view by_id = "id";
constexpr std::string_view by_scope = "scope";
constexpr std::string_view loose = "?";
constexpr std::size_t usual_text_bytes = 256;

std::string key_of(std::int64_t nth) {
  constexpr std::size_t digits = 10;
  std::string key = std::to_string(nth);
  return key.insert(0, digits - std::min(digits, key.size()), '0');
}

std::string key_of(const Value& record) { return key_of(record[order_field].integer()); }

/// How the key of an index by id starts. A longer id is hashed, so that with `key_end` the key fits inside the tree's
/// node, and a search reads half as much memory. Ids that differ may therefore start alike.
std::string key_start(std::string_view id) {
  constexpr std::size_t room = 7;
  std::string start(1, static_cast<char>(std::min(id.size(), room + 1)));
  if (id.size() <= room) return start.append(id);
  const std::size_t hash = std::hash<std::string_view>()(id);
  for (std::size_t at = 0; at < room; ++at) start += static_cast<char>(hash >> (8 * at));
  return start;
}

/// The key with the record's place in the order of creation, in six bytes.
std::string key_end(std::string key, const Value& record) {
  const auto nth = static_cast<std::uint64_t>(record[order_field].integer());
  for (std::size_t at = 6; at-- > 0;) key += static_cast<char>(nth >> (8 * at));
  return key;
}

std::string by_field(std::string_view field) { return std::string("field ").append(field); }

bool has_index(const Collection& collection, std::string_view name) {
  return std::ranges::count(collection.indexes, name, &Index::name) > 0;
}

std::string own_id(const Resource& resource, const Value& record) {
  return resource.is_singleton ? std::string() : id_text(record[resource.id_field]);
}

bool is_in_scope(const Resource& resource, std::string_view field) {
  return std::ranges::count(resource.traits->scope(), field, &Link::field) > 0;
}

/// One part of a scope's key. No part is the start of another.
std::string part(const std::string& id) { return std::to_string(id.size()) + ":" + id; }

std::string scope_key(std::span<const Value> values) {
  std::string key;
  for (const Value& value : values) {
    const std::string id = id_text(value);
    if (id.empty()) return std::string(loose);
    key += part(id);
  }
  return key;
}

void for_each_under(const Records& index, std::string_view prefix, auto&& visit) {
  index.ascend(prefix,
               [&](const Value& key, const Value& record) { return key.text().starts_with(prefix) && visit(record); });
}

Value first_under(const Records& index, std::string_view prefix, auto&& is_wanted) {
  Value found;
  for_each_under(index, prefix, [&](const Value& record) {
    if (is_wanted(record)) found = record;
    return found.is_null();
  });
  return found;
}

/// Those that an index has under the prefix, and its loose ones, by their own keys.
Records under_or_loose(const Records& index, std::string_view prefix) {
  Records records;
  for (const std::string_view start : {prefix, loose}) {
    for_each_under(index, start, [&](const Value& record) {
      records.assign(key_of(record), record);
      return true;
    });
  }
  return records;
}

/// Whether a field names the item: by its id, by an object with that id, or among several.
bool refers_to(const Value& field, const std::string& id) {
  return id_text(field) == id ||
         std::ranges::any_of(field.items(), [&](const Value& one) { return id_text(one) == id; });
}

bool is_under(const Value& record, const Mount& mount, std::span<const Value> links) {
  for (std::size_t at = 0; at < links.size(); ++at) {
    const std::string& field = mount.links[at].field;
    const std::string id = id_text(links[at]);
    if (id.empty() || refers_to(record[field], id)) continue;
    if (!id_text(record[field]).empty() || !is_in_scope(*mount.resource, field)) return false;
  }
  return true;
}

/// Whether the links are the start of the resource's scope, so that an index has their records together.
bool follow_scope(const Mount& mount, std::span<const Value> links) {
  const auto& scope = mount.resource->traits->scope();
  if (links.size() > scope.size() || scope_key(links) == loose) return false;
  return std::ranges::equal(std::span(mount.links).first(links.size()), std::span(scope).first(links.size()), {},
                            &Link::field, &Link::field);
}

/// Records among which are all that lie under the links: as few as the indexes allow.
Records narrowed(const World& world, const Mount& mount, std::span<const Value> links) {
  const Resource& resource = *mount.resource;
  if (follow_scope(mount, links)) return under_or_loose(world.index(resource.collection, by_scope), scope_key(links));
  const std::string& field = mount.links[links.size() - 1].field;
  const std::string id = id_text(links.back());
  return id.empty() || is_in_scope(resource, field) ? world.records(resource.collection)
                                                    : naming(world, resource, field, id);
}

void gather_text(const Value& value, std::string& text) {
  if (!value.text().empty() && !text.empty()) text += '\n';
  text += value.text();
  for (const Value& item : value.items()) gather_text(item, text);
  for (const Member& member : value.members()) gather_text(member.value, text);
}

std::string seeded_mark(const Resource& resource) { return resource.collection.name + " seeded"; }

std::string deleted_mark(const Resource& singleton, const Value& fields) {
  return singleton.collection.name + " deleted " + scope_key(scope_of(singleton, fields));
}

std::vector<Value> children_of(const World& world, const Resource& parent, const Value& record, const Resource& child) {
  const Mount& home = child.traits->mounts.front();
  const auto link = std::ranges::find_if(
      home.links, [&](const Link& one) { return one.owner != nullptr && one.owner->resource == &parent; });
  const std::string& field = link != home.links.end() ? link->field : child.parent_field;
  const std::string id = id_text(record[parent.id_field]);
  // The parent's own scope tells its children from those of another parent with the same id.
  std::vector<Value> links;
  if (link != home.links.end() && link->owner == &parent.traits->mounts.front()) {
    links = scope_of(parent, record);
    links.push_back(record[parent.id_field]);
    links.resize(static_cast<std::size_t>(link - home.links.begin()) + 1);
  }
  const Candidates candidates =
      links.empty() ? Candidates{.records = naming(world, child, field, id)} : select(world, home, links);
  std::vector<Value> children;
  for_each_under(candidates.records, candidates.prefix, [&](const Value& one) {
    if (id_text(one[field]) == id) children.push_back(one);
    return true;
  });
  return children;
}

}  // namespace

void add_indexes(Resource& resource) {
  std::vector<Index>& indexes = resource.collection.indexes;
  indexes.push_back({std::string(by_id), [&resource](const Value& record) {
                       return key_end(key_start(own_id(resource, record)) + scope_key(scope_of(resource, record)),
                                      record);
                     }});
  if (!resource.traits->scope().empty()) {
    indexes.push_back({std::string(by_scope), [&resource](const Value& record) {
                         return scope_key(scope_of(resource, record)) + key_of(record);
                       }});
  }
  for (const std::string& alias : resource.traits->aliases) index_field(resource, alias);
  const auto index_link = [&](const std::string& field) {
    if (!is_in_scope(resource, field)) index_field(resource, field);
  };
  if (resource.parent != nullptr) index_link(resource.parent_field);
  for (const Mount& mount : resource.traits->mounts) {
    if (!mount.links.empty()) index_link(mount.links.back().field);
  }
}

void index_field(Resource& resource, const std::string& field) {
  if (has_index(resource.collection, by_field(field))) return;
  resource.collection.indexes.push_back({by_field(field), [field](const Value& record) {
                                           // A list or an object may hold any number of ids.
                                           if (record[field].size() > 0) return key_end(std::string(loose), record);
                                           const std::string id = id_text(record[field]);
                                           return id.empty() ? id : key_end(key_start(id), record);
                                         }});
}

std::string id_text(const Value& id) {
  if (id.is_number()) return id.number_text();
  if (id.is_bool()) return id.is_true() ? "true" : "false";
  for (const Member& member : id.members()) {
    if (!member.value.is_object() && words::is_id(words::bare(member.key.text()))) return id_text(member.value);
  }
  return id.string();
}

std::vector<Value> scope_of(const Resource& resource, const Value& record) {
  std::vector<Value> values;
  for (const Link& link : resource.traits->scope()) values.push_back(record[link.field]);
  return values;
}

Value find(const World& world, const Mount& mount, std::span<const Value> links, const Value& id) {
  const Resource& resource = *mount.resource;
  const std::string text = id_text(id);
  const std::string start = key_start(text);
  const auto is_it = [&](const Value& record) {
    return own_id(resource, record) == text && is_under(record, mount, links);
  };
  const Records index = world.index(resource.collection, by_id);
  const bool is_exact = !links.empty() && follow_scope(mount, links);
  Value found = first_under(index, is_exact ? start + scope_key(links) : start, is_it);
  if (found.is_null() && is_exact) found = first_under(index, start + std::string(loose), is_it);
  for (const std::string& alias : resource.traits->aliases) {
    if (!found.is_null() || text.empty()) break;
    found = first_under(naming(world, resource, alias, text), "", [&](const Value& record) {
      return id_text(record[alias]) == text && is_under(record, mount, links);
    });
  }
  return found;
}

Value latest(const World& world, const Resource& resource, const Value& record) {
  return resource.is_singleton ? find_rival(world, resource, record) : world.find(resource.collection, key_of(record));
}

Value find_rival(const World& world, const Resource& resource, const Value& fields) {
  const std::vector<Value> scope = scope_of(resource, fields);
  const std::string id = own_id(resource, fields);
  return first_under(
      world.index(resource.collection, by_id), key_start(id) + scope_key(scope), [&](const Value& record) {
        return own_id(resource, record) == id && is_under(record, resource.traits->mounts.front(), scope);
      });
}

Candidates select(const World& world, const Mount& mount, std::span<const Value> links) {
  const Collection& collection = mount.resource->collection;
  if (links.empty()) return {.records = world.records(collection)};
  if (links.size() == mount.resource->traits->scope().size() && follow_scope(mount, links)) {
    const Records index = world.index(collection, by_scope);
    if (first_under(index, loose, [](const Value&) { return true; }).is_null()) return {index, scope_key(links)};
  }
  Candidates chosen;
  narrowed(world, mount, links).for_each([&](const Value& key, const Value& record) {
    if (is_under(record, mount, links)) chosen.records.assign(key, record);
  });
  return chosen;
}

std::optional<Member> find_candidate(const World& world, const Mount& mount, std::span<const Value> links,
                                     const Candidates& candidates, const Value& id) {
  const Resource& resource = *mount.resource;
  const std::string text = id_text(id);
  Value found = find(world, mount, links, id);
  if (found.is_null() || own_id(resource, found) != text) {
    found = {};
    world.journal().descend(world.last_seq(), [&](std::int64_t, const std::shared_ptr<const Entry>& entry) {
      for (const Change& change : entry->changes) {
        if (change.after.is_null() && change.collection->name == resource.collection.name &&
            own_id(resource, change.before) == text) {
          found = change.before;
        }
      }
      return found.is_null();
    });
  }
  return found.is_null() ? std::nullopt : std::optional(Member{candidates.prefix + key_of(found), found});
}

Records naming(const World& world, const Resource& resource, const std::string& field, const std::string& id) {
  const std::string name = by_field(field);
  if (id.empty() || !has_index(resource.collection, name)) return world.records(resource.collection);
  return under_or_loose(world.index(resource.collection, name), key_start(id));
}

Value put(Transaction& tx, const Resource& resource, std::int64_t nth, const Value& fields, Authorship authorship) {
  std::vector<Member> members;
  members.reserve(fields.size() + 2);
  std::string text;
  text.reserve(usual_text_bytes);
  for (const auto& [key, value] : fields.members()) {
    members.push_back({is_reserved(key.text()) ? Value(key.string() + "_") : key, value});
    const auto other = resource.traits->spellings.find(key.text());
    const bool is_repeat =
        other != resource.traits->spellings.end() && other->second < key.text() && fields[other->second] == value;
    if (!is_repeat) gather_text(value, text);
  }
  members.push_back({text_field, text});
  members.push_back({order_field, nth});
  Value stored = tx.put(resource.collection, key_of(nth), Value::object(std::move(members)), authorship);
  if (stored["created_seq"].integer() == 0 && !is_seeded(tx.world(), resource)) tx.next(seeded_mark(resource));
  return stored;
}

void erase(Transaction& tx, const Resource& resource, const Value& record) {
  if (tx.find(resource.collection, key_of(record)).is_null()) return;
  tx.erase(resource.collection, key_of(record));
  for (const Resource* child : resource.traits->dependents) {
    for (const Value& one : children_of(tx.world(), resource, record, *child)) erase(tx, *child, one);
  }
}

Value fields_of(const Value& record) {
  std::vector<Member> members;
  members.reserve(record.size());
  for (const Member& member : record.members()) {
    const std::string_view name = member.key.text();
    if (!is_reserved(name)) {
      members.push_back(member);
    } else if (name.ends_with('_')) {
      members.push_back({name.substr(0, name.size() - 1), member.value});
    }
  }
  return Value::object(std::move(members));
}

std::int64_t next_nth(Transaction& tx, const Resource& resource) { return tx.next(resource.collection.name); }

bool has_any(const World& world, const Resource& resource, std::span<const Value> scope) {
  return !first_under(world.index(resource.collection, by_scope), scope_key(scope), [](const Value&) {
            return true;
          }).is_null();
}

bool has_had_records(const World& world, const Resource& resource) {
  return !world.find(own::counters(), resource.collection.name).is_null();
}

bool is_seeded(const World& world, const Resource& resource) {
  return !world.find(own::counters(), seeded_mark(resource)).is_null();
}

void mark_deleted(Transaction& tx, const Resource& singleton, const Value& fields) {
  tx.next(deleted_mark(singleton, fields));
}

bool was_deleted(const World& world, const Resource& singleton, const Value& fields) {
  return !world.find(own::counters(), deleted_mark(singleton, fields)).is_null();
}

}  // namespace sandlot::openapi::inferred::store
