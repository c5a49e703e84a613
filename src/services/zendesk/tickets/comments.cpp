#include "services/zendesk/tickets/comments.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/tickets/disclosures.hpp"
#include "services/zendesk/tickets/markup.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

constexpr std::size_t max_comment_bytes = 65'535;

/// Zendesk cuts a long comment and says nothing.
std::string cut(std::string text) {
  if (text.size() <= max_comment_bytes) return text;
  std::size_t size = max_comment_bytes;
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
  text.resize(size);
  return text;
}

bool is_public(const Session& session, const Value& ticket, const Value& input) {
  if (!is_staff(session.user)) return true;
  const bool is_own = ticket["requester_id"] == session.user["id"];
  if ((session.user["is_light_agent"].is_true() && !is_own) || session.user["only_private_comments"].is_true())
    return false;
  const Value asked = as_flag(input["public"], "public");
  return asked.is_null() ? ticket["comments_default_to_public"] != false : asked.is_true();
}

}  // namespace

Value draft_comment(const Session& session, const Value& ticket, const Value& sent, const Value& default_author_id) {
  const Value input = sent.is_string() ? Value::object({{"body", sent}}) : as_object(sent, "comment");
  const auto read = [&](std::string_view name, Markup markup) {
    const std::string text = as_text(input[name], name).string();
    return cut(is_staff(session.user) ? fill_placeholders(session, ticket, text, markup) : text);
  };
  const std::string html = read("html_body", Markup::html);
  // "value" is the old name of "body".
  std::string body = html.empty() ? std::string(trim(read(input["body"].is_null() ? "value" : "body", Markup::text)))
                                  : html_to_text(html);
  std::vector<Value> attachment_ids;
  const Value& uploads = input["uploads"];
  for (const Value& token : uploads.is_string() ? std::span(&uploads, 1) : as_list(uploads, "uploads")) {
    std::ranges::move(claim_upload(session, as_text(token, "uploads"), ticket["id"]),
                      std::back_inserter(attachment_ids));
  }
  if (body.empty() && html.find("<img") == std::string::npos) {
    if (attachment_ids.empty()) return {};
    throw invalid_record("base", "Comment: cannot be blank", "BlankValue");
  }
  const Value author_id = is_staff(session.user) ? as_id(session, input["author_id"], "author_id", "user") : Value();
  if (!author_id.is_null() && session.find(users(), author_id).is_null())
    throw invalid_record("author", "Author: is invalid");
  return Value::object({{"body", body},
                        {"html_body", html.empty() ? text_to_html(body) : html},
                        {"public", is_public(session, ticket, input)},
                        {"author_id", author_id.is_null() ? default_author_id : author_id},
                        {"attachment_ids", Value::list(std::move(attachment_ids))}});
}

Value put_comment(const Session& session, const Value& comment, Authorship authorship) {
  std::vector<Value> texts{comment["body"]};
  // Markup of the caller's own can hold more than its text: links, titles and the like.
  if (comment["html_body"].text() != text_to_html(comment["body"].text())) texts.push_back(comment["html_body"]);
  std::vector<Value> names;
  for (const Value& id : comment["attachment_ids"].items()) {
    const Value attachment = session.get(attachments(), id);
    names.push_back(attachment["file_name"]);
    texts.push_back(attachment["all_text"]);
  }
  const Value all_text = with_linked_files(session.world(), prose_of(texts));
  return session.tx.put(comments(), prefix_of(comment["ticket_id"]) + key_of(comment["id"]),
                        comment.with("attachment_names", Value::list(std::move(names))).with("all_text", all_text),
                        authorship);
}

Value add_comment(const Session& session, const Value& ticket, const Value& draft, const Value& audit_id) {
  const Value author = session.find(users(), draft["author_id"]);
  const bool reaches_customer = draft["public"].is_true();
  const Value record = compact({{"id", next_id(session.tx)},
                                {"ticket_id", ticket["id"]},
                                {"ticket_subject", ticket["subject"]},
                                {"ticket_label", ticket["label"]},
                                {"audit_id", audit_id},
                                {"author", author["handle"]},
                                {"author_email", author["email"]},
                                {"recipients", reaches_customer ? audience_of(ticket) : Value::list()},
                                {"channel", session.channel},
                                {"created_at", stamp(session.now)},
                                {"attachment_ids", Value::list()}});
  Value comment = put_comment(session, record.with(draft));
  disclose_comment(session, ticket, comment);
  return comment;
}

Value find_comment(const World& world, const Value& ticket_id, const Value& id) {
  return world.find(comments(), prefix_of(ticket_id) + key_of(id));
}

Listing comments_of(const World& world, const Value& ticket_id) {
  return {world.records(comments()), prefix_of(ticket_id)};
}

Value show_comment(const World& world, const Value& comment) {
  std::vector<Value> files;
  for (const Value& id : comment["attachment_ids"].items())
    files.push_back(show_attachment(world, find_record(world, attachments(), id)));
  return pick(comment, "id author_id body html_body public audit_id created_at")
      .with(Value::object({{"type", "Comment"},
                           {"plain_body", comment["body"]},
                           {"attachments", Value::list(std::move(files))},
                           {"via", show_via(comment)},
                           {"metadata", Value::object({{"system", Value::object()}, {"custom", Value::object()}})}}));
}

}  // namespace sandlot::zendesk
