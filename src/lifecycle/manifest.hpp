#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grade/record.hpp"
#include "lifecycle/machine.hpp"

/// The files that a lifecycle run adds to its folder. manifest.json lists them with their hashes, and the scenarios.
namespace sandlot::lifecycle {

inline constexpr const char* manifest_file = "manifest.json";

struct RunFile {
  std::string name;
  std::string contents;
};

/// A scenario's result, command log and snapshots. `position` is its place in the report.
std::vector<RunFile> files_of(std::size_t position, const ScenarioRecord& scenario, const Transcript& transcript);

/// What the history keeps of a scenario in place of a journal.
Value journal_of(const Transcript& transcript);

class Manifest {
 public:
  void add(const RunFile& file);
  std::string text(const RunRecord& run, std::string_view backend) const;

 private:
  std::vector<Member> hashes_;
};

/// Sentences on how a run's folder disagrees with its report. None for a run of scenario files.
std::vector<std::string> inconsistencies(const std::filesystem::path& folder, const RunRecord& run);

}  // namespace sandlot::lifecycle
