#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "services/common/objects.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/jobs.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

constexpr std::chrono::hours idempotency_lifetime{2};

Value show_write(const World& world, const TicketWrite& written) {
  return Value::object({{"ticket", show_ticket(world, written.ticket)}, {"audit", show_audit(world, written.audit)}});
}

Reply created(const Value& body, std::string_view lookup) {
  Reply reply = rest::reply(201, body);
  reply.headers.emplace_back("Location", body["ticket"]["url"].text());
  if (!lookup.empty()) reply.headers.emplace_back("x-idempotency-lookup", lookup);
  return reply;
}

Reply create(Context& context) {
  const Session session = staff(context);
  const Value& input = context.args["ticket"];
  const Value& key = context.notes["headers"]["idempotency-key"];
  if (key.is_null()) return created(show_write(session.world(), create_ticket(session, input)), {});

  const Value earlier = session.world().find(idempotency_keys(), key.text());
  if (!earlier.is_null() && session.now < from_unix_micros(earlier["at"].integer()) + idempotency_lifetime) {
    if (earlier["input"] == input) return created(earlier["reply"], "hit");
    throw failure(400, "IdempotentRequestError", "Request parameters don't match the given idempotency key");
  }
  const Value body = show_write(session.world(), create_ticket(session, input));
  session.tx.put(idempotency_keys(), key,
                 Value::object({{"at", unix_micros(session.now)}, {"input", input}, {"reply", body}}));
  return created(body, "miss");
}

Reply show(Context& context) {
  const Session session = staff(context);
  return wrap("ticket", show_ticket(session.world(), get_ticket(session, context.args["ticket_id"])));
}

Reply update(Context& context) {
  const Session session = staff(context);
  // These two work only in a bulk update. A single one drops them, with a warning.
  const Value input = context.args["ticket"].without("additional_tags").without("remove_tags");
  return show_write(session.world(), update_ticket(session, get_ticket(session, context.args["ticket_id"]), input));
}

Reply create_many(Context& context) {
  return run_job(staff(context), "Bulk Create Tickets", context.args["tickets"].items(),
                 [](const Session& session, const Value& input) {
                   return job_result("create", create_ticket(session, input).ticket);
                 });
}

Reply update_many(Context& context) {
  const Session caller = staff(context);
  const auto updates =
      updates_named(caller.world(), tickets(), context.args.without("external_ids"), "ticket", "tickets");
  return run_job(caller, "Bulk Update Tickets", updates, [](const Session& session, const Value& input) {
    return job_result("update", update_ticket(session, get_ticket(session, input["id"]), input).ticket);
  });
}

/// Copies of the files of all of a ticket's comments, internal ones too, as the tokens of uploads.
void copy_attachments(const Session& session, const Value& ticket, std::vector<Value>& tokens) {
  for (const Value& comment : comments_of(session.world(), ticket["id"]).all()) {
    for (const Value& id : comment["attachment_ids"].items()) {
      const Value file = session.get(attachments(), id);
      const Value copy = add_upload(session, {}, file["file_name"].text(), file["content_type"].text(),
                                    session.get(attachment_contents(), id));
      tokens.push_back(copy["upload_token"]);
    }
  }
}

std::vector<Value> sources_of_merge(const Session& session, const Value& target, const Value& ids) {
  std::vector<Value> sources = ids_of(ids);
  if (sources.empty()) throw invalid_attribute("ids", "present");
  for (Value& source : sources) {
    source = get_ticket(session, source);
    if (source["id"] == target["id"]) throw invalid_record("base", "A ticket cannot be merged into itself");
    if (source["status"] == "solved" || is_closed(source))
      throw invalid_record("base", "A solved or closed ticket cannot be merged");
  }
  return sources;
}

Reply merge(Context& context) {
  const Session session = full_agent(context);
  const Value target = get_ticket(session, context.args["ticket_id"]);
  require_not_closed(target);
  const auto sources = sources_of_merge(session, target, context.args["ids"]);
  const auto is_public = [](const Value& ticket) { return ticket["is_public"].is_true(); };
  const bool may_be_public = is_public(target) && std::ranges::all_of(sources, is_public);
  const auto comment = [&](const std::string& name, const std::string& fallback) {
    const Value& body = context.args[name];
    return Value::object({{"body", body.text().empty() ? Value(fallback) : body},
                          {"public", may_be_public && context.args[name + "_is_public"].is_true()}});
  };

  std::string numbers;
  std::vector<Value> uploads;
  std::vector<Value> copied;
  for (const Value& source : sources) {
    numbers += fmt::format("{}#{}", numbers.empty() ? "" : ", ", source["id"].integer());
    copy_attachments(session, source, uploads);
    const Value audience = source["email_cc_ids"].appended(source["requester_id"]);
    for (const Value& id : audience.items()) {
      if (id != target["requester_id"]) copied.push_back(wrap("user_id", id));
    }
    const std::string farewell =
        fmt::format("This request was closed and merged into request #{}.", target["id"].integer());
    update_ticket(session, source,
                  Value::object({{"status", "closed"},
                                 {"additional_tags", "closed_by_merge"},
                                 {"comment", comment("source_comment", farewell)}}));
    session.announce("ticket.merged", source["id"], wrap("target_ticket_id", target["id"]));
  }
  const Value notice =
      comment("target_comment", fmt::format("Request {} was closed and merged into this request.", numbers));
  update_ticket(session, target,
                Value::object({{"email_ccs", Value::list(std::move(copied))},
                               {"comment", notice.with("uploads", Value::list(std::move(uploads)))}}));
  return queue_job(session, "Merge Tickets", {job_result("merge", target)});
}

}  // namespace

Endpoints ticket_endpoints() {
  const rest::Input ticket = object("ticket").required().about(
      "{subject, comment: {body, public, uploads}, status, priority, type, assignee_id, group_id, requester: {name, "
      "email}, tags, custom_fields: [{id, value}], email_ccs: [{user_email, action}]…}. A comment is mailed to the "
      "customer unless it has public: false. tags replaces all tags.");
  constexpr std::string_view gaps = "Custom statuses, brands, forms, sharing and skills. No trigger runs";
  return {
      {.name = "ShowTicket",
       .route = "GET /api/v2/tickets/{ticket_id}",
       .summary = "Shows a ticket, without its comments.",
       .handle = show},
      {.name = "CreateTicket",
       .route = "POST /api/v2/tickets",
       .summary = "Creates a ticket. It needs a comment.",
       .query = {flag("async").unsupported()},
       .body = {ticket},
       .gaps = gaps,
       .handle = create},
      {.name = "UpdateTicket",
       .route = "PUT /api/v2/tickets/{ticket_id}",
       .summary = "Changes a ticket, or adds a public reply or an internal note to it.",
       .body = {ticket},
       .tier = "Ticket updates",
       .gaps = gaps,
       .destroys = true,
       .handle = update},
      {.name = "TicketsCreateMany",
       .route = "POST /api/v2/tickets/create_many",
       .summary = "Creates up to 100 tickets in a job.",
       .body = {objects("tickets").required()},
       .gaps = gaps,
       .handle = create_many},
      {.name = "TicketsUpdateMany",
       .route = "PUT /api/v2/tickets/update_many",
       .summary = "Changes up to 100 tickets in a job: `ids` alike by `ticket`, or each of `tickets`. These also take "
                  "additional_tags and remove_tags.",
       .query = {list("ids").identifies("ticket")},
       .body = {object("ticket"), objects("tickets")},
       .gaps = gaps,
       .destroys = true,
       .handle = update_many},
      {.name = "MergeTicketsIntoTargetTicket",
       .route = "POST /api/v2/tickets/{ticket_id}/merge",
       .summary =
           "Closes tickets and merges them into this one, which gets their attachments, and their requesters as CCs.",
       .body = {list("ids").required().identifies("ticket"), text("target_comment").nullable(),
                text("source_comment").nullable(), flag("target_comment_is_public").nullable(),
                flag("source_comment_is_public").nullable()},
       .destroys = true,
       .handle = merge},
  };
}

}  // namespace sandlot::zendesk
