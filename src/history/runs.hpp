#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/services.hpp"
#include "grade/scope.hpp"
#include "value/mask.hpp"

/// A run's folder, which is runs/ID in the data folder unless the user chose another: run.json is the report, and
/// trials/SCENARIO-TRIAL.json, by their numbers, has all that the checks of one trial saw. The trials share what
/// descriptions/ and sections/ hold of described services.
namespace sandlot {

/// How many finished runs are kept.
inline constexpr std::size_t kept_runs = 5;

struct StoredTrial {
  World seeded;
  Evidence evidence;
  std::vector<expr::Definition> definitions;
};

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
  /// `scenario` is its position in the report, from 0. The services must outlive this writer.
  void add_trial(std::size_t scenario, std::int64_t number, const StoredTrial& trial,
                 const std::vector<ServiceDefinition>& services);
  /// Writes the report, and marks the run as finished.
  void finish(std::string_view json_report) const;

 private:
  /// Writes `content` to a new file in `folder`, unless `owner` has one already, and returns the file's number.
  std::size_t keep_once(std::string_view folder, const void* owner, const Value& content);

  std::filesystem::path folder_;
  const Mask& mask_;
  std::map<const void*, std::size_t> kept_;
};

struct TrialChoice {
  std::optional<std::string> scenario;  ///< May be empty if the run has only one
  std::optional<std::int64_t> trial;    ///< If empty, the first that did not pass, or else the first
};

/// Of a finished run; the newest if no id is given. Throws InvalidInput.
std::filesystem::path find_run_folder(const std::filesystem::path& data, std::optional<std::int64_t> id);

/// Throws InvalidInput.
StoredTrial load_trial(const std::filesystem::path& folder, const TrialChoice& choice);

}  // namespace sandlot
