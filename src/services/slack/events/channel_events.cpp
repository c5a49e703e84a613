#include "services/common/objects.hpp"
#include "services/common/text_lists.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/events/audience.hpp"
#include "services/slack/records.hpp"

namespace sandlot::slack {
namespace {

Value summary(const Value& channel) {
  return Value::object({{"id", channel["id"]},
                        {"is_channel", true},
                        {"is_mpim", false},
                        {"name", channel["name"]},
                        {"name_normalized", channel["name"]},
                        {"created", channel["created"]}});
}

/// The bot hears of these in every public channel, and in the private ones that it is in.
void tell_of_settings(Audience& audience, const Value& before, const Value& channel) {
  const bool is_private = channel["is_private"].is_true();
  if (is_private && audience.joined_channel(channel["id"]).is_null()) return;
  const std::string prefix = is_private ? "group_" : "channel_";
  if (before.is_null()) {
    if (is_private) return;
    const Value bot = audience.world().find(users(), audience.bot_user_id().text());
    audience.tell("channel_created",
                  {{"channel", render_channel(audience.world(), channel, bot).without("is_member")}});
    return;
  }
  if (before["name"] != channel["name"]) audience.tell(prefix + "rename", {{"channel", summary(channel)}});
  if (before["is_archived"] == channel["is_archived"]) return;
  const bool is_archived = channel["is_archived"].is_true();
  audience.tell(prefix + (is_archived ? "archive" : "unarchive"),
                {{"channel", channel["id"]}, {is_private && !is_archived ? "actor_id" : "user", audience.actor_id()}});
}

void tell_of_members(Audience& audience, const Value& before, const Value& channel) {
  const bool is_private = channel["is_private"].is_true();
  const Value actor = audience.actor_id();
  if (audience.joined_channel(channel["id"]).is_null()) {
    if (before["members"].contains(audience.bot_user_id())) {
      audience.tell(is_private ? "group_left" : "channel_left", {{"channel", channel["id"]}, {"actor_id", actor}});
    }
    return;
  }
  if (!app(audience.world())["scopes"].contains(scopes_for(Right::read, type_of(channel)).front())) return;
  const auto tell = [&](std::string_view type, const Value& user, const Value& inviter) {
    audience.tell(type, {{"user", user},
                         {"channel", channel["id"]},
                         {"channel_type", is_private ? "G" : "C"},
                         {"team", team(audience.world())["id"]},
                         {"inviter", inviter}});
  };
  const Value joined = items_not_in(channel["members"], before["members"]);
  const Value left = items_not_in(before["members"], channel["members"]);
  for (const Value& user : joined.items()) tell("member_joined_channel", user, only_if(user != actor, actor));
  for (const Value& user : left.items()) tell("member_left_channel", user, {});
}

}  // namespace

void tell_of_channel(Audience& audience, const Change& change) {
  if (change.after.is_null() || change.after["is_dm"].is_true()) return;
  tell_of_settings(audience, change.before, change.after);
  tell_of_members(audience, change.before, change.after);
}

}  // namespace sandlot::slack
