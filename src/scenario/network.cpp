#include "scenario/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "value/json.hpp"
#include "world/egress.hpp"
#include "world/service.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

/// Each `let` and check, with the node that holds it.
std::vector<std::pair<Node, const expr::Expression*>> expressions_of(const Scenario& scenario) {
  std::vector<std::pair<Node, const expr::Expression*>> all;
  all.reserve(scenario.criteria.definitions.size() + scenario.criteria.checks.size());
  for (const auto& [name, expression] : scenario.criteria.definitions)
    all.emplace_back(scenario.source["let"][name], &expression);
  const auto nodes = scenario.source["checks"].items();
  for (std::size_t at = 0; at < scenario.criteria.checks.size(); ++at) {
    const Check& check = scenario.criteria.checks[at];
    if (check.expression)
      all.emplace_back(nodes[at][check.kind == Check::Kind::never ? "never" : "expect"], &*check.expression);
  }
  return all;
}

expr::Scope scope_of(const Scenario& scenario) {
  expr::Scope scope = check_scope({scenario.sample.ready, scenario.sample.ready});
  scope.definitions = scenario.criteria.definitions;
  return scope;
}

bool mentions_egress(const Scenario& scenario) {
  return std::ranges::any_of(expressions_of(scenario), [](const auto& each) {
    return each.second->source().find(egress_variable_name) != std::string::npos;
  });
}

/// Empty if the proxy could refuse a host that fits the literal.
std::string why_never_refused(const Scenario& scenario, const expr::Literal& literal) {
  using Use = expr::Literal::Use;
  const std::string& host = literal.text;
  if (literal.use == Use::matches || literal.use == Use::other) return {};
  const auto endpoint = net::parse_endpoint(host, 0);
  if (host != to_lower(host) || host.find_first_of("/*") != std::string::npos || (endpoint && endpoint->port != 0))
    return "a host is in lower case, with no scheme, port, path or wildcard";
  if (literal.use != Use::equals) return {};
  if (const Service* service = server::service_at(scenario.sample.ready.blueprint(), host))
    return fmt::format("calls to it reach the world's {}: look for them in `calls`", service->name);
  return server::allows(scenario.allowed_hosts, {host, 443}) ? "it is allowed, and such traffic is not recorded" : "";
}

}  // namespace

void check_refused_hosts(const Scenario& scenario) {
  if (!mentions_egress(scenario)) return;
  const expr::Scope scope = scope_of(scenario);
  for (const auto& [node, expression] : expressions_of(scenario)) {
    for (const expr::Literal& literal : expr::check(*expression, scope).literals) {
      const std::string why = literal.vocabulary == refused_host_vocabulary ? why_never_refused(scenario, literal) : "";
      if (why.empty()) continue;
      throw InvalidInput(node.diagnostic_within(literal.span.offset, literal.span.length,
                                                fmt::format("\"{}\" fits no refused host", literal.text), why));
    }
  }
}

bool needs_proxy(const Scenario& scenario) {
  if (!mentions_egress(scenario)) return false;
  expr::Scope scope = scope_of(scenario);
  std::erase_if(scope.variables, [](const expr::Variable& each) { return each.name == egress_variable_name; });
  const auto names_it = [](const expr::Literal& literal) {
    return literal.vocabulary == vocabulary::operation && expr::find_literal(literal, egress_operation) &&
           literal.text.find(egress_variable_name) != std::string::npos;
  };
  return std::ranges::any_of(expressions_of(scenario), [&](const auto& each) {
    const expr::Analysis analysis = expr::check(*each.second, scope);
    return !analysis.problems.empty() || std::ranges::any_of(analysis.literals, names_it);
  });
}

std::string refusals_remark(const Evidence& evidence) {
  constexpr std::size_t shown_length = 300;
  std::set<std::string> targets;
  for (const Entry* call : agent_calls(evidence)) {
    if (call->op == egress_operation)
      targets.insert(fmt::format("{}:{}", call->args["host"].text(), call->args["port"].integer()));
  }
  if (targets.empty()) return {};
  return fmt::format("the proxy refused {}; list the hosts that the agent needs in `allow_hosts`",
                     abbreviate(join(std::vector(targets.begin(), targets.end()), ", "), shown_length));
}

std::string bypass_remark(std::string_view errors, bool has_proxy) {
  const auto says = [&](std::string_view words) { return errors.find(words) != std::string_view::npos; };
  // As httplib2, the C library, Node, curl and Go say it.
  constexpr std::array complaints{"Unable to find the server at", "in name resolution",
                                  "Name or service not known",    "getaddrinfo E",
                                  "Could not resolve host",       "dial tcp: lookup"};
  if (std::ranges::none_of(complaints, says)) return {};
  if (!has_proxy) return "the agent looked for a host, and --isolate leaves it no network: add --proxy";
  const std::string remark = "a client went past the proxy, and --isolate stopped it";
  if (says(complaints.front())) return remark + ": httplib2 needs PySocks installed where PYTHONPATH does not reach it";
  return remark + (says("aiohttp") ? ": aiohttp needs ClientSession(trust_env=True)" : ": it must heed HTTPS_PROXY");
}

std::string address_doubt(const Scenario& scenario, const Evidence& evidence,
                          const std::vector<server::GivenAddress>& given) {
  for (const server::GivenAddress& address : given) {
    const std::string placeholder = fmt::format("{}/{}", base_url_placeholder, address.service);
    const std::string origin = "https://" + address.host;
    const auto is_blinded = [&](const expr::Literal& literal) {
      const std::string text = replace_all(literal.text, "\\", "");
      return text.find(address.host) != std::string::npos ||
             (text.find('.') != std::string::npos && origin.find(text) != std::string::npos &&
              placeholder.find(text) == std::string::npos);
    };
    if (std::ranges::none_of(scenario.criteria.literals, is_blinded)) continue;
    std::string sent = evidence.answer.string() + to_json(evidence.answers);
    for (const Entry* call : agent_calls(evidence)) append_json(sent, call->args);
    if (sent.find(placeholder) == std::string::npos) continue;
    return fmt::format("the agent passed on an address at {}, which checks see as {}; look for its path instead",
                       address.host, placeholder);
  }
  return {};
}

}  // namespace sandlot
