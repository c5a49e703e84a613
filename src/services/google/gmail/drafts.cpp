#include <utility>

#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/post.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

Value asked_message(const Context& context) {
  const Value draft = context.tx.find(drafts(), key_in(mailbox_of(context), context.args["id"].text()));
  if (draft.is_null()) throw not_found();
  return context.tx.find(messages(), draft["messageId"].text());
}

Value wrap(const Value& message, Value rendered) {
  return Value::object({{"id", message["draft_id"]}, {"message", std::move(rendered)}});
}

bool has_content(const Context& context) {
  return !context.args["message"]["raw"].is_null() || !context.args["media"].is_null();
}

/// Each version of a draft is a new message.
Reply save(Context& context, const Value& id, const Value& earlier) {
  const std::string mailbox = mailbox_of(context);
  if (!has_content(context)) throw invalid_argument("Missing draft message");
  const Value mail = stamp(context.tx, mailbox, sent_bytes(context, context.args["message"]));
  const std::string thread = asked_thread(context, context.args["message"], mail);
  if (!earlier.is_null()) erase_message(context.tx, earlier.without("draft_id"), Authorship::derived);
  const Value message = add_message(context.tx, mail,
                                    {.mailbox = mailbox,
                                     .labels = Value::list({"DRAFT"}),
                                     .thread = thread,
                                     .marks = Value::object({{"draft_id", id}})});
  const Value own = Value::object(
      {{"id", id}, {"mailbox", mailbox}, {"messageId", message["id"]}, {"threadId", message["threadId"]}});
  context.tx.put(drafts(), key_in(mailbox, id.text()), own.with(mail));
  return wrap(message, stub_of(message));
}

Reply create(Context& context) {
  return save(context, "r" + draw_id(context.tx, drafts().name, 19, alphabet::digits), {});
}

Reply update(Context& context) { return save(context, context.args["id"], asked_message(context)); }

Reply get(Context& context) {
  const Value message = asked_message(context);
  return wrap(message, render_message(context, message));
}

Reply list_drafts(Context& context) {
  return list_selected(context, "drafts", select_messages(context, Value::list({"DRAFT"})),
                       [](const Value& message) { return wrap(message, reference_to(message)); });
}

Reply remove(Context& context) {
  erase_message(context.tx, asked_message(context));
  return rest::no_content();
}

/// Content that comes with the call is sent instead of the draft's.
Reply send_draft(Context& context) {
  const std::string mailbox = mailbox_of(context);
  if (context.args["id"].text().empty()) throw invalid_argument("Invalid draft");
  const Value draft = asked_message(context);
  const Value& sent = context.args["message"];
  const Value mail = stamp(context.tx, mailbox, has_content(context) ? sent_bytes(context, sent) : raw_of(draft));
  const std::string thread = asked_thread(context, sent["threadId"].is_null() ? draft : sent, mail);
  erase_message(context.tx, draft, Authorship::derived);
  return stub_of(send(context.tx, mail, {.mailbox = mailbox, .thread = thread, .authorship = Authorship::direct}));
}

}  // namespace

Endpoints draft_endpoints() {
  const std::vector body{text("id").nullable(),
                         object("message").about("raw, the RFC 2822 message in base64url, and perhaps threadId"),
                         readable_input};
  return {{.name = "gmail.users.drafts.create",
           .route = "POST /gmail/v1/users/{userId}/drafts",
           .summary = "Saves a new draft.",
           .body = body,
           .handle = create},
          {.name = "gmail.users.drafts.update",
           .route = "PUT /gmail/v1/users/{userId}/drafts/{id}",
           .summary = "Replaces a draft's message.",
           .body = body,
           .destroys = true,
           .handle = update},
          {.name = "gmail.users.drafts.get",
           .route = "GET /gmail/v1/users/{userId}/drafts/{id}",
           .summary = "Gets a draft.",
           .query = {format_input},
           .handle = get},
          {.name = "gmail.users.drafts.list",
           .route = "GET /gmail/v1/users/{userId}/drafts",
           .summary = "Lists the ids of a mailbox's drafts.",
           .query = and_list_inputs({}),
           .handle = list_drafts},
          {.name = "gmail.users.drafts.delete",
           .route = "DELETE /gmail/v1/users/{userId}/drafts/{id}",
           .summary = "Deletes a draft for good.",
           .handle = remove},
          {.name = "gmail.users.drafts.send",
           .route = "POST /gmail/v1/users/{userId}/drafts/send",
           .summary = "Sends a draft.",
           .body = body,
           .handle = send_draft}};
}

}  // namespace sandlot::google::gmail
