#include <fmt/core.h>

#include <string>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/calendar/endpoints.hpp"
#include "services/google/calendar/input.hpp"
#include "services/google/calendar/listing.hpp"
#include "services/google/calendar/store/collections.hpp"
#include "services/google/calendar/store/saving.hpp"
#include "services/google/calendar/store/sight.hpp"
#include "services/google/core/addresses.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/deliver.hpp"

namespace sandlot::google::calendar {
namespace {

using namespace rest::input;

Role role_in_rule(const Context& context, const Opened& opened, std::string_view id) {
  return role_named(context.tx.find(rules(), key_in(opened.id, id))["role"].text());
}

Value rule_resource(std::string_view id, Role role) {
  const std::size_t colon = id.find(':');
  const Value scope =
      compact({{"type", id.substr(0, colon)}, {"value", only_if(id != "default", id.substr(colon + 1))}});
  return Value::object({{"kind", "calendar#aclRule"},
                        {"etag", etag_of(key_in(id, name_of(role)))},
                        {"id", id},
                        {"scope", scope},
                        {"role", name_of(role)}});
}

Value find_rule(const Context& context, const Opened& opened) {
  const std::string id = to_lower(context.args["ruleId"].text());
  const Role role = role_in_rule(context, opened, id);
  if (role == Role::none) throw not_found("Not Found");
  return rule_resource(id, role);
}

std::string id_of_scope(const Value& sent) {
  static const Outline outline(R"({"type": "default user group domain", "value": ""})");
  const Value scope = outline.read(sent);
  if (scope["type"].is_null()) throw missing("scope type");
  if (scope["type"] == "default") return "default";
  const std::string_view prefix = scope["type"] == "domain" ? "x@" : "";
  const auto address = plain_address(fmt::format("{}{}", prefix, scope["value"].text()));
  if (!address) throw invalid("Invalid scope value.");
  return fmt::format("{}:{}", scope["type"].text(), address->substr(prefix.size()));
}

Value set_role(Context& context, const Opened& opened, std::string_view id, Role role) {
  const Role before = role_in_rule(context, opened, id);
  if (role == before) return rule_resource(id, role);
  if (id == "user:" + opened.user.email) {
    throw failure(403, "cannotChangeOwnAcl", "Cannot change your own access level.", "calendar");
  }
  if (id == "user:" + opened.calendar["owner"].string()) {
    throw failure(403, "cannotChangeOwnerAcl", "Cannot change the access level of the calendar's owner.", "calendar");
  }
  if (id == "default" && role > Role::reader) throw invalid("The public can at most read a calendar.");
  const Value rule = store_rule(context.tx, opened.calendar, id, role);
  disclose_by_rule(context.tx, opened.user.email, rule, before);
  if (const std::string email = rule["email"].string();
      !context.tx.find(list_entries(), key_in(email, opened.id)).is_null()) {
    touch(context.tx, list_feed(email), opened.id);
  }
  if (role != Role::none && rule["type"] == "user" && context.args["sendNotifications"] != false) {
    const std::string_view name = opened.calendar["summary"].text();
    gmail::deliver(context.tx,
                   {.from_name = opened.user.name,
                    .from = opened.user.email,
                    .to = {rule["email"].string()},
                    .subject = fmt::format("{} has shared a calendar with you", opened.user.email),
                    .text = fmt::format("You now have {} access to the calendar \"{}\".\n\nCalendar ID: {}\n",
                                        name_of(role), name, opened.id)});
  }
  return rule_resource(id, role);
}

Reply list_rules(Context& context) {
  const Opened opened = open_calendar(context, Role::writer);
  const std::string feed = rules_feed(opened.id);
  const Listing listing(context, feed, {});
  const bool shows_deleted = listing.is_sync() || context.args["showDeleted"].is_true();
  return list_feed_page(context, listing, "calendar#acl", feed, [&](std::string_view id) {
    const Role role = role_in_rule(context, opened, id);
    return only_if(role != Role::none || shows_deleted, rule_resource(id, role));
  });
}

Reply get(Context& context) {
  return unless_unmodified(context, find_rule(context, open_calendar(context, Role::writer)));
}

Reply insert(Context& context) {
  const Opened opened = open_calendar(context, Role::owner);
  if (context.args["role"].is_null()) throw missing("role");
  return set_role(context, opened, id_of_scope(context.args["scope"]), role_named(context.args["role"].text()));
}

Reply patch(Context& context) {
  const Opened opened = open_calendar(context, Role::owner);
  const Value rule = find_rule(context, opened);
  require_match(context, rule["etag"].text());
  const Value wanted = patched(rule, pick(context.args, "role scope"));
  if (rule["id"] != id_of_scope(wanted["scope"])) throw invalid("The scope of a rule cannot be changed.");
  return set_role(context, opened, rule["id"].text(), role_named(wanted["role"].text()));
}

Reply update(Context& context) {
  if (context.args["role"].is_null()) throw missing("role");
  return patch(context);
}

Reply remove(Context& context) {
  const Opened opened = open_calendar(context, Role::owner);
  const Value rule = find_rule(context, opened);
  require_match(context, rule["etag"].text());
  set_role(context, opened, rule["id"].text(), Role::none);
  return rest::no_content();
}

}  // namespace

Endpoints acl_endpoints() {
  const std::vector<rest::Input> query{flag("sendNotifications")};
  const std::vector<rest::Input> body{text("role").one_of(role_names),
                                      object("scope").about("type (user, group, domain or default) and value"),
                                      text("id")};
  return {{.name = "calendar.acl.list",
           .route = "GET /calendar/v3/calendars/{calendarId}/acl",
           .summary = "Lists who a calendar is shared with.",
           .query = and_paging({flag("showDeleted")}),
           .handle = list_rules},
          {.name = "calendar.acl.get",
           .route = "GET /calendar/v3/calendars/{calendarId}/acl/{ruleId}",
           .summary = "Reads one rule of a calendar's sharing.",
           .handle = get},
          {.name = "calendar.acl.insert",
           .route = "POST /calendar/v3/calendars/{calendarId}/acl",
           .summary = "Shares a calendar.",
           .query = query,
           .body = body,
           .gaps = "A group has no members",
           .handle = insert},
          {.name = "calendar.acl.patch",
           .route = "PATCH /calendar/v3/calendars/{calendarId}/acl/{ruleId}",
           .summary = "Changes the role that a rule gives.",
           .query = query,
           .body = body,
           .handle = patch},
          {.name = "calendar.acl.update",
           .route = "PUT /calendar/v3/calendars/{calendarId}/acl/{ruleId}",
           .summary = "Replaces a rule.",
           .query = query,
           .body = body,
           .destroys = true,
           .handle = update},
          {.name = "calendar.acl.delete",
           .route = "DELETE /calendar/v3/calendars/{calendarId}/acl/{ruleId}",
           .summary = "Stops sharing a calendar with someone.",
           .handle = remove}};
}

}  // namespace sandlot::google::calendar
