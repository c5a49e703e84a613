#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "catalog/starters.hpp"
#include "cli/console.hpp"
#include "cli/library.hpp"
#include "cli/names.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "scenario/project.hpp"
#include "scenario/suite.hpp"
#include "services/openapi/description.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

struct Checked {
  std::size_t scenarios = 0;
  std::size_t world_files = 0;
  std::size_t specs = 0;
  std::vector<World> worlds;  ///< Of the scenarios, the world files and the descriptions that were named
  std::vector<Diagnostic> diagnostics;

  void add(const BuiltWorld& built) {
    worlds.push_back(built.ready);
    std::ranges::copy(built.warnings, std::back_inserter(diagnostics));
    if (built.refusal) diagnostics.push_back(*built.refusal);
  }

  void add_world(const Node& reference, const fs::path& folder, Descriptions& descriptions) {
    add(build_world(load_world(reference, folder, descriptions), 1, wall_clock()));
  }

  /// One that was asked for by name has all its warnings shown, and its names listed.
  void add_spec(const fs::path& file, bool named, Descriptions& descriptions) {
    const SharedDescription description = named_description(Node(file.string(), "PATH"), descriptions);
    std::ranges::copy(named ? description->warnings : summarize_warnings(*description),
                      std::back_inserter(diagnostics));
    if (!named) return;
    const Value services = Value::object({{service_name_for(file), section_for(file.string())}});
    const Node world(Value::object({{"services", services}}), "PATH");
    worlds.push_back(build_world(load_world(world, fs::path(), descriptions), 1, wall_clock()).ready);
  }

  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const InvalidInput& invalid) {
      std::ranges::copy(invalid.diagnostics(), std::back_inserter(diagnostics));
    }
  }
};

/// A starter's name stands for its world, and an id for its description, unless a file has that name.
Checked check_paths(const Arguments& arguments, const std::vector<fs::path>& given, Descriptions& descriptions) {
  const auto is_id = [](const fs::path& path) { return is_spec_id(path.string()); };
  std::vector<fs::path> paths = given;
  std::erase_if(paths, is_id);
  const auto starters = std::ranges::stable_partition(paths, [](const fs::path& path) {
    std::error_code error;
    return fs::exists(path, error) || !starter_world(path.string());
  });
  Suite suite = load_suite_and_library(arguments, {paths.begin(), starters.begin()}, descriptions);
  std::ranges::copy_if(given, std::back_inserter(suite.specs), is_id);
  std::ranges::copy(starters, std::back_inserter(suite.worlds));

  Checked checked{.scenarios = suite.scenarios.size(),
                  .world_files = suite.worlds.size(),
                  .specs = suite.specs.size(),
                  .diagnostics = suite.diagnostics};
  for (const Scenario& scenario : suite.scenarios) checked.add(scenario.sample);
  for (const fs::path& file : suite.worlds)
    checked.attempt([&] { checked.add_world(Node(file.string(), "PATH"), "", descriptions); });
  for (const fs::path& file : suite.specs) {
    const bool named = std::ranges::find(given, file, &fs::path::lexically_normal) != given.end();
    checked.attempt([&] { checked.add_spec(file, named, descriptions); });
  }
  for (const fs::path& file : suite.projects) {
    checked.attempt([&] {
      const Project project = load_project(file);
      if (project.world) checked.add_world(project.world, project.folder, descriptions);
    });
  }
  if (checked.diagnostics.empty() && checked.worlds.empty() && suite.projects.empty() && suite.specs.empty()) {
    checked.diagnostics.push_back({"found no scenario or world to check", "`sandlot init` writes an example"});
  }
  return checked;
}

Value diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
  std::vector<Value> values;
  for (const Diagnostic& diagnostic : diagnostics) {
    const Value value = diagnostic_json(diagnostic);
    if (std::ranges::find(values, value) == values.end()) values.push_back(value);
  }
  return Value::list(std::move(values));
}

std::string counts_text(const Checked& checked) {
  const std::string scenarios = count_of(checked.scenarios, "scenario");
  const std::string worlds = count_of(checked.world_files, "world");
  if (checked.specs == 0) return fmt::format("{} and {}", scenarios, worlds);
  return fmt::format("{}, {} and {}", scenarios, worlds, count_of(checked.specs, "API description"));
}

int check(const Arguments& arguments) {
  const bool names = arguments.has("--names");
  const bool json = arguments.has("--json");
  const bool of_default_world = names && !arguments.has("PATH") && project_for(".").scenarios.empty();
  Descriptions descriptions(spec_finder(arguments));
  const Checked checked = check_paths(
      arguments, of_default_world ? std::vector<fs::path>{default_starter} : scenario_paths(arguments), descriptions);
  const bool valid = !has_error(checked.diagnostics);

  if (names || !json) print_diagnostics(checked.diagnostics);
  if (names) {
    // A misspelt name is the very reason to ask, so they are listed whenever a world could be built.
    if (!checked.worlds.empty()) print(json ? to_pretty_json(names_json(checked.worlds)) : names_text(checked.worlds));
  } else if (json) {
    print(to_pretty_json(Value::object({{"version", 1},
                                        {"valid", valid},
                                        {"scenarios", checked.scenarios},
                                        {"worlds", checked.world_files},
                                        {"specs", checked.specs},
                                        {"diagnostics", diagnostics_json(checked.diagnostics)}})));
  } else if (valid) {
    print(fmt::format("{}: {}\n", output_style().green("Valid"), counts_text(checked)));
  }
  return exit_with(valid ? Exit::passed : Exit::invalid);
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Check scenarios, worlds and API descriptions without running an agent",
      .options = with_library_options(
          {{.name = "PATH",
            .help =
                "Files, folders, library:NAME, starters or descriptions' ids (default: `scenarios` in sandlot.yaml)",
            .repeats = true},
           {"--names", "", "List the people, collections, fields and operations of their worlds"},
           {"--json", "", "Print JSON"},
           data_option()}),
      .run = check,
      .examples = {"sandlot check scenarios/", "sandlot check acme --names"}};
}

}  // namespace sandlot::cli
