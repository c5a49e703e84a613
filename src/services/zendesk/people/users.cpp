#include <fmt/core.h>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/people/people.hpp"

namespace sandlot::zendesk {
namespace {

Value with_role(Value user, const Value& input) {
  if (!input["role"].is_null()) user = user.with("role", as_text(input["role"], "role"));
  if (!is_listed(user["role"].text(), "end-user agent admin")) throw invalid_record("role", "Role: is invalid");
  if (const Value* role = input.find("custom_role_id")) {
    const Value id = as_integer(*role, "custom_role_id");
    if (!id.is_null() && id != light_agent_role_id) throw invalid_record("custom_role_id", "Custom role: is invalid");
    user = user.with("is_light_agent", !id.is_null());
    if (!id.is_null() && input["role"].is_null()) user = user.with("role", "agent");
  }
  if (user["role"] != "agent") user = user.with("is_light_agent", false);
  const std::string_view restriction = user["ticket_restriction"].text();
  if (!is_staff(user))
    return user.with("ticket_restriction", restriction == "organization" ? "organization" : "requested");
  if (is_admin(user) || restriction == "requested") return user.without("ticket_restriction");
  if (restriction.empty() || is_listed(restriction, "organization groups assigned")) return user;
  throw invalid_record("ticket_restriction", "Ticket restriction: is invalid");
}

void write_identities(const Session& session, const Value& user, const Value& input) {
  const Value verified = as_flag(input["verified"], "verified");
  const auto add = [&](const Value& identity) {
    for (const Value& held : all_with(session.world(), identities(), "value", as_text(identity["value"], "value"))) {
      if (held["user_id"] == user["id"]) return;
    }
    // A further address is the caller's doing, as it shows nowhere else.
    const bool is_first = first_with(session.world(), identities(), "user_id", user["id"]).is_null();
    add_identity(session, user["id"], identity, is_first ? Authorship::echoed : Authorship::direct);
  };
  if (const Value email = as_text(input["email"], "email"); !email.text().empty()) {
    add(Value::object({{"type", "email"}, {"value", email}, {"verified", verified}}));
  }
  require_at_most_100(input["identities"]);
  for (const Value& identity : as_list(input["identities"], "identities")) add(as_object(identity, "identities"));
  if (verified.is_null() || !input["email"].is_null()) return;
  for (const Value& identity : all_with(session.world(), identities(), "user_id", user["id"])) {
    if (identity["primary"].is_true())
      session.save(identities(), identity.with("verified", verified), Authorship::echoed);
  }
}

Value organization_for_address(const World& world, std::string_view email) {
  const Value domain = email.substr(email.find('@') + 1);
  const auto owners = records_under(all_having(world, organizations(), "domain_names", domain));
  return owners.empty() ? Value() : owners.front()["id"];
}

/// The id of the organization that `input` names, which is made if it is named and missing.
Value organization_named(const Session& session, const Value& input) {
  if (const Value name = as_text(as_object(input["organization"], "organization")["name"], "name"); !name.is_null()) {
    const Value known = first_with(session.world(), organizations(), "name", name);
    if (!known.is_null()) return known["id"];
    return write_organization(session, {}, Value::object({{"name", name}}))["id"];
  }
  Value id = as_id(session, input["organization_id"], "organization_id", "organization");
  if (!id.is_null() && session.find(organizations(), id).is_null()) {
    throw invalid_record("organization_id", "Organization: is invalid");
  }
  return id;
}

/// Setting an organization replaces all of a user's.
void write_organization_of(const Session& session, const Value& user, const Value& input, bool is_new) {
  Value id = organization_named(session, input);
  if (is_new && id.is_null()) id = organization_for_address(session.world(), user["email"].text());
  if (id == user["organization_id"] || (id.is_null() && input.find("organization_id") == nullptr)) return;
  session.save(users(), user.with("organization_id", id));
  if (!id.is_null()) join_club(session, organization_club, user["id"], id, Authorship::echoed);
  for (const Value& membership : all_with(session.world(), organization_memberships(), "user_id", user["id"])) {
    if (membership["organization_id"] != id) session.erase(organization_memberships(), membership, Authorship::echoed);
  }
}

void write_groups_of(const Session& session, const Value& user, const Value& input) {
  if (!is_staff(user)) {
    for (const Value& membership : all_with(session.world(), group_memberships(), "user_id", user["id"])) {
      leave_club(session, group_club, membership, Authorship::derived);
    }
    return;
  }
  Value id = as_id(session, input["default_group_id"], "default_group_id", "group");
  if (id.is_null())
    id = user["default_group_id"].is_null() ? default_group(session.world())["id"] : user["default_group_id"];
  if (session.find(groups(), id).is_null()) throw invalid_record("default_group_id", "Default group: is invalid");
  session.save(users(), user.with("default_group_id", id));
  join_club(session, group_club, user["id"], id, Authorship::derived);
}

}  // namespace

Value write_user(const Session& session, const Value& before, const Value& input, const Value& handle) {
  refuse_unsupported(as_object(input, "user"), "user_fields remote_photo_url photo");
  if (const Value& locale = input["locale_id"]; !locale.is_null() && locale != 1) throw unsupported("`locale_id`");
  const bool is_new = before.is_null();
  Value user = is_new ? Value::object({{"role", "end-user"},
                                       {"handle", handle},
                                       {"suspended", false},
                                       {"verified", false},
                                       {"tags", Value::list()}})
                      : before;
  user = with_texts(user, input,
                    "name external_id phone alias details notes signature time_zone locale ticket_restriction");
  user = with_role(with_flags(user, input, "suspended only_private_comments"), input);
  if (input.find("tags") != nullptr) user = user.with("tags", as_tags(input["tags"]));
  if (trim(user["name"].text()).empty()) {
    throw invalid_record("name", "Name: is too short (minimum one character)", "ValueTooShort");
  }
  require_unique(session, users(), user, "external_id", "External");
  user =
      session.save(users(), user.with("all_text", prose_of({pick(user, "name alias phone details notes signature")})));

  write_identities(session, user, input);
  write_organization_of(session, sync_with_identities(session, user["id"]), input, is_new);
  write_groups_of(session, session.get(users(), user["id"]), input);
  user = session.get(users(), user["id"]);
  if (is_new) session.announce("user.created", user["id"]);
  return user;
}

Value user_for_email(const Session& session, const Value& email, const Value& name) {
  const std::string address = as_text(email, "email").string();
  if (Value known = user_with_email(session.world(), address); !known.is_null()) return known;
  const Value fallback = address.substr(0, address.find('@'));
  return write_user(session, {}, Value::object({{"name", name.text().empty() ? fallback : name}, {"email", address}}));
}

Value find_any_user(const World& world, const Value& id) {
  const Value user = find_record(world, users(), id);
  return user.is_null() ? find_record(world, deleted_users(), id) : user;
}

Value show_own_profile(const Value& user) {
  const Value zone = user["time_zone"].is_null() ? Value("UTC") : user["time_zone"];
  return pick(user, "id name email created_at updated_at phone organization_id role verified")
      .with(Value::object({{"url", api_url("users", user["id"])},
                           {"time_zone", zone},
                           {"iana_time_zone", zone.text().find('/') != std::string_view::npos ? zone : "Etc/UTC"},
                           {"shared_phone_number", nullptr},
                           {"photo", nullptr},
                           {"locale_id", 1},
                           {"locale", user["locale"].is_null() ? Value("en-US") : user["locale"]}}));
}

Value show_user(const World&, const Value& user) {
  const bool is_light = user["is_light_agent"].is_true();
  return show_own_profile(user)
      .with(pick(user, "external_id tags alias details notes signature suspended ticket_restriction default_group_id"))
      .with(Value::object({{"active", !user["deleted"].is_true()},
                           {"shared", false},
                           {"shared_agent", false},
                           {"last_login_at", nullptr},
                           {"two_factor_auth_enabled", nullptr},
                           {"role_type", is_admin(user) ? Value(4) : only_if(is_light, 1)},
                           {"custom_role_id", only_if(is_light, light_agent_role_id)},
                           {"moderator", is_admin(user)},
                           {"only_private_comments", is_light || user["only_private_comments"].is_true()},
                           {"restricted_agent", is_light || !user["ticket_restriction"].is_null()},
                           {"report_csv", false},
                           {"user_fields", Value::object()}}));
}

std::vector<Value> ids_named(const World& world, const Collection& collection, const Value& args) {
  std::vector<Value> ids = ids_of(args["ids"]);
  require_at_most_100(args["external_ids"]);
  for (const Value& external_id : args["external_ids"].items()) {
    const Value record = first_with(world, collection, "external_id", external_id);
    if (!record.is_null()) ids.push_back(record["id"]);
  }
  return ids;
}

std::vector<Value> updates_named(const World& world, const Collection& collection, const Value& args,
                                 std::string_view singular, std::string_view plural) {
  std::vector<Value> updates;
  for (const Value& item : args[plural].items()) {
    const Value id = as_integer(item["id"], "id");
    const Value external_id = as_text(item["external_id"], "external_id");
    updates.push_back(
        item.with("id", id.is_null() ? first_with(world, collection, "external_id", external_id)["id"] : id));
  }
  if (args[plural].is_list()) return updates;
  if (args[singular].is_null()) throw invalid_attribute(singular, "present");
  for (const Value& id : ids_named(world, collection, args)) updates.push_back(args[singular].with("id", id));
  return updates;
}

}  // namespace sandlot::zendesk
