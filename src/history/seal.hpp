#pragma once

#include <filesystem>

#include "history/recording.hpp"

/// A recording ends in a hash of the rest. It shows what no replay can, such as a lost last call or another answer.
namespace sandlot {

struct OpenedRecording {
  StoredTrial trial;
  bool is_intact = false;
  Value document;                 ///< What the trial was read from, which shares its records
  std::vector<World> milestones;  ///< For `ReplayTerms`
};

/// As `read_recording`, but leaves a broken seal to the caller, who may first look for the entry that was changed.
OpenedRecording open_recording(const std::filesystem::path& file);

/// As `read_recording`, of a text that anyone may have written. It reads no file.
StoredTrial parse_recording(const std::string& text, const std::string& name);

/// Throws InvalidInput unless it is.
void require_intact(const OpenedRecording& recording, const std::filesystem::path& file);

}  // namespace sandlot
