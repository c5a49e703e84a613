#include "scenario/confinement.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "process/variables.hpp"
#include "scenario/environment.hpp"
#include "scenario/project.hpp"
#include "scenario/python/source.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;
using process::variable;
using Paths = std::vector<fs::path>;

constexpr std::array credentials_at_home{".aws",  ".azure", ".docker", ".git-credentials", ".gnupg", ".jira.d",
                                         ".kube", ".netrc", ".npmrc",  ".pypirc",          ".slack", ".ssh"};
constexpr std::array credentials_in_configuration{".jira", "gcloud", "gh", "git/credentials", "gspread", "hub"};
/// The last three are those of Google's quickstarts.
constexpr std::array credentials_beside_agent{".env", ".env.local", "credentials.json", "token.json", "token.pickle"};

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

Paths credentials_on_disk(const Scenario& scenario, const Variables& caller, const fs::path& directory) {
  // The sockets of Docker, D-Bus and the name service are ways out that need no network.
  Paths paths{"/run", variable(caller, "SSH_AUTH_SOCK")};
  if (const fs::path home = variable(caller, "HOME"); !home.empty()) {
    for (const char* name : credentials_at_home) paths.push_back(home / name);
    for (const char* name : credentials_in_configuration) paths.push_back(home / ".config" / name);
  }
  if (const fs::path configuration = variable(caller, "XDG_CONFIG_HOME"); !configuration.empty()) {
    for (const char* name : credentials_in_configuration) paths.push_back(configuration / name);
  }
  if (const fs::path file = variable(caller, "SANDLOT_ENV_FILE"); is_file(file)) paths.push_back(file);
  for (const fs::path& folder : {directory, scenario.agent.folder, fs::path(".")}) {
    for (const char* name : credentials_beside_agent) {
      if (is_file(folder / name)) paths.push_back(folder / name);
    }
  }
  const Variables inherited = agent_environment({}, scenario.sample.ready.blueprint(), caller, {});
  for (const auto& [name, value] : caller) {
    if (!inherited.contains(name) && !name.starts_with("SANDLOT_") && is_file(value)) paths.emplace_back(value);
  }
  return paths;
}

/// A Python scenario may have its agent in its own file.
bool runs_own_file(const Scenario& scenario, const fs::path& file) {
  return file.extension() == ".py" && std::ranges::any_of(scenario.agent.argv, [&](const std::string& word) {
           return word.find(file.filename().string()) != std::string::npos;
         });
}

/// The folders in `parent` that the command is told of.
std::set<fs::path> own_folders(const process::Command& command, const fs::path& parent) {
  const std::string start = (parent / "").string();
  std::set<fs::path> folders;
  const auto add_from = [&](const std::string& text) {
    if (text.starts_with(start)) folders.insert(text.substr(0, text.find_first_of("/:", start.size())));
  };
  add_from(command.directory.string());
  for (const auto& [name, value] : command.environment) add_from(value);
  return folders;
}

bool holds_only(const fs::path& folder, const std::set<fs::path>& files) {
  std::error_code error;
  fs::directory_iterator at(folder, error);
  while (!error && at != fs::directory_iterator() && files.contains(at->path())) at.increment(error);
  return !error && at == fs::directory_iterator();
}

}  // namespace

Paths scenario_files(const std::vector<Scenario>& scenarios) {
  std::set<fs::path> files;
  const auto add = [&](const fs::path& file) {
    std::error_code error;
    if (is_file(file)) files.insert(fs::canonical(file, error));
  };
  for (const Scenario& scenario : scenarios) {
    const fs::path own = scenario.source.location().file;
    const WorldDefinition& world = scenario.world;
    std::vector<Node> parts{scenario.source, world.document};
    for (const auto* list : {&world.setup, &world.faults, &world.events})
      parts.insert(parts.end(), list->begin(), list->end());
    for (const ServiceDefinition& service : world.services) parts.push_back(service.section);
    for (const Node& part : parts) {
      if (const fs::path file = part.location().file; file != own || !runs_own_file(scenario, own)) add(file);
    }
    add(find_project_file(own.parent_path().empty() ? "." : own.parent_path()).value_or(fs::path()));
  }
  // Each path costs every launch a mount.
  std::set<fs::path> folders;
  for (const fs::path& file : files) folders.insert(file.parent_path());
  std::erase_if(folders, [&](const fs::path& folder) { return !holds_only(folder, files); });
  Paths paths(folders.begin(), folders.end());
  for (const Scenario& scenario : scenarios) {
    // Under --checks-from, a temporary copy of the project.
    if (scenario.python && scenario.python->home && std::ranges::count(paths, scenario.python->root) == 0)
      paths.push_back(scenario.python->root);
  }
  std::ranges::copy_if(files, std::back_inserter(paths),
                       [&](const fs::path& file) { return !folders.contains(file.parent_path()); });
  return paths;
}

process::Command confine(process::Command command, const Confinement& confinement, const Scenario& scenario,
                         const Variables& caller, process::Doorways doorways) {
  // The trial's own files are there, and it may be below /run.
  const fs::path temporary = fs::canonical(fs::temp_directory_path());
  process::Sandbox sandbox{.writable = {{"/"}, {temporary}},
                           .hidden = credentials_on_disk(scenario, caller, command.directory)};
  sandbox.hidden.insert(sandbox.hidden.end(), confinement.hidden.begin(), confinement.hidden.end());
  sandbox.temporary.push_back(confinement.scratch->path());
  for (const fs::path& folder : own_folders(command, confinement.scratch->path())) sandbox.writable.push_back({folder});
  if (std::error_code error; fs::exists("/sys", error)) sandbox.read_only.push_back({"/sys"});
  for (const auto& [pattern, port] : scenario.allowed_hosts) {
    if (server::is_loopback(pattern) && std::ranges::count(doorways.outward, port) == 0)
      doorways.outward.push_back(port);
  }
  return process::isolated_but_for(doorways, *confinement.bubblewrap, std::move(sandbox), std::move(command));
}

}  // namespace sandlot
