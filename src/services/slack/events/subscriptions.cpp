#include "services/slack/events/subscriptions.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/records.hpp"

namespace sandlot::slack {
namespace {

struct Family {
  std::string_view scope;  ///< Empty if they take none, or one that depends on the conversation
  std::string_view usual;
  std::string_view on_request;  ///< They repeat what a usual one tells, or few apps listen to them
};

constexpr auto families = std::to_array<Family>({
    {"", "app_home_opened member_joined_channel member_left_channel tokens_revoked app_uninstalled", ""},
    {"app_mentions:read", "app_mention", ""},
    {"assistant:write", "assistant_thread_started assistant_thread_context_changed", ""},
    {"links:read", "link_shared", ""},
    {"channels:history", "message.channels", ""},
    {"groups:history", "message.groups", ""},
    {"im:history", "message.im", ""},
    {"mpim:history", "message.mpim", ""},
    {"metadata.message:read", "", "message_metadata_posted message_metadata_updated message_metadata_deleted"},
    {"channels:read", "channel_created channel_rename channel_archive channel_unarchive", "channel_left"},
    {"groups:read", "group_rename group_archive group_unarchive", "group_left"},
    {"pins:read", "pin_added pin_removed", ""},
    {"files:read", "file_shared file_deleted", "file_created file_change file_unshared"},
    {"users:read", "user_change", "user_profile_changed user_status_changed"},
    {"usergroups:read", "subteam_created subteam_updated subteam_members_changed", ""},
    {"dnd:read", "dnd_updated_user", ""},
    {"reactions:read", "reaction_added reaction_removed", ""},
});

std::vector<std::string> names_in(std::string_view Family::* list) {
  std::vector<std::string> names;
  for (const Family& family : families) {
    for (const std::string_view name : split(family.*list, ' ')) {
      if (!name.empty()) names.emplace_back(name);
    }
  }
  return names;
}

}  // namespace

void seed_subscriptions(Transaction& tx, const Node& events) {
  if (!events) return;
  std::vector<std::string> known = names_in(&Family::usual);
  std::ranges::move(names_in(&Family::on_request), std::back_inserter(known));
  std::vector<Value> chosen;
  for (const Node& item : events.one_or_more()) {
    if (item.text() == "message") {
      item.fail("Slack has a subscription for each type of conversation",
                "use message.channels, message.groups, message.im or message.mpim");
    }
    chosen.emplace_back(known[item.choice("Slack event", known)]);
  }
  tx.put(workspace(), "subscriptions", Value::list(std::move(chosen)));
}

std::vector<std::string> event_types() {
  std::vector<std::string> types{"message"};
  for (const auto list : {&Family::usual, &Family::on_request}) {
    std::ranges::copy_if(names_in(list), std::back_inserter(types),
                         [](const std::string& name) { return !name.starts_with("message."); });
  }
  return types;
}

bool lists_subscriptions(const World& world) { return !world.find(workspace(), "subscriptions").is_null(); }

bool is_subscribed(const World& world, std::string_view subscription) {
  if (app(world)["uninstalled"].is_true() && !is_listed(subscription, "tokens_revoked app_uninstalled")) return false;
  const Value chosen = world.find(workspace(), "subscriptions");
  if (!chosen.is_null() && !chosen.contains(subscription)) return false;
  return std::ranges::any_of(families, [&](const Family& family) {
    const bool is_its =
        is_listed(subscription, family.usual) || (!chosen.is_null() && is_listed(subscription, family.on_request));
    return is_its && (family.scope.empty() || app(world)["scopes"].contains(family.scope));
  });
}

}  // namespace sandlot::slack
