#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "grade/record.hpp"
#include "history/database.hpp"
#include "value/json.hpp"

namespace sandlot {

inline constexpr std::int64_t max_run_id = 2'000'000'000;
/// A journal wraps what the agent sent, which may itself be as deep as any JSON is allowed to be.
inline constexpr std::size_t journal_nesting = 3 * max_nesting;

/// All that happened in one trial.
struct TrialJournal {
  std::string scenario;
  std::int64_t trial = 1;
  std::string document;  ///< `{version, answer, turn_answers, journal, world}`, as JSON
};

/// Empty texts select everything.
struct RunFilter {
  std::string suite;
  std::string branch;
  std::int64_t before = max_run_id + 1;
  std::int64_t limit = 100;
};

/// The runs of a project. A run is stored, with what it does to its branch's baselines, in one transaction, so a
/// process that is killed leaves all of that or none. Everything throws as Database does.
///
/// An entry is `{run, status, suite, repository, branch, commit, pull_request, started_at, scenarios, failed,
/// regressed}`.
class RunStore {
 public:
  explicit RunStore(Database database) : database_(std::move(database)) {}

  /// An id above `after` that was never given in this project. The run is not listed until it is finished, and is
  /// dropped if that has not happened within a week.
  std::int64_t reserve(std::int64_t after = 0) const;
  /// These two are false, and store nothing, unless the run is reserved and unfinished.
  [[nodiscard]] bool add_journals(std::int64_t run, std::span<const TrialJournal> journals) const;
  [[nodiscard]] bool finish(const RunRecord& run) const;

  /// The newest first.
  std::vector<Value> entries(const RunFilter& filter) const;
  /// The JSON report.
  std::optional<std::string> report(std::int64_t run) const;
  std::optional<RunRecord> record(std::int64_t run) const;
  std::optional<std::string> journal(std::int64_t run, std::string_view scenario, std::int64_t trial) const;
  /// Drops a run with its journals, unless it is finished.
  void abandon(std::int64_t run) const;
  /// Baselines keep their own copy of what they need. False if there is no such run.
  bool remove(std::int64_t run) const;

 private:
  Database database_;
};

Value run_entry(const RunRecord& run);

}  // namespace sandlot
