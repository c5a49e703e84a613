#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

Reply listed(Context& context, const Listing& listing) {
  const Session session = staff(context);
  const Sorting sorting = sorting_of(context.args, ticket_orders);
  return page_of(context, "tickets", sorted_tickets(session.world(), listing.where(access_of(session)), sorting),
                 show_ticket);
}

/// Those whose `field` is the record that the path names.
Listing tickets_of(Context& context, const Collection& owners, std::string_view variable, std::string_view field) {
  const Session session = staff(context);
  return listing_of(session.world(), tickets(), field, session.get(owners, context.args[variable])["id"])
      .where(access_of(session));
}

Reply list_all(Context& context) {
  const World& world = context.tx.world();
  const Value& external_id = context.args["external_id"];
  return listed(context, external_id.is_null() ? listing_of(world, tickets())
                                               : listing_of(world, tickets(), "external_id", external_id));
}

Reply list_for_organization(Context& context) {
  return listed(context, tickets_of(context, organizations(), "organization_id", "organization_id"));
}
Reply list_requested(Context& context) {
  return listed(context, tickets_of(context, users(), "user_id", "requester_id"));
}
Reply list_assigned(Context& context) {
  return listed(context, tickets_of(context, users(), "user_id", "assignee_id"));
}
Reply list_incidents(Context& context) {
  return listed(context, tickets_of(context, tickets(), "ticket_id", "problem_id"));
}

Reply list_subscribed(Context& context, const char* field) {
  const Session session = staff(context);
  const Value id = session.get(users(), context.args["user_id"])["id"];
  return listed(context, {all_having(session.world(), tickets(), field, id)});
}

Reply list_copied(Context& context) { return list_subscribed(context, "email_cc_ids"); }
Reply list_followed(Context& context) { return list_subscribed(context, "follower_ids"); }

Reply list_problems(Context& context) { return listed(context, {context.tx.world().index(tickets(), "problems")}); }

Reply count(Context& context) { return count_reply(context, tickets_for(staff(context)).count()); }

Reply count_for_organization(Context& context) {
  return count_reply(context, tickets_of(context, organizations(), "organization_id", "organization_id").count());
}

Reply show_many(Context& context) {
  std::vector<Value> found;
  for (const Value& id : ids_of(context.args["ids"])) {
    if (Value ticket = find_record(context.tx.world(), tickets(), id); !ticket.is_null())
      found.push_back(std::move(ticket));
  }
  return listed(context, listing_of(found));
}

Reply people_on(Context& context, std::string_view field) {
  const Session session = staff(context);
  const Value ticket = show_ticket(session.world(), get_ticket(session, context.args["ticket_id"]));
  std::vector<Value> people;
  for (const Value& id : ticket[field].items()) people.push_back(find_any_user(session.world(), id));
  return offset_page(context, "users", listing_of(people), show_user);
}

Reply list_collaborators(Context& context) { return people_on(context, "collaborator_ids"); }
Reply list_followers(Context& context) { return people_on(context, "follower_ids"); }
Reply list_email_ccs(Context& context) { return people_on(context, "email_cc_ids"); }

Reply related(Context& context) {
  const Session session = staff(context);
  const Value ticket = get_ticket(session, context.args["ticket_id"]);
  const Value& source = ticket["via_followup_source_id"];
  return wrap(
      "ticket_related",
      Value::object({{"topic_id", nullptr},
                     {"followup_source_ids", source.is_null() ? Value::list() : Value::list({source})},
                     {"from_archive", false},
                     {"incidents", listing_of(session.world(), tickets(), "problem_id", ticket["id"]).count()}}));
}

}  // namespace

Endpoints ticket_list_endpoints() {
  return {
      {.name = "ListTickets",
       .route = "GET /api/v2/tickets",
       .summary = "Lists tickets of every status, oldest first.",
       .query = paged_and_sorted({text("external_id")}),
       .handle = list_all},
      {.name = "ListOrganizationTickets",
       .route = "GET /api/v2/organizations/{organization_id}/tickets",
       .summary = "Lists an organization's tickets.",
       .query = paged_and_sorted(),
       .is_auxiliary = true,
       .handle = list_for_organization},
      {.name = "ListUserRequestedTickets",
       .route = "GET /api/v2/users/{user_id}/tickets/requested",
       .summary = "Lists the tickets that a user asked for.",
       .query = paged_and_sorted(),
       .is_auxiliary = true,
       .handle = list_requested},
      {.name = "ListUserAssignedTickets",
       .route = "GET /api/v2/users/{user_id}/tickets/assigned",
       .summary = "Lists an agent's tickets.",
       .query = paged_and_sorted(),
       .is_auxiliary = true,
       .handle = list_assigned},
      {.name = "ListUserCCDTickets",
       .route = "GET /api/v2/users/{user_id}/tickets/ccd",
       .summary = "Lists the tickets that a user is copied on.",
       .query = paged_and_sorted(),
       .is_auxiliary = true,
       .handle = list_copied},
      {.name = "ListUserFollowedTickets",
       .route = "GET /api/v2/users/{user_id}/tickets/followed",
       .summary = "Lists the tickets that an agent follows.",
       .query = paged_and_sorted(),
       .is_auxiliary = true,
       .handle = list_followed},
      {.name = "ListTicketProblems",
       .route = "GET /api/v2/problems",
       .summary = "Lists the tickets of type problem.",
       .query = paged_and_sorted(),
       .handle = list_problems},
      {.name = "ListTicketIncidents",
       .route = "GET /api/v2/tickets/{ticket_id}/incidents",
       .summary = "Lists a problem's incidents.",
       .query = paged_and_sorted(),
       .handle = list_incidents},
      {.name = "CountTickets", .route = "GET /api/v2/tickets/count", .summary = "Counts tickets.", .handle = count},
      {.name = "CountOrganizationTickets",
       .route = "GET /api/v2/organizations/{organization_id}/tickets/count",
       .summary = "Counts an organization's tickets.",
       .is_auxiliary = true,
       .handle = count_for_organization},
      {.name = "TicketsShowMany",
       .route = "GET /api/v2/tickets/show_many",
       .summary = "Shows up to 100 tickets.",
       .query = {list("ids").required().identifies("ticket")},
       .handle = show_many},
      {.name = "ListTicketCollaborators",
       .route = "GET /api/v2/tickets/{ticket_id}/collaborators",
       .summary = "Lists a ticket's CCs and followers.",
       .handle = list_collaborators},
      {.name = "ListTicketFollowers",
       .route = "GET /api/v2/tickets/{ticket_id}/followers",
       .summary = "Lists the agents who follow a ticket.",
       .handle = list_followers},
      {.name = "ListTicketEmailCCs",
       .route = "GET /api/v2/tickets/{ticket_id}/email_ccs",
       .summary = "Lists who is copied on a ticket's public comments.",
       .handle = list_email_ccs},
      {.name = "TicketRelatedInformation",
       .route = "GET /api/v2/tickets/{ticket_id}/related",
       .summary = "Shows what a ticket follows up, and counts its incidents.",
       .handle = related},
  };
}

}  // namespace sandlot::zendesk
