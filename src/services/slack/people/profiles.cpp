#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"
#include "value/json.hpp"
#include "world/clock.hpp"

namespace sandlot::slack {
namespace {

constexpr std::string_view timer_action = "users.expireStatus";
constexpr std::size_t max_keys = 50;
constexpr std::size_t max_key_length = 255;
constexpr std::size_t max_status_length = 100;

Value find_field(const World& world, std::string_view key, std::string_view text) {
  const Value fields = team_settings(world)["profile_fields"];
  const auto found = std::ranges::find_if(fields.items(), [&](const Value& field) { return field[key] == text; });
  return found == fields.items().end() ? Value() : *found;
}

Value with_fields(const Context& context, const Value& user) {
  std::vector<Member> fields;
  for (const auto& [id, field] : user["fields"].members()) {
    const Value label = find_field(context.tx.world(), "id", id.text())["label"];
    fields.push_back({id, context.args["include_labels"].is_true() ? field.with("label", label) : field});
  }
  return ok(
      {{"profile", render_profile(context, user).without("team").with("fields", Value::object(std::move(fields)))}});
}

Reply get(Context& context) { return with_fields(context, user_or_caller(context)); }

Value read_changes(const Value& args) {
  const Value& profile = args["profile"];
  if (profile.is_null() && args["name"].text().empty()) throw Refusal("invalid_profile", "give `profile` or `name`");
  if (profile.is_null()) return Value::object({{args["name"], args["value"].text()}});
  const auto is_long = [](const Member& member) { return utf8::length(member.key.text()) > max_key_length; };
  if (!profile.is_object() || profile.size() > max_keys || std::ranges::any_of(profile.members(), is_long)) {
    throw Refusal("invalid_profile", fmt::format("`profile` is an object of at most {} keys", max_keys));
  }
  return profile;
}

Value text_of(const Value& value, std::string_view key) {
  if (value.is_list() || value.is_object()) throw Refusal("invalid_profile", fmt::format("`{}` takes text", key));
  return value.is_number() ? Value(value.number_text()) : Value(value.text());
}

Value with_field(const World& world, const Value& user, std::string_view id, const Value& sent) {
  if (find_field(world, "id", id).is_null()) {
    throw Refusal("invalid_profile", fmt::format("\"{}\" is not the id of a field in team.profile.get", id));
  }
  const Value value = text_of(sent.is_object() ? sent["value"] : sent, id);
  const Value fields = Value::object().with(user["fields"]);
  const Value field = Value::object({{"value", value}, {"alt", text_of(sent["alt"], id)}});
  return user.with("fields", value == "" ? fields.without(id) : fields.with(id, field));
}

void check_name(std::string_view name) {
  if (equals_ignoring_case(trim(name), "slackbot")) throw Refusal("reserved_name", "that name is Slackbot's");
  if (name.starts_with('@')) throw Refusal("invalid_starts_with_at", "a name cannot start with @");
  if (name.find("://") != std::string_view::npos) throw Refusal("name_not_allowed", "a name cannot hold a URL");
}

Value with_name(const Value& user, std::string_view key, const Value& name) {
  check_name(name.text());
  if (key == "display_name") return user.with(key, name);
  auto [first, last] = key == "real_name" ? split_name(name.text()) : name_parts(user);
  if (key == "first_name") first = name.string();
  if (key == "last_name") last = name.string();
  const std::string full(trim(first + " " + last));
  if (full.empty()) throw Refusal("profile_set_failed", "a user must have a name");
  return user.with("first_name", first).with("last_name", last).with("real_name", full);
}

Value read_expiration(const Value& sent) {
  if (sent.text().empty() && !sent.is_number()) return 0;
  const auto parsed = parse_json(sent.text());
  const Value number = parsed ? *parsed : sent;
  if (!number.is_number() || number.number() < 0 || number.number() > static_cast<double>(unix_seconds(latest_time))) {
    throw Refusal("invalid_profile", "`status_expiration` is a Unix time in seconds, or 0");
  }
  return static_cast<std::int64_t>(number.number());
}

/// Slack passes over keys that it does not know, and `skype`.
Value with_change(const World& world, const Value& editor, Value user, std::string_view key, const Value& value) {
  if (is_listed(key, "real_name first_name last_name display_name")) return with_name(user, key, text_of(value, key));
  if (is_listed(key, "title phone pronouns start_date status_text status_emoji")) {
    return user.with(key, text_of(value, key));
  }
  if (key == "status_expiration") return user.with(key, read_expiration(value));
  if (key == "email" && value != user["email"]) {
    if (!editor["is_admin"].is_true()) throw Refusal("not_admin", "only an admin can change an address");
    throw Refusal(Reason::unsupported, "Sandlot cannot change an address, because checks know people by it");
  }
  if (key == "username") throw Refusal(Reason::unsupported, "Sandlot cannot change a user name");
  if (key.starts_with("Xf")) return with_field(world, user, key, value);
  if (key != "fields") return user;
  for (const auto& [id, field] : value.members()) user = with_field(world, user, id.text(), field);
  return user;
}

Value without_status(const Value& user) {
  return user.with("status_text", "").with("status_emoji", "").with("status_expiration", 0);
}

Value with_settled_status(Context& context, Value user, const Value& changes) {
  const std::string text = user["status_text"].string();
  const std::string emoji = user["status_emoji"].string();
  if (utf8::length(text) > max_status_length) {
    throw Refusal("too_long", fmt::format("a status has at most {} characters", max_status_length));
  }
  if (changes["status_emoji"] == "" && changes["status_text"].is_null() && !text.empty()) {
    throw Refusal("must_clear_both_status_text_and_status_emoji", "set both to \"\"");
  }
  if (!emoji.empty() && (emoji.size() < 3 || !emoji.starts_with(':') || !emoji.ends_with(':'))) {
    throw Refusal("profile_status_set_failed_not_emoji_syntax", "`status_emoji` is a name between colons");
  }
  if (text.empty() && emoji.empty()) return without_status(user);
  if (emoji.empty()) user = user.with("status_emoji", ":speech_balloon:");
  if (changes["status_expiration"].is_null()) return user.with("status_expiration", 0);
  if (const std::int64_t end = user["status_expiration"].integer(); end > 0) {
    set_timer(context, std::max(Time{std::chrono::seconds(end)}, context.tx.now()), "slack", timer_action,
              Value::object({{"user", user["id"]}, {"status_expiration", end}}));
  }
  return user;
}

Reply set(Context& context) {
  const Value editor = caller(context);
  Value user = user_or_caller(context);
  if (user["id"] != editor["id"]) {
    if (!editor["is_admin"].is_true() || team_settings(context.tx.world())["plan"] == "free") {
      throw Refusal("not_admin", "only an admin of a paid workspace can change another's profile");
    }
    if (user["is_admin"].is_true()) throw Refusal("cannot_update_admin_user", "that takes the primary owner");
    if (user["email"].is_null()) throw Refusal("not_app_admin", "that user is a bot");
  }
  const Value changes = read_changes(context.args);
  bool sets_status = false;
  for (const auto& [key, value] : changes.members()) {
    user = with_change(context.tx.world(), editor, user, key.text(), value);
    sets_status = sets_status || is_listed(key.text(), "status_text status_emoji status_expiration");
  }
  if (sets_status) user = with_settled_status(context, user, changes);
  return with_fields(context, save_user(context.tx, user.with("updated", unix_seconds(context.tx.now()))));
}

void expire_status(Context& context) {
  const Value user = context.tx.find(users(), context.args["user"].text());
  if (user["status_expiration"] != context.args["status_expiration"]) return;
  save_user(context.tx, without_status(user), Authorship::derived);
}

Reply identity(Context& context) {
  const Value user = caller(context);
  const Value own_team = team(context.tx.world());
  std::vector<Member> shown{{"name", user["real_name"]},
                            {"id", user["id"]},
                            {"email", only_if(has_scope(context.actor, "identity.email"), user["email"])}};
  if (has_scope(context.actor, "identity.avatar")) {
    copy_members(shown, render_profile(context, user),
                 {"image_24", "image_32", "image_48", "image_72", "image_192", "image_512"});
  }
  const Value team_name = only_if(has_scope(context.actor, "identity.team"), own_team["name"]);
  return ok({{"user", compact(std::move(shown))}, {"team", compact({{"id", own_team["id"]}, {"name", team_name}})}});
}

Reply look_up_contact(Context& context) {
  caller(context);
  require_scope(context.actor, {"conversations.connect:manage"});
  require_scope(context.actor, {"team:read"});
  const World& world = context.tx.world();
  if (team_settings(world)["plan"] != "enterprise") throw Refusal("not_an_enterprise", "see `team.plan` in the world");
  const Value user = find_by(world, users(), "email", to_lower(context.args["email"].text()));
  return ok({{"is_discoverable", user["deleted"] == false}});
}

}  // namespace

TimerAction status_timer() { return {std::string(timer_action), expire_status}; }

void seed_profile(Transaction& tx, const Value& user, const Node& extras) {
  Value seeded = user;
  if (const Node presence = extras["presence"]) {
    const std::array<std::string, 2> choices{"active", "away"};
    seeded = seeded.with("presence", choices.at(presence.choice("presence", choices)));
  }
  for (const char* key : {"phone", "pronouns"}) {
    if (extras[key]) seeded = seeded.with(key, extras[key].text());
  }
  for (const Node& value : extras["fields"].members()) {
    const Value field = find_field(tx.world(), "label", value.key().text());
    if (field.is_null()) value.key().fail("the workspace has no such field", "list it in `team.profile_fields`");
    seeded = with_field(tx.world(), seeded, field["id"].text(), value.text());
  }
  if (!seeded.shares(user)) save_user(tx, seeded);
  seed_quiet_hours(tx, user, extras["dnd"]);
}

std::vector<Operation> profile_operations() {
  using namespace parameter;
  using enum Operation::Impact;
  return {
      {.name = "users.profile.get",
       .summary = "Gets a user's profile, with their status and custom fields.",
       .parameters = {id_of("user", "user"), flag("include_labels")},
       .scopes = {"users.profile:read"},
       .tier = "Tier 4",
       .impact = reads,
       .handle = get},
      {.name = "users.profile.set",
       .summary = "Changes a user's profile or status.",
       .parameters = {json("profile", "invalid_profile"), text("name"), text("value"), id_of("user", "user")},
       .scopes = {"users.profile:write"},
       .tier = "Tier 3",
       .gaps = "An email address or a user name cannot be changed.",
       .impact = destroys,
       .handle = set},
      {.name = "users.identity",
       .summary = "Tells who signed in with Slack.",
       .scopes = {"identity.basic", "identity:read"},
       .tier = "Tier 3",
       .impact = reads,
       .handle = identity},
      {.name = "users.discoverableContacts.lookup",
       .summary = "Tells whether someone can be found on Slack by their email address.",
       .parameters = {required(text("email"))},
       .scopes = {"conversations.connect:manage", "team:read"},
       .tier = "Tier 2",
       .gaps = "No one outside the workspace is discoverable.",
       .impact = reads,
       .handle = look_up_contact},
  };
}

}  // namespace sandlot::slack
