#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/file_content.hpp"
#include "services/common/html.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/markup.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

Value get_comment(const Session& session, const Value& ticket, const Value& id) {
  Value comment = find_comment(session.world(), ticket["id"], id);
  if (comment.is_null()) throw not_found();
  return comment;
}

Listing audits_of(const Session& session, const Value& ticket_id) {
  return {session.world().records(audits()), prefix_of(get_ticket(session, ticket_id)["id"])};
}

Value get_audit(const Session& session, const Value& args) {
  Value audit =
      session.world().find(audits(), audits_of(session, args["ticket_id"]).prefix + key_of(args["ticket_audit_id"]));
  if (audit.is_null()) throw not_found();
  return audit;
}

Reply in_time_order(Context& context, std::string_view name, Listing listing, const Show& show) {
  listing.descending = sorting_of(context.args, "id created_at").descending;
  return page_of(context, name, listing, show);
}

Reply list_comments(Context& context) {
  const Session session = staff(context);
  const Value ticket = get_ticket(session, context.args["ticket_id"]);
  return in_time_order(context, "comments", comments_of(session.world(), ticket["id"]), show_comment);
}

Reply count_comments(Context& context) {
  const Session session = staff(context);
  return count_reply(context,
                     comments_of(session.world(), get_ticket(session, context.args["ticket_id"])["id"]).count());
}

Reply list_audits(Context& context) {
  return in_time_order(context, "audits", audits_of(staff(context), context.args["ticket_id"]), show_audit);
}

Reply count_audits(Context& context) {
  return count_reply(context, audits_of(staff(context), context.args["ticket_id"]).count());
}

Reply show_one_audit(Context& context) {
  const Session session = staff(context);
  return wrap("audit", show_audit(session.world(), get_audit(session, context.args)));
}

/// The ticket mirrors its first comment, and whether any is public.
void follow_comments(const Session& session, const Value& ticket) {
  const auto all = comments_of(session.world(), ticket["id"]).all();
  const bool has_public = std::ranges::any_of(all, [](const Value& comment) { return comment["public"].is_true(); });
  commit_ticket(session, ticket, ticket.with("description", all.front()["body"]).with("is_public", has_public), {});
}

Reply hide(const Session& session, const Value& ticket, const Value& comment) {
  require_not_closed(ticket);
  if (comment["public"].is_true()) {
    put_comment(session, comment.with("public", false).with("recipients", Value::list()));
    follow_comments(session, ticket);
    session.announce("ticket.comment_made_private", ticket["id"], pick(comment, "id"));
  }
  return rest::no_content(200);
}

Reply make_private(Context& context) {
  const Session session = full_agent(context);
  const Value ticket = get_ticket(session, context.args["ticket_id"]);
  return hide(session, ticket, get_comment(session, ticket, context.args["ticket_comment_id"]));
}

Reply make_private_by_audit(Context& context) {
  const Session session = full_agent(context);
  const Value ticket = get_ticket(session, context.args["ticket_id"]);
  const Value audit = get_audit(session, context.args);
  for (const Value& event : audit["events"].items()) {
    if (event["type"] == "Comment") return hide(session, ticket, get_comment(session, ticket, event["id"]));
  }
  throw not_found();
}

std::string blocks_for(std::string_view text) {
  std::string blocks;
  for (std::size_t at = 0; at < text.size();) blocks += utf8::decode(text, at) == U' ' ? " " : "▇";
  return blocks;
}

Reply redacted(const Session& session, const Value& ticket, const Value& comment) {
  const Value stored = put_comment(session, comment);
  follow_comments(session, ticket);
  session.announce("ticket.comment_redacted", ticket["id"], pick(comment, "id"));
  return wrap("comment", show_comment(session.world(), stored));
}

Value without_text(const Value& comment, std::string_view secret) {
  if (trim(secret).empty() || comment["body"].text().find(secret) == std::string_view::npos) {
    throw failure(400, "InvalidValue", "The text to redact was not found in the comment");
  }
  const std::string body = replace_all(comment["body"].text(), secret, blocks_for(secret));
  const std::string html = replace_all(comment["html_body"].text(), escape_html(secret), blocks_for(secret));
  // Markup that divides the text would keep it readable.
  const bool is_gone =
      html_to_text(html).find(secret) == std::string::npos && html_to_text(html) == html_to_text(text_to_html(body));
  return comment.with("body", body).with("html_body", is_gone ? html : text_to_html(body));
}

Reply redact_text(Context& context) {
  const Session session = full_agent(context);
  const Value ticket = get_ticket(session, context.args["ticket_id"]);
  const Value comment = get_comment(session, ticket, context.args["ticket_comment_id"]);
  require_not_closed(ticket);
  return redacted(session, ticket, without_text(comment, context.args["text"].text()));
}

/// Only what is marked counts, so that a redaction can put no new words into a comment.
Reply redact_marked(Context& context) {
  constexpr std::string_view open = "<redact>";
  constexpr std::size_t max_marks = 200;
  const Session session = full_agent(context);
  const Value ticket = get_ticket(session, context.args["ticket_id"]);
  const Value before = get_comment(session, ticket, context.args["ticket_comment_id"]);
  const std::string_view html = context.args["html_body"].text();
  if (html.find(" redact>") != std::string_view::npos || html.find(" redact ") != std::string_view::npos) {
    throw unsupported("the `redact` attribute");
  }
  Value comment = before;
  std::size_t marks = 0;
  for (std::size_t at = html.find(open); at != std::string_view::npos; at = html.find(open, at + 1)) {
    const std::size_t end = html.find("</redact>", at);
    if (end == std::string_view::npos || ++marks > max_marks)
      throw invalid_attribute("html_body", "valid HTML with at most 200 marks");
    const std::string secret = html_to_text(html.substr(at, end - at));
    const bool is_done = comment["body"].text().find(secret) == std::string_view::npos &&
                         before["body"].text().find(secret) != std::string_view::npos;
    if (!is_done) comment = without_text(comment, secret);
  }
  if (marks == 0) throw failure(400, "InvalidValue", "Nothing is marked for redaction");
  return redacted(session, ticket, comment);
}

Reply redact_attachment(Context& context) {
  const Session session = full_agent(context);
  const Value ticket = get_ticket(session, context.args["ticket_id"]);
  const Value comment = get_comment(session, ticket, context.args["comment_id"]);
  const Value& id = context.args["attachment_id"];
  if (!comment["attachment_ids"].contains(id)) throw not_found();
  require_not_closed(ticket);
  session.tx.put(attachment_contents(), key_of(id), pack_bytes(""));
  const Value blank = Value::object(
      {{"file_name", "redacted.txt"}, {"content_type", "text/plain"}, {"size", 0}, {"all_text", "redacted.txt"}});
  const Value attachment = session.save(attachments(), session.get(attachments(), id).with(blank));
  put_comment(session, comment);
  return wrap("attachment", show_attachment(session.world(), attachment));
}

}  // namespace

Endpoints comment_endpoints() {
  return {
      {.name = "ListTicketComments",
       .route = "GET /api/v2/tickets/{ticket_id}/comments",
       .summary = "Lists a ticket's conversation, oldest first. Those with public: false are internal notes.",
       .query = paged_and_sorted({flag("include_inline_images")}),
       .gaps = "No image is inline",
       .handle = list_comments},
      {.name = "CountTicketComments",
       .route = "GET /api/v2/tickets/{ticket_id}/comments/count",
       .summary = "Counts a ticket's comments.",
       .handle = count_comments},
      {.name = "MakeTicketCommentPrivate",
       .route = "PUT /api/v2/tickets/{ticket_id}/comments/{ticket_comment_id}/make_private",
       .summary = "Turns a public comment into an internal note. Its mail has already gone out.",
       .handle = make_private},
      {.name = "RedactStringInComment",
       .route = "PUT /api/v2/tickets/{ticket_id}/comments/{ticket_comment_id}/redact",
       .summary = "Removes a string from a comment for good.",
       .body = {text("text").required()},
       .destroys = true,
       .handle = redact_text},
      {.name = "RedactTicketCommentInAgentWorkspace",
       .route = "PUT /api/v2/comment_redactions/{ticket_comment_id}",
       .summary = "Removes what is in <redact> tags from a comment for good, even on a closed ticket.",
       .body = {integer("ticket_id").required().identifies("ticket"), text("html_body").required(),
                list("external_attachment_urls").unsupported()},
       .gaps = "The `redact` attribute. Marked text goes wherever it stands in the comment",
       .destroys = true,
       .handle = redact_marked},
      {.name = "RedactCommentAttachment",
       .route = "PUT /api/v2/tickets/{ticket_id}/comments/{comment_id}/attachments/{attachment_id}/redact",
       .summary = "Replaces an attachment with an empty file for good.",
       .destroys = true,
       .handle = redact_attachment},
      {.name = "ListAuditsForTicket",
       .route = "GET /api/v2/tickets/{ticket_id}/audits",
       .summary = "Lists each update of a ticket.",
       .query = paged_and_sorted(),
       .handle = list_audits},
      {.name = "CountAuditsForTicket",
       .route = "GET /api/v2/tickets/{ticket_id}/audits/count",
       .summary = "Counts a ticket's updates.",
       .handle = count_audits},
      {.name = "ShowTicketAudit",
       .route = "GET /api/v2/tickets/{ticket_id}/audits/{ticket_audit_id}",
       .summary = "Shows one update of a ticket.",
       .handle = show_one_audit},
      {.name = "MakeTicketCommentPrivateFromAudits",
       .route = "PUT /api/v2/tickets/{ticket_id}/audits/{ticket_audit_id}/make_private",
       .summary = "Turns an update's comment into an internal note.",
       .handle = make_private_by_audit},
  };
}

}  // namespace sandlot::zendesk
