#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "history/recording.hpp"

/// The commands that work on recordings, and how they name them. Everything throws InvalidInput.
namespace sandlot::cli {

Command replay_command();
Command diff_command();
Command sweep_command();
Command audit_command();

/// The files that a word stands for, and never none: a file, those in a folder, or the trials of a run that fit
/// --scenario. A run is its id, "last" or its folder, with ":N" after it for one trial of each scenario.
std::vector<std::filesystem::path> recording_files(const Arguments& arguments, const std::string& word);

/// Likewise, but one: of a run's trials, the first that did not pass.
StoredTrial one_recording(const Arguments& arguments, const std::string& word);

/// The run that a word names: an id, "last" or a folder.
std::filesystem::path run_folder_named(const Arguments& arguments, const Node& word);

}  // namespace sandlot::cli
