#include <fmt/core.h>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/rules/rules.hpp"
#include "services/zendesk/tickets/markup.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

Value checked_action(const Session& session, const Value& sent) {
  const std::string field = as_text(as_object(sent, "actions")["field"], "field").string();
  if (is_listed(field,
                "custom_status_id brand_id ticket_form_id side_conversation side_conversation_slack "
                "side_conversation_ticket")) {
    throw unsupported(fmt::format("the action `{}`", field));
  }
  // A comment may come as ["channel:all", TEXT].
  const bool is_scoped = field.starts_with("comment_value") && sent["value"].size() == 2 && sent["value"].is_list();
  const Value value = rule_value(session, field, is_scoped ? sent["value"].items()[1] : sent["value"]);
  const std::string_view choices = field == "status"                   ? "open pending hold solved"
                                   : field == "priority"               ? priorities
                                   : field == "type"                   ? ticket_types
                                   : field == "comment_mode_is_public" ? "true false"
                                                                       : "";
  const bool is_free = is_listed(field,
                                 "subject group_id assignee_id set_tags current_tags remove_tags comment_value "
                                 "comment_value_html cc follower") ||
                       !session.find(ticket_fields(), custom_field_in(field)).is_null();
  if (!is_free && !is_listed(value.text(), choices)) {
    throw invalid_record("base", fmt::format("The action {} with the value {} is invalid", abbreviate(field, 50),
                                             abbreviate(value.text(), 50)));
  }
  return Value::object({{"field", field}, {"value", value}});
}

Value id_in(const Session& session, const Value& value) {
  if (value == "current_user") return session.user["id"];
  return value == "current_groups" ? session.user["default_group_id"] : as_integer(value, "value");
}

Value appended_to(const Value& changes, std::string_view name, const Value& item) {
  return changes.with(name, (changes[name].is_null() ? Value::list() : changes[name]).appended(item));
}

/// The `ticket` of an update that would do what the macro does, but for its comment.
Value changes_of(const Session& session, const Value& macro, const Value& ticket) {
  Value changes = Value::object();
  for (const Value& action : macro["actions"].items()) {
    const std::string_view field = action["field"].text();
    const Value& value = action["value"];
    const Value tags = changes["tags"].is_null() ? ticket["tags"] : changes["tags"];
    if (is_listed(field, "status priority type subject")) changes = changes.with(field, value);
    if (field.ends_with("_id")) changes = changes.with(field, id_in(session, value));
    if (field == "set_tags") changes = changes.with("tags", as_tags(value));
    if (field == "current_tags") changes = changes.with("tags", tags_with(tags, value));
    if (field == "remove_tags") changes = changes.with("tags", tags_without(tags, value));
    if (field == "cc" || field == "follower")
      changes = appended_to(changes, "followers", wrap("user_id", id_in(session, value)));
    if (const Value id = custom_field_in(field); !id.is_null()) {
      changes = appended_to(changes, "custom_fields", Value::object({{"id", id}, {"value", value}}));
    }
  }
  return changes;
}

/// Without a ticket, placeholders stay as they are.
Value comment_of(const Session& session, const Value& macro, const Value& ticket) {
  std::string html;
  bool is_public = true;
  for (const Value& action : macro["actions"].items()) {
    const std::string_view text = action["value"].text();
    if (action["field"] == "comment_mode_is_public") is_public = text == "true";
    if (action["field"] == "comment_value") html = text_to_html(text);
    if (action["field"] == "comment_value_html") html = text;
  }
  if (html.empty()) return {};
  if (!ticket.is_null()) html = fill_placeholders(session, ticket, html, Markup::html);
  const Value body = html_to_text(html);
  return Value::object({{"body", body},
                        {"html_body", html},
                        {"public", is_public},
                        {"scoped_body", Value::list({Value::list({"channel:all", body})})}});
}

Value show_macro(const World&, const Value& macro) {
  return show_rule("macros", macro).with("actions", macro["actions"]);
}

Reply listed(Context& context, const Value& args) {
  const Session session = staff(context);
  return page_of(context, "macros", rules_for(session, macros(), args), show_macro);
}

Reply list_all(Context& context) { return listed(context, context.args.without("query")); }
Reply list_active(Context& context) { return listed(context, context.args.without("query").with("active", true)); }
Reply search(Context& context) { return listed(context, context.args); }

Reply show(Context& context) {
  return wrap("macro", show_macro(context.tx.world(), get_rule(staff(context), macros(), context.args["macro_id"])));
}

Reply create(Context& context) {
  return located(200, "macro",
                 show_macro(context.tx.world(), write_macro(full_agent(context), {}, context.args["macro"])));
}

Reply update(Context& context) {
  const Session session = full_agent(context);
  const Value before = get_rule(session, macros(), context.args["macro_id"]);
  return wrap("macro", show_macro(session.world(), write_macro(session, before, context.args["macro"])));
}

Reply remove(Context& context) {
  const Session session = full_agent(context);
  const Value macro = get_rule(session, macros(), context.args["macro_id"]);
  require_owner(session, macro);
  session.erase(macros(), macro);
  return rest::no_content();
}

Reply preview_changes(Context& context) {
  const Session session = staff(context);
  const Value macro = get_rule(session, macros(), context.args["macro_id"]);
  return wrap(
      "result",
      wrap("ticket", changes_of(session, macro, {}).with(compact({{"comment", comment_of(session, macro, {})}}))));
}

Reply preview_ticket(Context& context) {
  const Session session = staff(context);
  const Value macro = get_rule(session, macros(), context.args["macro_id"]);
  const Value before = get_ticket(session, context.args["ticket_id"]);
  const Value after = with_properties(session, before, changes_of(session, macro, before));
  return wrap("result", wrap("ticket", show_ticket(session.world(), after)
                                           .without("fields")
                                           .with(compact({{"comment", comment_of(session, macro, after)}}))));
}

}  // namespace

Value write_macro(const Session& session, const Value& before, const Value& input) {
  refuse_unsupported(input, "attachments");
  Value macro = with_rule_properties(session, before, input);
  if (before.is_null() || !input["actions"].is_null()) {
    std::vector<Value> actions;
    for (const Value& action : as_list(input["actions"], "actions")) actions.push_back(checked_action(session, action));
    if (actions.empty()) throw invalid_record("base", "A macro must have at least one action", "BlankValue");
    macro = macro.with("actions", Value::list(std::move(actions)));
  }
  std::vector<Value> texts{macro["title"], macro["description"]};
  for (const Value& action : macro["actions"].items()) texts.push_back(action["value"]);
  return session.save(macros(), macro.with("all_text", prose_of(texts)));
}

Endpoints macro_endpoints() {
  const auto filters = paged_and_sorted({text("access").one_of("personal agents shared account"), flag("active"),
                                         integer("category").unsupported(), integer("group_id").identifies("group"),
                                         flag("only_viewable")});
  auto by_title = filters;
  by_title.push_back(text("query").required());
  const std::vector one{object("macro").required().about("{title, actions: [{field, value}], restriction}")};
  return {
      {.name = "ListMacros",
       .route = "GET /api/v2/macros",
       .summary = "Lists macros: prepared replies and changes.",
       .query = filters,
       .gaps = "Categories and usage",
       .handle = list_all},
      {.name = "ListActiveMacros",
       .route = "GET /api/v2/macros/active",
       .summary = "Lists the active macros.",
       .query = filters,
       .handle = list_active},
      {.name = "SearchMacro",
       .route = "GET /api/v2/macros/search",
       .summary = "Finds macros by title.",
       .query = by_title,
       .handle = search},
      {.name = "ShowMacro", .route = "GET /api/v2/macros/{macro_id}", .summary = "Shows a macro.", .handle = show},
      {.name = "CreateMacro",
       .route = "POST /api/v2/macros",
       .summary = "Creates a macro.",
       .body = one,
       .handle = create},
      {.name = "UpdateMacro",
       .route = "PUT /api/v2/macros/{macro_id}",
       .summary = "Changes a macro.",
       .body = one,
       .destroys = true,
       .handle = update},
      {.name = "DeleteMacro",
       .route = "DELETE /api/v2/macros/{macro_id}",
       .summary = "Deletes a macro.",
       .handle = remove},
      {.name = "ShowChangesToTicket",
       .route = "GET /api/v2/macros/{macro_id}/apply",
       .summary = "Shows the changes that a macro would make. It makes none.",
       .handle = preview_changes},
      {.name = "ShowTicketAfterChanges",
       .route = "GET /api/v2/tickets/{ticket_id}/macros/{macro_id}/apply",
       .summary = "Shows a ticket as a macro would leave it. It changes nothing: send the result in an update.",
       .handle = preview_ticket},
  };
}

}  // namespace sandlot::zendesk
