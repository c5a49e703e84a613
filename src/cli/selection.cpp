#include "cli/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <set>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/git.hpp"
#include "cli/library.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "process/programs.hpp"
#include "scenario/python/source.hpp"
#include "scenario/suite.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t max_shards = 10'000;

/// Makes a folder the current one for a while, so that what is loaded there has the paths that it has here.
class Visit {
 public:
  explicit Visit(const fs::path& folder) : home_(fs::current_path()) {
    fs::create_directories(folder);
    fs::current_path(folder);
  }
  ~Visit() {
    std::error_code gone;
    fs::current_path(home_, gone);
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

 private:
  fs::path home_;
};

fs::path folder_of(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error) ? path : path.parent_path();
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path full = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
  return full.has_filename() ? full : full.parent_path();
}

std::string path_from(const fs::path& root, const fs::path& path) {
  if (const auto word = library_word(path)) return *word;
  return resolved(path).lexically_proximate(root).generic_string();
}

void refuse_agent_among(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    if (std::error_code error; path.has_parent_path() || library_word(path) || fs::exists(path, error)) continue;
    if (process::find_program(path.native(), process::current_environment()).empty()) continue;
    throw InvalidInput(fmt::format("there is no file or folder {}", path.string()),
                       "if that is the agent's command, put -- before it");
  }
}

LoadedSuite load_here(const Arguments& arguments, const fs::path& root) {
  const auto paths = scenario_paths(arguments);
  refuse_agent_among(paths);
  LoadedSuite loaded;
  loaded.project = project_for(folder_of(paths[0]));
  Descriptions descriptions(spec_finder(arguments));
  Suite suite = load_suite_and_library(arguments, paths, descriptions);
  raise(suite.diagnostics);
  if (suite.scenarios.empty()) {
    throw InvalidInput(
        "found no scenario to run",
        "a scenario is a YAML file with `checks`, or a Scenario in a Python file; `sandlot init` writes an example");
  }
  loaded.scenarios = std::move(suite.scenarios);
  // A file is of its folder's suite, so that running it alone finds its baseline.
  std::set<std::string> folders;
  for (const fs::path& path : paths) {
    loaded.paths.push_back(path_from(root, path));
    const auto word = library_word(path);
    folders.insert(word ? library_suite(*word) : path_from(root, folder_of(path)));
  }
  std::erase_if(folders, [all = folders](const std::string& folder) {
    return std::ranges::any_of(all, [&](const std::string& other) { return folder.starts_with(other + "/"); });
  });
  // A pull request can shorten the list in sandlot.yaml, which removes scenarios whose files are still there.
  if (!arguments.has("PATH")) loaded.paths = {"."};
  const std::string by_folders = join(std::vector(folders.begin(), folders.end()), ", ");
  loaded.name = arguments.text("--suite").value_or(setting("SANDLOT_SUITE").value_or(by_folders));
  if (trim(loaded.name).empty()) throw InvalidInput("a suite's name cannot be empty");
  return loaded;
}

/// The arguments as they must read in another copy of the repository.
Arguments relocated(Arguments arguments, const fs::path& root) {
  arguments.given["--data"] = {fs::absolute(data_folder(arguments)).string()};
  if (!arguments.has("PATH")) return arguments;
  for (std::string& path : arguments.given["PATH"]) {
    if (*fs::path(path_from(root, path)).begin() == "..")
      throw InvalidInput(fmt::format("--checks-from cannot read {}, which is outside the repository", path));
    path = path_from(resolved("."), path);
  }
  return arguments;
}

/// What starts the agent is under test. How long it is given and watched is part of the test.
void take_command(Agent& agent, const Agent& proposed) {
  agent.argv = proposed.argv;
  agent.through_shell = proposed.through_shell;
  agent.folder = proposed.folder;
  agent.cwd = proposed.cwd;
  agent.env = proposed.env;
  agent.events_path = proposed.events_path;
}

void use_working_agents(LoadedSuite& suite) {
  for (Scenario& scenario : suite.scenarios) {
    const auto twin = std::ranges::find(suite.proposed, scenario.name, &Scenario::name);
    if (twin != suite.proposed.end()) {
      take_command(scenario.agent, twin->agent);
      continue;
    }
    const fs::path folder = fs::path(scenario.source.location().file).parent_path();
    take_command(scenario.agent, parse_agent(scenario.source["agent"], folder, project_for(folder).agent));
  }
}

LoadedSuite load_from(const std::string& revision, const Arguments& given) {
  const auto kept = std::make_shared<const Checkout>(revision);
  const Checkout& checkout = *kept;
  const fs::path root = portable_root();
  const Arguments arguments = relocated(given, root);
  LoadedSuite suite;
  try {
    const Visit visit(checkout.root() / path_from(root, "."));
    suite = load_here(arguments, resolved(checkout.root()));
  } catch (const InvalidInput& invalid) {
    auto diagnostics = invalid.diagnostics();
    for (Diagnostic& each : diagnostics) each.message = fmt::format("in {}: {}", revision, each.message);
    throw InvalidInput(std::move(diagnostics));
  }
  suite.checks_from = checkout.commit();
  for (const Scenario& scenario : suite.scenarios) {
    if (scenario.python) scenario.python->home = kept;
  }

  Descriptions descriptions(spec_finder(arguments));
  Suite working = load_suite_and_library(
      arguments, arguments.has("PATH") ? scenario_paths(arguments) : project_for(".").scenarios, descriptions);
  std::erase_if(working.diagnostics,
                [](const Diagnostic& each) { return each.severity == Diagnostic::Severity::warning; });
  for (Diagnostic& each : working.diagnostics) each.severity = Diagnostic::Severity::warning;
  print_diagnostics(working.diagnostics);
  suite.proposed = std::move(working.scenarios);
  use_working_agents(suite);
  return suite;
}

bool matches(const Scenario& scenario, const std::string& glob) {
  const auto fits = [&](const std::string& word) { return glob_matches(glob, word); };
  return fits(scenario.name) || std::ranges::any_of(scenario.tags, fits);
}

}  // namespace

LoadedSuite load_scenarios(const Arguments& arguments) {
  const auto revision = arguments.text("--checks-from");
  return revision ? load_from(*revision, arguments) : load_here(arguments, portable_root());
}

fs::path portable_root() {
  if (const auto root = repository_root()) return resolved(*root);
  return resolved(find_project_file(".").value_or(fs::path()).parent_path());
}

std::string portable_path(const fs::path& path) { return path_from(portable_root(), path); }

void apply_filters(std::vector<Scenario>& scenarios, const std::vector<std::string>& globs) {
  for (const std::string& glob : globs) {
    if (std::ranges::any_of(scenarios, [&](const Scenario& scenario) { return matches(scenario, glob); })) continue;
    std::vector<std::string> names;
    std::ranges::transform(scenarios, std::back_inserter(names), &Scenario::name);
    throw InvalidInput(fmt::format("no scenario's name or tag matches \"{}\"", glob), suggest(glob, names));
  }
  std::erase_if(scenarios, [&](const Scenario& scenario) {
    return !globs.empty() &&
           std::ranges::none_of(globs, [&](const std::string& glob) { return matches(scenario, glob); });
  });
}

std::optional<Shard> parse_shard(const Arguments& arguments) {
  const auto text = arguments.text("--shard");
  if (!text) return {};
  const auto parts = split(*text, '/');
  if (parts.size() != 2)
    throw InvalidInput(fmt::format("--shard must be I/N, but is \"{}\"", *text), "the first of four is 1/4");
  Shard shard;
  shard.count = parse_whole_number("the N of --shard I/N", parts[1], 1, max_shards);
  shard.index = parse_whole_number("the I of --shard I/N", parts[0], 1, shard.count);
  return shard;
}

void raise(const std::vector<Diagnostic>& diagnostics) {
  if (has_error(diagnostics)) throw InvalidInput(diagnostics);
  print_diagnostics(diagnostics);
}

}  // namespace sandlot::cli
