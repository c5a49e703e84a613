#include <utility>

#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/mime/headers.hpp"
#include "services/google/gmail/post.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

constexpr std::size_t max_batch_size = 1000;

Value asked_message(const Context& context) { return own_message(context, context.args["id"].text()); }

Reply list_messages(Context& context) {
  return list_selected(context, "messages", select_messages(context, context.args["labelIds"]), reference_to);
}

Reply get(Context& context) { return render_message(context, asked_message(context)); }

Reply get_attachment(Context& context) {
  return render_attachment(own_message(context, context.args["messageId"].text()), context.args["id"].text());
}

Reply send_message(Context& context) {
  const std::string mailbox = mailbox_of(context);
  const Value mail = stamp(context.tx, mailbox, sent_bytes(context, context.args));
  return stub_of(send(
      context.tx, mail,
      {.mailbox = mailbox, .thread = asked_thread(context, context.args, mail), .authorship = Authorship::direct}));
}

Reply place(Context& context, std::string_view usual_date_source, Value (*put)(Transaction&, const Value&, Placement)) {
  const Value& args = context.args;
  Placement placement{.mailbox = mailbox_of(context)};
  const Value mail = read_mail(context.tx.world(), sent_bytes(context, args));
  for (const Value& id : args["labelIds"].items()) {
    if (!has_label(context.tx.world(), placement.mailbox, id.text()) || id == "DRAFT") {
      throw invalid_argument("Invalid label: " + id.string());
    }
    placement.labels = placement.labels.appended(id);
  }
  placement.thread = asked_thread(context, args, mail);
  if ((args["internalDateSource"].is_null() ? usual_date_source : args["internalDateSource"].text()) == "dateHeader") {
    placement.time = mime::read_date(mail["headers"]["date"].text());
  }
  const Value message = put(context.tx, mail, std::move(placement));
  std::vector<Member> own;
  copy_members(own, message, {"id", "mailbox", "labelIds"});
  context.tx.put(imports(), key_in(message["mailbox"].text(), message["id"].text()),
                 Value::object(std::move(own)).with(mail));
  return stub_of(message);
}

Reply insert(Context& context) {
  return place(context, "receivedTime", [](Transaction& tx, const Value& mail, Placement placement) {
    placement.authorship = Authorship::derived;
    return add_message(tx, mail, placement);
  });
}

Reply import_message(Context& context) { return place(context, "dateHeader", receive); }

Reply modify(Context& context) {
  const Value message = asked_message(context);
  check_modification(context);
  return stub_of(relabel(context.tx, message, context.args));
}

Reply trash(Context& context) { return stub_of(relabel(context.tx, asked_message(context), adding("TRASH"))); }

Reply untrash(Context& context) { return stub_of(relabel(context.tx, asked_message(context), removing("TRASH"))); }

Reply remove(Context& context) {
  erase_message(context.tx, asked_message(context));
  return rest::no_content();
}

/// Ids of messages that do not exist are passed over.
Reply for_each_in_batch(Context& context, const std::function<void(const Value& message)>& change) {
  const std::string mailbox = mailbox_of(context);
  const Value& ids = context.args["ids"];
  if (ids.size() == 0) throw invalid_argument("No message ids specified");
  if (ids.size() > max_batch_size) throw invalid_argument("Number of ids cannot exceed 1000");
  for (const Value& id : ids.items()) {
    if (const Value message = context.tx.find(messages(), id.text()); message["mailbox"] == mailbox) change(message);
  }
  return rest::no_content();
}

Reply batch_modify(Context& context) {
  check_modification(context);
  return for_each_in_batch(context, [&](const Value& message) { relabel(context.tx, message, context.args); });
}

Reply batch_delete(Context& context) {
  return for_each_in_batch(context, [&](const Value& message) { erase_message(context.tx, message); });
}

std::vector<rest::Input> message_body() {
  return {text("raw").nullable().about("The whole RFC 2822 message in base64url"),
          text("threadId").nullable(),
          texts("labelIds").nullable().identifies("mail label"),
          anything("classificationLabelValues"),
          anything("id"),
          anything("payload"),
          anything("snippet"),
          anything("historyId"),
          anything("internalDate"),
          anything("sizeEstimate"),
          readable_input};
}

}  // namespace

Endpoints message_endpoints() {
  const auto date_source = text("internalDateSource").one_of("receivedTime dateHeader");
  return {{.name = "gmail.users.messages.list",
           .route = "GET /gmail/v1/users/{userId}/messages",
           .summary = "Lists the ids of a mailbox's messages, newest first.",
           .query = and_list_inputs({texts("labelIds")}),
           .gaps = "The search operators AROUND and header:",
           .handle = list_messages},
          {.name = "gmail.users.messages.get",
           .route = "GET /gmail/v1/users/{userId}/messages/{id}",
           .summary = "Gets a message.",
           .query = {format_input, texts("metadataHeaders")},
           .handle = get},
          {.name = "gmail.users.messages.attachments.get",
           .route = "GET /gmail/v1/users/{userId}/messages/{messageId}/attachments/{id}",
           .summary = "Gets the bytes of an attachment.",
           .handle = get_attachment},
          {.name = "gmail.users.messages.send",
           .route = "POST /gmail/v1/users/{userId}/messages/send",
           .summary = "Sends a message to those in its To, Cc and Bcc headers.",
           .body = message_body(),
           .gaps = "Chinese, Japanese and Korean charsets other than Unicode",
           .handle = send_message},
          {.name = "gmail.users.messages.insert",
           .route = "POST /gmail/v1/users/{userId}/messages",
           .summary = "Puts a message into the mailbox without sending it.",
           .query = {date_source, flag("deleted").unsupported()},
           .body = message_body(),
           .handle = insert},
          {.name = "gmail.users.messages.import",
           .route = "POST /gmail/v1/users/{userId}/messages/import",
           .summary = "Puts a message into the mailbox as if it had arrived, so that filters act on it.",
           .query = {date_source, flag("deleted").unsupported(), flag("neverMarkSpam"),
                     flag("processForCalendar").unsupported()},
           .body = message_body(),
           .gaps = "Nothing is classed as spam",
           .handle = import_message},
          {.name = "gmail.users.messages.modify",
           .route = "POST /gmail/v1/users/{userId}/messages/{id}/modify",
           .summary = "Adds labels to a message and removes others.",
           .body = {add_labels_input, remove_labels_input},
           .handle = modify},
          {.name = "gmail.users.messages.batchModify",
           .route = "POST /gmail/v1/users/{userId}/messages/batchModify",
           .summary = "Changes the labels of up to 1,000 messages.",
           .body = {texts("ids"), add_labels_input, remove_labels_input},
           .handle = batch_modify},
          {.name = "gmail.users.messages.trash",
           .route = "POST /gmail/v1/users/{userId}/messages/{id}/trash",
           .summary = "Moves a message to the trash.",
           .destroys = true,
           .handle = trash},
          {.name = "gmail.users.messages.untrash",
           .route = "POST /gmail/v1/users/{userId}/messages/{id}/untrash",
           .summary = "Takes a message out of the trash.",
           .handle = untrash},
          {.name = "gmail.users.messages.delete",
           .route = "DELETE /gmail/v1/users/{userId}/messages/{id}",
           .summary = "Deletes a message for good.",
           .handle = remove},
          {.name = "gmail.users.messages.batchDelete",
           .route = "POST /gmail/v1/users/{userId}/messages/batchDelete",
           .summary = "Deletes up to 1,000 messages for good.",
           .body = {texts("ids")},
           .destroys = true,
           .handle = batch_delete}};
}

}  // namespace sandlot::google::gmail
