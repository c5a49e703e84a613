#include "services/slack/messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/common/text_lists.hpp"
#include "services/slack/assistant.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/content.hpp"
#include "services/slack/files/shares.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/markup.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/pins.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/reactions.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t usual_members = 24;
constexpr std::size_t max_reply_users_shown = 5;

/// One list for all the records that need an empty one.
const Value& nobody() {
  static const Value list = Value::list();
  return list;
}

Value with_item(const Value& list, const Value& item) { return list.contains(item) ? list : list.appended(item); }

Value emails_of(const World& world, const std::vector<std::string>& mentioned) {
  if (mentioned.empty()) return nobody();
  std::vector<Value> emails;
  for (const std::string& id : mentioned) {
    Value user = world.find(users(), id);
    if (user.is_null()) user = find_user_named(world, id);
    emails.push_back(user["email"]);
    if (const Value group = world.find(usergroups(), id); group["date_delete"] == 0) {
      std::ranges::copy(group["member_emails"].items(), std::back_inserter(emails));
    }
  }
  return distinct(emails);
}

bool is_tombstone(const Value& message) { return message["subtype"] == "tombstone"; }

Value subtype_of(const Draft& draft) {
  if (draft.broadcast && !draft.parent.is_null()) return "thread_broadcast";
  if (!draft.files.is_null()) return "file_share";
  return only_if(!draft.content["username"].is_null() || !draft.content["icons"].is_null(), "bot_message");
}

Value message_record(const World& world, const Draft& draft, const Value& ts) {
  std::vector<Member> record = setting_of(draft.channel, draft.author);
  record.reserve(usual_members);
  const bool is_ephemeral = !draft.viewer.is_null();
  if (is_ephemeral) {
    const Value& email = draft.viewer["email"];
    record.push_back({"recipients", email.is_null() ? nobody() : Value::list({email})});
  }
  record.insert(record.end(), {{"ts", ts},
                               {"is_ephemeral", is_ephemeral},
                               {"subtype", subtype_of(draft)},
                               {"bot_id", only_if(draft.author["is_bot"].is_true(), app(world)["profile"]["id"])},
                               {"thread_ts", draft.parent["ts"]},
                               {"parent_user_id", draft.parent["user"]}});
  record.insert(record.end(), draft.extra.members().begin(), draft.extra.members().end());
  if (!draft.files.is_null()) record.push_back({"files", draft.files});
  add_content(record, world, draft.content);
  return compact(std::move(record));
}

Value new_notice(const World& world, const Value& channel, const Value& user, std::string_view subtype,
                 std::string_view text) {
  const Value ts = next_ts(world, world.now());
  const Draft draft{channel, user, Value::object({{"text", text}})};
  return message_record(world, draft, ts).without("bot_id").with("subtype", subtype);
}

void save_head(Transaction& tx, const Value& head) {
  tx.put(is_tombstone(head) ? tombstones() : messages(), head["ts"], head, Authorship::derived);
}

Value with_reply(const Value& head, const Value& reply) {
  return head.with(Value::object({{"thread_ts", head["ts"]},
                                  {"reply_count", head["reply_count"].integer() + 1},
                                  {"reply_users", with_item(head["reply_users"], reply["user"])},
                                  {"latest_reply", reply["ts"]}}));
}

void recount_thread(Transaction& tx, std::string_view thread_ts) {
  std::vector<Value> replies = records_under(tx.world().index(messages(), "thread"), key_in(thread_ts, ""));
  Value head = tx.find(messages(), thread_ts);
  if (head.is_null()) head = tx.find(tombstones(), thread_ts);
  if (replies.empty() && is_tombstone(head)) {
    tx.erase(tombstones(), thread_ts);
    return;
  }
  if (replies.empty()) {
    save_head(tx, head.without("thread_ts").without("reply_count").without("reply_users").without("latest_reply"));
    return;
  }
  head = head.with("reply_count", replies.size()).with("latest_reply", replies.back()["ts"]);
  for (Value& reply : replies) reply = Value(reply["user"]);
  save_head(tx, head.with("reply_users", distinct(replies)));
}

Value tombstone_of(const Value& message) {
  std::vector<Member> record{{"subtype", "tombstone"}, {"text", "This message was deleted."}, {"user", slackbot_id}};
  copy_members(record, message, {"channel", "ts", "thread_ts", "reply_count", "reply_users", "latest_reply"});
  return Value::object(std::move(record));
}

void add_sender(std::vector<Member>& shown, const World& world, const Value& message) {
  // A bot that chose its name or icon for a message shows as no user.
  const Value& subtype = message["subtype"];
  const bool is_disguised = subtype.text() == "bot_message";
  if (!is_disguised) shown.push_back({"user", message["user"]});
  if (subtype.is_null()) shown.push_back({"team", team(world)["id"]});
  if (!message["bot_id"].is_string()) return;
  const Value bot = app(world)["profile"];
  shown.push_back({"bot_id", bot["id"]});
  shown.push_back({"app_id", bot["app_id"]});
  if (!is_disguised) shown.push_back({"bot_profile", bot});
}

void add_thread_summary(std::vector<Member>& shown, const Value& head) {
  const auto repliers = head["reply_users"].items();
  const auto first = repliers.first(std::min(repliers.size(), max_reply_users_shown));
  shown.insert(shown.end(), {{"reply_count", head["reply_count"]},
                             {"reply_users_count", repliers.size()},
                             {"reply_users", Value::list({first.begin(), first.end()})},
                             {"latest_reply", head["latest_reply"]},
                             {"is_locked", false},
                             {"subscribed", false}});
}

/// Everyone else, but for a person's direct message with themselves: an app with their token can write to them there.
Value readers_of(const Value& channel, const Value& writer) {
  const Value& everyone = channel["member_emails"];
  const Value& own = writer["email"];
  if (own.is_null()) return everyone;
  const bool is_alone = channel["is_im"].is_true() && without_item(channel["members"], writer["id"]).size() == 0;
  return is_alone ? Value::list({own}) : without_item(everyone, own);
}

}  // namespace

std::vector<Member> setting_of(const Value& channel, const Value& author) {
  return {{"channel", channel["id"]},   {"channel_name", channel["is_dm"].is_true() ? Value("") : channel["name"]},
          {"is_dm", channel["is_dm"]},  {"user", author["id"]},
          {"author", author["handle"]}, {"recipients", readers_of(channel, author)}};
}

void add_content(std::vector<Member>& record, const World& world, const Value& content) {
  Prose prose = read_prose(content.without("metadata"));
  for (const Value& text : prose.auto_linked) {
    const auto named = read_prose(link_names(world, text, Linking::names)).mentioned;
    prose.mentioned.insert(prose.mentioned.end(), named.begin(), named.end());
  }
  record.insert(record.end(), content.members().begin(), content.members().end());
  record.insert(record.end(), {{"all_text", prose.all_text}, {"mentions", emails_of(world, prose.mentioned)}});
}

Value add_message(Transaction& tx, const Draft& draft, Time at) {
  const Value ts = next_ts(tx.world(), at);
  Value message = store_message(tx, message_record(tx.world(), draft, ts), draft.authorship);
  if (draft.parent.is_null() || !draft.viewer.is_null()) return message;
  save_head(tx, with_reply(draft.parent, message));
  if (draft.author["is_bot"].is_true()) clear_status(tx, draft.parent["ts"]);
  return message;
}

void add_notice(Transaction& tx, const Value& channel, const Value& user, std::string_view subtype,
                std::string_view deed, const Value& extra) {
  const Value notice = new_notice(tx.world(), channel, user, subtype, fmt::format("<@{}> {}", user["id"].text(), deed));
  // The notice names the user, but calls for no one's attention.
  tx.put(messages(), notice["ts"], notice.with("mentions", nobody()).with(extra), Authorship::derived);
}

void add_echo(Transaction& tx, const Value& channel, const Value& user, std::string_view subtype, std::string_view text,
              const Value& extra) {
  const Value notice = new_notice(tx.world(), channel, user, subtype, text);
  tx.put(messages(), notice["ts"], notice.with(extra), Authorship::echoed);
}

Value revise_message(Transaction& tx, const Value& channel, const Value& message, const Value& content,
                     const Value& reviser) {
  std::vector<Member> record = without_content(message);
  std::ranges::move(setting_of(channel, tx.find(users(), message["user"].text())), std::back_inserter(record));
  if (!reviser.is_null()) record.push_back({"recipients", readers_of(channel, reviser)});
  if (message["is_ephemeral"].is_true()) copy_members(record, message, {"recipients"});
  add_content(record, tx.world(), content);
  return store_message(tx, Value::object(std::move(record)));
}

Value edit_message(Transaction& tx, const Value& channel, const Value& message, const Value& content) {
  const std::string when = format_ts(std::chrono::floor<std::chrono::seconds>(tx.now()));
  return revise_message(tx, channel, message.with("edited", Value::object({{"user", message["user"]}, {"ts", when}})),
                        content);
}

void remove_message(Transaction& tx, const Value& message) {
  retire_ts(tx);
  tx.erase(messages(), message["ts"].text());
  remove_reactions(tx, message);
  tx.erase(pins(), message["ts"].text(), Authorship::derived);
  unshare_files(tx, message);
  if (message["reply_count"].integer() > 0) save_head(tx, tombstone_of(message));
  // An ephemeral reply is not counted, so its thread may be gone.
  if (is_reply(message) && !message["is_ephemeral"].is_true()) recount_thread(tx, message["thread_ts"].text());
}

bool is_notice(const Value& message) { return message["subtype"].text().starts_with("channel_"); }

Value find_in_channel(const World& world, const Value& channel, std::string_view ts) {
  Value message = world.find(messages(), ts);
  if (message.is_null()) message = world.find(tombstones(), ts);
  return only_if(message["channel"] == channel["id"] && !message["is_ephemeral"].is_true(), message);
}

Value require_message(const World& world, const Value& channel, const Value& ts) {
  Value message = find_in_channel(world, channel, ts.text());
  if (!message.is_null() && !is_tombstone(message)) return message;
  throw Refusal("message_not_found",
                fmt::format("{} has no message with the ts \"{}\"", describe_channel(channel), ts.text()));
}

Item find_item(const Context& context) {
  const Value& timestamp = context.args["timestamp"];
  if (context.args["channel"].text().empty() || timestamp.text().empty()) {
    throw Refusal("no_item_specified", "`channel` and `timestamp` are both needed");
  }
  const Value user = caller(context);
  const Value channel = visible_channel(context, user);
  require_reader(channel, user);
  if (!parse_ts(timestamp.text())) throw Refusal("bad_timestamp", "`timestamp` must be a message's ts");
  return {user, channel, require_message(context.tx.world(), channel, timestamp)};
}

Value thread_head(const World& world, const Value& channel, const Value& thread_ts) {
  if (thread_ts.text().empty()) return {};
  if (!parse_ts(thread_ts.text())) throw Refusal("invalid_thread_ts", "`thread_ts` must be a message's ts");
  const Value message = find_in_channel(world, channel, thread_ts.text());
  if (is_notice(message)) throw Refusal("cannot_reply_to_message", "Slack's own notices have no threads");
  return is_reply(message) ? find_in_channel(world, channel, message["thread_ts"].text()) : message;
}

Value render_message(const World& world, const Value& message, Metadata metadata) {
  std::vector<Member> shown;
  shown.reserve(usual_members);
  shown.push_back({"type", "message"});
  copy_members(shown, message,
               {"subtype", "ts", "text", "blocks", "attachments", "username", "icons", "thread_ts", "parent_user_id",
                "edited", "inviter", "topic", "purpose", "name", "old_name"});
  add_sender(shown, world, message);
  if (const Value& event = message["metadata"]; !event.is_null()) {
    shown.push_back({"metadata", metadata == Metadata::whole ? event : event.without("event_payload")});
  }
  if (message["reply_count"].integer() > 0) add_thread_summary(shown, message);
  if (is_tombstone(message)) shown.push_back({"hidden", true});
  const std::string_view subtype = message["subtype"].text();
  if (subtype == "thread_broadcast") {
    const Value head = thread_head(world, world.find(channels(), message["channel"].text()), message["thread_ts"]);
    shown.push_back({"root", render_message(world, head, metadata)});
  }
  if (subtype == "assistant_app_thread") {
    const Value title = world.find(assistant_threads(), message["ts"].text())["title"];
    shown.push_back({"assistant_app_thread", Value::object({{"title", title}})});
  }
  if (!world.find(pins(), message["ts"].text()).is_null()) {
    shown.push_back({"pinned_to", Value::list({message["channel"]})});
  }
  if (message["files"].is_list()) shown.push_back({"files", render_message_files(world, message)});
  shown.push_back({"reactions", render_reactions(world, message)});
  return compact(std::move(shown));
}

Value render_item(const World& world, const Value& message) {
  return Value::object({{"type", "message"},
                        {"channel", message["channel"]},
                        {"message", render_message(world, message).with("permalink", permalink(message))}});
}

std::string permalink(const Value& message) {
  const std::string_view channel = message["channel"].text();
  std::string url = workspace_url(fmt::format("/archives/{}/p{}", channel, replace_all(message["ts"].text(), ".", "")));
  if (message["thread_ts"].is_string())
    url += fmt::format("?thread_ts={}&cid={}", message["thread_ts"].text(), channel);
  return url;
}

}  // namespace sandlot::slack
