#include "services/openapi/crud/written.hpp"

#include <algorithm>

#include "services/openapi/crud/records.hpp"

namespace sandlot::openapi::inferred {
namespace {

void unwrap(const Value& value, std::span<const std::string> steps, std::vector<Value>& items) {
  if (steps.empty()) {
    items.push_back(value);
  } else if (steps.front() == Envelope::list_step && value.is_list()) {
    for (const Value& item : value.items()) unwrap(item, steps.subspan(1), items);
  } else {
    // Another media type, or a schema that does not insist, may have the item without its envelope.
    const Value* inner = value.find(steps.front());
    unwrap(inner != nullptr ? *inner : value, steps.subspan(1), items);
  }
}

/// Whether the body is the content of a `{key, value}` item.
bool is_content(const Exchange& exchange, const Value& item) {
  if (!item.is_object()) return !item.is_null();
  const Traits& traits = *exchange.role.resource->traits;
  return !exchange.endpoint.body.empty() && traits.writable.empty() && traits.declared.contains(value_field) &&
         item.find(value_field) == nullptr && traits.shown.fields().size() == 2;
}

Value fields_in(const Exchange& exchange, const Value& item) {
  const Envelope& request = exchange.role.plan->request;
  const Traits& traits = *exchange.role.resource->traits;
  std::vector<Member> members;
  members.reserve(item.size());
  for (const Slot& slot : exchange.endpoint.slots) {
    const Value* value = slot.place == Place::query ? exchange.input.query.find(slot.name) : nullptr;
    if (value != nullptr && traits.writable.contains(slot.name)) members.push_back({slot.name, *value});
  }
  if (is_content(exchange, item)) {
    members.push_back({value_field, item});
    return Value::object(std::move(members));
  }
  const bool has_attributes = request.has_attributes || (traits.shown.has_attributes && item["attributes"].is_object());
  for (const Member& member : item.members()) {
    if (!has_attributes || member.key.text() != "attributes") members.push_back(member);
  }
  if (has_attributes && item["attributes"].find("type") != nullptr && item["type"].is_string())
    members.push_back({outer_type_field, item["type"]});
  if (has_attributes) std::ranges::copy(item["attributes"].members(), std::back_inserter(members));
  const Properties declared = request.fields();
  // `{id, type}` and no more attaches something that has an id already.
  const bool is_reference = !has_attributes && !request.steps.empty() && item.size() == 2 &&
                            item.find("id") != nullptr && item["type"].is_string();
  std::erase_if(members, [&](const Member& member) {
    const schema::Property* property = named(declared, member.key.text());
    return property != nullptr && property->schema.outline().read_only && !is_reference;
  });
  return respelt(*exchange.role.resource, Value::object(std::move(members)));
}

}  // namespace

std::vector<Value> written_items(const Exchange& exchange) {
  const Envelope& request = exchange.role.plan->request;
  const Envelope& shown = exchange.role.resource->traits->shown;
  // A body that is not described is likely to be wrapped as replies are.
  const bool is_described = !request.steps.empty() || !request.item.outline().properties.empty();
  std::vector<Value> items;
  unwrap(exchange.input.body, is_described || exchange.input.body.size() != 1 ? request.steps : shown.steps, items);
  for (Value& item : items) item = fields_in(exchange, item);
  return items;
}

}  // namespace sandlot::openapi::inferred
