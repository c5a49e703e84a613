#include "services/jira/users.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/uuid.hpp"
#include "services/jira/records.hpp"

namespace sandlot::jira {
namespace {

std::string seed_of(std::string_view kind, std::string_view name) { return fmt::format("jira {} {}", kind, name); }

}  // namespace

std::string account_id_of(std::string_view handle) { return to_hex(sha256(seed_of("user", handle))).substr(0, 24); }

std::string group_id_of(std::string_view name) { return uuid_of(seed_of("group", name), 'a'); }

Value find_user(const World& world, const Value& account_id) { return world.find(users(), account_id.text()); }

Value user_with_handle(const World& world, std::string_view handle) {
  return find_in_any_case(world, users(), "handle", handle);
}

Value find_person(const World& world, std::string_view text) {
  Value user = user_with_handle(world, text.substr(text.starts_with('@') ? 1 : 0));
  if (user.is_null()) user = find_in_any_case(world, users(), "email", text);
  return user.is_null() ? world.find(users(), text) : user;
}

Value email_of(const World& world, const Value& account_id) { return find_user(world, account_id)["emailAddress"]; }

bool is_site_admin(const Value& user) { return user["groups"].contains(admins_group); }

void require_site_admin(const Viewer& viewer) {
  if (!is_site_admin(viewer.user)) throw problem(403, "You must have global administrator rights to do this.");
}

Value find_group(const World& world, const Value& group_id, const Value& name) {
  if (group_id.is_null()) return world.find(groups(), to_lower(name.text()));
  for (const Value& group : all_of(world, groups())) {
    if (group["groupId"] == group_id) return group;
  }
  return {};
}

Value avatar_urls(std::string_view kind, const Value& id) {
  const std::string address = site_url(fmt::format("/images/avatars/{}/{}.png", kind, percent_encode(id.text())));
  return Value::object({{"48x48", address},
                        {"24x24", address + "?size=small"},
                        {"16x16", address + "?size=xsmall"},
                        {"32x32", address + "?size=medium"}});
}

Value show_user(const Viewer& viewer, const Value& user) {
  if (user.is_null()) return {};
  const Value& id = user["accountId"];
  const bool shows_email = !user["hides_email"].is_true() || id == viewer.user["accountId"];
  return compact({{"self", viewer.url("/user?accountId=" + percent_encode(id.text()))},
                  {"accountId", id},
                  {"accountType", "atlassian"},
                  {"emailAddress", only_if(shows_email, user["emailAddress"])},
                  {"avatarUrls", avatar_urls("user", id)},
                  {"displayName", user["displayName"]},
                  {"active", user["active"]},
                  {"timeZone", user["timeZone"]}});
}

Value show_account(const Viewer& viewer, const Value& account_id) {
  return show_user(viewer, find_user(viewer.world, account_id));
}

Value show_group(const Viewer& viewer, const Value& group) {
  return Value::object({{"name", group["name"]},
                        {"groupId", group["groupId"]},
                        {"self", viewer.url("/group?groupId=" + group["groupId"].string())}});
}

void refuse_usernames(const Value& args) {
  for (const char* name : {"username", "userName", "key"}) {
    if (args[name].is_null()) continue;
    throw problem(400, fmt::format("The query parameter '{}' is not supported in GDPR strict mode.", name));
  }
}

}  // namespace sandlot::jira
