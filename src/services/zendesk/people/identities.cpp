#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/people/people.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

bool is_address(std::string_view text) {
  const auto parts = split(text, '@');
  return parts.size() == 2 && !parts[0].empty() && parts[1].find('.') != std::string_view::npos &&
         !parts[1].starts_with('.') && !parts[1].ends_with('.') && text.size() <= 255 &&
         text.find_first_of(" \t\r\n<>,;") == std::string_view::npos;
}

Value with_value(const Value& identity, const Value& value) {
  const std::string text(trim(as_text(value, "value").text()));
  return identity.with("value", identity["type"] == "email" ? to_lower(text) : text);
}

std::vector<Value> identities_of(const Session& session, const Value& user_id) {
  return all_with(session.world(), identities(), "user_id", user_id);
}

/// The session of someone who may change the identities of the path's user.
Session manager(Context& context) {
  Session session = full_agent(context);
  const Value user = session.get(users(), context.args["user_id"]);
  if (is_staff(user) && user["id"] != session.user["id"]) require_admin(session);
  return session;
}

Value identity_in_path(const Session& session, const Value& args) {
  Value identity = session.get(identities(), args["user_identity_id"]);
  if (identity["user_id"] != args["user_id"]) throw not_found();
  return identity;
}

void promote(const Session& session, const Value& chosen) {
  for (const Value& identity : identities_of(session, chosen["user_id"])) {
    if (identity["type"] != chosen["type"]) continue;
    session.save(identities(), identity.with("primary", identity["id"] == chosen["id"]));
  }
}

Reply changed(const Session& session, const Value& identity, int status = 200) {
  sync_with_identities(session, identity["user_id"]);
  return located(status, "identity", show_identity(session.world(), session.get(identities(), identity["id"])));
}

Reply list_identities(Context& context) {
  const Session session = staff(context);
  const Value user = session.get(users(), context.args["user_id"]);
  const Value& types = context.args["type[]"];
  const Listing all =
      listing_of(session.world(), identities(), "user_id", user["id"]).where([&](const Value& identity) {
        return types.is_null() || types.contains(identity["type"]);
      });
  return page_of(context, "identities", all, show_identity);
}

Reply show(Context& context) {
  const Session session = staff(context);
  return wrap("identity", show_identity(session.world(), identity_in_path(session, context.args)));
}

Reply create(Context& context) {
  const Session session = manager(context);
  const Value& input = context.args["identity"];
  const Value identity = add_identity(session, context.args["user_id"], input, Authorship::direct);
  if (as_flag(input["primary"], "primary").is_true()) promote(session, identity);
  return changed(session, identity, 201);
}

Reply update(Context& context) {
  const Session session = manager(context);
  const Value& input = context.args["identity"];
  const Value before = identity_in_path(session, context.args);
  Value identity = input["value"].is_null() ? before : with_value(before, input["value"]);
  if (identity != before) identity = identity.with("verified", false);
  check_identity(session, identity);
  return changed(session, session.save(identities(), with_flags(identity, input, "verified")));
}

Reply verify(Context& context) {
  const Session session = manager(context);
  return changed(session, session.save(identities(), identity_in_path(session, context.args).with("verified", true)));
}

Reply make_primary(Context& context) {
  const Session session = manager(context);
  promote(session, identity_in_path(session, context.args));
  sync_with_identities(session, context.args["user_id"]);
  return wrap("identities", show_all(session.world(), identities_of(session, context.args["user_id"]), show_identity));
}

Reply remove(Context& context) {
  const Session session = manager(context);
  const Value identity = identity_in_path(session, context.args);
  session.erase(identities(), identity);
  const auto rest = identities_of(session, identity["user_id"]);
  const auto heir = std::ranges::find_if(rest, [&](const Value& other) { return other["type"] == identity["type"]; });
  if (identity["primary"].is_true() && heir != rest.end()) promote(session, *heir);
  sync_with_identities(session, identity["user_id"]);
  return rest::no_content();
}

}  // namespace

void check_identity(const Session& session, const Value& identity) {
  const std::string_view type = identity["type"].text();
  const std::string_view value = identity["value"].text();
  if (!is_listed(type, "email twitter facebook google phone_number agent_forwarding")) {
    throw invalid_record("type", "Type: is invalid");
  }
  require_text(identity, "value", "Value");
  const bool is_email = type == "email";
  const std::string_view field = is_email ? "email" : "value";
  const std::string_view label = is_email ? "Email" : "Value";
  if (is_email && !session.is_seeding && !is_address(value)) {
    throw invalid_record(field, fmt::format("Email: {} is not properly formatted", value), "InvalidFormat");
  }
  for (const Value& other : all_with(session.world(), identities(), "value", value)) {
    if (other["id"] == identity["id"] || other["type"] != identity["type"]) continue;
    throw invalid_record(field, fmt::format("{}: {} is already being used by another user", label, value),
                         "DuplicateValue");
  }
}

Value add_identity(const Session& session, const Value& user_id, const Value& input, Authorship authorship) {
  const Value type = as_text(input["type"], "type");
  const bool is_first =
      std::ranges::none_of(identities_of(session, user_id), [&](const Value& other) { return other["type"] == type; });
  const Value identity = with_value(Value::object({{"user_id", user_id},
                                                   {"type", type},
                                                   {"primary", is_first},
                                                   {"verified", as_flag(input["verified"], "verified").is_true()}}),
                                    input["value"]);
  check_identity(session, identity);
  return session.save(identities(), identity, authorship);
}

Value sync_with_identities(const Session& session, const Value& user_id) {
  Value email;
  bool is_verified = false;
  for (const Value& identity : identities_of(session, user_id)) {
    if (identity["type"] == "email" && identity["primary"].is_true()) email = identity["value"];
    is_verified = is_verified || identity["verified"].is_true();
  }
  return session.save(users(), session.get(users(), user_id).with("email", email).with("verified", is_verified));
}

Value show_identity(const World&, const Value& identity) {
  const bool is_email = identity["type"] == "email";
  return pick(identity, "id user_id type value verified primary created_at updated_at")
      .with(
          compact({{"url", api_url(fmt::format("users/{}/identities", identity["user_id"].integer()), identity["id"])},
                   {"undeliverable_count", only_if(is_email, 0)},
                   {"deliverable_state", only_if(is_email, "deliverable")}}));
}

Endpoints identity_endpoints() {
  const std::vector one{object("identity").required().about("{type, value, verified}")};
  return {
      {.name = "ListUserIdentities",
       .route = "GET /api/v2/users/{user_id}/identities",
       .summary = "Lists a user's addresses and numbers.",
       .query = paged({list("type[]")}),
       .handle = list_identities},
      {.name = "ShowUserIdentity",
       .route = "GET /api/v2/users/{user_id}/identities/{user_identity_id}",
       .summary = "Shows an identity.",
       .handle = show},
      {.name = "CreateUserIdentity",
       .route = "POST /api/v2/users/{user_id}/identities",
       .summary = "Adds an address or a number to a user.",
       .body = one,
       .handle = create},
      {.name = "UpdateUserIdentity",
       .route = "PUT /api/v2/users/{user_id}/identities/{user_identity_id}",
       .summary = "Changes an identity's value, or whether it is verified.",
       .body = one,
       .destroys = true,
       .handle = update},
      {.name = "VerifyUserIdentity",
       .route = "PUT /api/v2/users/{user_id}/identities/{user_identity_id}/verify",
       .summary = "Marks an identity as verified.",
       .handle = verify},
      {.name = "MakeUserIdentityPrimary",
       .route = "PUT /api/v2/users/{user_id}/identities/{user_identity_id}/make_primary",
       .summary = "Makes an identity the one that mail goes to.",
       .handle = make_primary},
      {.name = "DeleteUserIdentity",
       .route = "DELETE /api/v2/users/{user_id}/identities/{user_identity_id}",
       .summary = "Deletes an identity.",
       .handle = remove},
  };
}

}  // namespace sandlot::zendesk
