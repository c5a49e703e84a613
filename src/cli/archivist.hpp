#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/history_client.hpp"
#include "history/runs.hpp"
#include "scenario/trial.hpp"

namespace sandlot::cli {

/// Stores a run in the history and in its folder, as far as it can. What cannot be written is a warning, and costs
/// neither the verdict nor the other of the two.
class Archivist {
 public:
  explicit Archivist(const Arguments& arguments);

  /// `position` is the scenario's in the report. The scenario must outlive this.
  void add(std::size_t position, const Scenario& scenario, const FinishedTrial& trial);
  /// Gives the run its id, if it was stored anywhere.
  void finish(RunRecord& run);

 private:
  void in_history(const std::function<void()>& action);
  void in_folder(const std::function<void()>& action);
  void flush_journals();

  std::int64_t id_ = 0;
  std::optional<History> history_;
  std::optional<RunWriter> writer_;
  std::string history_failure_;
  std::string folder_failure_;
  std::vector<TrialJournal> journals_;  ///< Held back, as each write waits for the disk
  std::size_t journal_bytes_ = 0;
};

}  // namespace sandlot::cli
