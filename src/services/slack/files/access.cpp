#include "services/slack/files/access.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

Value require_channel(const World& world, const Value& id, const Value& user) {
  Value channel = world.find(channels(), id.text());
  if (!channel.is_null() && can_see(channel, user)) return channel;
  throw Refusal("channel_not_found", fmt::format("\"{}\" is not the id of a conversation that {} can see", id.text(),
                                                 user["handle"].text()));
}

/// The one channel or user whose access a call changes.
struct Holder {
  Value id;
  bool is_user = false;
};

Holder read_holder(const Context& context, const Value& user) {
  const Value& user_ids = context.args["user_ids"];
  const Value& channel_ids = context.args["channel_ids"];
  const bool is_user = user_ids.size() > 0;
  if (is_user == (channel_ids.size() > 0))
    throw Refusal("invalid_parameters", "give either `user_ids` or `channel_ids`");
  const auto ids = (is_user ? user_ids : channel_ids).items();
  if (ids.size() > 1) throw Refusal(Reason::invalid_argument, is_user ? "user_ids" : "channel_ids");
  if (!is_user) return {require_channel(context.tx.world(), ids.front(), user)["id"]};
  const Value other = context.tx.find(users(), ids.front().text());
  if (other.is_null() || other["deleted"].is_true())
    throw Refusal("user_not_found", "`user_ids` must hold an active user's id");
  return {other["id"], true};
}

/// Who can use a channel's own canvas follows from who is in the channel.
void require_shareable(const Value& document) {
  if (document["is_channel_space"].is_true())
    throw Refusal("canvas_not_found", "a channel's canvas has no access of its own");
}

}  // namespace

Value require_document(const World& world, const Collection& kind, const Value& id, const Value& user,
                       FileAccess needed, const char* denial) {
  const std::string noun = &kind == &lists() ? "list" : "canvas";
  Value document = world.find(kind, id.text());
  const FileAccess access = document.is_null() ? FileAccess::none : access_to(world, document, user);
  const std::string_view who = user["handle"].text();
  if (access == FileAccess::none) {
    throw Refusal(noun + "_not_found",
                  fmt::format("\"{}\" is not the id of a {} that {} can see", id.text(), noun, who));
  }
  if (access < needed) {
    throw Refusal(denial, fmt::format("{} {} this {}", who,
                                      needed == FileAccess::owner ? "does not own" : "can only read", noun));
  }
  return document;
}

Value require_joined_channel(const World& world, const Value& id, const Value& user) {
  Value channel = require_channel(world, id, user);
  if (is_member(channel, user) && !channel["is_archived"].is_true()) return channel;
  throw Refusal("restricted_action",
                fmt::format("{} is archived, or {} is not in it", describe_channel(channel), user["handle"].text()));
}

Reply set_access(Context& context, const Collection& kind, const Value& document_id) {
  const Value user = caller(context);
  const Value& level = context.args["access_level"];
  if (!is_listed(level.text(), "read write owner")) throw Refusal(Reason::invalid_argument, "access_level");
  const auto [id, is_user] = read_holder(context, user);
  const Value document = require_document(context.tx.world(), kind, document_id, user,
                                          level == "owner" ? FileAccess::owner : FileAccess::write);
  require_shareable(document);
  if (!is_user) {
    if (level == "owner") throw Refusal(Reason::invalid_argument, "access_level");
    if (require_joined_channel(context.tx.world(), id, user)["is_dm"].is_true()) {
      throw Refusal("channel_not_found", "give the people of a direct message in `user_ids`");
    }
  }
  if (id == document["user"]) return ok();
  if (level == "owner") {
    const Value access = document["access"].without(id.text()).with(user["id"].text(), "write");
    save_file(context.tx, document.with("user", id).with("access", access));
  } else {
    save_file(context.tx, document.with("access", document["access"].with(id.text(), level)));
  }
  return ok();
}

Reply delete_access(Context& context, const Collection& kind, const Value& document_id) {
  const Value user = caller(context);
  const Value id = read_holder(context, user).id;
  Value document = require_document(context.tx.world(), kind, document_id, user, FileAccess::write);
  require_shareable(document);
  std::vector<Value> shares;
  std::ranges::copy_if(document["shares"].items(), std::back_inserter(shares),
                       [&](const Value& share) { return share["channel"] != id; });
  if (document["linked_channel_id"] == id) document = document.without("linked_channel_id");
  save_file(context.tx,
            document.with("access", document["access"].without(id.text())).with("shares", Value::list(shares)));
  return ok();
}

}  // namespace sandlot::slack
