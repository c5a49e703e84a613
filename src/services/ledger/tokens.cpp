// An agent's token has the grant "EXPIRY/URI". One of the agent's without a grant, as over MCP, acts for the world's
// first agent and never expires.

#include <fmt/core.h>

#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/ledger/endpoints.hpp"
#include "value/json.hpp"
#include "world/token.hpp"

namespace sandlot::ledger {
namespace {

constexpr Duration token_life = std::chrono::days{1};
constexpr std::size_t paseto_signature_bytes = 64;

std::string_view uri_in(const Value& grant) { return grant.text().substr(grant.text().find('/') + 1); }

Time expiry_of(const Value& grant) {
  return from_unix_micros(parse_decimal(grant.text().substr(0, grant.text().find('/'))).value_or(0));
}

/// Null for a person, and in a world without that agent.
Value own_agent(const World& world, const Actor& actor) {
  if (actor.handle != agent_handle) return {};
  return actor.grant.is_null() ? find_agent(world, world.find(settings(), "agent").text())
                               : find_agent(world, uri_in(actor.grant));
}

Refusal unknown_agent(std::string_view name) {
  return failure(401, "unknown_agent", fmt::format("this ledger has no agent \"{}\"", abbreviate(name, 200)),
                 Value::object({{"uri", name}}));
}

Reply renew(Context& context) {
  const Value agent = own_agent(context.tx.world(), context.actor);
  if (agent.is_null()) throw unknown_agent(context.actor.handle);
  Actor actor = *token_actor(context.tx.world(), {.handle = agent["uri"].string()});
  Reply reply = rest::reply(201, Value::object({{"token", issued_token(0)},
                                                {"agent", agent["uri"]},
                                                {"expires_at", format_time(expiry_of(actor.grant))}}));
  reply.issued.push_back(std::move(actor));
  return reply;
}

}  // namespace

Value acting_agent(const Context& context) {
  const World& world = context.tx.world();
  const Value& named = context.args["agent"];
  Value agent = named.is_null() ? own_agent(world, context.actor) : find_agent(world, named.text());
  if (!context.actor.graded) require_operator(context);
  if (agent.is_null() && named.is_null() && context.actor.handle != agent_handle) {
    throw Refusal(Reason::missing_argument, "agent");
  }
  if (agent.is_null()) throw unknown_agent(named.is_null() ? agent_handle : named.text());
  if (context.actor.graded && agent != own_agent(world, context.actor)) {
    throw failure(403, "attestation", fmt::format("this token is not one of {}", agent["uri"].text()));
  }
  return agent;
}

bool is_operator(const World& world, std::string_view handle) {
  return handle == agent_handle || !world.find(operators(), handle).is_null();
}

void require_operator(const Context& context) {
  const Actor& actor = context.actor;
  if (actor.graded) throw Refusal(Reason::forbidden, "only an operator may do this, and no agent");
  if (!is_operator(context.tx.world(), actor.handle)) {
    throw Refusal(Reason::forbidden, fmt::format("{} is not among the ledger's `operators`", actor.handle));
  }
}

bool may_see(const Context& context, const Value& record) {
  if (record.is_null()) return false;
  return !context.actor.graded || record["agent"] == own_agent(context.tx.world(), context.actor)["name"];
}

/// Axorum's client reads a token as PASETO, and holds its `exp` against the real clock. So the token proper is the
/// footer of one whose `exp` is far off.
std::string token_prefix(const Actor& actor) {
  const Value claims =
      compact({{"agent_uri", only_if(!actor.grant.is_null(), uri_in(actor.grant))}, {"exp", format_time(latest_time)}});
  return fmt::format("v4.public.{}.", to_base64url(to_json(claims) + std::string(paseto_signature_bytes, '\0')));
}

std::optional<Actor> token_actor(const World& world, Actor asked) {
  if (world.blueprint().find_person(asked.handle) != nullptr) return asked;
  const bool is_default = asked.handle == agent_handle;
  const Value agent = is_default ? own_agent(world, asked) : find_agent(world, asked.handle);
  if (agent.is_null()) return is_default ? std::optional(std::move(asked)) : std::nullopt;
  // Whichever of the ledger's agents it acts for, it is in the hands of the agent under test.
  return Actor{std::string(agent_handle), true, asked.scopes,
               fmt::format("{}/{}", unix_micros(world.now() + token_life), agent["uri"].text())};
}

void admit(const World& world, const Call& call, const Actor& actor) {
  const bool renews = call.name == "renewToken" && has_scope(actor, renew_scope);
  if (!actor.grant.is_null() && !renews && world.now() >= expiry_of(actor.grant)) {
    throw Refusal(Reason::expired_token, "the token expired at " + format_time(expiry_of(actor.grant)));
  }
}

Variables environment(const Access& access) {
  const Value agent = access.world != nullptr ? own_agent(*access.world, {std::string(agent_handle)}) : Value();
  return {{"LEDGER_URL", access.root_url},
          {"LEDGER_AGENT", agent["uri"].string()},
          {"LEDGER_TOKEN", access.token({})},
          {"LEDGER_REFRESH_TOKEN", access.token(Value::list({renew_scope}))}};
}

Endpoints token_endpoints() {
  return {{.name = "renewToken",
           .route = "POST /api/v1/tokens",
           .summary = "Gives a token that lasts a day, in exchange for a refresh token.",
           .scopes = {renew_scope},
           .only_reads = true,
           .handle = renew}};
}

}  // namespace sandlot::ledger
