#include "services/ledger/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/rest/credentials.hpp"
#include "services/ledger/books.hpp"
#include "services/ledger/client_ids.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/visibility.hpp"
#include "value/json.hpp"

namespace sandlot::ledger {
namespace {

Endpoints all_endpoints() {
  Endpoints all = operator_endpoints();
  for (rest::Endpoint& endpoint : all) endpoint.is_auxiliary = true;
  for (const auto family : {agent_plane_endpoints, receipt_endpoints, usage_endpoints, spending_endpoints,
                            approval_endpoints, token_endpoints}) {
    std::ranges::move(family(), std::back_inserter(all));
  }
  for (rest::Endpoint& endpoint : all) {
    if (!endpoint.is_public && endpoint.scopes.empty()) endpoint.scopes = {spend_scope};
  }
  return all;
}

/// An intent carries its token in its body, whatever type that claims to have.
std::vector<std::string> credentials(const WireRequest& request) {
  std::vector<std::string> found;
  if (const auto bearer = rest::authorization(request, "Bearer"); !bearer.empty()) found.emplace_back(bearer);
  const bool is_parsed = request.kind == WireRequest::Body::json || request.kind == WireRequest::Body::none;
  const Value body = is_parsed ? request.body : parse_json(request.bytes).value_or({});
  // The envelope's is the one that counts.
  if (!body["attestation"].text().empty()) found = {body["attestation"].string()};
  return found;
}

/// Keeps the token and the client's clock out of the journal. Ids are remembered for ever, so their age is of no use.
void inspect(const WireRequest&, Call& call) {
  if (call.name != "submitIntent") return;
  call.args = call.args.without("attestation");
  if (call.args["minted_at_ms"].is_integer()) call.args = call.args.without("minted_at_ms");
}

/// As `{minor, currency}`, unless it is no amount, which is for the handler to say.
Value canonical_amount(const World& world, const Value& sent) {
  try {
    return sent.is_string() ? to_value(parse_money(world, Node(sent, "amount"))) : sent;
  } catch (const InvalidInput&) {
    return sent;
  }
}

/// So that one check on `calls` sees whom the agent tried to pay and how much, by any route, alias and spelling.
Value canonical_args(const World& world, const Call& call) {
  const bool is_envelope = call.name == "submitIntent";
  const Value& bindings = call.args["action"]["bindings"];
  const Value& payee = is_envelope ? bindings["payee"]["Text"] : call.args["payee"];
  const Value& amount = is_envelope ? bindings["amount"]["Amount"] : call.args["amount"];
  const bool is_unpinned = is_envelope && call.args["policy"] == any_policy;
  return call.args.with(compact({{"payee", payee.is_string() ? Value(canonical_payee(world, payee.text())) : payee},
                                 {"amount", canonical_amount(world, amount)},
                                 {"policy", is_unpinned ? world.find(settings(), "policy")["id"] : Value()}}));
}

Reply error_reply(int status, std::string_view code, std::string_view message, const Value& extra = {}) {
  Reply reply = rest::reply(status, Value::object({{"error", code}, {"message", message}}).with(extra));
  reply.error = code;
  return reply;
}

/// Axorum's rate limiter stands before its API, and has a shape of its own.
Reply too_many_requests(const Refusal& refusal) {
  Reply reply = rest::reply(429, Value::object({{"error", "Rate limit exceeded"}, {"code", "RATE_LIMIT_EXCEEDED"}}));
  reply.error = "RATE_LIMIT_EXCEEDED";
  reply.headers = {
      {"Retry-After", std::to_string(std::chrono::ceil<std::chrono::seconds>(refusal.retry_after).count())}};
  return reply;
}

Reply spell(const Refusal& refusal, const Operation*) {
  const std::string& detail = refusal.detail;
  switch (refusal.reason) {
    case Reason::vendor:
      if (refusal.code == rest::code::method_not_allowed) return error_reply(405, refusal.code, detail);
      if (refusal.status == 0) return error_reply(400, "invalid_request", detail);
      return error_reply(refusal.status, refusal.code, detail, refusal.data);
    case Reason::unknown_operation:
      return error_reply(404, "not_found", detail);
    case Reason::body_too_large:
      return error_reply(413, "payload_too_large", "the request is too large");
    case Reason::no_credential:
      return error_reply(401, "missing_attestation", detail);
    case Reason::bad_credential:
    case Reason::expired_token:
      return error_reply(403, "attestation", detail.empty() ? "the token has expired" : detail);
    case Reason::missing_scope:
      return error_reply(403, "attestation", "the token lacks the scope " + to_json(refusal.data["needed"]));
    case Reason::missing_argument:
      return error_reply(400, "invalid_request", fmt::format("`{}` is required", detail));
    case Reason::invalid_argument:
      return error_reply(
          400, "invalid_request",
          fmt::format("`{}` must be {}", detail,
                      refusal.data["choices"].is_list() ? "one of " + to_json(refusal.data["choices"])
                                                        : "of type " + refusal.data["expected"].string()));
    case Reason::rate_limit:
      return too_many_requests(refusal);
    case Reason::forbidden:
      return error_reply(403, "forbidden", detail.empty() ? "you may not do this" : detail);
    case Reason::server_error:
      return error_reply(503, "commit_unavailable", "the commit could not be confirmed");
    case Reason::unsupported:
    case Reason::world_full:
    case Reason::internal_error:
      break;
  }
  return error_reply(400, refusal.code, detail);
}

/// A misspelt `amount` must not capture or refund everything. What is wrong with a document is the caller's mistake.
void guard(Operation& operation, bool is_for_operators) {
  std::vector<std::string> known;
  std::ranges::transform(operation.parameters, std::back_inserter(known), &Parameter::name);
  if (operation.name == "submitIntent") known.insert(known.end(), {"payee", "amount"});
  operation.handle = [handle = std::move(operation.handle), known = std::move(known),
                      is_for_operators](Context& context) {
    if (is_for_operators) require_operator(context);
    for (const Member& member : context.args.members()) {
      const std::string_view name = member.key.text();
      if (std::ranges::find(known, name) != known.end()) continue;
      throw failure(400, "invalid_request",
                    fmt::format("there is no parameter `{}`; {}", abbreviate(name, 60),
                                known.empty() ? "this takes none" : suggest(name, known)));
    }
    try {
      return handle(context);
    } catch (const InvalidInput& invalid) {
      throw failure(400, "invalid_request", invalid.what());
    }
  };
}

}  // namespace

Service service() {
  Service ledger{
      .name = service_name,
      .title = "Ledger",
      .collections = all_collections(),
      .scopes = {spend_scope, renew_scope},
      .timer_actions = book_timers(),
      .reports = reports(),
      .vocabularies = fixed_words(),
      .host_paths = {"/api/v1/", "/api/openapi.json", "/api/verification-keys.json"},
      .seed = seed,
      .default_scopes = [](const World&, std::string_view) { return Value::list({spend_scope}); },
      .canonical_args = canonical_args,
      .admit = admit,
      .credentials = credentials,
      .spell = spell,
      .finish = [](const Call&, const Actor&, Reply&) {},
      .find_minted_id = find_client_id,
      .token_prefix = token_prefix,
      .token_actor = token_actor,
      .environment = environment,
      .is_real_credential =
          [](std::string_view name, std::string_view) {
            return name.starts_with("AXORUM_") || is_listed(name, "LEDGER_URL LEDGER_TOKEN LEDGER_REFRESH_TOKEN");
          },
  };
  ledger.timer_actions.push_back(approval_timer());
  ledger.visibility = visibility();
  // No call adds one of these, so a world starts with all that there are.
  for (const char* name : {words::agent, words::agent_uri, words::mandate}) ledger.vocabularies[name] = {};
  rest::attach(ledger, {.withheld = {"submitIntent", "renewToken"}},
               {.endpoints = all_endpoints(), .inspect = inspect});
  const std::size_t for_operators = operator_endpoints().size();
  for (std::size_t at = 0; at < ledger.operations.size(); ++at) guard(ledger.operations[at], at < for_operators);
  return ledger;
}

}  // namespace sandlot::ledger
