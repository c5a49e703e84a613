#include "services/slack/seed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/text_lists.hpp"
#include "services/slack/bookmarks.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/delivery/delivery.hpp"
#include "services/slack/emoji.hpp"
#include "services/slack/events/subscriptions.hpp"
#include "services/slack/files/seed.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/markup.hpp"
#include "services/slack/oauth/oauth.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/records.hpp"
#include "services/slack/scopes.hpp"
#include "services/slack/ui/ui.hpp"
#include "services/slack/unfurls.hpp"
#include "services/slack/users.hpp"
#include "world/delegation.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_dm_members = 9;

/// When the workspace, its users and its channels came to be.
Time founding(const Transaction& tx) { return tx.now() - std::chrono::days{365}; }

std::string read_free_id(const Transaction& tx, const Collection& collection, const Node& owner, std::string_view kinds,
                         std::string_view name) {
  return read_id(owner, kinds, name, [&](const std::string& id) { return !tx.find(collection, id).is_null(); });
}

void seed_team(Transaction& tx, const Node& node) {
  node.allow_keys({"name", "domain", "anyone_can_kick", "plan", "only_admins_edit_groups", "profile_fields"});
  seed_team_settings(tx, node);
  if (node["anyone_can_kick"].boolean_or(false)) tx.put(workspace(), "anyone_can_kick", true);
  const std::string name = node["name"].text_or("Sandlot");
  const std::string domain = node["domain"].text_or(replace_all(to_lower(name), " ", "-"));
  tx.put(workspace(), "team", Value::object({{"id", id_from_name('T', domain)}, {"name", name}, {"domain", domain}}));
}

void add_user(Transaction& tx, const Value& own_fields) {
  const Value user = Value::object({{"id", own_fields["id"]},
                                    {"title", ""},
                                    {"tz", "UTC"},
                                    {"status_text", ""},
                                    {"status_emoji", ""},
                                    {"is_bot", false},
                                    {"is_admin", false},
                                    {"deleted", false},
                                    {"updated", unix_seconds(founding(tx))}})
                         .with(own_fields);
  save_user(tx, user);
}

Value read_scopes(const Node& node) {
  if (!node) return default_bot_scopes();
  const auto known = all_scopes();
  Value scopes = Value::list();
  for (const Node& item : node.one_or_more()) {
    const Value scope = known[item.choice("Slack scope", known)];
    if (is_app_level(Value::list({scope}))) {
      item.fail(fmt::format("{} is a scope of app-level tokens, not of bots", scope.text()),
                "leave it out: SLACK_APP_TOKEN has connections:write");
    }
    if (!scopes.contains(scope)) scopes = scopes.appended(scope);
  }
  return scopes;
}

void seed_app(Transaction& tx, const Node& node) {
  node.allow_keys({"name", "scopes", "id", "events", "commands", "shortcuts", "request_url", "user", "user_scopes",
                   "unfurl_domains", "oauth"});
  seed_request_url(tx, node["request_url"]);
  seed_unfurl_domains(tx, node["unfurl_domains"]);
  seed_subscriptions(tx, node["events"]);
  seed_entry_points(tx, node);
  const std::string name = node["name"].text_or(agent_handle);
  const std::string user_name = replace_all(to_lower(name), " ", "_");
  if (user_name.empty() || user_name == "slackbot" || tx.world().blueprint().find_person(user_name) != nullptr) {
    node["name"].fail("the app needs a name that no other user has");
  }
  const std::string id = read_free_id(tx, users(), node, "UW", agent_handle);
  add_user(tx, Value::object(
                   {{"id", id}, {"handle", agent_handle}, {"name", user_name}, {"real_name", name}, {"is_bot", true}}));
  std::vector<Member> icons;
  for (const int size : {36, 48, 72}) {
    icons.push_back({fmt::format("image_{}", size), workspace_url(fmt::format("/avatars/{}_{}.png", id, size))});
  }
  const Value profile = Value::object({{"id", id_from_name('B', agent_handle)},
                                       {"app_id", id_from_name('A', agent_handle)},
                                       {"user_id", id},
                                       {"name", name},
                                       {"icons", Value::object(std::move(icons))},
                                       {"deleted", false},
                                       {"updated", unix_seconds(founding(tx))},
                                       {"team_id", team(tx.world())["id"]}});
  tx.put(workspace(), "app", Value::object({{"scopes", read_scopes(node["scopes"])}, {"profile", profile}}));
}

void seed_person(Transaction& tx, const Person& person, const Node& extras) {
  extras.allow_keys(
      {"admin", "deactivated", "status", "status_emoji", "id", "presence", "dnd", "phone", "pronouns", "fields"});
  const std::string emoji = replace_all(extras["status_emoji"].text_or(""), ":", "");
  add_user(tx, Value::object({{"id", read_free_id(tx, users(), extras, "UW", person.handle)},
                              {"handle", person.handle},
                              {"name", person.handle},
                              {"real_name", person.name},
                              {"email", person.email},
                              {"title", person.title},
                              {"tz", person.timezone},
                              {"status_text", extras["status"].text_or("")},
                              {"status_emoji", emoji.empty() ? "" : fmt::format(":{}:", emoji)},
                              {"is_admin", extras["admin"].boolean_or(false)},
                              {"deleted", extras["deactivated"].boolean_or(false)}}));
  seed_profile(tx, find_user_named(tx.world(), person.handle), extras);
}

void seed_people(Transaction& tx, const Node& extras) {
  const auto& people = tx.world().blueprint().people;
  std::vector<std::string> handles;
  std::ranges::transform(people, std::back_inserter(handles), &Person::handle);
  const std::set<std::string_view> known(handles.begin(), handles.end());
  for (const Node& member : extras.members()) {
    if (!known.contains(member.key().text())) member.key().choice("person", handles);
  }
  for (const Person& person : people) seed_person(tx, person, extras[person.handle]);
}

/// The person who has let the app act as them.
void seed_user_token(Transaction& tx, const Node& app) {
  const Node handle = app["user"];
  const Node scopes = app["user_scopes"];
  if (!handle) {
    if (scopes) scopes.fail("these scopes are of no one's token", "add `user: HANDLE` beside them");
    return;
  }
  const Value user = seeded_user(tx.world(), handle);
  if (user["is_bot"].is_true()) handle.fail("a user token acts as a person", "the agent has SLACK_BOT_TOKEN already");
  const Actor actor{.handle = user["handle"].string(), .scopes = scopes ? read_scopes(scopes) : Value()};
  delegate(tx, {"slack", "SLACK_USER_TOKEN", actor});
}

/// User ids, each once.
Value read_members(const World& world, const Node& node) {
  std::vector<Value> ids;
  for (const Node& handle : node.one_or_more()) ids.push_back(seeded_user(world, handle)["id"]);
  return distinct(ids);
}

/// Every person is in #general, and so is the agent unless `members` leaves it out. Deactivated people are in none.
Value channel_members(const World& world, const Node& node, bool is_general) {
  const Value listed = read_members(world, node);
  std::vector<Value> ids(listed.items().begin(), listed.items().end());
  if (is_general) {
    const auto id_of = [&](std::string_view handle) { return find_by(world, users(), "handle", handle)["id"]; };
    ids.clear();
    for (const Person& person : world.blueprint().people) ids.push_back(id_of(person.handle));
    if (!node || listed.contains(id_of(agent_handle))) ids.push_back(id_of(agent_handle));
  }
  std::erase_if(ids, [&](const Value& id) { return world.find(users(), id.text())["deleted"].is_true(); });
  return Value::list(std::move(ids));
}

SeededHistory seed_channel(Transaction& tx, const std::string& name, const Node& node) {
  node.allow_keys({"members", "private", "archived", "topic", "purpose", "id", "messages", "bookmarks", "canvas"});
  const bool is_general = name == "general";
  for (const char* key : {"private", "archived"}) {
    if (is_general && node[key].boolean_or(false)) node[key].fail(fmt::format("#general cannot be {}", key));
  }
  const auto type = node["private"].boolean_or(false) ? ChannelType::private_channel : ChannelType::public_channel;
  Value channel = new_channel(tx.world(), read_free_id(tx, channels(), node, "CG", name), type, name,
                              channel_members(tx.world(), node["members"], is_general), founding(tx));
  for (const char* key : {"topic", "purpose"}) {
    if (!node[key]) continue;
    const Value text = link_names(tx.world(), node[key].text(), Linking::names);
    channel = channel.with(key, caption(text.text(), channel["creator"], founding(tx)));
  }
  channel = channel.with("is_general", is_general).with("is_archived", node["archived"].boolean_or(false));
  channel = save_channel(tx, channel);
  seed_bookmarks(tx, channel, node["bookmarks"]);
  return {channel, node["messages"]};
}

std::string read_channel_name(const Node& key) {
  std::string name = key.text();
  if (const auto fault = fault_in_channel_name(name)) {
    key.fail(fmt::format("\"{}\" cannot be a channel's name", name),
             name.starts_with('#') ? "leave out the \"#\"" : fault->detail);
  }
  return name;
}

SeededHistory seed_dm(Transaction& tx, const Node& node) {
  node.allow_keys({"members", "id", "messages"});
  const Value members = read_members(tx.world(), node.require("members"));
  if (members.size() < 2 || members.size() > max_dm_members) {
    node["members"].fail(fmt::format("a direct message has from 2 to {} members", max_dm_members));
  }
  if (!find_dm(tx.world(), members).is_null()) node["members"].fail("these members already have a direct message");
  const bool is_group = members.size() > 2;
  const std::string id = read_free_id(tx, channels(), node, is_group ? "CG" : "D", party_key(members));
  const ChannelType type = is_group ? ChannelType::mpim : ChannelType::im;
  return {save_channel(tx, new_channel(tx.world(), id, type, "", members, founding(tx))), node["messages"]};
}

}  // namespace

std::string read_id(const Node& owner, std::string_view kinds, std::string_view name,
                    const std::function<bool(const std::string& id)>& is_taken) {
  const Node node = owner["id"];
  std::string id = node ? node.text() : id_from_name(kinds.front(), name);
  if (id.size() < 2 || kinds.find(id.front()) == std::string_view::npos ||
      id.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != std::string::npos) {
    node.fail(fmt::format("\"{}\" cannot be the id here", id),
              fmt::format("use capitals and digits, as in {}", id_from_name(kinds.front(), name)));
  }
  if (is_taken(id)) node.fail(fmt::format("the id {} is already taken", id));
  return id;
}

Value seeded_user(const World& world, const Node& handle) {
  Value user = find_by(world, users(), "handle", handle.text());
  if (user.is_null()) handle.choice("person", world.blueprint().actor_handles());
  return user;
}

void seed(Transaction& tx, const Node& section) {
  section.allow_keys({"team", "app", "users", "channels", "dms", "files", "canvases", "emoji", "usergroups"});
  seed_team(tx, section["team"]);
  add_user(tx, Value::object({{"id", slackbot_id}, {"name", "slackbot"}, {"real_name", "Slackbot"}}));
  seed_app(tx, section["app"]);
  seed_people(tx, section["users"]);
  seed_user_token(tx, section["app"]);
  seed_oauth(tx, section["app"]["oauth"]);

  std::vector histories{seed_channel(tx, "general", section["channels"]["general"])};
  for (const Node& node : section["channels"].members()) {
    const std::string name = read_channel_name(node.key());
    if (name != "general") histories.push_back(seed_channel(tx, name, node));
  }
  for (const Node& node : section["dms"].items()) histories.push_back(seed_dm(tx, node));
  seed_emoji(tx, section["emoji"]);
  seed_files(tx, section);
  seed_usergroups(tx, section["usergroups"]);
  seed_messages(tx, histories);
}

}  // namespace sandlot::slack
