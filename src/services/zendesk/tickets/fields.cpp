#include "services/zendesk/tickets/fields.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

bool has_options(const Value& field) { return field["type"] == "tagger" || field["type"] == "multiselect"; }

Value find_option(const Value& field, std::string_view by, const Value& value) {
  for (const Value& option : field["custom_field_options"].items()) {
    if (option[by] == value) return option;
  }
  return {};
}

/// Options that are left out are deleted. Those that stay keep their ids.
Value checked_options(const Session& session, const Value& before, const Value& sent) {
  std::vector<Value> options;
  std::set<std::string> values;
  for (const Value& item : as_list(sent, "custom_field_options")) {
    Value option = with_texts(Value::object(), as_object(item, "custom_field_options"), "name value");
    require_text(option, "name", "Name");
    const Value tags = as_tags(option["value"]);
    if (tags.size() != 1 || !values.insert(tags.items()[0].string()).second) {
      throw invalid_record("custom_field_options", "Value: must be one tag that no other option has");
    }
    Value known = find_option(before, "id", as_integer(item["id"], "id"));
    if (known.is_null()) known = find_option(before, "value", tags.items()[0]);
    options.push_back(
        option.with("value", tags.items()[0]).with("id", known.is_null() ? next_id(session.tx) : known["id"]));
  }
  if (options.empty())
    throw invalid_record("custom_field_options", "Field options: must have at least one option", "BlankValue");
  return Value::list(std::move(options));
}

Value show_option(const Value& field, const Value& option) {
  const auto options = field["custom_field_options"].items();
  return option.with(
      Value::object({{"raw_name", option["name"]},
                     {"position", std::ranges::find(options, option) - options.begin()},
                     {"url", api_url(fmt::format("ticket_fields/{}/options", field["id"].integer()), option["id"])}}));
}

Value system_options(const Value& field) {
  const std::string_view words = field["type"] == "status"     ? "open pending hold solved"
                                 : field["type"] == "priority" ? priorities
                                                               : ticket_types;
  std::vector<Value> options;
  for (const std::string_view word : split(words, ' ')) {
    options.push_back(Value::object({{"name", to_upper(word.substr(0, 1)).append(word.substr(1))}, {"value", word}}));
  }
  return Value::list(std::move(options));
}

Value show_field(const World&, const Value& field) {
  const Value portal_title = field["title_in_portal"].is_null() ? field["title"] : field["title_in_portal"];
  std::vector<Member> shown{{"url", api_url("ticket_fields", field["id"])},
                            {"raw_title", field["title"]},
                            {"title_in_portal", portal_title},
                            {"raw_title_in_portal", portal_title},
                            {"description", field["description"].text()},
                            {"raw_description", field["description"].text()}};
  for (const std::string_view flag_name :
       split("active required collapsed_for_agents visible_in_portal editable_in_portal required_in_portal removable",
             ' ')) {
    shown.push_back({flag_name, field[flag_name].is_true()});
  }
  if (is_listed(field["type"].text(), "status priority tickettype"))
    shown.push_back({"system_field_options", system_options(field)});
  if (has_options(field)) {
    std::vector<Value> options;
    for (const Value& option : field["custom_field_options"].items()) options.push_back(show_option(field, option));
    shown.push_back({"custom_field_options", Value::list(std::move(options))});
  }
  return pick(field, "id type title position regexp_for_validation tag agent_description created_at updated_at")
      .with(Value::object(std::move(shown)));
}

Value field_in_path(const Session& session, const Context& context) {
  return session.get(ticket_fields(), context.args["ticket_field_id"]);
}

Value option_in_path(const Value& field, const Context& context) {
  Value option = find_option(field, "id", context.args["ticket_field_option_id"]);
  if (option.is_null()) throw not_found();
  return option;
}

Reply list_fields(Context& context) {
  const Session session = anyone(context);
  const Listing fields = listing_of(session.world(), ticket_fields()).where([&](const Value& field) {
    return is_staff(session.user) || field["visible_in_portal"].is_true();
  });
  return page_of(context, "ticket_fields", fields, show_field);
}

Reply count(Context& context) { return count_reply(context, staff(context).world().records(ticket_fields()).size()); }

Reply show(Context& context) {
  return wrap("ticket_field", show_field(context.tx.world(), field_in_path(staff(context), context)));
}

Reply create(Context& context) {
  return located(201, "ticket_field",
                 show_field(context.tx.world(), write_field(admin(context), {}, context.args["ticket_field"])));
}

Reply update(Context& context) {
  const Session session = admin(context);
  return wrap("ticket_field", show_field(session.world(), write_field(session, field_in_path(session, context),
                                                                      context.args["ticket_field"])));
}

Reply remove(Context& context) {
  const Session session = admin(context);
  const Value field = field_in_path(session, context);
  if (!field["removable"].is_true()) throw invalid_record("base", "A system field cannot be deleted");
  session.erase(ticket_fields(), field);
  return rest::no_content();
}

Reply list_options(Context& context) {
  const Value field = field_in_path(staff(context), context);
  const auto options = field["custom_field_options"].items();
  return page_of(context, "custom_field_options", listing_of(std::vector(options.begin(), options.end())),
                 [&](const World&, const Value& option) { return show_option(field, option); });
}

Reply show_one_option(Context& context) {
  const Value field = field_in_path(staff(context), context);
  return wrap("custom_field_option", show_option(field, option_in_path(field, context)));
}

Reply write_option(Context& context) {
  const Session session = admin(context);
  const Value before = field_in_path(session, context);
  const Value& input = context.args["custom_field_option"];
  if (!has_options(before)) throw invalid_record("base", "This type of field has no options");
  const Value id = as_integer(input["id"], "id");
  std::vector<Value> options(before["custom_field_options"].items().begin(),
                             before["custom_field_options"].items().end());
  const auto place = static_cast<std::size_t>(
      std::ranges::find_if(options, [&](const Value& option) { return option["id"] == id; }) - options.begin());
  if (place == options.size() && !id.is_null()) throw not_found();
  if (id.is_null()) options.push_back(Value::object());
  options[place] = options[place].with(input);
  const Value field = write_field(session, before, wrap("custom_field_options", Value::list(std::move(options))));
  return rest::reply(id.is_null() ? 201 : 200,
                     wrap("custom_field_option", show_option(field, field["custom_field_options"].items()[place])));
}

Reply remove_option(Context& context) {
  const Session session = admin(context);
  const Value field = field_in_path(session, context);
  write_field(
      session, field,
      wrap("custom_field_options", without_item(field["custom_field_options"], option_in_path(field, context))));
  return rest::no_content();
}

}  // namespace

void seed_system_fields(const Session& session) {
  int position = 0;
  for (const auto& [type, title] :
       {std::pair("subject", "Subject"), std::pair("description", "Description"), std::pair("status", "Status"),
        std::pair("tickettype", "Type"), std::pair("priority", "Priority"), std::pair("group", "Group"),
        std::pair("assignee", "Assignee")}) {
    const bool is_in_portal = is_listed(type, "subject description");
    session.save(ticket_fields(), Value::object({{"type", type},
                                                 {"title", title},
                                                 {"all_text", title},
                                                 {"position", ++position},
                                                 {"active", true},
                                                 {"removable", false},
                                                 {"required", is_listed(type, "description assignee")},
                                                 {"visible_in_portal", is_in_portal},
                                                 {"editable_in_portal", is_in_portal}}));
  }
}

Value write_field(const Session& session, const Value& before, const Value& input) {
  Value field = before;
  if (before.is_null()) {
    const Value type = input["type"].is_null() ? Value("text") : as_text(input["type"], "type");
    if (is_listed(type.text(), "lookup partialcreditcard"))
      throw unsupported(fmt::format("fields of type {}", type.text()));
    if (!is_listed(type.text(), "text textarea checkbox date integer decimal regexp tagger multiselect")) {
      throw invalid_record("type", "Type: is invalid");
    }
    field = Value::object({{"type", type},
                           {"position", 9999},
                           {"active", true},
                           {"removable", true},
                           {"required", false},
                           {"visible_in_portal", false}});
  }
  field = with_texts(field, input, "title title_in_portal description agent_description regexp_for_validation tag");
  field = with_flags(field, input,
                     "active required collapsed_for_agents visible_in_portal editable_in_portal required_in_portal");
  if (!input["position"].is_null()) field = field.with("position", as_integer(input["position"], "position"));
  require_text(field, "title", "Title");
  if (field["required_in_portal"].is_true() && field["removable"].is_true() && !field["editable_in_portal"].is_true()) {
    throw invalid_record("required_in_portal", "Required in portal: needs the field to be editable there");
  }
  if (field["type"] == "regexp" && !RE2(field["regexp_for_validation"].string(), RE2::Quiet).ok()) {
    throw unsupported("this regular expression, which RE2 cannot read");
  }
  if (has_options(field) && (before.is_null() || !input["custom_field_options"].is_null())) {
    field = field.with("custom_field_options", checked_options(session, before, input["custom_field_options"]));
  }
  return session.save(
      ticket_fields(),
      field.with("all_text",
                 prose_of({pick(field, "title title_in_portal description agent_description custom_field_options")})));
}

Endpoints field_endpoints() {
  const std::vector one{
      object("ticket_field").required().about("{type, title, required, custom_field_options: [{name, value}]…}")};
  const std::vector creator{flag("creator").unsupported()};
  return {
      {.name = "ListTicketFields",
       .route = "GET /api/v2/ticket_fields",
       .summary = "Lists the system and custom fields of tickets, with their options.",
       .query = paged({text("locale").unsupported(), creator[0]}),
       .handle = list_fields},
      {.name = "CountTicketFields",
       .route = "GET /api/v2/ticket_fields/count",
       .summary = "Counts ticket fields.",
       .handle = count},
      {.name = "ShowTicketfield",
       .route = "GET /api/v2/ticket_fields/{ticket_field_id}",
       .summary = "Shows a ticket field.",
       .query = creator,
       .handle = show},
      {.name = "CreateTicketField",
       .route = "POST /api/v2/ticket_fields",
       .summary = "Creates a custom field.",
       .body = one,
       .gaps = "Lookup and credit card fields",
       .handle = create},
      {.name = "UpdateTicketField",
       .route = "PUT /api/v2/ticket_fields/{ticket_field_id}",
       .summary = "Changes a field. Options that are left out are deleted.",
       .query = creator,
       .body = one,
       .destroys = true,
       .handle = update},
      {.name = "DeleteTicketField",
       .route = "DELETE /api/v2/ticket_fields/{ticket_field_id}",
       .summary = "Deletes a custom field.",
       .query = creator,
       .handle = remove},
      {.name = "ListTicketFieldOptions",
       .route = "GET /api/v2/ticket_fields/{ticket_field_id}/options",
       .summary = "Lists a drop-down's options.",
       .query = paged(),
       .handle = list_options},
      {.name = "ShowTicketFieldOption",
       .route = "GET /api/v2/ticket_fields/{ticket_field_id}/options/{ticket_field_option_id}",
       .summary = "Shows an option.",
       .handle = show_one_option},
      {.name = "CreateOrUpdateTicketFieldOption",
       .route = "POST /api/v2/ticket_fields/{ticket_field_id}/options",
       .summary = "Adds an option, or changes the one with this id.",
       .body = {object("custom_field_option").required().about("{id, name, value}")},
       .handle = write_option},
      {.name = "DeleteTicketFieldOption",
       .route = "DELETE /api/v2/ticket_fields/{ticket_field_id}/options/{ticket_field_option_id}",
       .summary = "Deletes an option.",
       .handle = remove_option},
  };
}

}  // namespace sandlot::zendesk
