#include "cli/settings.hpp"

#include <cstdlib>

#include "base/files.hpp"
#include "scenario/project.hpp"

namespace sandlot::cli {

std::optional<std::string> setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

Option data_option() { return {"--data", "DIR", "Where local data lives (default: .sandlot, or SANDLOT_DATA)"}; }

std::filesystem::path data_folder(const Arguments& arguments) {
  if (const auto named = arguments.has("--data") ? arguments.text("--data") : setting("SANDLOT_DATA")) {
    // No shell has seen a value from .env or from a workflow.
    const auto home = setting("HOME");
    return home && named->starts_with("~/") ? *home + named->substr(1) : *named;
  }
  return find_project_file(".").value_or(std::filesystem::path()).parent_path() / ".sandlot";
}

std::vector<std::filesystem::path> scenario_paths(const Arguments& arguments) {
  if (const auto given = arguments.all("PATH"); !given.empty()) return {given.begin(), given.end()};
  auto paths = project_for(".").scenarios;
  if (paths.empty()) {
    throw InvalidInput(
        "no scenario was named",
        "give a file or a folder, or list `scenarios` in sandlot.yaml; `sandlot init` writes an example");
  }
  return paths;
}

void create_data_folder(const std::filesystem::path& folder) {
  // A folder that holds something already may be the user's own, and must not vanish from their version control.
  std::error_code error;
  if (!std::filesystem::is_directory(folder, error) || std::filesystem::is_empty(folder, error))
    write_file(folder / ".gitignore", "*\n");
}

}  // namespace sandlot::cli
