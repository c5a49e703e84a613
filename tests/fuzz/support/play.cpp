#include "play.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "catalog/build.hpp"
#include "rules.hpp"
#include "server/batch.hpp"
#include "server/mcp/tool_call.hpp"
#include "server/wire.hpp"
#include "services/common/rest/api.hpp"
#include "target.hpp"
#include "value/plain_text.hpp"
#include "world/pipeline.hpp"
#include "world/step.hpp"

namespace sandlot::fuzz {
namespace {

constexpr const char* company_file = R"(
extends: acme
services:
  ledger:
    currencies: [USD, EUR]
    policy:
      version: 1
      name: Purchases
      totals: {today: {sum: USD, window: 24h}}
      rules:
        - {name: cap, effect: forbid, when: totals.today > 900000}
        - {name: vendors, effect: permit, when: vendor.status == "approved"}
    mandates:
      office: {limit: 20000.00 USD}
      credits: {limit: 5000.00 USD, parent: office}
    agents:
      buyer: {mandate: credits, may_refund: true}
    rails:
      card: {after: 2d}
    vendors:
      desks.example.com: {category: furniture}
      search.example.com: {category: data, limit: 300.00 USD, per: month, rail: card}
)";

/// What follows the service's name and its dot.
std::string_view own_name(const Value& name) { return name.text().substr(name.text().find('.') + 1); }

/// But for those that mark a token as no access token.
Value all_scopes(const Service& service) {
  std::vector<Value> scopes;
  for (const std::string& scope : service.scopes) {
    if (!is_listed(scope, "refresh_token service_account app")) scopes.emplace_back(scope);
  }
  return Value::list(std::move(scopes));
}

Actor actor_of(const World& world, const Service& service, const Value& move) {
  const bool is_person = world.blueprint().find_person(move["as"].text()) != nullptr;
  Actor actor{.handle = is_person ? move["as"].string() : std::string(agent_handle), .graded = !is_person};
  if (move["all_scopes"].is_true()) actor.scopes = all_scopes(service);
  return service.token_actor ? service.token_actor(world, actor).value_or(actor) : actor;
}

Played carry_out(const World& world, const Call& call) {
  Outcome outcome = perform(world, call);
  check_reply(world, call, outcome);
  return {std::move(outcome.world), outcome.reply.body, outcome.reply.error.empty()};
}

Played call_operation(const World& world, const Service& service, const Value& move) {
  const Operation* operation = service.find_operation(own_name(move["call"]));
  if (operation == nullptr) return {world};
  Call call{.service = &service,
            .operation = operation,
            .name = operation->name,
            .args = Value::object().with(move["args"]),
            .actor = actor_of(world, service, move),
            .had_credential = true};
  if (operation->route.empty()) {
    call.actor = Actor{.handle = call.actor->handle};
    call.step.emplace();
  }
  prepare_call(call);
  return carry_out(world, call);
}

Played call_tool(const World& world, const Service& service, const Value& move) {
  server::HostedWorld hosted(std::make_shared<const server::Identity>(), {}, world,
                             std::make_shared<server::LiveWorld>(world), {});
  const std::array services{&service};
  const auto [result, delay] = server::mcp::call_tool(
      hosted, server::mcp::Menu(services, true), actor_of(world, service, move), own_name(move["tool"]), move["args"]);
  require(hosted.current().last_seq() > world.last_seq(), "the journal has each call of a tool", result.text);
  return {hosted.current(), parse_json(result.text).value_or({}), result.kind == server::mcp::ToolResult::Kind::done};
}

net::Request request_of(const Service& service, const Value& move) {
  const std::string_view line = move["http"].text();
  const std::string_view method = line.substr(0, line.find(' '));
  const std::string_view target = line.substr(method.size() + 2 + service.name.size());
  const std::string_view path = target.substr(0, target.find('?'));
  net::Request request{.method = std::string(method),
                       .path = std::string(path.starts_with('/') ? path : "/"),
                       .query = std::string(target.substr(std::min(path.size() + 1, target.size())))};
  for (const auto& [name, value] : move["headers"].members()) request.headers.emplace_back(name.text(), value.text());
  // Jira insists on the scheme. Who makes the call is settled without it.
  if (service.name == "jira") request.headers.emplace_back("Authorization", "Basic YTpi");
  if (const Value& body = move["body"]; !body.is_null()) {
    request.body = plain_text(body);
    request.headers.emplace_back("Content-Type", server::json_content_type);
  }
  return request;
}

/// As the gateway does it, but for tokens and placeholders.
Played send(const World& world, const Service& service, const Value& move) {
  Played played{world};
  const auto answer = [&](const net::Request& request) {
    const WireRequest wire = server::decode_request(request, request.path);
    service.credentials(wire);
    Call call{.service = &service, .actor = actor_of(played.world, service, move), .had_credential = true};
    service.decode(wire, call);
    played = carry_out(played.world, call);
    return net::Response{.body = to_json(played.reply)};
  };
  const net::Request request = request_of(service, move);
  if (!server::answer_batch(service, request, server::decode_request(request, request.path), "", answer))
    answer(request);
  return played;
}

Played advance_by(const World& world, Duration by) {
  // A daily reminder is entitled to take its time over a century.
  if (!world.records(own::timers()).empty()) by = std::min<Duration>(by, std::chrono::days(400));
  return {run_step(world, {.action = by}).world, {}, true};
}

Played make(const World& world, const Value& move) {
  if (const auto by = parse_duration(move["advance"].text())) return advance_by(world, *by);
  const Service* service = world.blueprint().find_service(service_name_of(move));
  if (service == nullptr) return {world};
  if (move["http"].is_string()) return send(world, *service, move);
  return move["tool"].is_string() ? call_tool(world, *service, move) : call_operation(world, *service, move);
}

}  // namespace

const World& company() {
  static const World world =
      build_world(load_world(parse_yaml_document(company_file, "company.yaml"), std::nullopt), 1, {}).ready;
  return world;
}

Played play(const World& world, const Value& move) {
  Played played = make(world, move);
  played.sent = Value::list(check_entries(world, played.world));
  return played;
}

std::string_view service_name_of(const Value& move) {
  if (const std::string_view line = move["http"].text(); move["http"].is_string()) {
    const std::size_t space = line.find(' ');
    if (space == std::string_view::npos || !line.substr(space).starts_with(" /")) return {};
    return line.substr(space + 2, line.find('/', space + 2) - space - 2);
  }
  const std::string_view name = move[move["tool"].is_string() ? "tool" : "call"].text();
  return name.substr(0, name.find('.'));
}

Value over_http(const World& world, const Value& move) {
  const Service* service = world.blueprint().find_service(service_name_of(move));
  const Operation* operation = service != nullptr ? service->find_operation(own_name(move["call"])) : nullptr;
  if (operation == nullptr || operation->route.empty()) return move;
  std::string path = operation->route;
  std::vector<Member> others;
  for (const auto& [name, value] : move["args"].members()) {
    const std::string text = percent_encode(plain_text(value));
    std::string filled = replace_all(path, fmt::format("{{{}}}", name.text()), text);
    filled = replace_all(filled, fmt::format("{{+{}}}", name.text()), replace_all(text, "%2F", "/"));
    if (std::exchange(path, filled) == filled) others.push_back({name, value});
  }
  const bool reads = operation->impact == Operation::Impact::reads;
  const std::string method = !operation->method.empty() ? operation->method : reads ? "GET" : "POST";
  const Value rest = Value::object(std::move(others));
  const bool has_body = method != "GET" && method != "DELETE";
  const std::string line =
      fmt::format("{} /{}{}{}", method, service->name, path, has_body ? "" : rest::query_string(rest));
  return move.without("call").without("args").with("http", line).with("body", has_body ? rest : Value());
}

}  // namespace sandlot::fuzz
