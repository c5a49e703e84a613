#include "services/slack/membership.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "services/common/objects.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_invitees = 100;

void remove_member(Transaction& tx, const Value& channel, const Value& user) {
  const Value left = save_channel(tx, channel.with("members", without_item(channel["members"], user["id"])));
  add_notice(tx, left, user, "channel_leave", "has left the channel");
}

Reply join_channel(Context& context) {
  const Value user = caller(context);
  Value channel = visible_channel(context, user);
  if (channel["is_private"].is_true()) {
    throw Refusal("method_not_supported_for_channel_type", "only public channels can be joined");
  }
  require_unarchived(channel);
  const bool was_member = is_member(channel, user);
  if (!was_member) channel = add_member(context.tx, channel, user);
  const Value reply = ok({{"channel", render_channel(context.tx.world(), channel, user)}});
  return was_member ? with_warning(reply, "already_in_channel") : reply;
}

Reply leave(Context& context) {
  const Value user = caller(context);
  const Value channel = visible_channel(context, user, Right::write);
  require_not_dm(channel);
  require_unarchived(channel);
  if (!is_member(channel, user)) return ok({{"not_in_channel", true}});
  if (channel["is_general"].is_true()) throw Refusal("cant_leave_general");
  if (channel["is_private"].is_true() && channel["members"].size() == 1) {
    throw Refusal("last_member", "a private channel cannot be left empty");
  }
  remove_member(context.tx, channel, user);
  return ok();
}

Reply kick(Context& context) {
  const Value user = caller(context);
  const Value channel = visible_channel(context, user, Right::write);
  require_not_dm(channel);
  require_unarchived(channel);
  const Value member = context.tx.find(users(), context.args["user"].text());
  if (member.is_null()) throw Refusal("user_not_found", "`user` must be a user's id");
  if (member["id"] == user["id"]) throw Refusal("cant_kick_self", "leave the channel instead");
  if (channel["is_general"].is_true()) throw Refusal("cant_kick_from_general");
  if (!user["is_admin"].is_true()) {
    require_member(channel, user);
    if (!channel["is_private"].is_true() && !context.tx.find(workspace(), "anyone_can_kick").is_true()) {
      throw Refusal("restricted_action", "only admins remove people from public channels; see `team.anyone_can_kick`");
    }
  }
  require_member(channel, member);
  remove_member(context.tx, channel, member);
  return ok({{"errors", Value::object()}});
}

/// Empty if the user can be invited.
std::string_view obstacle_to_inviting(const Value& invitee, const Value& inviter, const Value& channel) {
  if (invitee.is_null()) return "user_not_found";
  if (invitee["id"] == inviter["id"]) return "cant_invite_self";
  if (invitee["deleted"].is_true() || invitee["id"] == slackbot_id) return "cant_invite";
  return is_member(channel, invitee) ? "already_in_channel" : "";
}

Reply invite(Context& context) {
  Transaction& tx = context.tx;
  const Value& args = context.args;
  const Value user = caller(context);
  const Value before = visible_channel(context, user, Right::invite);
  require_not_dm(before);
  require_unarchived(before);
  require_member(before, user);
  if (args["users"].size() == 0) throw Refusal("no_user", "`users` is empty");
  if (args["users"].size() > max_invitees) throw Refusal(Reason::invalid_argument, "users");

  Value channel = before;
  Value errors;
  for (const Value& id : args["users"].items()) {
    const Value invitee = tx.find(users(), id.text());
    if (const std::string_view error = obstacle_to_inviting(invitee, user, before); !error.empty()) {
      errors = errors.appended(Value::object({{"user", id}, {"ok", false}, {"error", error}}));
    } else if (!is_member(channel, invitee)) {
      channel = add_member(tx, channel, invitee, user);
    }
  }
  if (!errors.is_null() && (!args["force"].is_true() || channel.shares(before))) {
    const Value& first = errors.items().front();
    throw Refusal(first["error"].string(), fmt::format("\"{}\" cannot be invited, so no one was", first["user"].text()),
                  Value::object({{"errors", errors}}));
  }
  return ok({{"channel", render_channel(tx.world(), channel, user)}, {"errors", errors}});
}

Reply list_members(Context& context) {
  const Value channel = visible_channel(context, caller(context), Right::read);
  if (context.args["limit"].integer() < 0) throw Refusal("invalid_limit", "`limit` cannot be negative");
  const std::string first = cursor_position(context.args, "member");
  std::vector<std::string_view> ids;
  for (const Value& id : channel["members"].items()) {
    if (id.text() >= first) ids.push_back(id.text());
  }
  const auto size = static_cast<std::ptrdiff_t>(page_size(context.args, 100, 1000));
  const auto end = ids.begin() + std::min(size, std::ssize(ids));
  std::ranges::nth_element(ids, end);
  std::sort(ids.begin(), end);
  return ok({{"members", Value::list({ids.begin(), end})},
             {"response_metadata", next_cursor("member", end == ids.end() ? "" : *end)}});
}

}  // namespace

Value add_member(Transaction& tx, const Value& channel, const Value& user, const Value& inviter) {
  Value joined = save_channel(tx, channel.with("members", channel["members"].appended(user["id"])));
  add_notice(tx, joined, user, "channel_join", "has joined the channel", compact({{"inviter", inviter["id"]}}));
  return joined;
}

Value open_dm(Transaction& tx, const Value& user_id, const Value& other_id) {
  const Value members = pair_of(user_id, other_id);
  const Value dm = find_dm(tx.world(), members);
  return dm.is_null() ? create_dm(tx, members, Authorship::derived) : dm;
}

std::vector<Operation> membership_operations() {
  using namespace parameter;
  const Parameter channel = required(id_of("channel", "channel"));
  return {
      {.name = "conversations.join",
       .summary = "Joins a public channel.",
       .parameters = {channel},
       .scopes = {"channels:join", "channels:write"},
       .tier = "Tier 3",
       .handle = join_channel},
      {.name = "conversations.leave",
       .summary = "Leaves a channel.",
       .parameters = {channel},
       .scopes = scopes_for(Right::write),
       .tier = "Tier 3",
       .impact = Operation::Impact::destroys,
       .handle = leave},
      {.name = "conversations.invite",
       .summary = "Adds users to a channel: all of them or none, unless `force` is set.",
       .parameters = {channel, required(ids_of("user", "users")), flag("force")},
       .scopes = scopes_for(Right::invite),
       .tier = "Tier 3",
       .handle = invite},
      {.name = "conversations.kick",
       .summary = "Removes a user from a channel.",
       .parameters = {channel, id_of("user", "user")},
       .scopes = {"channels:write", "channels:manage", "groups:write"},
       .tier = "Tier 3",
       .impact = Operation::Impact::destroys,
       .handle = kick},
      {.name = "conversations.members",
       .summary = "Lists the ids of a conversation's members.",
       .parameters = {channel, text("cursor"), integer("limit", "invalid_limit")},
       .scopes = scopes_for(Right::read),
       .tier = "Tier 4",
       .impact = Operation::Impact::reads,
       .handle = list_members},
  };
}

}  // namespace sandlot::slack
