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
#include "cli/html_report.hpp"
#include "history/packed_trial.hpp"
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
  enum class Folder : bool { none, written };

  /// The mask must outlive this.
  Archivist(const Arguments& arguments, const Mask& mask, Folder folder = Folder::written);

  /// `position` is the scenario's in the report. The scenario must outlive this.
  void add(std::size_t position, const Scenario& scenario, const FinishedTrial& trial);
  /// To the history alone, under this scenario's name.
  void add_trial(const std::string& scenario, const StoredTrial& trial);
  /// Likewise, for a trial that has no world. It must be masked.
  void add_journal(const std::string& scenario, std::int64_t trial, const Value& journal);
  /// To the run's folder, as it is.
  void add_file(const std::string& name, const std::string& contents);
  /// Shows in the folder's run.json how far the run has come, at most once a second.
  void update(const RunRecord& run);
  /// Gives the run its id, if it was stored anywhere.
  void finish(RunRecord& run);
  /// Of a run that is finished.
  Whereabouts whereabouts() const;

 private:
  void in_history(const std::function<void()>& action);
  void in_folder(const std::function<void()>& action);
  void flush_journals();

  const Mask& mask_;
  TrialPacker packer_{mask_};
  bool has_folder_;
  std::filesystem::path folder_;
  std::optional<std::filesystem::path> pruned_;  ///< The data folder, unless the run's is elsewhere
  process::Claim claim_;
  std::chrono::steady_clock::time_point next_update_;
  std::int64_t id_ = 0;
  std::optional<History> history_;
  std::optional<RunWriter> writer_;
  std::string history_failure_;
  std::string folder_failure_;
  std::vector<TrialJournal> journals_;  ///< Held back, as each write waits for the disk
  std::vector<std::string> parts_;
  std::size_t journal_bytes_ = 0;
};

}  // namespace sandlot::cli
