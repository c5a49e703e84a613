#include "scenario/environment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "catalog/registry.hpp"
#include "value/mask.hpp"

namespace sandlot {
namespace {

/// CI hands these to every step, and with them an agent under test could write to the real thing.
constexpr auto other_vendors_credentials =
    std::to_array<std::string_view>({"GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
                                     "JIRA_API_TOKEN", "ZENDESK_API_TOKEN", "ZENDESK_TOKEN"});

/// Through these, a step of GitHub Actions writes the summary, later steps' variables and the cache of baselines.
bool commands_the_runner(std::string_view name) {
  return name.starts_with("ACTIONS_") ||
         is_listed(name, "GITHUB_ENV GITHUB_PATH GITHUB_OUTPUT GITHUB_STATE GITHUB_STEP_SUMMARY");
}

bool is_real_credential(const Blueprint& blueprint, std::string_view name, std::string_view value) {
  const auto claims = [&](const auto& service) { return service->is_real_credential(name, value); };
  // Every variable comes here in every trial, so no built-in service is asked twice.
  const auto is_asked_already = [](const auto& service) { return std::ranges::count(builtin_services(), service) > 0; };
  return std::ranges::find(other_vendors_credentials, name) != other_vendors_credentials.end() ||
         std::ranges::any_of(builtin_services(), claims) ||
         std::ranges::any_of(blueprint.services,
                             [&](const auto& own) { return !is_asked_already(own) && claims(own); });
}

[[noreturn]] void refuse_variable(const Node& value, std::size_t offset, const std::string& name,
                                  const Variables& known) {
  std::vector<std::string> names;
  std::ranges::transform(known, std::back_inserter(names), &Variables::value_type::first);
  throw InvalidInput(value.diagnostic_within(
      offset, name.size(), fmt::format("the agent's environment has no variable {}", name),
      nearest(name, names)
          ? suggest(name, names)
          : "real credentials and Sandlot's own settings are kept from it; write $${ for a literal ${"));
}

std::string expand(const Node& value, const Variables& known) {
  const std::string text = value.text();
  std::string expanded;
  std::size_t done = 0;
  for (auto open = text.find("${"); open != std::string::npos; open = text.find("${", done)) {
    expanded.append(text, done, open - done);
    done = open + 2;
    if (open > 0 && text[open - 1] == '$') {
      expanded += '{';
      continue;
    }
    const auto close = text.find('}', done);
    if (close == std::string::npos) throw InvalidInput(value.diagnostic_within(open, 2, "this ${ is never closed"));
    const std::string name = text.substr(done, close - done);
    const auto found = known.find(name);
    if (found == known.end()) refuse_variable(value, done, name, known);
    expanded += found->second;
    done = close + 1;
  }
  return expanded.append(text, done);
}

/// A proxy cannot reach this machine's loopback.
void exempt_loopback_from_proxy(Variables& environment) {
  const bool has_proxy = std::ranges::any_of(environment, [](const auto& variable) {
    const std::string name = to_lower(variable.first);
    return name == "http_proxy" || name == "https_proxy" || name == "all_proxy";
  });
  if (!has_proxy) return;
  std::string exempt = environment["no_proxy"].empty() ? environment["NO_PROXY"] : environment["no_proxy"];
  if (exempt != "*") exempt += exempt.empty() ? "127.0.0.1" : ",127.0.0.1";
  environment["no_proxy"] = environment["NO_PROXY"] = exempt;
}

}  // namespace

Variables real_secrets(const Variables& caller, const Blueprint& blueprint) {
  Variables secrets = secrets_among(caller);
  for (const auto& [name, value] : caller) {
    // A vendor's plain address is withheld from the agent, but is no secret.
    const bool is_address = name.ends_with("_URL") && name.find("WEBHOOK") == std::string::npos;
    if (could_be_secret(value) && !is_address && is_real_credential(blueprint, name, value)) secrets[name] = value;
  }
  return secrets;
}

Variables agent_environment(const Agent& agent, const Blueprint& blueprint, const Variables& caller,
                            const Variables& provided) {
  Variables known = provided;
  for (const auto& [name, value] : caller) {
    if (!name.starts_with("SANDLOT_") && !commands_the_runner(name) && !is_real_credential(blueprint, name, value))
      known.emplace(name, value);
  }
  exempt_loopback_from_proxy(known);
  Variables environment = known;
  for (const auto& [name, value] : agent.env) environment[name] = expand(value, known);
  return environment;
}

}  // namespace sandlot
