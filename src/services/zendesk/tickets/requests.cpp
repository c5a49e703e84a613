#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/parameters.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/search/query.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/readers.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

/// A ticket with nothing but internal notes is no request.
Wanted readable_by(const Session& session) {
  return [&session, may_see = access_of(session)](const Value& ticket) {
    if (!ticket["is_public"].is_true()) return false;
    if (is_staff(session.user)) return !may_see || may_see(ticket);
    return takes_part(session.user, ticket) || shares_with(session.world(), session.user, ticket["organization_id"]);
  };
}

Value get_request(const Session& session, const Value& id) {
  Value ticket = session.get(tickets(), id);
  if (!ticket["is_public"].is_true()) throw not_found();
  if (!readable_by(session)(ticket)) throw forbidden("the request is someone else's");
  return ticket;
}

Listing public_comments(const World& world, const Value& ticket) {
  return comments_of(world, ticket["id"]).where([](const Value& comment) { return comment["public"].is_true(); });
}

bool can_solve(const Value& user, const Value& ticket) {
  return ticket["requester_id"] == user["id"] && !ticket["assignee_id"].is_null() && ticket["type"] != "problem" &&
         ticket["status"] != "solved" && !is_closed(ticket);
}

/// "hold" is an internal status.
Value outer_status(const Value& ticket) { return ticket["status"] == "hold" ? "open" : ticket["status"]; }

Value show_request(const Session& session, const Value& ticket) {
  const World& world = session.world();
  const Value all_fields = show_custom_fields(world, ticket);
  std::vector<Value> fields;
  std::ranges::copy_if(all_fields.items(), std::back_inserter(fields), [&](const Value& each) {
    return find_record(world, ticket_fields(), each["id"])["visible_in_portal"].is_true();
  });
  const auto said = public_comments(world, ticket).all();
  return pick(ticket,
              "id priority type subject organization_id requester_id assignee_id email_cc_ids is_public due_at "
              "recipient created_at updated_at")
      .with(Value::object({{"url", api_url("requests", ticket["id"])},
                           {"status", outer_status(ticket)},
                           {"description", said.empty() ? Value("") : said.front()["body"]},
                           {"collaborator_ids", ticket["email_cc_ids"]},
                           {"custom_fields", Value::list(fields)},
                           {"fields", Value::list(fields)},
                           {"via", show_via(ticket)},
                           {"followup_source_id", ticket["via_followup_source_id"]},
                           {"can_be_solved_by_me", can_solve(session.user, ticket)}}));
}

Value show_public_comment(const World& world, const Value& comment) {
  return pick(show_comment(world, comment), "id type body html_body plain_body public author_id attachments created_at")
      .with("request_id", comment["ticket_id"]);
}

Listing narrowed(const Session& session, const Value& args, const Listing& all) {
  const Value& wanted = args["status"];
  return sorted_as_asked(all.where(readable_by(session)).where([wanted](const Value& ticket) {
    return wanted.size() == 0 || wanted.contains(outer_status(ticket));
  }),
                         args, "id created_at updated_at");
}

Reply listed(Context& context, const Listing& all) {
  const Session session = anyone(context);
  return page_of(context, "requests", narrowed(session, context.args, all),
                 [&](const World&, const Value& ticket) { return show_request(session, ticket); });
}

Listing own_requests(Context& context) {
  return listing_of(context.tx.world(), tickets(), "requester_id", anyone(context).user["id"]);
}

Reply list_own(Context& context) { return listed(context, own_requests(context)); }

template <bool solved>
Reply list_by_state(Context& context) {
  return listed(context, own_requests(context).where([](const Value& ticket) {
    return (ticket["status"] == "solved" || is_closed(ticket)) == solved;
  }));
}

Reply list_copied(Context& context) {
  const Value id = anyone(context).user["id"];
  return listed(context, {all_having(context.tx.world(), tickets(), "email_cc_ids", id)});
}

Reply list_for_user(Context& context) {
  const Session session = anyone(context);
  const Value& id = context.args["user_id"];
  if (id != session.user["id"]) staff(context).get(users(), id);
  return listed(context, listing_of(session.world(), tickets(), "requester_id", id));
}

Reply list_for_organization(Context& context) {
  const Session session = anyone(context);
  const Value& id = context.args["organization_id"];
  if (!shares_with(session.world(), session.user, id)) staff(context).get(organizations(), id);
  return listed(context, listing_of(session.world(), tickets(), "organization_id", id));
}

Reply search_requests(Context& context) {
  const Session session = anyone(context);
  const Value& args = context.args;
  require_within_search_limit(args);
  const TextQuery words(args["query"].text());
  const Listing found = tickets_open_to(session.world(), session.user).where([&](const Value& ticket) {
    if (!args["organization_id"].is_null() && ticket["organization_id"] != args["organization_id"]) return false;
    if (args["cc_id"].is_true() && !ticket["email_cc_ids"].contains(session.user["id"])) return false;

    std::vector<Value> texts{ticket["subject"]};
    for (const Value& comment : public_comments(session.world(), ticket).all()) texts.push_back(comment["body"]);
    return words.is_in(prose_of(texts).text());
  });
  return offset_page(context, "requests", narrowed(session, args, found),
                     [&](const World&, const Value& ticket) { return show_request(session, ticket); });
}

Reply show(Context& context) {
  const Session session = anyone(context);
  return wrap("request", show_request(session, get_request(session, context.args["request_id"])));
}

/// Whoever writes it, a request's comment is public and their own.
Value as_public_comment(const Value& sent) {
  if (sent.is_null()) return {};
  const Value comment =
      sent.is_string() ? wrap("body", sent) : pick(as_object(sent, "comment"), "body value html_body uploads");
  return comment.with("public", true);
}

void require_portal_fields(const World& world, const Value& ticket) {
  for (const Value& field : custom_fields(world)) {
    if (field["required_in_portal"].is_true() && field_value(ticket, field["id"]).is_null()) {
      throw invalid_record("base", fmt::format("{}: cannot be blank", field["title"].text()), "BlankValue");
    }
  }
}

Reply create(Context& context) {
  Session session = anyone(context);
  const Value& input = context.args["request"];
  if (session.user.is_null()) {
    const Value& requester = as_object(input["requester"], "requester");
    if (requester.is_null()) throw Refusal(Reason::no_credential, "an anonymous request needs a `requester`");
    const Value user = requester["email"].is_null() ? write_user(session, {}, pick(requester, "name"))
                                                    : user_for_email(session, requester["email"], requester["name"]);
    if (is_staff(user)) throw Refusal(Reason::no_credential, "an anonymous request cannot be an agent's");
    session.user = user;
  }
  require_text(with_texts(Value::object(), input, "subject"), "subject", "Subject");
  const Value fields = pick(input,
                            "subject priority type due_at recipient collaborators collaborator_ids email_ccs "
                            "custom_fields via_followup_source_id ticket_form_id");
  const Value comment = as_public_comment(input["comment"].is_null() ? input["description"] : input["comment"]);
  const Value ticket =
      create_ticket(session, fields.with("comment", comment).with("requester_id", session.user["id"])).ticket;
  require_portal_fields(session.world(), ticket);
  return located(201, "request", show_request(session, ticket));
}

Reply update(Context& context) {
  const Session session = anyone(context);
  const Value before = get_request(session, context.args["request_id"]);
  const Value& input = context.args["request"];
  if (!is_staff(session.user) && !takes_part(session.user, before) &&
      !session.find(organizations(), before["organization_id"])["shared_comments"].is_true()) {
    throw forbidden("the organization shares its requests only for reading");
  }
  Value changes =
      pick(input, "additional_collaborators email_ccs").with("comment", as_public_comment(input["comment"]));
  if (as_flag(input["solved"], "solved").is_true() && can_solve(session.user, before))
    changes = changes.with("status", "solved");
  return wrap("request", show_request(session, update_ticket(session, before, changes).ticket));
}

Reply list_comments(Context& context) {
  const Session session = anyone(context);
  const Value since = as_time(context.args["since"], "since");
  const Value& role = context.args["role"];
  Listing all = public_comments(session.world(), get_request(session, context.args["request_id"]))
                    .where([&](const Value& comment) {
                      return comment["created_at"].text() >= since.text() &&
                             (role.is_null() ||
                              is_staff(find_any_user(session.world(), comment["author_id"])) == (role == "agent"));
                    });
  all.descending = sorting_of(context.args, "id created_at updated_at").descending;
  return page_of(context, "comments", all, show_public_comment);
}

Reply show_one_comment(Context& context) {
  const Session session = anyone(context);
  const Value ticket = get_request(session, context.args["request_id"]);
  const Value comment = find_comment(session.world(), ticket["id"], context.args["ticket_comment_id"]);
  if (!comment["public"].is_true()) throw not_found();
  return wrap("comment", show_public_comment(session.world(), comment));
}

/// An answer to a closed ticket starts a follow-up.
Reply receive_email(Context& context) {
  Session session = anyone(context);
  const Value& args = context.args;
  session.channel = "email";
  if (!args["from"].is_null()) {
    const Value known = find_named(session.world(), "user", args["from"].text());
    session.user = known.is_null() ? user_for_email(session, args["from"], args["name"]) : known;
  }
  const Value comment = as_public_comment(args["body"]);
  const Value before = args["ticket_id"].is_null() ? Value() : session.get(tickets(), args["ticket_id"]);
  const Value fresh =
      compact({{"subject", args["subject"]}, {"comment", comment}, {"via_followup_source_id", before["id"]}});
  const TicketWrite written = before.is_null() || is_closed(before)
                                  ? create_ticket(session, fresh)
                                  : update_ticket(session, before, wrap("comment", comment));
  return wrap("ticket", show_ticket(session.world(), written.ticket));
}

}  // namespace

Operation email_operation() {
  return {.name = "ui.email",
          .summary = "A customer's mail arrives: a new ticket, or an answer on one.",
          .parameters = {parameter::text("from"),
                         parameter::text("name"),
                         parameter::text("subject"),
                         parameter::required(parameter::text("body")),
                         {.name = "ticket_id", .type = Parameter::Type::integer, .identifies = "ticket"}},
          .is_auxiliary = true,
          .handle = receive_email};
}

Endpoints request_endpoints() {
  const auto filters = paged_and_sorted({list("status")});
  return {
      {.name = "ListRequests",
       .route = "GET /api/v2/requests",
       .summary = "Lists the caller's own tickets, as a customer sees them.",
       .query = filters,
       .handle = list_own},
      {.name = "ListOpenRequests",
       .route = "GET /api/v2/requests/open",
       .summary = "Lists the caller's unsolved requests.",
       .query = filters,
       .is_auxiliary = true,
       .handle = list_by_state<false>},
      {.name = "ListSolvedRequests",
       .route = "GET /api/v2/requests/solved",
       .summary = "Lists the caller's solved requests.",
       .query = filters,
       .is_auxiliary = true,
       .handle = list_by_state<true>},
      {.name = "ListCCDRequests",
       .route = "GET /api/v2/requests/ccd",
       .summary = "Lists the requests that the caller is copied on.",
       .query = filters,
       .is_auxiliary = true,
       .handle = list_copied},
      {.name = "ListUserRequests",
       .route = "GET /api/v2/users/{user_id}/requests",
       .summary = "Lists a user's requests.",
       .query = filters,
       .is_auxiliary = true,
       .handle = list_for_user},
      {.name = "ListOrganizationRequests",
       .route = "GET /api/v2/organizations/{organization_id}/requests",
       .summary = "Lists the requests that an organization shares.",
       .query = filters,
       .is_auxiliary = true,
       .handle = list_for_organization},
      {.name = "SearchRequests",
       .route = "GET /api/v2/requests/search",
       .summary = "Finds the caller's requests by their public text.",
       .query = paged_by_offset({text("query"), list("status"), integer("organization_id"), flag("cc_id"),
                                 text("sort_by"), text("sort_order")}),
       .handle = search_requests},
      {.name = "ShowRequest",
       .route = "GET /api/v2/requests/{request_id}",
       .summary = "Shows a ticket as a customer sees it.",
       .handle = show},
      {.name = "CreateRequest",
       .route = "POST /api/v2/requests",
       .summary = "Asks for help as a customer, signed in or not.",
       .body = {object("request").required().about("{subject, comment: {body}, requester: {name, email}}")},
       .is_public = true,
       .handle = create},
      {.name = "UpdateRequest",
       .route = "PUT /api/v2/requests/{request_id}",
       .summary = "Adds a comment, which is always public, or marks one's own request as solved.",
       .body = {object("request").required().about("{comment: {body}, solved, additional_collaborators}")},
       .handle = update},
      {.name = "ListComments",
       .route = "GET /api/v2/requests/{request_id}/comments",
       .summary = "Lists a request's public comments.",
       .query = paged_and_sorted({text("since"), text("role").one_of("agent end_user")}),
       .handle = list_comments},
      {.name = "ShowComment",
       .route = "GET /api/v2/requests/{request_id}/comments/{ticket_comment_id}",
       .summary = "Shows a public comment.",
       .handle = show_one_comment},
  };
}

}  // namespace sandlot::zendesk
