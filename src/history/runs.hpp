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

/// Runs in the data folder: runs/ID/run.json is the report, and runs/ID/trials/SCENARIO-TRIAL.json, by their numbers,
/// has all that the checks of one trial saw. The trials share what runs/ID/descriptions and runs/ID/sections hold of
/// described services.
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

/// A run that is being written. Several processes may write runs to one folder. Everything throws SystemFailure.
class RunWriter {
 public:
  /// The id must be one that has no folder.
  RunWriter(const std::filesystem::path& data, std::int64_t id);

  std::int64_t id() const { return id_; }
  /// `scenario` is its position in the report, from 0. The services must outlive this writer.
  void add_trial(std::size_t scenario, std::int64_t number, const StoredTrial& trial,
                 const std::vector<ServiceDefinition>& services);
  /// Writes the report, which marks the run as finished, and removes the runs that are no longer kept.
  void finish(std::string_view json_report) const;

 private:
  /// Writes `content` to a new file in `folder`, unless `owner` has one already, and returns the file's number.
  std::size_t keep_once(std::string_view folder, const void* owner, const Value& content);

  std::filesystem::path data_;
  std::int64_t id_ = 0;
  std::map<const void*, std::size_t> kept_;
};

struct TrialChoice {
  std::optional<std::int64_t> run;      ///< The newest if empty
  std::optional<std::string> scenario;  ///< May be empty if the run has only one
  std::optional<std::int64_t> trial;    ///< If empty, the first that did not pass, or else the first
};

/// Throws InvalidInput.
StoredTrial load_trial(const std::filesystem::path& data, const TrialChoice& choice);

}  // namespace sandlot
