#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/tickets/fields.hpp"

namespace sandlot::zendesk {
namespace {

Value tags_of(const Value& field) {
  if (field["type"] == "checkbox") return as_tags(field["tag"]);
  std::vector<Value> tags;
  for (const Value& option : field["custom_field_options"].items()) tags.push_back(option["value"]);
  return Value::list(std::move(tags));
}

bool fits(const Value& field, const Value& text) {
  static const RE2 integer(R"([-+]?\d+)");
  static const RE2 decimal(R"([-+]?\d*[.,]?\d+)");
  const std::string_view type = field["type"].text();
  const std::string value = text.string();
  if (type == "integer") return RE2::FullMatch(value, integer);
  if (type == "decimal") return RE2::FullMatch(value, decimal);
  if (type == "date") return parse_time(value).has_value();
  if (type == "regexp") return RE2::PartialMatch(value, RE2(field["regexp_for_validation"].string(), RE2::Quiet));
  return !is_listed(type, "tagger multiselect") || tags_of(field).contains(text);
}

/// As it is kept; null for a blank.
Value checked_value(const Value& field, const Value& sent) {
  if (field["type"] == "checkbox") return only_if(as_flag(sent, "value").is_true(), true);
  const bool is_list = field["type"] == "multiselect";
  Value value = is_list ? as_tags(sent) : as_text(sent, "value");
  if (value.size() == 0 && value.text().empty()) return {};
  const auto is_valid = [&](const Value& text) { return fits(field, text); };
  if (is_list ? !std::ranges::all_of(value.items(), is_valid) : !is_valid(value)) {
    throw invalid_record("base", fmt::format("{}: is invalid", field["title"].text()));
  }
  return field["type"] == "date" ? Value(value.text().substr(0, 10)) : value;
}

Value with_value(const Value& ticket, const Value& field, const Value& value) {
  const Value former = field_value(ticket, field["id"]);
  if (value == former) return ticket;
  std::vector<Value> values;
  for (const Value& each : ticket["custom_fields"].items()) {
    if (each["id"] != field["id"]) values.push_back(each);
  }
  if (!value.is_null()) values.push_back(Value::object({{"id", field["id"]}, {"value", value}}));
  std::ranges::sort(values, {}, [](const Value& each) { return each["id"].integer(); });
  Value tags = ticket["tags"];
  if (const Value own = tags_of(field); own.size() > 0)
    tags = tags_with(tags_without(tags, own), value.is_true() ? own : value);
  return ticket.with("custom_fields", Value::list(std::move(values))).with("tags", tags);
}

/// Of two tags of one drop-down, the new one wins.
Value value_from_tags(const Value& field, const Value& ticket) {
  const Value own = tags_of(field);
  Value present = tags_without(own, tags_without(own, ticket["tags"]));
  if (present.size() == 0) return {};
  if (field["type"] == "checkbox") return true;
  if (field["type"] == "multiselect") return present;
  const Value fresh = without_item(present, field_value(ticket, field["id"]));
  return (fresh.size() > 0 ? fresh : present).items().front();
}

bool is_blank(const Value& ticket, const Value& field) {
  if (field["removable"].is_true()) return field_value(ticket, field["id"]).is_null();
  const std::string_view type = field["type"].text();
  if (type == "group") return ticket["group_id"].is_null();
  return is_listed(type, "subject priority tickettype") && ticket[type == "tickettype" ? "type" : type].text().empty();
}

}  // namespace

std::vector<Value> custom_fields(const World& world) {
  std::vector<Value> fields;
  world.records(ticket_fields()).for_each([&](const Value&, const Value& field) {
    if (field["removable"].is_true() && field["active"].is_true()) fields.push_back(field);
  });
  return fields;
}

Value field_value(const Value& ticket, const Value& field_id) {
  for (const Value& each : ticket["custom_fields"].items()) {
    if (each["id"] == field_id) return each["value"];
  }
  return {};
}

Value with_custom_fields(const Session& session, const Value& before, Value ticket, const Value& values) {
  if (ticket["tags"] != before["tags"]) {
    for (const Value& field : custom_fields(session.world())) {
      if (tags_of(field).size() > 0) ticket = with_value(ticket, field, value_from_tags(field, ticket));
    }
  }
  // Zendesk also takes one `{id, value}`, or a map from ids to values.
  std::vector<Value> entries;
  if (values.find("id") != nullptr) {
    entries.push_back(values);
  } else if (values.is_object()) {
    for (const auto& [id, value] : values.members()) entries.push_back(Value::object({{"id", id}, {"value", value}}));
  } else {
    std::ranges::copy(as_list(values, "custom_fields"), std::back_inserter(entries));
  }
  for (const Value& entry : entries) {
    const Value field =
        session.find(ticket_fields(), as_id(session, as_object(entry, "custom_fields")["id"], "id", "field"));
    const bool may_set = is_staff(session.user) || field["editable_in_portal"].is_true();
    if (!field["removable"].is_true() || !field["active"].is_true() || !may_set) continue;
    ticket = with_value(ticket, field, checked_value(field, entry["value"]));
  }
  return ticket;
}

void require_solvable(const Session& session, const Value& ticket) {
  std::vector<Value> problems;
  std::vector<std::string> descriptions;
  for (const Value& field : records_under(session.world().records(ticket_fields()))) {
    const bool is_required = field["required"].is_true() && field["active"].is_true() && !session.is_seeding;
    const bool is_missing =
        field["type"] == "assignee" ? ticket["assignee_id"].is_null() : is_required && is_blank(ticket, field);
    if (!is_missing) continue;
    descriptions.push_back(fmt::format("{}: is required when solving a ticket", field["title"].text()));
    problems.push_back(Value::object(
        {{"description", descriptions.back()}, {"error", "BlankValue"}, {"ticket_field_id", field["id"]}}));
  }
  if (problems.empty()) return;
  Refusal refusal = invalid_record("base", join(descriptions, "; "));
  refusal.data = Value::object({{"base", Value::list(std::move(problems))}});
  throw refusal;
}

Value show_custom_fields(const World& world, const Value& ticket) {
  std::vector<Value> values = custom_fields(world);
  for (Value& field : values) {
    const Value value = field_value(ticket, field["id"]);
    field =
        Value::object({{"id", field["id"]}, {"value", field["type"] == "checkbox" ? Value(value.is_true()) : value}});
  }
  return Value::list(std::move(values));
}

}  // namespace sandlot::zendesk
