#include "scenario/sweep/reproduction.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "catalog/starters.hpp"
#include "scenario/generate/spelling.hpp"
#include "scenario/project.hpp"

namespace sandlot::sweep {
namespace {

namespace fs = std::filesystem;

std::string path_from(const fs::path& folder, const fs::path& path) {
  std::error_code error;
  return fs::proximate(fs::absolute(path.empty() ? "." : path, error), fs::absolute(folder, error), error).string();
}

Value agent_of(const Scenario& scenario, const fs::path& folder) {
  const Agent& agent = scenario.agent;
  Value variables = Value::object();
  for (const auto& [name, value] : agent.env) variables = variables.with(name, value.value());
  // It would otherwise be the folder of this file.
  const auto names_folder = [](const std::string& word) {
    return word.find("SANDLOT_PROJECT_DIR") != std::string::npos;
  };
  if (std::ranges::any_of(agent.argv, names_folder) || agent.cwd || agent.workspace_key)
    variables = variables.with("SANDLOT_PROJECT_DIR", fs::absolute(agent.folder.empty() ? "." : agent.folder).string());
  Value document = Value::object(
      {{"command", agent.through_shell ? Value(agent.argv.back()) : Value::list_of(agent.argv)},
       {"cwd", agent.workspace_key ? "workspace" : "./" + path_from(folder, agent.cwd.value_or(agent.folder))},
       {"timeout", format_duration(agent.timeout)}});
  if (variables.size() > 0) document = document.with("env", variables);
  if (!agent.is_service) return document;
  if (agent.events_path) document = document.with("events_path", agent.events_path.value());
  return document.with(Value::object({{"mode", "service"},
                                      {"connect_timeout", format_duration(agent.connect_timeout)},
                                      {"settle", format_duration(agent.settle)},
                                      {"linger", format_duration(agent.linger)},
                                      {"patience", format_duration(agent.patience)}}));
}

/// The last of these, which are the scenario's own, with the files that they name read in.
Value own_steps(const std::vector<Node>& all, const Node& written) {
  std::vector<Value> steps;
  for (const Node& step : std::span(all).last(written.value().size())) steps.push_back(step.value());
  return Value::list(std::move(steps));
}

/// How a file in `folder` names the same world. Null if that takes writing the world out.
Value world_reference(const Scenario& scenario, const fs::path& folder) {
  const fs::path own_folder = fs::path(scenario.source.location().file).parent_path();
  const Project project =
      scenario.source["world"] ? Project{own_folder, {}, scenario.source["world"]} : project_for(own_folder);
  const Value& world = project.world.value();
  if (world.is_null()) return default_starter;
  if (world.is_string())
    return starter_world(world.text()) ? world : Value("./" + path_from(folder, project.folder / world.text()));
  try {
    load_world(project.world, std::nullopt);
    return world;
  } catch (const InvalidInput&) {
    return {};
  }
}

Value document_of(const Scenario& scenario, const fs::path& folder) {
  Value document = scenario.source.value().without("trials").without("min_pass_rate");
  const Value world = world_reference(scenario, folder);
  if (world.is_null())
    return document.without("setup").without("faults").without("events").with("world", flatten(scenario.world));
  if (const Node setup = scenario.source["setup"])
    document = document.with("setup", own_steps(scenario.world.setup, setup));
  if (const Node events = scenario.source["events"])
    document = document.with("events", own_steps(scenario.world.events, events));
  return document.with("world", world);
}

Value with_item(const Value& document, std::string_view key, const Value& item) {
  return document.with(key, (document[key].is_list() ? document[key] : Value::list()).appended(item));
}

/// A line for each key, and for each item or member below it.
std::string yaml_of(const Value& document) {
  std::string text;
  for (const auto& [key, value] : document.members()) {
    const bool is_block = value.size() > 0 && (value.is_object() || value.items().front().is_object());
    text += key.string() + (is_block ? ":\n" : ": " + generate::in_yaml(value) + "\n");
    if (!is_block) continue;
    for (const Value& item : value.items()) text += fmt::format("  - {}\n", generate::in_yaml(item));
    for (const auto& [name, member] : value.members())
      text += fmt::format("  {}: {}\n", generate::in_yaml(name), generate::in_yaml(member));
  }
  return text;
}

std::string file_stem(std::string name) {
  constexpr std::size_t longest = 200;
  std::ranges::replace_if(
      name, [](char byte) { return !is_ascii_letter(byte) && !is_ascii_digit(byte) && byte != '_' && byte != '.'; },
      '-');
  name.erase(0, name.size() - std::min(name.size(), longest));
  return name.substr(name.find_first_not_of(".-_"));
}

}  // namespace

Result<fs::path> write_reproduction(const Scenario& scenario, const Case& sweep_case, const Ending& ending,
                                    std::int64_t seed, const fs::path& folder) {
  if (scenario.python) {
    return Error{"a scenario with functions in Python cannot be written out; add this to its faults: " +
                 generate::in_yaml(sweep_case.fault())};
  }
  const std::string& failure = sandlot::to_string(sweep_case.fail);
  const std::string name = fmt::format("{}-{}-{}-{}", scenario.name, failure, sweep_case.op, sweep_case.nth);
  const std::string description =
      fmt::format("{} with a {} fault on {} number {}. A sweep with seed {} ended as: {}.", scenario.name, failure,
                  sweep_case.op, sweep_case.nth, seed, to_string(ending.fate));
  Value document =
      Value::object({{"version", 1}, {"name", {}}, {"description", {}}})
          .with(document_of(scenario, folder))
          .with(Value::object({{"name", name}, {"description", description}, {"agent", agent_of(scenario, folder)}}));
  document = with_item(document, "faults", sweep_case.fault());
  if (Value check = ending.check; !check.is_null()) {
    while (std::ranges::count(scenario.criteria.checks, check["name"].text(), &Check::name) > 0)
      check = check.with("name", check["name"].string() + " (sweep)");
    document = with_item(document, "checks", check);
  }
  const fs::path file = folder / (file_stem(name) + ".yaml");
  write_file(file, yaml_of(document));
  return file;
}

}  // namespace sandlot::sweep
