#include "services/openapi/crud/records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/crud/filling.hpp"
#include "services/openapi/crud/store.hpp"

namespace sandlot::openapi {
namespace inferred {
namespace {

std::string called(const Resource& resource, const Value& id) {
  std::string noun = replace_all(resource.traits->noun, "_", " ");
  if (resource.is_singleton) return noun;
  return fmt::format("{} with {} \"{}\"", noun, resource.id_field, abbreviate(store::id_text(id), 80));
}

/// The fields with their parent's id in its own type, and with the rest of their scope as the parent has it.
Value under_parent(const World& world, const Resource& resource, Value fields) {
  if (resource.parent == nullptr || store::id_text(fields[resource.parent_field]).empty()) return fields;
  const Resource& parent = *resource.parent;
  const Value id = fields[resource.parent_field];
  const auto& scope = resource.traits->scope();
  const auto link = std::ranges::find(scope, resource.parent_field, &Link::field);
  const Mount& mount = link != scope.end() && link->owner != nullptr ? *link->owner : parent.traits->mounts.front();
  std::vector<Value> above = store::scope_of(resource, fields);
  above.resize(link != scope.end() ? std::min(static_cast<std::size_t>(link - scope.begin()), mount.links.size()) : 0);
  const Value record = store::find(world, mount, above, id);
  if (record.is_null() && must_exist(world, mount, above, id)) throw missing(parent, id);
  for (std::size_t at = 0; at < above.size(); ++at) {
    const Value& inherited = record[mount.links[at].field];
    if (above[at].is_null() && !inherited.is_null()) fields = fields.with(scope[at].field, inherited);
  }
  if (id.is_object()) return fields;
  return fields.with(resource.parent_field,
                     record.is_null() ? typed_as(parent.traits->id_schema, id) : record[parent.id_field]);
}

/// A singleton that was never written still reads as if it were there, so its first change is an edit or a deletion.
Value stored_version(Transaction& tx, const Resource& resource, const Value& record) {
  if (record[order_field].integer() != 0 || store::was_deleted(tx.world(), resource, record)) return record;
  if (Value stored = store::latest(tx.world(), resource, record); !stored.is_null()) return stored;
  return store::put(tx, resource, store::next_nth(tx, resource), record, Authorship::derived);
}

void refuse_rival(const World& world, const Resource& resource, const Value& fields, std::int64_t own_nth) {
  const Value rival = store::find_rival(world, resource, fields);
  if (rival.is_null() || rival[order_field].integer() == own_nth) return;
  throw refuse::conflict(fmt::format("the {} already exists", called(resource, fields[resource.id_field])));
}

}  // namespace

bool must_exist(const World& world, const Mount& mount, std::span<const Value> links, const Value& id) {
  const Resource& resource = *mount.resource;
  const Presumption presumption = resource.traits->presumption;
  if (presumption == Presumption::never || presumption == Presumption::always) return presumption == Presumption::never;
  if (store::is_seeded(world, resource)) return true;
  if (presumption == Presumption::unless_seeded || !store::has_had_records(world, resource)) return false;
  std::vector<Value> path(links.begin(), links.end());
  path.push_back(id);
  return std::ranges::none_of(resource.traits->dependents, [&](const Resource* child) {
    const Mount& home = child->traits->mounts.front();
    return home.links.size() >= path.size() && home.links[links.size()].owner == &mount &&
           store::has_any(world, *child, path);
  });
}

Refusal missing(const Resource& resource, const Value& id) {
  return refuse::not_found("there is no " + called(resource, id));
}

std::vector<Value> resolve_links(const Exchange& exchange) {
  const Plan& plan = *exchange.role.plan;
  const World& world = exchange.context.tx.world();
  std::vector<Value> values;
  for (std::size_t at = 0; at < plan.parameters.size(); ++at) {
    Value value = exchange.input.path[plan.parameters[at]];
    if (const Mount* owner = plan.mount->links[at].owner) {
      const Resource& parent = *owner->resource;
      const auto above = std::span(values).first(std::min(at, owner->links.size()));
      const Value record = store::find(world, *owner, above, value);
      if (record.is_null() && must_exist(world, *owner, above, value)) throw missing(parent, value);
      value = record.is_null() ? typed_as(parent.traits->id_schema, value) : record[parent.id_field];
    }
    values.push_back(std::move(value));
  }
  return values;
}

Value respelt(const Resource& resource, const Value& fields) {
  const auto& spellings = resource.traits->spellings;
  if (spellings.empty()) return fields;
  std::vector<Member> others;
  for (const auto& [key, value] : fields.members()) {
    const auto [first, last] = spellings.equal_range(key.text());
    for (auto other = first; other != last; ++other) {
      if (fields.find(other->second) == nullptr) others.push_back({other->second, value});
    }
  }
  return fields.with(Value::object(std::move(others)));
}

Value unwritten(const World& world, const Resource& singleton, const Value& scope_fields) {
  return filled(world, singleton, scope_fields, 0, world.blueprint().start);
}

Value rewrite(Transaction& tx, const Resource& resource, const Value& record, const Value& fields) {
  std::int64_t nth = stored_version(tx, resource, record)[order_field].integer();
  refuse_rival(tx.world(), resource, fields, nth);
  if (nth == 0) nth = store::next_nth(tx, resource);
  return store::put(tx, resource, nth, fields);
}

}  // namespace inferred

using namespace inferred;

Value create_record(Transaction& tx, const Resource& resource, const Value& fields) {
  Value own = under_parent(tx.world(), resource, respelt(resource, Value::object().with(fields)));
  std::int64_t nth = store::next_nth(tx, resource);
  bool is_free = false;
  if (!resource.is_singleton) {
    const Value& chosen = own[resource.id_field];
    const bool is_chosen = !store::id_text(chosen).empty();
    Value id = is_chosen ? typed_as(resource.traits->id_schema, chosen) : new_id(tx.world(), resource, nth);
    // Clients and seeds may have taken the ids that come next.
    for (std::size_t tries = is_chosen ? 0 : tx.world().records(resource.collection).size(); tries > 0; --tries) {
      is_free = store::find(tx.world(), resource.traits->mounts.front(), {}, id).is_null();
      if (is_free) break;
      nth = store::next_nth(tx, resource);
      id = new_id(tx.world(), resource, nth);
    }
    std::vector<Member> members;
    members.reserve(own.size() + 1);
    members.push_back({resource.id_field, std::move(id)});
    std::ranges::copy_if(own.members(), std::back_inserter(members),
                         [&](const Member& member) { return member.key.text() != resource.id_field; });
    own = respelt(resource, Value::object(std::move(members)));
  }
  if (!is_free) refuse_rival(tx.world(), resource, own, nth);
  return store::put(tx, resource, nth, filled(tx.world(), resource, own, nth, tx.now()));
}

Value update_record(Transaction& tx, const Resource& resource, const Value& record, const Value& fields) {
  // The caller's copy may be older than this call's other writes.
  const Value stored = store::latest(tx.world(), resource, record);
  const Value& current = stored.is_null() ? record : stored;
  const Value changes = respelt(resource, fields);
  return rewrite(tx, resource, current, touched(resource, store::fields_of(current), tx.now()).with(changes));
}

void erase_record(Transaction& tx, const Resource& resource, const Value& record) {
  store::erase(tx, resource, stored_version(tx, resource, record));
  if (resource.is_singleton) store::mark_deleted(tx, resource, record);
}

Value find_record(const World& world, const Resource& resource, const Value& id) {
  if (resource.is_singleton) return store::find(world, resource.traits->mounts.front(), {}, {});
  return store::id_text(id).empty() ? Value() : store::find(world, resource.traits->mounts.front(), {}, id);
}

Value own_fields(const Resource&, const Value& record) { return record.is_null() ? record : store::fields_of(record); }

}  // namespace sandlot::openapi
