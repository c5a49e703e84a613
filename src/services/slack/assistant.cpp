#include "services/slack/assistant.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/content.hpp"
#include "services/slack/fields.hpp"
#include "services/slack/membership.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/interactions.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

using expr::Shape;

constexpr std::size_t max_prompts = 4;
constexpr std::size_t max_loading_messages = 10;
constexpr std::size_t max_loading_message_length = 50;
constexpr std::chrono::minutes status_lifetime{2};

std::vector<expr::Field> thread_fields() {
  auto fields = setting_fields();
  const Shape text = Shape::string();
  declare(fields, text, {"thread_ts", "title", "status", "username", "prompts_title", "all_text"});
  declare(fields, user_id_shape(), {"user_id"});
  declare(fields, Shape::integer(), {"status_expires"});
  declare(fields, Shape::list(text), {"loading_messages"});
  declare(fields, Shape::list(Shape::record("a prompt", {{"title", text}, {"message", text}})), {"prompts"});
  declare(fields, Shape::record("icons", {{"emoji", text}, {"image_48", text}}), {"icons"});
  declare(fields, Shape::record("a context", {{"channel_id", channel_id_shape()}, {"team_id", text}}), {"context"});
  return fields;
}

Value key_of(const Value& channel_id, const Value& thread_ts) { return thread_ts == "" ? channel_id : thread_ts; }

/// All the words in it are the app's, so the app is its author.
Value new_thread(const World& world, const Value& channel, const Value& thread_ts) {
  std::vector<Member> record = setting_of(channel, bot_user(world));
  record.insert(record.end(), {{"thread_ts", thread_ts},
                               {"title", ""},
                               {"status", ""},
                               {"loading_messages", Value::list()},
                               {"prompts_title", ""},
                               {"prompts", Value::list()}});
  return Value::object(std::move(record));
}

Value save_thread(Transaction& tx, const Value& thread, Authorship authorship = Authorship::direct) {
  std::vector<Member> shown;
  copy_members(shown, thread, {"title", "username", "status", "loading_messages", "prompts_title", "prompts"});
  return tx.put(assistant_threads(), key_of(thread["channel"], thread["thread_ts"]),
                thread.with("all_text", read_prose(Value::object(std::move(shown))).all_text), authorship);
}

Value without_status(const Value& thread) {
  return thread.with("status", "")
      .with("loading_messages", Value::list())
      .without("status_expires")
      .without("username")
      .without("icons");
}

/// The record of the thread that the arguments name, which may not be stored yet.
Value named_thread(const Context& context, const Value& channel) {
  const World& world = context.tx.world();
  Value thread_ts = "";
  if (const Value& sent = context.args["thread_ts"]; !sent.is_null()) {
    const Value message = find_in_channel(world, channel, sent.text());
    if (message.is_null() || is_notice(message)) {
      throw Refusal("invalid_thread_ts",
                    fmt::format("{} has no thread \"{}\"", describe_channel(channel), sent.text()));
    }
    thread_ts = message[is_reply(message) ? "thread_ts" : "ts"];
  }
  const Value stored = world.find(assistant_threads(), key_of(channel["id"], thread_ts).text());
  if (stored.is_null()) return new_thread(world, channel, thread_ts);
  return stored.with(Value::object(setting_of(channel, bot_user(world))));
}

Value joined_channel(const Context& context) {
  const Value user = caller(context);
  Value channel = visible_channel_in(context, user, "channel_id");
  require_member(channel, user);
  require_unarchived(channel);
  return channel;
}

Value direct_message(const Context& context) {
  Value channel = joined_channel(context);
  if (channel["is_im"].is_true()) return channel;
  throw Refusal("channel_not_found", describe_channel(channel) + " is not a person's direct message with the app");
}

Value read_loading_messages(const Value& sent) {
  if (sent.is_null()) return Value::list();
  const auto fits = [](const Value& line) {
    return !line.text().empty() && utf8::length(line.text()) <= max_loading_message_length;
  };
  if (sent.size() == 0 || sent.size() > max_loading_messages || !std::ranges::all_of(sent.items(), fits)) {
    throw Refusal(Reason::invalid_argument, "loading_messages");
  }
  return sent;
}

Reply set_status(Context& context) {
  Value thread = without_status(named_thread(context, joined_channel(context)));
  const Value loading_messages = read_loading_messages(context.args["loading_messages"]);
  if (context.args["status"] != "") {
    thread = with_persona(thread, context)
                 .with("status", context.args["status"])
                 .with("loading_messages", loading_messages)
                 .with("status_expires", unix_seconds(context.tx.now() + status_lifetime));
  }
  save_thread(context.tx, thread);
  return ok();
}

Reply set_title(Context& context) {
  save_thread(context.tx, named_thread(context, direct_message(context)).with("title", context.args["title"]));
  return ok();
}

Value read_prompts(const Value& sent) {
  if (!sent.is_list() || sent.size() > max_prompts) throw Refusal(Reason::invalid_argument, "prompts");
  std::vector<Value> prompts;
  for (const Value& prompt : sent.items()) {
    if (prompt["title"].text().empty() || prompt["message"].text().empty()) {
      throw Refusal(Reason::invalid_argument, fmt::format("prompts/{}", prompts.size()));
    }
    prompts.push_back(Value::object({{"title", prompt["title"]}, {"message", prompt["message"]}}));
  }
  return Value::list(std::move(prompts));
}

Reply set_suggested_prompts(Context& context) {
  const Value thread = named_thread(context, direct_message(context));
  save_thread(context.tx, thread.with("prompts_title", context.args["title"].text())
                              .with("prompts", read_prompts(context.args["prompts"])));
  return ok();
}

}  // namespace

const Collection& assistant_threads() {
  static const Collection collection{
      .name = "slack.assistant_threads", .fields = thread_fields(), .headline = {"recipients", "all_text"}};
  return collection;
}

Value start_assistant_thread(Transaction& tx, const Value& person, const Value& viewed_channel) {
  const Value dm = open_dm(tx, person["id"], bot_user(tx.world())["id"]);
  const Value head = add_message(tx,
                                 {.channel = dm,
                                  .author = person,
                                  .content = Value::object({{"text", "New Assistant Thread"}}),
                                  .extra = Value::object({{"subtype", "assistant_app_thread"}}),
                                  .authorship = Authorship::derived},
                                 tx.now());
  return change_assistant_context(tx, new_thread(tx.world(), dm, head["ts"]).with("user_id", person["id"]),
                                  viewed_channel);
}

Value change_assistant_context(Transaction& tx, const Value& thread, const Value& viewed_channel) {
  const Value team_id = only_if(!viewed_channel.is_null(), team(tx.world())["id"]);
  return save_thread(tx, thread.with("context", compact({{"channel_id", viewed_channel["id"]}, {"team_id", team_id}})));
}

Value render_assistant_thread(const Value& thread) {
  const Value& context = thread["context"];
  return Value::object({{"user_id", thread["user_id"]},
                        {"context", context.size() > 0 ? context.with("enterprise_id", Value()) : Value::object()},
                        {"channel_id", thread["channel"]},
                        {"thread_ts", thread["thread_ts"]}});
}

void clear_status(Transaction& tx, const Value& thread_ts) {
  const Value thread = tx.find(assistant_threads(), thread_ts.text());
  if (!thread["status"].text().empty()) save_thread(tx, without_status(thread), Authorship::derived);
}

std::string action_token(const Value& message) {
  const std::string_view ts = message["ts"].text();
  return fmt::format("{}.{:016x}", ts, stable_hash(key_in("action_token", ts)));
}

bool is_action_token(const World& world, std::string_view token) {
  const Value message = world.find(messages(), token.substr(0, token.rfind('.')));
  return !message.is_null() && message["bot_id"].is_null() && token == action_token(message);
}

std::vector<Operation> assistant_operations() {
  using namespace parameter;
  const Parameter channel = required(id_of("channel", "channel_id"));
  return {
      {.name = "assistant.threads.setStatus",
       .summary = "Shows in a thread what the app is doing, until it replies. An empty status clears it.",
       .parameters = {channel, required(text("thread_ts")), required(text("status")), list("loading_messages"),
                      text("username"), text("icon_emoji"), text("icon_url")},
       .scopes = {"chat:write"},
       .tier = "Special",
       .handle = set_status},
      {.name = "assistant.threads.setTitle",
       .summary = "Names a thread in a person's direct message with the app.",
       .parameters = {channel, required(text("thread_ts")), required(text("title"))},
       .scopes = {"assistant:write"},
       .tier = "Tier 4",
       .handle = set_title},
      {.name = "assistant.threads.setSuggestedPrompts",
       .summary = "Offers a person up to four things to ask.",
       .parameters = {channel, text("thread_ts"), required(json("prompts")), text("title")},
       .scopes = {"assistant:write"},
       .tier = "Tier 4",
       .handle = set_suggested_prompts},
  };
}

}  // namespace sandlot::slack
