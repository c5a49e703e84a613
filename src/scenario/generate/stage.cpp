#include "scenario/generate/stage.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "catalog/records.hpp"
#include "world/service.hpp"
#include "world/step.hpp"

namespace sandlot::generate {
namespace {

using openapi::inferred::Link;
using openapi::inferred::Mount;

constexpr std::size_t max_parents = 16;

/// A parent's id in the shape of the field that has it, which may be a list or show the parent as a map.
Value as_held(const openapi::Resource& resource, const Link& link, const Value& id) {
  const schema::Property* field = openapi::inferred::named(resource.traits->shown.fields(), link.field);
  const schema::Schema whole = field != nullptr ? field->schema : schema::Schema();
  const schema::Type type = (link.is_list ? whole.outline().items : whole).outline().type;
  const bool is_map = type == schema::Type::object && link.owner != nullptr;
  const Value held = is_map ? Value::object({{link.owner->resource->id_field, id}}) : id;
  return link.is_list ? Value::list({held}) : held;
}

}  // namespace

std::vector<Value> Stage::scope_of(const Mount& mount, std::span<const Value> samples) {
  std::vector<Value> scope;
  for (const Link& link : mount.links) {
    const Value id = link.owner != nullptr ? parent(*link.owner, scope) : Value();
    scope.push_back(id.is_null() && scope.size() < samples.size() ? samples[scope.size()] : id);
  }
  return scope;
}

Value Stage::place_at(const Mount& mount, std::span<const Value> scope) {
  Value place = Value::object();
  const auto add_links = [&](const Mount& each, std::span<const Value> values) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      const Link& link = each.links[at];
      if (!values[at].is_null()) place = place.with(link.field, as_held(*mount.resource, link, values[at]));
    }
  };
  const Mount& home = mount.resource->traits->mounts.front();
  if (&home != &mount) add_links(home, scope_of(home, scope));
  add_links(mount, scope);
  return place;
}

Value Stage::parent(const Mount& mount, std::span<const Value> samples) {
  const openapi::Resource& resource = *mount.resource;
  if (parents_.size() >= max_parents) return {};
  // The entry is null meanwhile, which ends a circle of parents.
  const auto [entry, is_new] = parents_.try_emplace(&resource);
  if (!is_new) return entry->second;
  if (const auto added = add(resource, place_at(mount, scope_of(mount, samples))))
    entry->second = (*added)[resource.id_field];
  return entry->second;
}

Result<Value> Stage::add(const openapi::Resource& resource, const Value& fields) {
  try {
    const Value request = Value::object({{"collection", api_.collection(resource)}, {"fields", fields}});
    StepOutcome outcome = add_record(world_, Node(request, "record"));
    if (outcome.refusal) return Error{outcome.refusal->message};
    world_ = std::move(outcome.world);
    Value pinned = resource.is_singleton
                       ? fields
                       : Value::object({{resource.id_field, outcome.reply[resource.id_field]}}).with(fields);
    seeds_.push_back({resource.name, pinned});
    return pinned;
  } catch (const InvalidInput& invalid) {
    return Error{invalid.diagnostics().front().message};
  }
}

std::vector<Value> records_with(const World& world, const openapi::Resource& resource, const Value& fields) {
  const auto collections = world.blueprint().visible_collections();
  const auto collection = std::ranges::find(collections, resource.collection.name, &Collection::name);
  std::vector<Value> found;
  world.records(**collection).for_each([&](const Value&, const Value& record) {
    const auto is_held = [&](const Member& member) { return record[member.key.text()] == member.value; };
    if (std::ranges::all_of(fields.members(), is_held)) found.push_back(record);
  });
  return found;
}

Result<Played> play(const World& world, const Value& step) {
  try {
    std::vector<Diagnostic> warnings;
    StepOutcome outcome = run_step(world, parse_step(Node(step, "request"), world, warnings));
    if (const auto& refusal = outcome.refusal)
      return Error{refusal->message + (refusal->hint.empty() ? "" : " (" + refusal->hint + ")")};
    return Played{std::move(outcome.world), std::move(outcome.reply)};
  } catch (const InvalidInput& invalid) {
    return Error{invalid.diagnostics().front().message};
  }
}

}  // namespace sandlot::generate
