#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "catalog/definition.hpp"
#include "scenario/agent.hpp"
#include "value/document.hpp"

namespace sandlot {

inline constexpr std::string_view project_file_name = "sandlot.yaml";

inline constexpr std::int64_t max_trials = 100'000;
inline constexpr std::int64_t max_jobs = 256;
/// With every trial's number added, a seed is still exact as a JavaScript number.
inline constexpr std::int64_t max_seed = 1'000'000'000'000'000;

/// What sandlot.yaml says, for the scenarios that do not say otherwise.
struct Project {
  std::filesystem::path folder;
  Agent agent;
  Node world;
  std::vector<std::filesystem::path> scenarios;  ///< For a command that is given no path
  std::optional<std::int64_t> trials;
  std::optional<std::int64_t> seed;
  std::optional<std::int64_t> jobs;
  Node allow_hosts;
};

/// The nearest sandlot.yaml in this folder or above it.
std::optional<std::filesystem::path> find_project_file(const std::filesystem::path& folder);

/// Throws InvalidInput.
Project load_project(const std::filesystem::path& file);

/// The project's world, or else the default starter. Throws InvalidInput.
WorldDefinition load_default_world(const Project& project, Descriptions& descriptions);

/// The project that this folder is in, or else the one that the current folder is in, or else an empty one.
Project project_for(const std::filesystem::path& folder);

}  // namespace sandlot
