#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

constexpr std::int64_t max_page_size = 1000;
constexpr std::int64_t least_age_in_seconds = 60;

Value show_exported_ticket(const World& world, const Value& ticket) {
  const Value shown = show_ticket(world, ticket);
  return ticket["deleted_at"].is_null() ? shown : shown.with("status", "deleted");
}

/// An audit as the stream of events has it. A comment has its text only if that is asked for.
template <bool with_comments>
Value show_ticket_event(const World& world, const Value& audit) {
  const Value shown = show_audit(world, audit);
  std::vector<Value> children;
  for (const Value& event : shown["events"].items()) {
    const Value child = Value::object({{"id", event["id"]}, {"via", audit["channel"]}, {"event_type", event["type"]}});
    if (event["field_name"].is_string()) {
      children.push_back(
          child.with(event["field_name"].text(), event["value"]).with("previous_value", event["previous_value"]));
    } else if (event["type"] == "Comment") {
      children.push_back(with_comments ? child.with(event)
                                       : child.with("comment_present", true).with("comment_public", event["public"]));
    }
  }
  return pick(audit, "id ticket_id created_at")
      .with(Value::object({{"timestamp", unix_seconds(*parse_time(audit["created_at"].text()))},
                           {"updater_id", audit["author_id"]},
                           {"via", audit["channel"]},
                           {"event_type", "Audit"},
                           {"child_events", Value::list(std::move(children))}}));
}

struct Stream {
  std::string_view name;
  const Collection& (*live)();
  const Collection& (*deleted)();  ///< May be null
  Value (*show)(const World&, const Value&);
};
constexpr Stream ticket_stream{"tickets", tickets, deleted_tickets, show_exported_ticket};
template <bool with_comments>
constexpr Stream event_stream{"ticket_events", audits, nullptr, show_ticket_event<with_comments>};
constexpr Stream user_stream{"users", users, deleted_users, show_user};
constexpr Stream organization_stream{"organizations", organizations, nullptr, show_organization};

std::int64_t time_of(const Value& record) {
  const std::string_view revision = record["revision"].text();
  return parse_decimal(revision.substr(0, revision.find('/'))).value_or(0);
}

/// The first record whose revision comes after `position`; null if there is none.
Value next_change(const World& world, const Stream& stream, const std::string& position) {
  Value next;
  for (const auto collection : {stream.live, stream.deleted}) {
    if (collection == nullptr) continue;
    const Page page = read_page(world.index(collection(), "revision"), {.keys = {.low = position + "!"}, .limit = 1});
    if (!page.records.empty() && (next.is_null() || page.records[0]["revision"].text() < next["revision"].text()))
      next = page.records[0];
  }
  return next;
}

struct Batch {
  std::vector<Value> records;
  std::string position;  ///< Where the next one starts
  bool is_last = true;
};

/// A page, and further records for as long as `goes_on(last, next)`.
Batch read_batch(const Context& context, const Stream& stream, std::string position, const auto& goes_on) {
  const std::int64_t asked = context.args["per_page"].integer();
  const auto size = static_cast<std::size_t>(asked > 0 ? std::min(asked, max_page_size) : max_page_size);
  Batch batch{.position = std::move(position)};
  for (Value next; !(next = next_change(context.tx.world(), stream, batch.position)).is_null();) {
    batch.is_last = batch.records.size() < size || goes_on(batch.records.back(), next);
    if (!batch.is_last) break;
    batch.position = next["revision"].string();
    batch.records.push_back(next);
  }
  if (context.args["exclude_deleted"].is_true()) {
    std::erase_if(batch.records, [](const Value& record) { return !record["deleted_at"].is_null(); });
  }
  return batch;
}

std::int64_t latest_start(const Context& context) { return unix_seconds(context.tx.now()) - least_age_in_seconds; }

std::int64_t start_time(const Context& context) {
  const Value& start = context.args["start_time"];
  if (start.is_null() || start.integer() < 0) throw invalid_attribute("start_time", "a time in Unix seconds");
  if (start.integer() > latest_start(context)) {
    throw failure(422, "StartTimeTooRecent", "Too recent start_time. Use a start_time older than 1 minute");
  }
  return start.integer();
}

/// `end_time` is always a valid `start_time`, and past the last one unless the stream has ended. So a page runs on to
/// the end of its second, and through the last minute.
template <const Stream& stream>
Reply by_time(Context& context) {
  const Session session = admin(context);
  const std::int64_t start = start_time(context);
  const Batch batch = read_batch(context, stream, key_of(start), [&](const Value& last, const Value& next) {
    return time_of(last) == start || time_of(last) == time_of(next) || time_of(last) > latest_start(context);
  });
  const std::int64_t reached =
      parse_decimal(std::string_view(batch.position).substr(0, batch.position.find('/'))).value_or(start);
  const std::int64_t end = std::min(reached, latest_start(context));
  return Value::object({{stream.name, show_all(session.world(), batch.records, stream.show)},
                        {"count", batch.records.size()},
                        {"end_time", end},
                        {"end_of_stream", batch.is_last},
                        {"next_page", rest::own_url("zendesk", context, wrap("start_time", std::to_string(end)))}});
}

template <const Stream& stream>
Reply by_cursor(Context& context) {
  const Session session = admin(context);
  const Value& cursor = context.args["cursor"];
  const auto position = cursor.is_null() ? key_of(start_time(context)) : decode_cursor(stream.name, cursor.text());
  if (!position) throw failure(400, "InvalidPaginationParameter", "cursor is not valid");
  const Batch batch = read_batch(context, stream, *position, [](const Value&, const Value&) { return false; });
  const Value after = encode_cursor(stream.name, batch.position);
  return Value::object(
      {{stream.name, show_all(session.world(), batch.records, stream.show)},
       {"after_cursor", after},
       {"after_url", rest::own_url("zendesk", context, Value::object({{"cursor", after}, {"start_time", nullptr}}))},
       {"before_cursor", nullptr},
       {"before_url", nullptr},
       {"end_of_stream", batch.is_last}});
}

Reply events_by_time(Context& context) {
  const bool with_comments = context.args["include"].text().find("comment_events") != std::string_view::npos;
  return with_comments ? by_time<event_stream<true>>(context) : by_time<event_stream<false>>(context);
}

Reply list_audits(Context& context) {
  const Listing newest_first{.records = admin(context).world().index(audits(), "revision"), .descending = true};
  if (context.args["page[size]"].is_null()) throw unsupported("the list of all audits without `page[size]`");
  return cursor_page(context, "audits", newest_first, show_audit);
}

}  // namespace

Endpoints export_endpoints() {
  constexpr std::string_view tier = "Incremental exports";
  const std::vector from_time{integer("start_time").required(), integer("per_page"), flag("exclude_deleted")};
  const std::vector from_cursor{integer("start_time"), text("cursor"), integer("per_page"), flag("exclude_deleted")};
  return {
      {.name = "IncrementalTicketExportTime",
       .route = "GET /api/v2/incremental/tickets",
       .summary = "Lists the tickets that changed since a time.",
       .query = from_time,
       .tier = tier,
       .handle = by_time<ticket_stream>},
      {.name = "IncrementalTicketExportCursor",
       .route = "GET /api/v2/incremental/tickets/cursor",
       .summary = "Lists the tickets that changed since a time or a cursor.",
       .query = from_cursor,
       .tier = tier,
       .gaps = "It does not page backwards",
       .handle = by_cursor<ticket_stream>},
      {.name = "IncrementalTicketEvents",
       .route = "GET /api/v2/incremental/ticket_events",
       .summary = "Lists the updates of tickets since a time. include=comment_events adds the comments' text.",
       .query = from_time,
       .tier = tier,
       .handle = events_by_time},
      {.name = "ListTicketAudits",
       .route = "GET /api/v2/ticket_audits",
       .summary = "Lists the updates of all tickets, newest first.",
       .query = {integer("page[size]"), text("page[after]"), text("page[before]"), integer("limit").unsupported(),
                 text("cursor").unsupported()},
       .gaps = "The older paging, without `page[size]`",
       .handle = list_audits},
      {.name = "IncrementalUserExportTime",
       .route = "GET /api/v2/incremental/users",
       .summary = "Lists the users that changed since a time.",
       .query = from_time,
       .tier = tier,
       .handle = by_time<user_stream>},
      {.name = "IncrementalUserExportCursor",
       .route = "GET /api/v2/incremental/users/cursor",
       .summary = "Lists the users that changed since a time or a cursor.",
       .query = from_cursor,
       .tier = tier,
       .gaps = "It does not page backwards",
       .handle = by_cursor<user_stream>},
      {.name = "IncrementalOrganizationExport",
       .route = "GET /api/v2/incremental/organizations",
       .summary = "Lists the organizations that changed since a time.",
       .query = from_time,
       .tier = tier,
       .gaps = "Deleted ones are left out",
       .handle = by_time<organization_stream>},
  };
}

}  // namespace sandlot::zendesk
