#include "services/openapi/wire/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "services/openapi/wire/credentials.hpp"
#include "services/openapi/wire/refusals.hpp"
#include "services/openapi/wire/typing.hpp"

namespace sandlot::openapi {
namespace wire {
namespace {

bool is_in_path(const Endpoint& endpoint, std::string_view name) {
  return std::ranges::any_of(endpoint.slots,
                             [&](const Slot& slot) { return slot.place == Place::path && slot.name == name; });
}

}  // namespace

ArgumentNames::ArgumentNames(const Endpoint& endpoint) : endpoint_(endpoint) {
  for (const Content& content : endpoint.body) {
    for (const schema::Outline* outline : outlines_of(content.schema)) {
      for (const schema::Property& property : outline->properties) {
        if (!is_property(property.name)) properties_.emplace_back(property.name);
      }
    }
  }
  slots_.reserve(endpoint.slots.size());
  for (const Slot& slot : endpoint.slots) {
    if (!is_parameter(slot) || is_credential(endpoint, slot)) {
      slots_.emplace_back();
    } else if (slot.place != Place::path && (is_in_path(endpoint, slot.name) || is_declared(slot.name))) {
      slots_.push_back(fmt::format("{}.{}", name_of(slot.place), slot.name));
    } else {
      slots_.push_back(slot.name);
    }
  }
  if (is_declared(whole_)) whole_ = "request.body";
}

bool ArgumentNames::is_property(std::string_view name) const {
  return std::ranges::find(properties_, name) != properties_.end();
}

bool ArgumentNames::is_declared(std::string_view name) const {
  return is_property(name) || std::ranges::find(slots_, name) != slots_.end();
}

bool ArgumentNames::is_taken(std::string_view property) const {
  return property == whole_ || std::ranges::find(slots_, property) != slots_.end();
}

std::string ArgumentNames::name_in_body(std::string_view property) const {
  return std::string(is_taken(property) ? "body." : "").append(property);
}

std::vector<Parameter> ArgumentNames::parameters() const {
  std::vector<Parameter> parameters;
  parameters.reserve(slots_.size() + properties_.size() + 1);
  const auto add = [&](std::string name, bool required) {
    parameters.push_back({.name = std::move(name), .type = Parameter::Type::any, .required = required});
  };
  for (std::size_t at = 0; at < slots_.size(); ++at) {
    const Slot& slot = endpoint_.slots[at];
    const bool is_in_template =
        slot.place == Place::path && endpoint_.path.find("{" + slot.name + "}") != std::string::npos;
    if (!slots_[at].empty()) add(slots_[at], is_in_template);
  }
  for (const std::string_view property : properties_) add(name_in_body(property), false);
  if (!endpoint_.body.empty()) add(std::string(whole_), false);
  return parameters;
}

Value ArgumentNames::to_args(const Sent& sent) const {
  // Of members with one name the last counts, so what the description does not declare goes first: it must not hide
  // anything from a check.
  std::vector<Member> members;
  const Value body = sent.body.value_or(Value());
  members.reserve(sent.other_query.size() + slots_.size() + body.size() + 1);
  for (const auto& [name, value] : sent.other_query) {
    const bool is_in_use = name == whole_ || is_declared(name.text()) || body.find(name.text()) != nullptr;
    members.push_back({is_in_use ? Value("query." + name.string()) : name, value});
  }
  for (std::size_t at = 0; at < slots_.size(); ++at) {
    const std::string& plain = endpoint_.slots[at].name;
    if (sent.slots[at] && !slots_[at].empty() && slots_[at] != plain) members.push_back({plain, *sent.slots[at]});
  }
  members.insert(members.end(), body.members().begin(), body.members().end());
  for (const auto& [name, value] : body.members()) {
    if (is_taken(name.text())) members.push_back({name_in_body(name.text()), value});
  }
  for (std::size_t at = 0; at < slots_.size(); ++at) {
    if (sent.slots[at] && !slots_[at].empty()) members.push_back({slots_[at], *sent.slots[at]});
  }
  if (sent.body) members.push_back({whole_, body});
  return Value::object(std::move(members));
}

void ArgumentNames::read_body(const Value& args, Sent& sent) const {
  if (endpoint_.body.empty()) return;
  const Content& content = endpoint_.body.front();
  sent.content = &content;
  if (const Value* whole = args.find(whole_)) sent.body = *whole;
  std::vector<Member> members;
  for (const std::string_view property : properties_) {
    if (const Value* value = args.find(name_in_body(property))) members.push_back({property, *value});
  }
  if (sent.body && !sent.body->is_object()) {
    if (!members.empty())
      sent.complain(refuse::invalid(std::string(whole_), "must be a map, as its properties are given too"));
    return;
  }
  if (!sent.body && members.empty() && !(endpoint_.body_required && may_be(content.schema, schema::Type::object)))
    return;
  Value body = sent.body.value_or(Value::object()).with(Value::object(std::move(members)));
  for (const schema::Property& property : content.schema.outline().properties) {
    const Value* shared = property.required && body.find(property.name) == nullptr ? args.find(property.name) : nullptr;
    if (shared != nullptr && property.name != whole_) body = body.with(property.name, typed(property.schema, *shared));
  }
  sent.body = is_form(content.media_type) ? typed(content.schema, body, {.encoding = content.encoding}) : body;
}

Sent ArgumentNames::from_args(const Value& args) const {
  Sent sent;
  sent.slots.resize(slots_.size());
  for (std::size_t at = 0; at < slots_.size(); ++at) {
    const Slot& slot = endpoint_.slots[at];
    if (slots_[at].empty()) continue;
    const Value& value = args[slot.required && args[slots_[at]].is_null() ? slot.name : slots_[at]];
    if (!value.is_null()) sent.slots[at] = typed(slot.schema, value);
  }
  read_body(args, sent);
  return sent;
}

}  // namespace wire

std::vector<Parameter> parameters_of(const Endpoint& endpoint) { return wire::ArgumentNames(endpoint).parameters(); }

}  // namespace sandlot::openapi
