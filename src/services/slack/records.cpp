#include "services/slack/records.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/slack/fields.hpp"
#include "world/view.hpp"

namespace sandlot::slack {
namespace {

using expr::Field;
using expr::Shape;

std::vector<Field> user_fields() {
  std::vector<Field> fields{{"id", user_id_shape()},
                            {"handle", Shape::string(vocabulary::actor)},
                            {"email", Shape::string(vocabulary::email)}};
  declare(fields, Shape::string(), {"name", "real_name", "title", "tz", "status_text", "status_emoji", "all_text"});
  declare(fields, Shape::string(),
          {"display_name", "first_name", "last_name", "phone", "pronouns", "start_date", "avatar_hash", "presence"});
  declare(fields, Shape::boolean(), {"is_bot", "is_admin", "deleted", "manual_away"});
  declare(fields, Shape::integer(), {"updated", "status_expiration"});
  declare(fields, {}, {"fields"});
  return fields;
}

std::vector<Field> channel_fields() {
  std::vector<Field> fields{{"id", channel_id_shape()},        {"name", Shape::string(vocabulary::channel_name)},
                            {"creator", user_id_shape()},      {"members", Shape::list(user_id_shape())},
                            {"member_emails", emails_shape()}, {"all_text", Shape::string()}};
  const Shape caption = Shape::record(
      "a topic or purpose", {{"value", Shape::string()}, {"creator", user_id_shape()}, {"last_set", Shape::integer()}});
  declare(fields, caption, {"topic", "purpose"});
  declare(fields, Shape::boolean(), {"is_private", "is_archived", "is_general", "is_im", "is_mpim", "is_dm"});
  declare(fields, Shape::integer(), {"created", "updated"});
  declare(fields, Shape::list(Shape::string()), {"previous_names"});
  return fields;
}

std::vector<Field> message_fields() {
  auto fields = post_fields();
  declare(fields, Shape::string(), {"ts", "subtype", "bot_id", "username", "topic", "latest_reply"});
  declare(fields, Shape::string(), {"purpose", "name", "old_name", "streaming_state", "task_display_mode"});
  declare(fields, Shape::boolean(), {"is_ephemeral", "mrkdwn"});
  declare(fields, user_id_shape(), {"parent_user_id", "inviter"});
  declare(fields, Shape::integer(), {"reply_count"});
  declare(fields, Shape::list(user_id_shape()), {"reply_users"});
  declare(fields, Shape::list(Shape::string()), {"files"});
  declare(fields, Shape::record("icons", {{"emoji", Shape::string()}, {"image_48", Shape::string()}}), {"icons"});
  declare(fields, Shape::record("an edit", {{"user", user_id_shape()}, {"ts", Shape::string()}}), {"edited"});
  return fields;
}

std::vector<Field> reaction_fields() {
  auto fields = setting_fields();
  declare(fields, Shape::string(), {"name", "ts"});
  return fields;
}

std::vector<Field> scheduled_message_fields() {
  auto fields = post_fields();
  declare(fields, Shape::string(), {"id"});
  declare(fields, Shape::integer(), {"post_at", "date_created"});
  declare(fields, Shape::boolean(), {"reply_broadcast"});
  return fields;
}

Index index_by(const char* field) {
  return {field, [field](const Value& record) { return record[field].string(); }};
}

std::string name_key(const Value& channel) { return channel["is_dm"].is_true() ? "" : channel["name"].string(); }

std::string dm_key(const Value& channel) { return channel["is_dm"].is_true() ? party_key(channel["members"]) : ""; }

std::string history_key(const Value& message) {
  if (message["is_ephemeral"].is_true() || (is_reply(message) && message["subtype"] != "thread_broadcast")) return {};
  return key_in(message["channel"].text(), message["ts"].text());
}

std::string thread_key(const Value& message) {
  if (!is_reply(message) || message["is_ephemeral"].is_true()) return {};
  return key_in(message["thread_ts"].text(), message["ts"].text());
}

std::string reactor_key(const Value& reaction) {
  return key_in(reaction["user"].text(), key_in(reaction["ts"].text(), reaction["name"].text()));
}

std::string queue_key(const Value& scheduled) {
  return key_in(scheduled["channel"].text(), key_in(scheduled["post_at"].number_text(), scheduled["id"].text()));
}

}  // namespace

const Collection& users() {
  static const Collection collection{.name = "slack.users",
                                     .fields = user_fields(),
                                     .indexes = {index_by("handle"), index_by("name"), index_by("email")},
                                     .headline = {"name", "email"}};
  return collection;
}

const Collection& channels() {
  static const Collection collection{.name = "slack.channels",
                                     .fields = channel_fields(),
                                     .indexes = {{"name", name_key}, {"party", dm_key}},
                                     .headline = {"name", "is_dm", "member_emails"}};
  return collection;
}

const Collection& messages() {
  static const Collection collection{.name = "slack.messages",
                                     .fields = message_fields(),
                                     .indexes = {{"history", history_key}, {"thread", thread_key}},
                                     .headline = {"author", "channel_name", "all_text"}};
  return collection;
}

const Collection& reactions() {
  static const Collection collection{.name = "slack.reactions",
                                     .fields = reaction_fields(),
                                     .indexes = {{"user", reactor_key}},
                                     .headline = {"author", "channel_name", "name", "ts"}};
  return collection;
}

const Collection& scheduled_messages() {
  static const Collection collection{.name = "slack.scheduled_messages",
                                     .fields = scheduled_message_fields(),
                                     .indexes = {{"queue", queue_key}},
                                     .headline = {"author", "channel_name", "post_at", "all_text"}};
  return collection;
}

const Collection& tombstones() {
  static const Collection collection{.name = "slack.tombstones", .indexes = {{"history", history_key}}, .hidden = true};
  return collection;
}

const Collection& workspace() {
  static const Collection collection{.name = "slack.workspace", .hidden = true};
  return collection;
}

Value team(const World& world) { return world.find(workspace(), "team"); }

Value app(const World& world) { return world.find(workspace(), "app"); }

std::string key_in(std::string_view owner, std::string_view key) {
  std::string joined;
  joined.reserve(owner.size() + 1 + key.size());
  joined.append(owner).append(" ").append(key);
  return joined;
}

std::string party_key(const Value& members) {
  std::vector<std::string> ids;
  std::ranges::transform(members.items(), std::back_inserter(ids), &Value::string);
  std::ranges::sort(ids);
  return join(ids, " ");
}

}  // namespace sandlot::slack
