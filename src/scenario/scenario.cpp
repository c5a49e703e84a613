#include "scenario/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "catalog/policies.hpp"
#include "scenario/network.hpp"
#include "scenario/project.hpp"
#include "scenario/python/loading.hpp"
#include "scenario/workspace.hpp"

namespace sandlot {
namespace {

WorldDefinition parse_world(const Node& document, const std::filesystem::path& folder, const Project& project,
                            Descriptions& descriptions) {
  WorldDefinition world = document["world"] ? load_world(document["world"], folder, descriptions)
                                            : load_default_world(project, descriptions);
  std::ranges::copy(steps_with_policies(document["setup"], {folder}), std::back_inserter(world.setup));
  std::ranges::copy(document["faults"].items(), std::back_inserter(world.faults));
  std::ranges::copy(steps_with_policies(document["events"], {folder}), std::back_inserter(world.events));
  world.later_ids = plot_ids(document);
  return world;
}

}  // namespace

const std::vector<std::string>& scenario_keys() {
  static const std::vector<std::string> keys{
      "version",    "name",        "description", "world",         "task", "agent",
      "setup",      "faults",      "checks",      "let",           "tags", "allow_changes",
      "allow_idle", "allow_hosts", "trials",      "min_pass_rate", "skip", "allow_unsupported",
      "events",     "steps",       "conversation"};
  return keys;
}

Scenario load_scenario(const Node& document, const std::filesystem::path& file, Descriptions& descriptions,
                       std::vector<Diagnostic>& warnings) {
  if (!document.value().is_object()) {
    document.fail(fmt::format("a scenario must be a map, but this is {}", describe(document.value().kind())),
                  "a file holds one scenario; `sandlot init` writes an example");
  }
  require_version_1(document);
  std::vector<std::string> keys = scenario_keys();
  // Each holds a hash of the function, which makes that a part of the fingerprint.
  if (python::is_source_file(file)) keys.insert(keys.end(), {"seed_fn", "grade"});
  document.allow_keys(keys);
  std::ranges::copy(document.warnings(), std::back_inserter(warnings));

  const auto folder = file.parent_path();
  const Project project = project_for(folder);
  WorldDefinition world = parse_world(document, folder, project, descriptions);
  BuiltWorld sample = build_world(world, 1, wall_clock());
  std::ranges::copy(sample.warnings, std::back_inserter(warnings));
  Scenario scenario{.name = document["name"].text_or(file.stem().string()),
                    .description = document["description"].text_or(""),
                    .source = document,
                    .world = std::move(world),
                    .sample = std::move(sample),
                    .task = parse_task(document["task"]),
                    .agent = parse_agent(document["agent"], folder, project.agent),
                    .trials = project.trials.value_or(1)};
  if (scenario.agent.workspace_key && !has_workspace(scenario.sample.ready)) {
    scenario.agent.workspace_key.fail("this world has no workspace",
                                      "add the service `files`; for a folder of that name, write ./workspace");
  }
  if (trim(scenario.name).empty()) document["name"].fail("a scenario's name cannot be empty");
  for (const Node& tag : document["tags"].one_or_more()) scenario.tags.push_back(tag.text());
  if (const Node tags = document["tags"]; tags.value().text().find(',') != std::string_view::npos) {
    warnings.push_back(tags.diagnostic("this is one tag, with a comma in it", "put a list in brackets: [a, b]"));
    warnings.back().severity = Diagnostic::Severity::warning;
  }
  if (const Node skip = document["skip"]) scenario.skip = parse_reason(skip);
  if (const Node trials = document["trials"]) scenario.trials = trials.integer(1, max_trials);
  if (const Node rate = document["min_pass_rate"]) scenario.min_pass_rate = rate.number(0, 1);
  if (scenario.min_pass_rate <= 0) {
    document["min_pass_rate"].fail("with a `min_pass_rate` of 0, a scenario that always fails would pass",
                                   "use `known_issue` or `skip`");
  }
  scenario.criteria = parse_criteria(document, scenario.sample.ready, warnings);
  for (const Node& list : {project.allow_hosts, document["allow_hosts"]}) {
    for (const Node& host : list.one_or_more())
      scenario.allowed_hosts.push_back(server::parse_allowed_host(host, scenario.sample.ready.blueprint()));
  }
  check_refused_hosts(scenario);
  scenario.plot = parse_plot(document, scenario.agent, scenario.sample.ready, scenario.criteria, warnings);
  return scenario;
}

}  // namespace sandlot
