#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/history_client.hpp"
#include "history/runs.hpp"
#include "process/claim.hpp"
#include "scenario/trial.hpp"
#include "value/mask.hpp"

namespace sandlot::cli {

/// Throws InvalidInput unless --output is absent, or names an empty folder or one that can be made.
void require_empty_output(const Arguments& arguments);

/// Stores a run in the history and in its folder, as far as it can. What cannot be written is a warning, and costs
/// neither the verdict nor the other of the two.
class Archivist {
 public:
  /// The mask must outlive this.
  Archivist(const Arguments& arguments, const Mask& mask);

  /// `position` is the scenario's in the report. The scenario must outlive this.
  void add(std::size_t position, const Scenario& scenario, const FinishedTrial& trial);
  /// To the run's folder, as it is.
  void add_file(const std::string& name, const std::string& contents);
  /// Shows in the folder's run.json how far the run has come, at most once a second.
  void update(const RunRecord& run);
  /// Gives the run its id, if it was stored anywhere.
  void finish(RunRecord& run);

 private:
  void in_history(const std::function<void()>& action);
  void in_folder(const std::function<void()>& action);
  void flush_journals();

  const Mask& mask_;
  std::optional<std::filesystem::path> pruned_;  ///< The data folder, unless the run's is elsewhere
  process::Claim claim_;
  std::optional<std::chrono::steady_clock::time_point> updated_;
  std::int64_t id_ = 0;
  std::optional<History> history_;
  std::optional<RunWriter> writer_;
  std::string history_failure_;
  std::string folder_failure_;
  std::vector<TrialJournal> journals_;  ///< Held back, as each write waits for the disk
  std::size_t journal_bytes_ = 0;
};

}  // namespace sandlot::cli
