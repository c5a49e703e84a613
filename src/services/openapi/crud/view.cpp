#include "services/openapi/crud/view.hpp"

#include <algorithm>

#include "services/openapi/crud/store.hpp"
#include "services/openapi/crud/written.hpp"
#include "services/openapi/infer/words.hpp"

namespace sandlot::openapi::inferred {
namespace {

using schema::Outline;
using schema::Property;
using schema::Type;

Value reassurance(const Property& property) {
  const Outline& outline = property.schema.outline();
  const std::string name = words::bare(property.name);
  if (outline.type == Type::boolean && words::among(name, {"success", "successful", "succeeded", "ok", "acknowledged"}))
    return true;
  if (outline.choices.size() == 1 && words::among(name, {"object", "type", "kind", "status"}))
    return outline.choices.front();
  if (outline.type == Type::integer && name == "statuscode") return 200;
  if (outline.type != Type::string || name != "status") return {};
  const auto good = std::ranges::find_if(
      outline.choices, [](const Value& choice) { return words::among(words::bare(choice.text()), {"ok", "success"}); });
  if (good != outline.choices.end()) return *good;
  const Value& example = outline.keywords["example"];
  return outline.choices.empty() ? (example.is_string() ? example : Value("ok")) : Value();
}

}  // namespace

View::View(const Resource& resource, Envelope envelope) : resource_(&resource), envelope_(std::move(envelope)) {
  for (const Property* property : envelope_.fields()) {
    if (property->schema.outline().write_only) continue;
    shown_.insert(property->name);
    borrow(*property);
  }
  show_id();
  const Traits& traits = *resource.traits;
  std::ranges::set_difference(shown_.empty() ? traits.unshown : traits.declared, shown_,
                              std::inserter(hidden_, hidden_.end()));
}

/// A client must be able to learn an id that no schema mentions.
void View::show_id() {
  const Resource& resource = *resource_;
  const bool has_fields = !shown_.empty();
  const bool is_unmentioned = named(resource.traits->shown.fields(), resource.id_field) == nullptr;
  const bool is_lent = std::ranges::count(loans_, resource.id_field, &Loan::source) > 0;
  if (!has_fields || !is_unmentioned || is_lent || resource.is_singleton) return;
  find_held_id();
  const bool is_needed = words::is_id(words::bare(resource.id_field)) || envelope_.has_list();
  if (id_holder_.empty() && is_needed) shown_.insert(resource.id_field);
}

void View::find_held_id() {
  const std::string& parameter = resource_->traits->id_parameter;
  if (words::is_id(words::bare(parameter))) return;
  for (const Property* property : envelope_.fields()) {
    const Property* held = spelt_like(properties_of(property->schema), parameter);
    if (held == nullptr || !words::among(words::bare(property->name), {"data", "metadata", "meta"})) continue;
    id_holder_ = property->name;
    held_id_ = held->name;
  }
}

void View::borrow(const Property& property) {
  const Traits& traits = *resource_->traits;
  const std::string name = words::bare(property.name);
  const bool is_object = property.schema.outline().type == Type::object;
  for (const std::string& field : traits.declared) {
    const std::string other = words::bare(field);
    if (field == property.name || (traits.unshown.contains(field) && !other.ends_with("id"))) continue;
    if (other == name) loans_.push_back({property.name, field});
    if (other == name + "id" && is_object && property.schema.outline().property("id") != nullptr) {
      loans_.push_back({property.name, field, true});
    }
  }
  const std::string noun = words::bare(traits.noun);
  const bool is_id = name == "id" || name == noun + "id" || name == words::bare(traits.id_parameter);
  if (is_id && !resource_->is_singleton && property.name != resource_->id_field)
    loans_.push_back({property.name, resource_->id_field});
}

Value View::item(const Value& record) const {
  const Traits& traits = *resource_->traits;
  Value fields = store::fields_of(record);
  const Type type = envelope_.item.outline().type;
  const bool is_content = fields.find(value_field) != nullptr && !traits.declared.contains(value_field);
  // A list names the items that can be read in full.
  const bool is_mention = envelope_.has_list() && !traits.item_path.empty();
  if (type == Type::array || (shown_.empty() && is_content && type != Type::object && !is_mention))
    return fields[value_field];
  if (type != Type::object && type != Type::any)
    return resource_->is_singleton ? fields[value_field] : fields[resource_->id_field];

  if (hidden_.empty() && loans_.empty() && id_holder_.empty() && !envelope_.has_attributes) return fields;
  std::vector<Member> members;
  members.reserve(fields.size());
  std::ranges::copy_if(fields.members(), std::back_inserter(members),
                       [&](const Member& member) { return !hidden_.contains(member.key.text()); });
  for (const auto& [name, source, is_wrapped] : loans_) {
    const Value& value = fields[source];
    if (fields[name].is_null() && !value.is_null())
      members.push_back({name, is_wrapped ? Value::object({{"id", value}}) : value});
  }
  if (!id_holder_.empty())
    members.push_back(
        {id_holder_, Value::object().with(fields[id_holder_]).with(held_id_, fields[resource_->id_field])});
  const Value shown = Value::object(std::move(members));
  return envelope_.has_attributes ? with_attributes(shown) : shown;
}

Value View::with_attributes(const Value& fields) const {
  const Properties outer = properties_of(envelope_.item);
  const Properties inner = properties_of(named(outer, "attributes")->schema);
  std::vector<Member> resource;
  std::vector<Member> attributes;
  if (const Property* type = named(outer, "type")) {
    const auto& choices = type->schema.outline().choices;
    resource.push_back({"type", choices.empty() ? Value(resource_->name) : choices.front()});
  }
  for (const Member& member : fields.members()) {
    const std::string_view name = member.key.text();
    if (name == outer_type_field) {
      resource.push_back({"type", member.value});
      continue;
    }
    const bool is_outer = name == "id" || (named(inner, name) == nullptr &&
                                           words::among(name, {"type", "relationships", "links", "meta"}));
    (is_outer ? resource : attributes).push_back(member);
  }
  resource.push_back({"attributes", Value::object(std::move(attributes))});
  return Value::object(std::move(resource));
}

Value reassuring(const schema::Schema& schema, const Value& object) {
  Value whole = object;
  for (const Property& property : schema.outline().properties) {
    if (object.find(property.name) != nullptr) continue;
    if (Value value = reassurance(property); !value.is_null()) whole = whole.with(property.name, std::move(value));
  }
  return whole;
}

Value wrap(const schema::Schema& body, std::span<const std::string> steps, std::vector<Value> items,
           const Value& around) {
  if (steps.empty()) return items.empty() ? Value() : items.front();
  const std::string& key = steps.front();
  if (key == Envelope::list_step) {
    for (Value& item : items) item = wrap(body.outline().items, steps.subspan(1), {item}, {});
    return Value::list(std::move(items));
  }
  const Property* property = body.outline().property(key);
  Value inner =
      wrap(property != nullptr ? property->schema : schema::Schema(), steps.subspan(1), std::move(items), around[key]);
  return reassuring(body, Value::object({{key, nullptr}}).with(around).with(key, std::move(inner)));
}

}  // namespace sandlot::openapi::inferred
