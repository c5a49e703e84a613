#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/tickets.hpp"
#include "world/collection_memo.hpp"

namespace sandlot::zendesk {
namespace {

Value show_event(const World& world, const Value& audit, const Value& event) {
  if (event["type"] != "Comment") return event;
  const Value comment = find_comment(world, audit["ticket_id"], event["id"]);
  return pick(show_comment(world, comment), "id type author_id body html_body plain_body public attachments audit_id");
}

constexpr std::array indexed_orders{"created_at", "updated_at", "status", "priority"};

/// For the orders that depend on the ticket alone.
Value own_order_value(const Value& ticket, std::string_view field) {
  if (field == "status") return rank_in(statuses, ticket["status"].text());
  if (field == "priority") return rank_in(priorities, ticket["priority"].text());
  if (field == "nice_id") return ticket["id"];
  if (field == "ticket_type") return ticket["type"];
  if (field == "due_date") return ticket["due_at"];
  if (field == "created") return ticket["created_at"];
  if (field.starts_with("updated")) return ticket["updated_at"];

  if (field == "group" || field == "organization") return ticket[std::string(field) + "_name"];
  return ticket[field];
}

Value order_value(const World& world, const Value& ticket, std::string_view field) {
  if (field.starts_with("assignee")) return find_any_user(world, ticket["assignee_id"])["name"];
  if (field.starts_with("requester")) return find_any_user(world, ticket["requester_id"])["name"];
  return own_order_value(ticket, field);
}

}  // namespace

std::vector<Index> ticket_order_indexes() {
  std::vector<Index> indexes;
  indexes.reserve(indexed_orders.size());
  for (const char* field : indexed_orders) {
    indexes.push_back(
        {field, [field](const Value& ticket) { return sorted_key(sort_key(own_order_value(ticket, field)), ticket); }});
  }
  return indexes;
}

SortKey ticket_sort_key(const World& world, std::string field) {
  return [world, field = std::move(field)](const Value& ticket) { return sort_key(order_value(world, ticket, field)); };
}

Listing sorted_tickets(const World& world, const Listing& listing, const Sorting& sorting) {
  if (sorting.field.empty() || sorting.field == "id" || sorting.field == "nice_id") {
    return {listing.records, listing.prefix, listing.wanted, sorting.descending};
  }
  const bool is_indexed = std::ranges::find(indexed_orders, sorting.field) != indexed_orders.end();
  if (is_indexed && listing.prefix.empty() &&
      records_match(listing.records, world.records(tickets()), &Value::shares)) {
    return {world.index(tickets(), sorting.field), "", listing.wanted, sorting.descending};
  }
  return listing.sorted(ticket_sort_key(world, sorting.field), sorting.descending);
}

Value show_via(const Value& record) {
  const Value& source = record["via_followup_source_id"];
  const Value from = compact({{"ticket_id", source}});
  return Value::object(
      {{"channel", record["channel"]},
       {"source",
        Value::object({{"from", from}, {"to", Value::object()}, {"rel", only_if(!source.is_null(), "follow_up")}})}});
}

Value show_ticket(const World& world, const Value& ticket) {
  const Value fields = show_custom_fields(world, ticket);
  std::vector<Value> collaborators(ticket["follower_ids"].items().begin(), ticket["follower_ids"].items().end());
  for (const Value& id : ticket["email_cc_ids"].items()) {
    if (!ticket["follower_ids"].contains(id)) collaborators.push_back(id);
  }
  std::vector<Value> followups;
  if (is_closed(ticket)) followups = all_with(world, tickets(), "via_followup_source_id", ticket["id"]);
  for (Value& followup : followups) followup = Value(followup["id"]);
  const bool has_incidents =
      ticket["type"] == "problem" && !first_with(world, tickets(), "problem_id", ticket["id"]).is_null();
  const std::string_view revision = ticket["revision"].text();
  return pick(ticket,
              "id external_id created_at updated_at type subject description priority status recipient requester_id "
              "submitter_id assignee_id organization_id group_id follower_ids email_cc_ids problem_id is_public due_at "
              "tags")
      .with(Value::object({{"url", api_url("tickets", ticket["id"])},
                           {"via", show_via(ticket)},
                           {"generated_timestamp", parse_decimal(revision.substr(0, revision.find('/'))).value_or(0)},
                           {"raw_subject", ticket["subject"]},
                           {"collaborator_ids", Value::list(std::move(collaborators))},
                           {"forum_topic_id", nullptr},
                           {"has_incidents", has_incidents},
                           {"custom_fields", fields},
                           {"fields", fields},
                           {"satisfaction_rating", nullptr},
                           {"sharing_agreement_ids", Value::list()},
                           {"followup_ids", Value::list(std::move(followups))},
                           {"allow_channelback", false},
                           {"allow_attachments", true},
                           {"from_messaging_channel", false}}));
}

Value show_audit(const World& world, const Value& audit) {
  std::vector<Value> events;
  for (const Value& event : audit["events"].items()) events.push_back(show_event(world, audit, event));
  return pick(audit, "id ticket_id created_at author_id")
      .with(Value::object({{"metadata", Value::object({{"system", Value::object()}, {"custom", audit["metadata"]}})},
                           {"events", Value::list(std::move(events))},
                           {"via", show_via(audit)}}));
}

}  // namespace sandlot::zendesk
