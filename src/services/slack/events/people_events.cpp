#include <algorithm>
#include <array>

#include "services/common/objects.hpp"
#include "services/common/text_lists.hpp"
#include "services/slack/events/audience.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

/// A record as the Web API would show it to the bot, whose scopes and memberships decide what it holds.
Value shown_to_bot(const World& world, Value (*render)(const Context&, const Value&), const Value& record) {
  Transaction tx(world);
  const Actor bot{.handle = std::string(agent_handle), .scopes = app(world)["scopes"]};
  const Value args = Value::object({{"include_count", true}});
  return render(Context{tx, bot, args}, record);
}

}  // namespace

void tell_of_user(Audience& audience, const Change& change) {
  if (change.before.is_null() || change.after.is_null()) return;
  const auto is_changed = [&](const char* key) { return change.before[key] != change.after[key]; };
  const Value user = shown_to_bot(audience.world(), render_user, change.after);
  // Presence is stored with the user, but is no part of a profile.
  if (user == shown_to_bot(audience.world(), render_user, change.before) && !is_changed("fields")) return;
  const std::vector<Member> members{{"user", user}, {"cache_ts", unix_seconds(audience.entry().at)}};
  audience.tell("user_change", members);
  audience.tell("user_profile_changed", members);
  if (std::ranges::any_of(std::array{"status_text", "status_emoji", "status_expiration"}, is_changed))
    audience.tell("user_status_changed", members);
}

void tell_of_usergroup(Audience& audience, const Change& change) {
  const Value& before = change.before;
  const Value& group = change.after;
  if (group.is_null()) return;
  audience.tell(before.is_null() ? "subteam_created" : "subteam_updated",
                {{"subteam", shown_to_bot(audience.world(), render_usergroup, group)}});
  const Value added = items_not_in(group["users"], before["users"]);
  const Value removed = items_not_in(before["users"], group["users"]);
  if (added.size() + removed.size() == 0) return;
  audience.tell("subteam_members_changed", {{"subteam_id", group["id"]},
                                            {"team_id", team(audience.world())["id"]},
                                            {"date_previous_update", before["date_update"]},
                                            {"date_update", group["date_update"]},
                                            {"added_users", added},
                                            {"added_users_count", added.size()},
                                            {"removed_users", removed},
                                            {"removed_users_count", removed.size()}});
}

void tell_of_do_not_disturb(Audience& audience, const Change& change) {
  const Value user = audience.world().find(users(), change.key.text());
  audience.tell("dnd_updated_user", {{"user", user["id"]}, {"dnd_status", render_schedule(audience.world(), user)}});
}

}  // namespace sandlot::slack
