#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

void require_current(const Value& ticket, const Value& input) {
  if (!as_flag(input["safe_update"], "safe_update").is_true()) return;
  const Value seen = as_time(input["updated_stamp"], "updated_stamp");
  if (seen.is_null()) throw invalid_attribute("updated_stamp", "present for a safe update");
  if (seen == ticket["updated_at"]) return;
  throw failure(409, "UpdateConflict",
                "Safe Update prevented the update due to outdated ticket data. Please fetch the latest ticket data and "
                "try again.");
}

Value with_status_rules(const Session& session, const Value& before, Value ticket, const Value& comment) {
  const Value& was = before["status"];
  if (ticket["status"] == "new" && !was.is_null() && was != "new") {
    throw invalid_record("status", "Status: cannot be changed back to new");
  }
  const bool customer_replied =
      !comment.is_null() && !is_staff(session.user) && ticket["status"] == was && was != "new";
  if (customer_replied || (ticket["status"] == "new" && !ticket["assignee_id"].is_null()))
    return ticket.with("status", "open");
  const bool is_touched =
      was != "solved" || pick(ticket, "assignee_id custom_fields") != pick(before, "assignee_id custom_fields");
  if (ticket["status"] == "solved" && is_touched && is_staff(session.user)) require_solvable(session, ticket);
  if (before["type"] == "problem" && ticket["type"] != "problem" &&
      !first_with(session.world(), tickets(), "problem_id", ticket["id"]).is_null()) {
    throw invalid_record("type", "Type: cannot be changed while the problem has incidents");
  }
  return ticket;
}

/// Their requesters get the problem's comment too.
void solve_incidents(const Session& session, const Value& problem, const Value& comment) {
  for (const Value& incident : all_with(session.world(), tickets(), "problem_id", problem["id"])) {
    if (incident["status"] == "solved" || is_closed(incident)) continue;
    Value solved = incident.with("status", "solved");
    if (incident["assignee_id"].is_null()) solved = solved.with(pick(problem, "assignee_id group_id"));
    commit_ticket(session, incident, solved, only_if(!comment.is_null(), comment.without("attachment_ids")));
  }
}

/// A follow-up starts as a copy of the closed ticket. For any other ticket the parameter does nothing.
Value with_followup(const Session& session, const Value& input) {
  const Value source =
      session.find(tickets(), as_id(session, input["via_followup_source_id"], "via_followup_source_id", "ticket"));
  const bool is_own = is_staff(session.user) || source["requester_id"] == session.user["id"];
  if (!is_closed(source) || !is_own) return input.without("via_followup_source_id");
  Value copy = pick(source, "subject tags email_cc_ids follower_ids");
  if (input["requester"].is_null()) copy = copy.with("requester_id", source["requester_id"]);
  return copy.with(compact({input.members().begin(), input.members().end()}))
      .with("via_followup_source_id", source["id"]);
}

}  // namespace

std::int64_t rank_in(std::string_view words, std::string_view word) {
  const auto all = split(words, ' ');
  const auto found = std::ranges::find(all, word);
  return found == all.end() ? 0 : found - all.begin() + 1;
}

void require_not_closed(const Value& ticket) {
  if (is_closed(ticket)) throw invalid_record("status", "Status: closed prevents ticket update");
}

TicketWrite create_ticket(const Session& session, const Value& sent, const Value& label) {
  const Value input = with_followup(session, as_object(sent, "ticket"));
  Value ticket = with_properties(session, {}, input);
  const Value submitter = as_id(session, input["submitter_id"], "submitter_id", "user");
  if (!submitter.is_null() && session.find(users(), submitter).is_null())
    throw invalid_record("submitter", "Submitter: is invalid");
  const Value channel = as_text(as_object(input["via"], "via")["channel"], "channel");
  ticket = ticket.with(compact({{"id", session.tx.next("zendesk.ticket")},
                                {"label", label},
                                {"submitter_id", submitter.is_null() ? ticket["requester_id"] : submitter},
                                {"via_followup_source_id", input["via_followup_source_id"]},
                                {"channel", channel.is_null() ? Value(session.channel) : channel}}));

  const Value& first = input["comment"].is_null() ? input["description"] : input["comment"];
  const Value comment = draft_comment(session, ticket, first, ticket["submitter_id"]);
  if (comment.is_null()) throw invalid_record("base", "Description: cannot be blank", "BlankValue");
  ticket = ticket.with("description", comment["body"]).with("comments_default_to_public", comment["public"]);
  return commit_ticket(session, {}, with_status_rules(session, {}, ticket, comment), comment, input);
}

TicketWrite update_ticket(const Session& session, const Value& before, const Value& input) {
  require_not_closed(before);
  require_current(before, input);
  Value ticket = with_properties(session, before, input);
  if (session.user["is_light_agent"].is_true() && before["requester_id"] != session.user["id"] &&
      ticket.without("follower_ids") != before.without("follower_ids")) {
    throw forbidden("a light agent can only add internal notes to the tickets of others");
  }
  const Value comment = draft_comment(session, ticket, input["comment"], session.user["id"]);
  TicketWrite written =
      commit_ticket(session, before, with_status_rules(session, before, ticket, comment), comment, input);
  if (ticket["type"] == "problem" && ticket["status"] == "solved" && before["status"] != "solved") {
    solve_incidents(session, ticket, comment);
  }
  return written;
}

void detach_ticket(const Session& session, const Value& ticket, std::string_view field) {
  if (is_closed(ticket)) return;
  commit_ticket(session, session.get(tickets(), ticket["id"]), ticket.without(field), {}, {}, Authorship::echoed);
}

Wanted access_of(const Session& session) {
  const Value& restriction = session.user["ticket_restriction"];
  if (restriction.is_null()) return {};
  const bool by_group = restriction == "groups";
  const char* field = by_group ? "group_id" : "organization_id";
  std::vector<Value> clubs;
  if (restriction != "assigned") {
    const Collection& memberships = by_group ? group_memberships() : organization_memberships();
    for (const Value& each : all_with(session.world(), memberships, "user_id", session.user["id"]))
      clubs.push_back(each[field]);
  }
  return [id = session.user["id"], field, own = Value::list(std::move(clubs))](const Value& ticket) {
    return ticket["assignee_id"] == id || ticket["requester_id"] == id || own.contains(ticket[field]);
  };
}

Value get_ticket(const Session& session, const Value& id) {
  Value ticket = session.get(tickets(), id);
  if (const Wanted may_see = access_of(session); may_see && !may_see(ticket)) {
    throw forbidden("the agent's ticket restriction excludes this ticket");
  }
  return ticket;
}

Listing tickets_for(const Session& session) { return listing_of(session.world(), tickets()).where(access_of(session)); }

}  // namespace sandlot::zendesk
