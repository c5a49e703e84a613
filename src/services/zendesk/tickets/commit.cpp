#include <algorithm>
#include <array>
#include <chrono>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/disclosures.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/tickets.hpp"
#include "value/json.hpp"

namespace sandlot::zendesk {
namespace {

/// A property that audits follow, with the webhook that tells of a change to it.
struct Audited {
  std::string_view field;
  std::string_view event;
};

constexpr auto audited = std::to_array<Audited>({{"subject", "ticket.subject_changed"},
                                                 {"status", "ticket.status_changed"},
                                                 {"priority", "ticket.priority_changed"},
                                                 {"type", "ticket.type_changed"},
                                                 {"requester_id", "ticket.requester_changed"},
                                                 {"assignee_id", "ticket.agent_assignment_changed"},
                                                 {"group_id", "ticket.group_assignment_changed"},
                                                 {"organization_id", "ticket.organization_changed"},
                                                 {"tags", "ticket.tags_changed"},
                                                 {"external_id", "ticket.external_id_changed"},
                                                 {"problem_id", "ticket.problem_link_changed"},
                                                 {"due_at", "ticket.task_due_at_changed"},
                                                 {"recipient", ""}});

/// Audits have numbers as strings.
Value audit_value(const Value& value) {
  if (value.is_bool()) return value.is_true() ? "1" : "0";
  return value.is_number() ? Value(to_json(value)) : value;
}

Value emails_of(const World& world, const Value& ids) {
  std::vector<Value> emails;
  for (const Value& id : ids.items()) {
    if (Value email = find_any_user(world, id)["email"]; !email.is_null()) emails.push_back(std::move(email));
  }
  return Value::list(std::move(emails));
}

std::vector<Value> changes_between(const Session& session, const Value& before, const Value& ticket) {
  std::vector<Value> events;
  const auto note = [&](const Value& name, const Value& was, const Value& now) {
    if (was == now || (was.is_null() && now == Value::list())) return;
    const Value event = Value::object({{"id", next_id(session.tx)},
                                       {"type", before.is_null() ? "Create" : "Change"},
                                       {"field_name", name},
                                       {"value", audit_value(now)}});
    events.push_back(before.is_null() ? event : event.with("previous_value", audit_value(was)));
  };
  for (const Audited& each : audited) note(each.field, before[each.field], ticket[each.field]);
  if (before["custom_fields"].size() + ticket["custom_fields"].size() > 0) {
    for (const Value& field : custom_fields(session.world())) {
      note(to_json(field["id"]), field_value(before, field["id"]), field_value(ticket, field["id"]));
    }
  }
  const auto note_people = [&](std::string_view field, std::string_view type, const std::string& noun) {
    if (before[field] == ticket[field] || before[field].size() + ticket[field].size() == 0) return;
    events.push_back(Value::object({{"id", next_id(session.tx)},
                                    {"type", type},
                                    {"previous_" + noun, emails_of(session.world(), before[field])},
                                    {"current_" + noun, emails_of(session.world(), ticket[field])}}));
  };
  note_people("email_cc_ids", "EmailCcChange", "email_ccs");
  note_people("follower_ids", "FollowerChange", "followers");
  return events;
}

Value with_readable_fields(const World& world, const Value& ticket) {
  const Value assignee = find_any_user(world, ticket["assignee_id"]);
  std::vector<Member> values;
  for (const Value& each : ticket["custom_fields"].items()) {
    const Value field = find_record(world, ticket_fields(), each["id"]);
    if (!field.is_null()) values.push_back({field["title"], each["value"]});
  }
  const Value field_values = Value::object(std::move(values));
  return ticket.with(Value::object(
      {{"requester_email", find_any_user(world, ticket["requester_id"])["email"]},
       {"assignee_email", assignee["email"]},
       {"assignee", assignee["handle"]},
       {"group_name", find_record(world, groups(), ticket["group_id"])["name"]},
       {"organization_name", find_record(world, organizations(), ticket["organization_id"])["name"]},
       {"cc_emails", emails_of(world, ticket["email_cc_ids"])},
       {"follower_emails", emails_of(world, ticket["follower_ids"])},
       {"field_values", field_values},
       {"all_text", prose_of({ticket["subject"], ticket["description"], field_values, ticket["tags"]})}}));
}

/// The world's clock may stand still, and a safe update must notice a change all the same.
Value next_stamp(const Session& session, const Value& before) {
  const auto last = parse_time(before["updated_at"].text());
  return stamp(last ? std::max(session.now, *last + std::chrono::seconds(1)) : session.now);
}

void note_macros(const Session& session, const Value& input, std::vector<Value>& events) {
  const auto listed = as_list(input["macro_ids"], "macro_ids");
  std::vector<Value> ids(listed.begin(), listed.end());
  ids.push_back(input["macro_id"]);
  for (const Value& id : ids) {
    const Value macro = session.find(macros(), as_id(session, id, "macro_id", "macro"));
    if (macro.is_null()) continue;
    events.push_back(Value::object({{"id", next_id(session.tx)},
                                    {"type", "AgentMacroReference"},
                                    {"macro_id", audit_value(macro["id"])},
                                    {"macro_title", macro["title"]}}));
  }
}

void announce_changes(const Session& session, const Value& before, const Value& ticket, const Value& comment) {
  if (before.is_null()) session.announce("ticket.created", ticket["id"]);
  if (!comment.is_null()) session.announce("ticket.comment_added", ticket["id"], pick(comment, "id"));
  if (before.is_null()) return;
  for (const auto& [field, event] : audited) {
    if (event.empty() || before[field] == ticket[field]) continue;
    session.announce(event, ticket["id"], Value::object({{"current", ticket[field]}, {"previous", before[field]}}));
  }
}

}  // namespace

TicketWrite commit_ticket(const Session& session, const Value& before, Value ticket, const Value& draft,
                          const Value& input, Authorship authorship) {
  std::vector<Value> events = changes_between(session, before, ticket);
  const bool changes_properties = !events.empty();
  const Value& metadata = as_object(input["metadata"], "metadata");
  const Value audit =
      Value::object({{"id", next_id(session.tx)},
                     {"ticket_id", ticket["id"]},
                     {"created_at", stamp(session.now)},
                     {"author_id", session.user.is_null() ? ticket["requester_id"] : session.user["id"]},
                     {"channel", session.channel},
                     {"metadata", metadata.is_null() ? Value::object() : metadata}});
  if (!changes_properties && draft.is_null() && ticket == before) return {before, audit};

  ticket = with_readable_fields(session.world(), ticket)
               .with(Value::object({{"is_public", ticket["is_public"].is_true() || draft["public"].is_true()},
                                    {"created_at", before.is_null() ? stamp(session.now) : before["created_at"]},
                                    {"updated_at", next_stamp(session, before)},
                                    {"revision", session.next_revision()}}));
  ticket = session.tx.put(tickets(), key_of(ticket["id"]), compact({ticket.members().begin(), ticket.members().end()}),
                          changes_properties ? authorship : Authorship::derived);
  disclose_ticket(session, before, ticket);

  const Value comment = draft.is_null() ? Value() : add_comment(session, ticket, draft, audit["id"]);
  if (!comment.is_null()) events.insert(events.begin(), Value::object({{"id", comment["id"]}, {"type", "Comment"}}));
  note_macros(session, input, events);
  announce_changes(session, before, ticket, comment);
  const Value record = audit.with("events", Value::list(std::move(events))).with("revision", ticket["revision"]);
  return {ticket, session.tx.put(audits(), prefix_of(ticket["id"]) + key_of(audit["id"]), record, Authorship::derived)};
}

}  // namespace sandlot::zendesk
