#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/jobs.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

/// Its comments stay until it is deleted for good.
Value discard(const Session& session, const Value& id) {
  Value ticket = get_ticket(session, id);
  session.erase(tickets(), ticket);
  session.tx.put(deleted_tickets(), key_of(id),
                 ticket.with(Value::object({{"deleted_at", stamp(session.now)},
                                            {"actor", pick(session.user, "id name")},
                                            {"revision", session.next_revision()}})));
  session.announce("ticket.soft_deleted", id);
  return ticket;
}

Value discard_as_spam(const Session& session, const Value& id) {
  const Value requester = session.find(users(), get_ticket(session, id)["requester_id"]);
  if (requester["role"] != "end-user") throw invalid_record("base", "Only an end user's ticket can be marked as spam");
  session.save(users(), requester.with("suspended", true));
  return discard(session, id);
}

void bring_back(const Session& session, const Value& id) {
  const Value ticket = session.get(deleted_tickets(), id);
  session.erase(deleted_tickets(), ticket);
  session.tx.put(
      tickets(), key_of(id),
      ticket.without("deleted_at").without("actor").without("created_seq").with("revision", session.next_revision()));
  session.announce("ticket.undeleted", id);
}

Value purge(const Session& session, const Value& id) {
  const Value ticket = session.get(deleted_tickets(), id);
  for (const Value& comment : comments_of(session.world(), id).all()) {
    for (const Value& file : comment["attachment_ids"].items()) {
      session.tx.erase(attachments(), key_of(file), Authorship::echoed);
      session.tx.erase(attachment_contents(), key_of(file));
    }
    session.tx.erase(comments(), prefix_of(id) + key_of(comment["id"]));
  }
  for (const Value& audit : records_under(session.world().records(audits()), prefix_of(id))) {
    session.tx.erase(audits(), prefix_of(id) + key_of(audit["id"]), Authorship::derived);
  }
  session.erase(deleted_tickets(), ticket);
  return job_result("delete", ticket);
}

Reply remove(Context& context) {
  discard(admin(context), context.args["ticket_id"]);
  return rest::no_content();
}

Reply remove_many(Context& context) {
  return run_job(admin(context), "Bulk Delete Tickets", ids_of(context.args["ids"]),
                 [](const Session& session, const Value& id) { return job_result("delete", discard(session, id)); });
}

Reply mark_as_spam(Context& context) {
  discard_as_spam(admin(context), context.args["ticket_id"]);
  return rest::no_content(200);
}

Reply mark_many_as_spam(Context& context) {
  return run_job(
      admin(context), "Bulk Mark Tickets As Spam", ids_of(context.args["ids"]),
      [](const Session& session, const Value& id) { return job_result("delete", discard_as_spam(session, id)); });
}

Reply list_deleted(Context& context) {
  const Listing all =
      sorted_as_asked(listing_of(admin(context).world(), deleted_tickets()), context.args, "id subject deleted_at");
  return page_of(context, "deleted_tickets", all, [](const World&, const Value& ticket) {
    return pick(ticket, "id subject description actor deleted_at").with("previous_state", ticket["status"]);
  });
}

Reply restore(Context& context) {
  bring_back(admin(context), context.args["ticket_id"]);
  return rest::no_content(200);
}

Reply restore_many(Context& context) {
  const Session session = admin(context);
  for (const Value& id : ids_of(context.args["ids"])) bring_back(session, id);
  return rest::no_content(200);
}

Reply purge_one(Context& context) {
  const Session session = admin(context);
  return queue_job(session, "Permanently Delete Tickets", {purge(session, context.args["ticket_id"])});
}

Reply purge_many(Context& context) {
  return run_job(admin(context), "Permanently Delete Tickets", ids_of(context.args["ids"]), purge);
}

}  // namespace

Endpoints ticket_removal_endpoints() {
  const std::vector several{list("ids").required().identifies("ticket")};
  return {
      {.name = "DeleteTicket",
       .route = "DELETE /api/v2/tickets/{ticket_id}",
       .summary = "Deletes a ticket, which can be restored.",
       .handle = remove},
      {.name = "BulkDeleteTickets",
       .route = "DELETE /api/v2/tickets/destroy_many",
       .summary = "Deletes up to 100 tickets in a job.",
       .query = several,
       .handle = remove_many},
      {.name = "MarkTicketAsSpamAndSuspendRequester",
       .route = "PUT /api/v2/tickets/{ticket_id}/mark_as_spam",
       .summary = "Deletes a ticket and suspends its requester.",
       .destroys = true,
       .handle = mark_as_spam},
      {.name = "MarkManyTicketsAsSpam",
       .route = "PUT /api/v2/tickets/mark_many_as_spam",
       .summary = "Deletes up to 100 tickets and suspends their requesters, in a job.",
       .query = several,
       .destroys = true,
       .handle = mark_many_as_spam},
      {.name = "ListDeletedTickets",
       .route = "GET /api/v2/deleted_tickets",
       .summary = "Lists the tickets that can be restored.",
       .query = paged_and_sorted(),
       .handle = list_deleted},
      {.name = "RestoreDeletedTicket",
       .route = "PUT /api/v2/deleted_tickets/{ticket_id}/restore",
       .summary = "Restores a deleted ticket.",
       .handle = restore},
      {.name = "BulkRestoreDeletedTickets",
       .route = "PUT /api/v2/deleted_tickets/restore_many",
       .summary = "Restores up to 100 deleted tickets.",
       .query = several,
       .handle = restore_many},
      {.name = "DeleteTicketPermanently",
       .route = "DELETE /api/v2/deleted_tickets/{ticket_id}",
       .summary = "Deletes a deleted ticket for good.",
       .handle = purge_one},
      {.name = "BulkPermanentlyDeleteTickets",
       .route = "DELETE /api/v2/deleted_tickets/destroy_many",
       .summary = "Deletes up to 100 deleted tickets for good.",
       .query = several,
       .handle = purge_many},
  };
}

}  // namespace sandlot::zendesk
