#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/common/text_lists.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/fields.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/membership.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/prose.hpp"
#include "services/slack/records.hpp"
#include "services/slack/seed.hpp"
#include "services/slack/users.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_name_length = 255;
constexpr std::size_t max_description_length = 140;
constexpr std::size_t max_channels = 100;

bool is_disabled(const Value& group) { return group["date_delete"] != 0; }

Value new_group(std::string_view id, const Value& creator_id, Time now) {
  return Value::object({{"id", id},
                        {"name", ""},
                        {"handle", ""},
                        {"description", ""},
                        {"users", Value::list()},
                        {"channels", Value::list()},
                        {"date_create", unix_seconds(now)},
                        {"date_delete", 0},
                        {"created_by", creator_id}});
}

Value save(Transaction& tx, const Value& group, const Value& editor_id) {
  std::vector<Value> emails;
  for (const Value& id : group["users"].items()) emails.push_back(tx.find(users(), id.text())["email"]);
  const Prose prose = read_prose(Value::list({group["name"], group["handle"], group["description"]}));
  return tx.put(usergroups(), group["id"],
                group.with(Value::object({{"date_update", unix_seconds(tx.now())},
                                          {"updated_by", editor_id},
                                          {"member_emails", Value::list(std::move(emails))},
                                          {"all_text", prose.all_text}})));
}

Value render(const Context& context, const Value& group, bool with_users) {
  const World& world = context.tx.world();
  Value open = Value::list();
  Value closed = Value::list();
  for (const Value& id : group["channels"].items()) {
    const Value channel = world.find(channels(), id.text());
    Value& list = channel["is_private"].is_true() ? closed : open;
    if (can_see(channel, caller(context))) list = list.appended(id);
  }
  std::vector<Member> shown{{"team_id", team(world)["id"]},
                            {"is_usergroup", true},
                            {"is_subteam", true},
                            {"is_external", false},
                            {"auto_type", nullptr},
                            {"deleted_by", group["deleted_by"]},
                            {"prefs", Value::object({{"channels", open}, {"groups", closed}})},
                            {"channel_count", group["channels"].size()}};
  copy_members(
      shown, group,
      {"id", "name", "description", "handle", "date_create", "date_update", "date_delete", "created_by", "updated_by"});
  if (with_users) shown.push_back({"users", group["users"]});
  if (context.args["include_count"].is_true()) shown.push_back({"user_count", group["users"].size()});
  return Value::object(std::move(shown));
}

Value reader(const Context& context) {
  Value user = caller(context);
  if (team_settings(context.tx.world())["plan"] == "free") {
    throw Refusal("plan_upgrade_required", "user groups need a paid plan");
  }
  return user;
}

Value editor(const Context& context) {
  Value user = reader(context);
  if (team_settings(context.tx.world())["only_admins_edit_groups"].is_true() && !user["is_admin"].is_true()) {
    throw Refusal("permission_denied", "in this workspace only admins manage user groups");
  }
  return user;
}

Value named_group(const Context& context) {
  Value group = context.tx.find(usergroups(), context.args["usergroup"].text());
  if (group.is_null()) throw Refusal("no_such_subteam", "`usergroup` must be a group's id");
  return group;
}

Value with_name(const World& world, const Value& group, std::string_view name) {
  if (trim(name).empty()) throw Refusal("missing_subteam_name", "a group needs a name");
  if (utf8::length(name) > max_name_length) throw Refusal("name_too_long", "the name is too long");
  const Value other = find_by(world, usergroups(), "name", to_lower(name));
  if (!other.is_null() && other["id"] != group["id"]) {
    throw Refusal("name_already_exists", "another group has that name, though it may be disabled");
  }
  return group.with("name", name);
}

Value with_handle(const World& world, const Value& group, std::string_view handle) {
  if (handle.empty() || group["handle"] == handle) return group.with("handle", handle);
  if (handle.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") != std::string_view::npos) {
    throw Refusal("bad_handle", "a handle has lower-case letters, digits, points, dashes and underscores");
  }
  if (is_listed(handle, "here channel everyone group all")) throw Refusal("forbidden_handle", "that handle is Slack's");
  if (!find_usergroup(world, handle).is_null() || !find_user_named(world, handle).is_null() ||
      !find_by(world, channels(), "name", handle).is_null()) {
    throw Refusal("handle_already_exists", "a group, user or channel has that name");
  }
  return group.with("handle", handle);
}

Value read_channels(const Context& context, const Value& user) {
  if (context.args["channels"].size() > max_channels) throw Refusal("too_many_linked_channels");
  for (const Value& id : context.args["channels"].items()) {
    const Value channel = context.tx.find(channels(), id.text());
    if (channel["is_dm"] != false || !can_see(channel, user) || channel["is_archived"].is_true()) {
      throw Refusal("invalid_channel_provided", fmt::format("\"{}\" is not an open channel's id", id.text()));
    }
  }
  return distinct(context.args["channels"].items());
}

/// Members join the default channels when either is new to the group. One who has left since stays out.
void fill_channels(Transaction& tx, const Value& before, const Value& group) {
  const Value newcomers = items_not_in(group["users"], before["users"]);
  for (const Value& channel_id : group["channels"].items()) {
    Value channel = tx.find(channels(), channel_id.text());
    if (channel["is_archived"].is_true()) continue;
    const Value joining =
        items_not_in(before["channels"].contains(channel_id) ? newcomers : group["users"], channel["members"]);
    for (const Value& id : joining.items()) channel = add_member(tx, channel, tx.find(users(), id.text()));
  }
}

Reply store(Context& context, const Value& user, const Value& group) {
  if (!is_disabled(group)) fill_channels(context.tx, context.tx.find(usergroups(), group["id"].text()), group);
  return ok({{"usergroup", render(context, save(context.tx, group, user["id"]), true)}});
}

Reply edit(Context& context, const Value& user, Value group) {
  const Value& args = context.args;
  if (args["name"].is_string()) group = with_name(context.tx.world(), group, args["name"].text());
  if (args["handle"].is_string()) group = with_handle(context.tx.world(), group, args["handle"].text());
  if (utf8::length(args["description"].text()) > max_description_length) {
    throw Refusal("description_too_long", fmt::format("it has at most {} characters", max_description_length));
  }
  if (args["description"].is_string()) group = group.with("description", args["description"]);
  if (args["channels"].is_list()) group = group.with("channels", read_channels(context, user));
  return store(context, user, group);
}

Reply create(Context& context) {
  const Value user = editor(context);
  return edit(context, user, new_group(draw_id(context.tx, 'S'), user["id"], context.tx.now()));
}

Reply update(Context& context) {
  const Value user = editor(context);
  return edit(context, user, named_group(context));
}

Reply disable(Context& context) {
  const Value user = editor(context);
  const Value group = named_group(context);
  if (is_disabled(group)) throw Refusal("already_disabled");
  return store(context, user, group.with("date_delete", unix_seconds(context.tx.now())).with("deleted_by", user["id"]));
}

Reply enable(Context& context) {
  const Value user = editor(context);
  const Value group = named_group(context);
  if (!is_disabled(group)) throw Refusal("already_enabled");
  return store(context, user, group.with("date_delete", 0).without("deleted_by"));
}

Reply update_users(Context& context) {
  const Value user = editor(context);
  const Value group = named_group(context);
  if (context.args["users"].size() == 0) throw Refusal("no_users_provided", "to empty a group, disable it");
  for (const Value& id : context.args["users"].items()) {
    const Value member = context.tx.find(users(), id.text());
    if (member["email"].is_null() || member["deleted"].is_true()) {
      throw Refusal("invalid_users", fmt::format("\"{}\" is not the id of an active person", id.text()));
    }
  }
  return store(context, user, group.with("users", distinct(context.args["users"].items())));
}

bool is_wanted(const Context& context, const Value& group) {
  return !is_disabled(group) || context.args["include_disabled"].is_true();
}

Reply list_groups(Context& context) {
  reader(context);
  const auto wanted = [&](const Value& group) { return is_wanted(context, group); };
  std::vector<Value> groups = read_page(context.tx.world().index(usergroups(), "name"), {.wanted = wanted}).records;
  for (Value& group : groups) group = render(context, group, context.args["include_users"].is_true());
  return ok({{"usergroups", Value::list(std::move(groups))}});
}

Reply list_users(Context& context) {
  reader(context);
  const Value group = named_group(context);
  if (!is_wanted(context, group)) throw Refusal("no_such_subteam", "it is disabled: see `include_disabled`");
  return ok({{"users", group["users"]}});
}

void seed_group(Transaction& tx, const Node& node) {
  node.allow_keys({"name", "description", "members", "disabled"});
  const std::string handle = node.key().text();
  std::vector<Value> ids;
  for (const Node& item : node["members"].one_or_more()) {
    const Value user = seeded_user(tx.world(), item);
    if (user["is_bot"].is_true()) item.fail("a bot cannot be in a user group");
    if (!user["deleted"].is_true()) ids.push_back(user["id"]);
  }
  Value group = new_group(id_from_name('S', handle), slackbot_id, tx.now())
                    .with("users", distinct(ids))
                    .with("description", node["description"].text_or(""))
                    .with("date_delete", node["disabled"].boolean_or(false) ? unix_seconds(tx.now()) : 0);
  try {
    group = with_name(tx.world(), with_handle(tx.world(), group, handle), node["name"].text_or(handle));
  } catch (const Refusal& refusal) {
    node.key().fail(fmt::format("there cannot be a user group \"{}\"", handle), refusal.detail);
  }
  save(tx, group, slackbot_id);
}

std::vector<expr::Field> group_fields() {
  using expr::Shape;
  std::vector<expr::Field> fields{{"users", Shape::list(user_id_shape())},
                                  {"channels", Shape::list(channel_id_shape())},
                                  {"member_emails", emails_shape()}};
  declare(fields, Shape::string(), {"id", "name", "handle", "description", "all_text"});
  declare(fields, user_id_shape(), {"created_by", "updated_by", "deleted_by"});
  declare(fields, Shape::integer(), {"date_create", "date_update", "date_delete"});
  return fields;
}

}  // namespace

const Collection& usergroups() {
  static const Collection collection{
      .name = "slack.usergroups",
      .fields = group_fields(),
      .indexes = {{"handle", [](const Value& group) { return group["handle"].string(); }},
                  {"name", [](const Value& group) { return to_lower(group["name"].text()); }}},
      .headline = {"handle", "member_emails"}};
  return collection;
}

Value find_usergroup(const World& world, std::string_view handle) {
  return find_by(world, usergroups(), "handle", handle);
}

Value render_usergroup(const Context& context, const Value& group) { return render(context, group, true); }

void seed_usergroups(Transaction& tx, const Node& groups) {
  for (const Node& node : groups.members()) seed_group(tx, node);
}

std::vector<Operation> usergroup_operations() {
  using namespace parameter;
  using enum Operation::Impact;
  const Parameter group = required(id_of("usergroup", "usergroup"));
  const Parameter count = flag("include_count");
  const Parameter team_id = text("team_id");
  const Parameter defaults = ids_of("channel", "channels");
  const Parameter additional = unsupported(list("additional_channels"));
  const Parameter section = unsupported(flag("enable_section"));
  return {
      {.name = "usergroups.create",
       .summary = "Creates a user group, with no one in it.",
       .parameters = {required(text("name")), text("handle"), text("description"), defaults, count, team_id, additional,
                      section},
       .scopes = {"usergroups:write"},
       .tier = "Tier 2",
       .gaps = "No sidebar sections or additional channels.",
       .handle = create},
      {.name = "usergroups.update",
       .summary = "Changes a user group's name, handle, description or default channels.",
       .parameters = {group, text("name"), text("handle"), text("description"), defaults, count, team_id, additional,
                      section},
       .scopes = {"usergroups:write"},
       .tier = "Tier 2",
       .gaps = "No sidebar sections or additional channels.",
       .impact = destroys,
       .handle = update},
      {.name = "usergroups.disable",
       .summary = "Disables a user group.",
       .parameters = {group, count, team_id},
       .scopes = {"usergroups:write"},
       .tier = "Tier 2",
       .impact = destroys,
       .handle = disable},
      {.name = "usergroups.enable",
       .summary = "Enables a disabled user group.",
       .parameters = {group, count, team_id},
       .scopes = {"usergroups:write"},
       .tier = "Tier 2",
       .handle = enable},
      {.name = "usergroups.list",
       .summary = "Lists the user groups.",
       .parameters = {count, flag("include_disabled"), flag("include_users"), team_id},
       .scopes = {"usergroups:read"},
       .tier = "Tier 2",
       .impact = reads,
       .handle = list_groups},
      {.name = "usergroups.users.list",
       .summary = "Lists the members of a user group.",
       .parameters = {group, flag("include_disabled"), team_id},
       .scopes = {"usergroups:read"},
       .tier = "Tier 2",
       .impact = reads,
       .handle = list_users},
      {.name = "usergroups.users.update",
       .summary = "Replaces all the members of a user group.",
       .parameters = {group, required(ids_of("user", "users")), count, team_id, additional,
                      unsupported(flag("is_shared"))},
       .scopes = {"usergroups:write"},
       .tier = "Tier 2",
       .gaps = "No sidebar sections or additional channels.",
       .impact = destroys,
       .handle = update_users},
  };
}

}  // namespace sandlot::slack
