#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/common/one_call_tool.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/tools.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/mailbox.hpp"
#include "services/google/gmail/mime/entity.hpp"

namespace sandlot::google::gmail {
namespace {

using Type = Parameter::Type;
using Impact = Operation::Impact;

Value mine(std::vector<Member> members) { return compact(std::move(members)).with("userId", "me"); }

Value by_id(const ToolContext& context) { return mine({{"id", context.arguments["id"]}}); }

std::string mailbox_in(const ToolContext& context) { return account_of(context.world, context.handle).email; }

/// Fetched through the API, so that scopes and faults apply.
Value fetch(ToolContext& context, const Value& id, std::string_view format) {
  context.call("gmail.users.messages.get", mine({{"id", id}, {"format", format}}));
  return context.world.find(messages(), id.text());
}

Value outline_of(const Value& message) {
  std::vector<Member> members;
  copy_members(members, message, {"id", "threadId", "draft_id", "date", "subject", "labels"});
  for (const char* name : {"from", "to", "cc", "bcc", "reply-to"}) copy_members(members, message["headers"], {name});
  return Value::object(std::move(members));
}

Value whole(const Value& message) {
  const Value& attachments = message["attachments"];
  return outline_of(message).with(
      compact({{"text", message["text"]}, {"attachments", only_if(attachments.size() > 0, attachments)}}));
}

Value search_args(const ToolContext& context) {
  const Value& sent = context.arguments;
  return mine({{"q", sent["query"]},
               {"maxResults", sent["limit"].is_null() ? 20 : sent["limit"]},
               {"pageToken", sent["page_token"]}});
}

Value search(ToolContext& context, const Value& args) {
  const Value page = context.call("gmail.users.messages.list", args).body;
  std::vector<Value> found;
  for (const Value& each : page["messages"].items()) {
    const Value message = fetch(context, each["id"], "metadata");
    found.push_back(outline_of(message).with("snippet", message["snippet"]));
  }
  return compact({{"messages", Value::list(std::move(found))}, {"next_page_token", page["nextPageToken"]}});
}

Value read_thread(ToolContext& context, const Value& args) {
  const Value thread = context.call("gmail.users.threads.get", args).body;
  std::vector<Value> all;
  for (const Value& each : thread["messages"].items())
    all.push_back(whole(context.world.find(messages(), each["id"].text())));
  return Value::object({{"messages", Value::list(std::move(all))}});
}

void attach_from(const mime::Entity& entity, mime::Letter& letter) {
  if (entity.is_attachment) {
    letter.attachments.push_back({entity.filename, entity.type, *entity.bytes});
    return;
  }
  for (const mime::Entity& part : entity.parts) attach_from(part, letter);
}

/// A Message resource. An id that is not the caller's is left out here, and refused when the tool fetches it.
Value composed(const ToolContext& context) {
  const Value& sent = context.arguments;
  const std::string mailbox = mailbox_in(context);
  const auto own = [&](std::string_view name) {
    const Value message = context.world.find(messages(), sent[name].text());
    return only_if(message["mailbox"] == mailbox, message);
  };
  require_companion(sent, "reply_all", "reply_to_id");
  const Value answered = own("reply_to_id");
  mime::Letter letter = answered.is_null() ? mime::Letter() : answer_to(answered, mailbox, sent["reply_all"].is_true());
  fill_letter(context.world, sent, letter);
  if (const Value original = own("forward_id"); !original.is_null()) {
    if (letter.subject.empty()) letter.subject = "Fwd: " + original["subject"].string();
    const std::string quoted =
        fmt::format("\n\n---------- Forwarded message ---------\nFrom: {}\nSubject: {}\n\n{}",
                    original["headers"]["from"].text(), original["subject"].text(), original["text"].text());
    if (letter.html.empty() || !letter.text.empty()) letter.text += quoted;
    if (!letter.html.empty()) letter.html += replace_all(escape_html(quoted), "\n", "<br>\n");
    const std::string raw = raw_of(original);
    attach_from(mime::parse(raw), letter);
  }
  return compact({{"raw", to_base64url(mime::compose(letter))}, {"threadId", answered["threadId"]}});
}

Value relabel_args(const ToolContext& context) {
  const auto ids_of = [&](const Value& names) {
    std::vector<Value> ids;
    for (const Value& name : names.items()) {
      ids.emplace_back(find_label(context.world, mailbox_in(context), name.text()).value_or(name.string()));
    }
    return Value::list(std::move(ids));
  };
  return by_id(context)
      .with("addLabelIds", ids_of(context.arguments["add"]))
      .with("removeLabelIds", ids_of(context.arguments["remove"]));
}

/// It first fetches any message that it answers or forwards.
Tool composing(Tool tool) {
  tool.run = [run = std::move(tool.run)](ToolContext& context, const Value& args) {
    for (const auto& [source, format] : {std::pair("reply_to_id", "metadata"), std::pair("forward_id", "raw")}) {
      if (!context.arguments[source].is_null()) fetch(context, context.arguments[source], format);
    }
    return run(context, args);
  };
  return tool;
}

}  // namespace

std::vector<Tool> tools() {
  const ToolParameter id{"id", Type::string, true, "The message's id."};
  const std::vector<ToolParameter> letter{
      {"to", Type::list, false, "Email addresses. A reply needs none."},
      {"cc", Type::list, false, "Email addresses."},
      {"bcc", Type::list, false, "Email addresses."},
      {"subject", Type::string, false, "Leave it out of a reply, or the reply starts a new thread."},
      {"text", Type::string, false, "The body, as plain text."},
      {"html", Type::string, false, "The body as HTML, if it needs formatting."},
      {"attachments", Type::json, false, "Each has filename, content or content_base64, and perhaps mimeType."},
      {"reply_to_id", Type::string, false, "The id of a message to answer, in its thread."},
      {"reply_all", Type::boolean, false, "Whether the answer also goes to that message's other recipients."},
      {"forward_id", Type::string, false, "The id of a message to forward, with its attachments."}};
  return {
      running(one_call_tool("gmail_search", "gmail.users.messages.list", Impact::reads, "Finds emails, newest first.",
                            {{"query", Type::string, false,
                              "As in Gmail: in:inbox is:unread from:dana subject:budget newer_than:2d"},
                             {"limit", Type::integer, false, "20 by default."},
                             {"page_token", Type::string, false, "From the previous page."}},
                            search_args),
              search),
      running(one_call_tool("gmail_read", "gmail.users.messages.get", Impact::reads,
                            "Reads an email and the text of its attachments.", {id}, by_id),
              [](ToolContext& context, const Value& args) { return whole(fetch(context, args["id"], "full")); }),
      running(one_call_tool("gmail_read_thread", "gmail.users.threads.get", Impact::reads,
                            "Reads each email of a conversation, oldest first.",
                            {{"id", Type::string, true, "The threadId."}}, by_id),
              read_thread),
      composing(one_call_tool("gmail_send", "gmail.users.messages.send", Impact::writes,
                              "Sends an email: a new one, a reply or a forward.", letter,
                              [](const ToolContext& context) { return composed(context).with("userId", "me"); })),
      composing(one_call_tool("gmail_create_draft", "gmail.users.drafts.create", Impact::writes,
                              "Saves an email as a draft, and sends nothing.", letter,
                              [](const ToolContext& context) { return mine({{"message", composed(context)}}); })),
      one_call_tool("gmail_send_draft", "gmail.users.drafts.send", Impact::writes, "Sends a draft.",
                    {{"id", Type::string, true, "The draft's own id."}}, by_id),
      one_call_tool(
          "gmail_label", "gmail.users.messages.modify", Impact::destroys,
          "Changes an email's labels. Remove UNREAD to mark it as read, and INBOX to archive it.",
          {id, {"add", Type::list, false, "Names of labels."}, {"remove", Type::list, false, "Names of labels."}},
          relabel_args),
      one_call_tool("gmail_list_labels", "gmail.users.labels.list", Impact::reads, "Lists the mailbox's labels.", {},
                    [](const ToolContext&) { return mine({}); }),
      one_call_tool("gmail_create_label", "gmail.users.labels.create", Impact::writes, "Creates a label.",
                    {{"name", Type::string, true, "The label's name."}},
                    [](const ToolContext& context) { return mine({{"name", context.arguments["name"]}}); }),
      one_call_tool("gmail_trash", "gmail.users.messages.trash", Impact::destroys, "Moves an email to the trash.", {id},
                    by_id)};
}

}  // namespace sandlot::google::gmail
