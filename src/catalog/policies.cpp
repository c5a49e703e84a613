#include "catalog/policies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "catalog/build.hpp"
#include "services/ledger/ledger.hpp"
#include "value/splice.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;

Node read_policy(const Node& path, const Home& home) {
  if (home.is_starter) {
    auto [name, text] = read_embedded(path);
    return parse_yaml_document(std::move(text), name);
  }
  if (!home.folder) {
    path.fail("a world that is sent to a server cannot name a file",
              "put the policy itself here, or send the world with `sandlot world new FILE`");
  }
  const fs::path file = (*home.folder / path.text()).lexically_normal();
  if (std::error_code error; !fs::exists(file, error) || fs::is_directory(file, error)) {
    path.fail(fmt::format("there is no file {}", file.string()), "a path is relative to the file that names it");
  }
  Node policy = load_document(file);
  // Anything else would be taken for another path, or for no policy.
  if (!policy.value().is_object())
    path.fail(fmt::format("{} holds no policy", file.string()), "a policy is a map with `rules`");
  return policy;
}

Node with_file(const Node& holder, const Node& path, const Home& home) {
  return replace_member(holder, "policy", read_policy(path, home));
}

ledger::Review review_in(const Node& policy, const WorldDefinition& definition) {
  const auto found = std::ranges::find_if(
      definition.services, [](const ServiceDefinition& each) { return each.service->name == ledger::service_name; });
  if (found == definition.services.end()) definition.document["services"].fail("this world has no `ledger`");
  const BuiltWorld built = build_world(definition, 1, wall_clock());
  if (built.refusal) throw InvalidInput(*built.refusal);
  return ledger::review_policy(policy, built.ready, found->section);
}

}  // namespace

Node with_policy_of(const Node& folded, const Node& own, const Home& home) {
  constexpr const char* name = ledger::service_name;
  if (!own.value()["services"][name]["policy"].is_string()) return folded;
  const Node services = folded["services"];
  return replace_member(
      folded, "services",
      replace_member(services, name, with_file(services[name], own["services"][name]["policy"], home)));
}

std::vector<Node> steps_with_policies(const Node& steps, const Home& home) {
  std::vector<Node> items = steps.items();
  for (Node& step : items) {
    if (step.value()["call"] != "ledger.setPolicy" || !step.value()["args"]["policy"].is_string()) continue;
    step = replace_member(step, "args", with_file(step["args"], step["args"]["policy"], home));
  }
  return items;
}

PolicyVerdict check_policy(const Node& policy, const WorldDefinition* world) {
  ledger::Review review = world != nullptr ? review_in(policy, *world) : ledger::review_policy(policy);
  PolicyVerdict verdict{review.policy_id, review.mandates, review.parties};
  for (auto& [code, diagnostic] : review.warnings) {
    verdict.codes.push_back(std::move(code));
    verdict.warnings.push_back(std::move(diagnostic));
  }
  return verdict;
}

}  // namespace sandlot
