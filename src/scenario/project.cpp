#include "scenario/project.hpp"

#include "catalog/starters.hpp"

namespace sandlot {

namespace fs = std::filesystem;

std::optional<fs::path> find_project_file(const fs::path& folder) {
  std::error_code error;
  for (fs::path at = fs::weakly_canonical(fs::absolute(folder / ".", error), error); !at.empty();
       at = at.parent_path()) {
    const fs::path file = at / project_file_name;
    if (fs::exists(file, error)) return file.lexically_proximate(fs::current_path(error));
    if (at == at.root_path()) break;
  }
  return {};
}

Project load_project(const fs::path& file) {
  const Node document = load_document(file);
  require_version_1(document);
  document.allow_keys({"version", "agent", "world", "scenarios", "trials", "seed", "jobs", "allow_hosts"});
  Project project{.folder = file.parent_path(), .world = document["world"], .allow_hosts = document["allow_hosts"]};
  project.agent = parse_agent(document["agent"], project.folder, {});
  for (const Node& path : document["scenarios"].one_or_more()) {
    project.scenarios.push_back((project.folder / path.text()).lexically_normal());
  }
  if (const Node trials = document["trials"]) project.trials = trials.integer(1, max_trials);
  if (const Node seed = document["seed"]) project.seed = seed.integer(0, max_seed);
  if (const Node jobs = document["jobs"]) project.jobs = jobs.integer(1, max_jobs);
  return project;
}

WorldDefinition load_default_world(const Project& project, Descriptions& descriptions) {
  return load_world(project.world ? project.world : Node(default_starter, "world"), project.folder, descriptions);
}

Project project_for(const fs::path& folder) {
  auto file = find_project_file(folder.empty() ? "." : folder);
  if (!file) file = find_project_file(".");
  return file ? load_project(*file) : Project();
}

}  // namespace sandlot
