#include "services/github/core/credential.hpp"

#include <fmt/core.h>

#include "services/github/core/records.hpp"

namespace sandlot::github {

Value app(const World& world) { return world.find(bookkeeping(), "app"); }
std::string bot_login(const World& world) { return app(world)["slug"].string() + "[bot]"; }
Value agent_settings(const World& world) { return world.find(bookkeeping(), "agent"); }

Credential credential_of(const World& world, const Actor& actor) {
  if (actor.handle.empty()) return Credential::none;
  if (has_scope(actor, app_scope)) return Credential::app;
  if (!actor.grant.is_null()) return Credential::installation;
  if (actor.handle != agent_handle) return Credential::user;
  const Value token = agent_settings(world)["token"];
  if (token == "actions") return Credential::actions;
  return token == "installation" ? Credential::installation : Credential::user;
}

std::string grant_key(std::string_view grant) { return fmt::format("grant {}", grant); }

Value grant_of(const World& world, const Actor& actor) {
  return actor.grant.is_null() ? Value() : world.find(bookkeeping(), grant_key(actor.grant.text()));
}

}  // namespace sandlot::github
