#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "grade/record.hpp"
#include "scenario/project.hpp"
#include "scenario/scenario.hpp"

/// Which scenarios `sandlot run` is about. Everything throws InvalidInput.
namespace sandlot::cli {

struct LoadedSuite {
  std::string name;
  std::vector<std::string> paths;  ///< Whose scenarios are all here, from the repository's root
  Project project;
  std::vector<Scenario> scenarios;  ///< All of them, whatever --filter and --shard say; never none
  std::string checks_from;          ///< The commit that they are of, under --checks-from
  std::vector<Scenario> proposed;   ///< Then, those of the working tree that can be read
};

/// Under --checks-from the scenarios, their worlds and sandlot.yaml are that revision's, and the agent is the working
/// tree's.
LoadedSuite load_scenarios(const Arguments& arguments);

/// From the repository's root, or else the project's, so that it is the same in every clone and from every folder.
std::string portable_path(const std::filesystem::path& path);
/// The folder that such a path starts from.
std::filesystem::path portable_root();

/// Every filter must select something: a misspelt one would leave its scenarios out unnoticed.
void apply_filters(std::vector<Scenario>& scenarios, const std::vector<std::string>& globs);

/// Reads "I/N". The result has no scenarios yet.
std::optional<Shard> parse_shard(const Arguments& arguments);

/// Prints warnings, and throws errors.
void raise(const std::vector<Diagnostic>& diagnostics);

}  // namespace sandlot::cli
