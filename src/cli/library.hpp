#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "scenario/suite.hpp"

/// The built-in scenarios on the command line. Everything throws InvalidInput.
namespace sandlot::cli {

Command library_command();

/// Adds those that fit the built-in scenarios to the user's workspace or API.
std::vector<Option> with_library_options(std::vector<Option> options);

/// The path from "library:" on, if it names built-in scenarios and no file.
std::optional<std::string> library_word(const std::filesystem::path& path);

/// The suite of such a word: its shelf, so that a scenario which is run alone finds its baseline.
std::string library_suite(const std::string& word);

/// `load_suite`, and then the built-in scenarios that any of the paths name.
Suite load_suite_and_library(const Arguments& arguments, const std::vector<std::filesystem::path>& paths,
                             Descriptions& descriptions);

}  // namespace sandlot::cli
