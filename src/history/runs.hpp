#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "history/recording.hpp"
#include "value/mask.hpp"

/// A run's folder, which is runs/ID in the data folder unless the user chose another: run.json is the report, and
/// trials/SCENARIO-TRIAL.json, by their numbers, is the recording of one trial. The trials share the large API
/// descriptions in descriptions/.
namespace sandlot {

/// How many finished runs are kept.
inline constexpr std::size_t kept_runs = 5;

/// The highest id that has a folder, or 0.
std::int64_t newest_run_folder(const std::filesystem::path& data);

/// Throws SystemFailure, also if the id has one already.
std::filesystem::path create_run_folder(const std::filesystem::path& data, std::int64_t id);
/// Of runs that are going on, or were killed.
std::vector<std::filesystem::path> unfinished_run_folders(const std::filesystem::path& data);
/// Removes the folders of finished runs, but for the newest few and that of `spared`.
void prune_runs(const std::filesystem::path& data, std::int64_t spared);

/// Fills a run's folder. Everything throws SystemFailure.
class RunWriter {
 public:
  /// The mask is for trials and logs, and must outlive this.
  RunWriter(std::filesystem::path folder, const Mask& mask);

  /// Replaces it at one stroke.
  void add_file(std::string_view name, std::string_view contents) const;
  void add_logs(std::size_t scenario, std::int64_t number, std::string_view output, std::string_view errors) const;
  /// `scenario` is its position in the report, from 0.
  void add_trial(std::size_t scenario, const StoredTrial& trial);
  /// Writes the report, and marks the run as finished.
  void finish(std::string_view json_report) const;

 private:
  /// A small description itself; for a large one, the number of the file that it is written to once.
  Value keep_description(const Value& description);

  std::filesystem::path folder_;
  const Mask& mask_;
  Recorder recorder_;
  std::vector<std::pair<Value, Value>> kept_;  ///< Each description, and what stands for it
};

struct TrialChoice {
  std::optional<std::string> scenario;  ///< May be empty if the run has only one
  std::optional<std::int64_t> trial;    ///< If empty, the first that did not pass, or else the first
};

/// Of a finished run; the newest if no id is given. Throws InvalidInput.
std::filesystem::path find_run_folder(const std::filesystem::path& data, std::optional<std::int64_t> id);

/// The files of a run's trials: all that fit the choice, where a part that is empty fits any. Throws InvalidInput.
std::vector<std::filesystem::path> trial_files(const std::filesystem::path& folder, const TrialChoice& choice);

/// The files of a scenario's trials that passed, in all stored runs from the newest on.
std::vector<std::filesystem::path> passed_trial_files(const std::filesystem::path& data, std::string_view scenario);

/// Throws InvalidInput.
StoredTrial load_trial(const std::filesystem::path& folder, const TrialChoice& choice);

}  // namespace sandlot
