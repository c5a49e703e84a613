#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/common/objects.hpp"
#include "services/common/outbox.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/rules/rules.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/tickets.hpp"
#include "services/zendesk/wire.hpp"

namespace sandlot::zendesk {
namespace {

constexpr std::chrono::days age_of_account{365};

/// The file goes through the rules of the API, and what they refuse is an error at `node`.
auto at(const Node& node, const auto& write) {
  try {
    return write();
  } catch (const Refusal& refusal) {
    node.fail(refusal.detail);
  }
}

/// The id of the record that a node names; null if it is absent.
Value named(const Session& session, const Node& node, std::string_view kind) {
  if (!node) return {};
  const Value found = find_named(session.world(), kind, node.text());
  if (found.is_null()) node.fail(fmt::format("Zendesk has no {} \"{}\"", kind, node.text()));
  return found["id"];
}

Value all_named(const Session& session, const Node& node, std::string_view kind) {
  std::vector<Value> ids;
  for (const Node& each : node.one_or_more()) ids.push_back(named(session, each, kind));
  return Value::list(std::move(ids));
}

/// Those of a map's members that the API has under the same name.
Value as_sent(const Node& node, std::string_view names) {
  std::vector<Member> members;
  for (const std::string_view name : split(names, ' ')) copy_members(members, node.value(), {name});
  return Value::object(std::move(members));
}

void seed_groups(const Session& session, const Node& section) {
  if (section.members().empty()) write_group(session, {}, wrap("name", "Support"));
  for (const Node& group : section.members()) {
    group.allow_keys({"description"});
    at(group, [&] { return write_group(session, {}, as_sent(group, "description").with("name", group.key().text())); });
  }
}

void seed_organizations(const Session& session, const Node& section) {
  for (const Node& node : section.members()) {
    node.allow_keys(
        {"domain_names", "details", "notes", "tags", "external_id", "shared_tickets", "shared_comments", "group"});
    const Value input =
        Value::object({{"name", node.key().text()}, {"group_id", named(session, node["group"], "group")}});
    at(node, [&] { return write_organization(session, {}, input.with(node.value())); });
  }
}

/// `identity` has what the world knows of them. `node` may be absent.
void seed_user(const Session& session, const Node& node, const Value& identity, const Value& handle,
               std::string_view default_role) {
  static const std::vector<std::string> roles{"admin", "agent", "light_agent", "end_user"};
  node.allow_keys({"name", "role", "groups", "organization", "phone", "notes", "details", "tags", "external_id",
                   "suspended", "ticket_restriction"});
  const std::string_view role = node["role"] ? roles[node["role"].choice("role", roles)] : default_role;
  const Value group_ids = all_named(session, node["groups"], "group");
  if (role == "end_user" && group_ids.size() > 0) node["groups"].fail("an end user cannot be in a group");
  const Value input = compact({{"role", role == "end_user" ? "end-user"
                                        : role == "admin"  ? "admin"
                                                           : "agent"},
                               {"custom_role_id", only_if(role == "light_agent", light_agent_role_id)},
                               {"verified", true},
                               {"organization_id", named(session, node["organization"], "organization")},
                               {"default_group_id", group_ids.size() > 0 ? group_ids.items()[0] : Value()}});
  const Value own = as_sent(node, "name phone notes details tags external_id suspended ticket_restriction");
  const Value user = at(node, [&] { return write_user(session, {}, identity.with(input).with(own), handle); });
  for (const Value& id : group_ids.items()) join_club(session, group_club, user["id"], id, Authorship::direct);
}

/// The world's people are named by handle, and customers by address.
void seed_users(const Session& session, const Node& section) {
  const Blueprint& blueprint = session.world().blueprint();
  const Node listed = section["users"];
  seed_user(session, listed[agent_handle], Value::object({{"name", "Agent"}, {"email", agent_email}}), agent_handle,
            "admin");
  for (const Person& person : blueprint.people) {
    const Value identity = compact({{"name", person.name},
                                    {"email", person.email},
                                    {"time_zone", only_if(!person.timezone.empty(), person.timezone)}});
    seed_user(session, listed[person.handle], identity, person.handle, "agent");
  }
  for (const Node& node : listed.members()) {
    const std::string key = node.key().text();
    if (key == agent_handle || blueprint.find_person(key) != nullptr) continue;
    if (key.find('@') == std::string::npos) {
      node.key().fail(fmt::format("\"{}\" is neither one of the world's people nor an email address", key),
                      suggest(key, blueprint.actor_handles()));
    }
    seed_user(session, node, Value::object({{"name", key.substr(0, key.find('@'))}, {"email", key}}), {}, "end_user");
  }
}

void seed_fields(const Session& session, const Node& section) {
  seed_system_fields(session);
  for (const Node& node : section.members()) {
    node.allow_keys({"type", "description", "options", "required", "visible_in_portal", "editable_in_portal",
                     "required_in_portal", "regexp_for_validation", "tag"});
    std::vector<Value> options;
    for (const Node& option : node["options"].members())
      options.push_back(Value::object({{"name", option.text()}, {"value", option.key().text()}}));
    const Value input = Value::object({{"title", node.key().text()},
                                       {"type", options.empty() ? "text" : "tagger"},
                                       {"custom_field_options", Value::list(options)}});
    at(node, [&] { return write_field(session, {}, input.with(node.value())); });
  }
}

void seed_rules(const Session& session, const Node& section) {
  for (const Node& node : section["macros"].members()) {
    node.allow_keys({"description", "active", "actions"});
    std::vector<Value> actions;
    for (const Node& action : node.require("actions").members())
      actions.push_back(Value::object({{"field", action.key().text()}, {"value", action.value()}}));
    at(node, [&] {
      return write_macro(session, {},
                         node.value().with("title", node.key().text()).with("actions", Value::list(actions)));
    });
  }
  for (const Node& node : section["views"].members()) {
    node.allow_keys({"description", "active", "all", "any", "output"});
    node["output"].allow_keys({"columns", "sort_by", "sort_order", "group_by", "group_order"});
    for (const char* name : {"all", "any"}) {
      for (const Node& condition : node[name].items()) condition.allow_keys({"field", "operator", "value"});
    }
    at(node, [&] { return write_view(session, {}, node.value().with("title", node.key().text())); });
  }
}

Value comment_input(const Session& session, const Node& node) {
  std::vector<Value> uploads;
  for (const Node& file : node["attachments"].members()) {
    uploads.push_back(
        add_upload(session, {}, file.key().text(), "text/plain", pack_bytes(file.text()))["upload_token"]);
  }
  return Value::object({{"body", node.require("body").text()},
                        {"public", node["public"].boolean_or(true)},
                        {"author_id", session.user["id"]},
                        {"uploads", Value::list(std::move(uploads))}});
}

Value ticket_input(const Session& session, const Node& node) {
  std::vector<Value> fields;
  for (const Node& field : node["fields"].members()) {
    fields.push_back(Value::object({{"id", named(session, field.key(), "field")}, {"value", field.value()}}));
  }
  return as_sent(node, "subject priority type tags external_id due_at")
      .with(compact({{"requester_id", named(session, node.require("requester"), "user")},
                     {"assignee_id", named(session, node["assignee"], "user")},
                     {"group_id", named(session, node["group"], "group")},
                     {"problem_id", named(session, node["problem"], "ticket")},
                     {"email_cc_ids", all_named(session, node["ccs"], "user")},
                     {"follower_ids", all_named(session, node["followers"], "user")},
                     {"custom_fields", Value::list(std::move(fields))}}));
}

/// It has its properties from the first comment on, and its status from the last.
void seed_ticket(const Session& founder, const Node& node) {
  node.allow_keys({"subject", "requester", "assignee", "group", "status", "priority", "type", "tags", "fields", "ccs",
                   "followers", "problem", "external_id", "due_at", "comments"});
  const auto said = node.require("comments").items();
  if (said.empty()) node["comments"].fail("a ticket needs a comment");
  const Value properties = ticket_input(founder, node);
  Value ticket;
  Session session = founder;
  for (const Node& comment : said) {
    comment.allow_keys({"as", "ago", "body", "public", "attachments"});
    const Time time = founder.tx.now() - (comment["ago"] ? comment["ago"].duration() : Duration());
    if (!ticket.is_null() && time < session.now) comment["ago"].fail("this comment is older than the one before it");
    if (unix_seconds(time) < 0) comment["ago"].fail("this is before 1970");
    session.now = time;
    session.user =
        founder.find(users(), comment["as"] ? named(founder, comment["as"], "user") : properties["requester_id"]);
    session.channel = is_staff(session.user) ? "web" : "email";
    if (!is_staff(session.user) && !comment["public"].boolean_or(true))
      comment["public"].fail("only staff write internal notes");
    const Value input = wrap("comment", comment_input(session, comment));
    if (ticket.is_null()) session.user = founder.user;
    ticket = at(ticket.is_null() ? node : comment, [&] {
      return ticket.is_null() ? create_ticket(session, properties.with(input), node.key().text()).ticket
                              : update_ticket(session, ticket, input).ticket;
    });
  }
  if (!node["status"]) return;
  session.user = founder.user;
  at(node["status"], [&] { return update_ticket(session, ticket, as_sent(node, "status")); });
}

}  // namespace

void seed(Transaction& tx, const Node& section) {
  section.allow_keys(
      {"users", "groups", "organizations", "fields", "macros", "views", "tickets", "search_lag", "webhook"});
  Session session{
      .tx = tx, .now = std::max(tx.now() - age_of_account, Time()), .takes_names = true, .is_seeding = true};
  seed_groups(session, section["groups"]);
  seed_organizations(session, section["organizations"]);
  seed_users(session, section);
  // -1 is Zendesk's own id for what the system does.
  session.user = Value::object({{"id", -1}, {"role", "admin"}});
  seed_fields(session, section["fields"]);
  seed_rules(session, section);
  for (const Node& ticket : section["tickets"].members()) seed_ticket(session, ticket);
  if (section["search_lag"]) tx.put(settings(), "search_lag", section["search_lag"].duration().count());
  seed_webhook(tx, outbox(), section["webhook"], event_types());
}

}  // namespace sandlot::zendesk
