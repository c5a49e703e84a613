#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

/// A ticket's metrics have its id plus this.
constexpr std::int64_t metric_id_offset = 4'200'000'000'000;

/// The account has no schedule, so business hours are all hours.
Value in_minutes(std::optional<Duration> duration) {
  const Value minutes = duration ? Value(std::chrono::duration_cast<std::chrono::minutes>(*duration).count()) : Value();
  return Value::object({{"calendar", minutes}, {"business", minutes}});
}

/// What a ticket's audits add up to.
class Tally {
 public:
  Tally(const World& world, const Value& ticket) : start_(*parse_time(ticket["created_at"].text())), since_(start_) {
    for (const Value& audit : records_under(world.records(audits()), prefix_of(ticket["id"]))) {
      if (audit["author_id"] == ticket["requester_id"]) note("requester_updated_at", audit);
      if (audit["author_id"] == ticket["assignee_id"]) note("assignee_updated_at", audit);
      for (const Value& event : audit["events"].items()) {
        if (event["type"] == "Comment") add_comment(world, find_comment(world, ticket["id"], event["id"]));
        if (event["field_name"] == "status") add_status(audit, event["value"].string());
        if (!event["value"].is_null()) add_station(audit, event["field_name"].text());
      }
    }
  }

  Value show() {
    const auto waited = [&](const char* status) { return spent_[status]; };
    return pick(values_,
                "assignee_updated_at requester_updated_at status_updated_at initially_assigned_at assigned_at "
                "solved_at latest_comment_added_at")
        .with(Value::object(
            {{"group_stations", group_stations_},
             {"assignee_stations", assignee_stations_},
             {"reopens", reopens_},
             {"replies", replies_},
             {"reply_time_in_minutes", in_minutes(first_reply_)},
             {"first_resolution_time_in_minutes", in_minutes(first_resolution_)},
             {"full_resolution_time_in_minutes", in_minutes(last_resolution_)},
             {"agent_wait_time_in_minutes", in_minutes(waited("pending"))},
             {"requester_wait_time_in_minutes", in_minutes(waited("new") + waited("open") + waited("hold"))},
             {"on_hold_time_in_minutes", in_minutes(waited("hold"))}}));
  }

 private:
  static Time time_of(const Value& record) { return *parse_time(record["created_at"].text()); }
  static bool is_done(std::string_view status) { return status == "solved" || status == "closed"; }

  void note(std::string_view name, const Value& record) { values_ = values_.with(name, record["created_at"]); }

  void add_comment(const World& world, const Value& comment) {
    const bool is_first = values_["latest_comment_added_at"].is_null();
    note("latest_comment_added_at", comment);
    if (is_first || !comment["public"].is_true() || !is_staff(find_any_user(world, comment["author_id"]))) return;
    if (replies_++ == 0) first_reply_ = time_of(comment) - start_;
  }

  void add_status(const Value& audit, const std::string& status) {
    spent_[status_] += time_of(audit) - since_;
    since_ = time_of(audit);
    note("status_updated_at", audit);
    if (is_done(status) && !is_done(status_)) {
      note("solved_at", audit);
      last_resolution_ = since_ - start_;
      if (!first_resolution_) first_resolution_ = last_resolution_;
    } else if (is_done(status_) && !is_done(status)) {
      ++reopens_;
      values_ = values_.without("solved_at");
      last_resolution_.reset();
    }
    status_ = status;
  }

  void add_station(const Value& audit, std::string_view field) {
    if (field == "group_id") ++group_stations_;
    if (field != "assignee_id") return;
    if (assignee_stations_++ == 0) note("initially_assigned_at", audit);
    note("assigned_at", audit);
  }

  Time start_;
  Time since_;  ///< When it got `status_`
  std::string status_;
  std::map<std::string, Duration> spent_;
  Value values_ = Value::object();
  std::int64_t group_stations_ = 0;
  std::int64_t assignee_stations_ = 0;
  std::int64_t reopens_ = 0;
  std::int64_t replies_ = 0;
  std::optional<Duration> first_reply_;
  std::optional<Duration> first_resolution_;
  std::optional<Duration> last_resolution_;
};

Value show_metrics(const World& world, const Value& ticket) {
  const Value id = metric_id_offset + ticket["id"].integer();
  return Value::object({{"url", api_url("ticket_metrics", id)}, {"id", id}, {"ticket_id", ticket["id"]}})
      .with(pick(ticket, "created_at updated_at"))
      .with(Tally(world, ticket).show());
}

Reply list_all(Context& context) {
  Listing newest_first = tickets_for(staff(context));
  newest_first.descending = true;
  return page_of(context, "ticket_metrics", newest_first, show_metrics);
}

Reply show_for(Context& context, const Value& ticket_id) {
  const Session session = staff(context);
  return wrap("ticket_metric", show_metrics(session.world(), get_ticket(session, ticket_id)));
}

Reply show_by_ticket(Context& context) { return show_for(context, context.args["ticket_id"]); }

Reply show_by_id(Context& context) {
  const std::int64_t id = context.args["ticket_metric_id"].integer();
  return show_for(context, id > metric_id_offset ? id - metric_id_offset : 0);
}

}  // namespace

Endpoints metric_endpoints() {
  return {
      {.name = "ListTicketMetrics",
       .route = "GET /api/v2/ticket_metrics",
       .summary = "Lists the metrics of tickets, newest first.",
       .query = paged(),
       .handle = list_all},
      {.name = "ShowTicketMetrics",
       .route = "GET /api/v2/ticket_metrics/{ticket_metric_id}",
       .summary = "Shows a ticket's replies, reopenings and waiting times.",
       .handle = show_by_id},
      {.name = "ShowTicketMetricsByTicket",
       .route = "GET /api/v2/tickets/{ticket_id}/metrics",
       .summary = "The same, by the ticket's id.",
       .is_auxiliary = true,
       .handle = show_by_ticket},
  };
}

}  // namespace sandlot::zendesk
