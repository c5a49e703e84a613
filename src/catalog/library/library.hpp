#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/descriptions.hpp"
#include "catalog/embedded.hpp"

/// The built-in scenarios. library/SHELF/NAME.yaml is a scenario with blanks, `%{NAME}` or `%{NAME: ARGUMENT}`, which
/// are filled from the shelf's settings or from its fragment library/SHELF/_NAME.yaml. Everything throws InvalidInput.
namespace sandlot {

inline constexpr std::string_view library_prefix = "library:";

/// The folder library/, which the build compiles in.
const std::vector<EmbeddedFile>& library_files();

struct LibraryEntry {
  std::string shelf;  ///< "slack"
  std::string stem;   ///< "incident-report"
  std::string_view text;

  std::string name() const { return shelf + "-" + stem; }
  std::string path() const { return std::string(library_prefix) + shelf + "/" + stem; }
  std::string description() const;
};

/// `word` is "SHELF", "SHELF/STEM", a scenario's name or "all", with or without the prefix.
std::vector<LibraryEntry> find_in_library(std::string_view word);

struct LibraryOptions {
  Value settings = Value::object();  ///< Texts, by name
  /// With the API that the shelf `openapi` is about: a starter, a file, or a world that extends nothing.
  Value world;
  /// The folder from which the scenarios' paths lead. Without one they are absolute.
  std::optional<std::filesystem::path> home;
};

struct LibraryScenario {
  LibraryEntry entry;
  std::string text;  ///< A scenario file that needs nothing from the library
};

/// Leaves out, with a warning, those that need what the API lacks. It is an error if that leaves none.
std::vector<LibraryScenario> fill_in(const std::vector<LibraryEntry>& entries, const LibraryOptions& options,
                                     Descriptions& descriptions, std::vector<Diagnostic>& warnings);

}  // namespace sandlot
