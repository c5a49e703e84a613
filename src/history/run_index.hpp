#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "history/database.hpp"

namespace sandlot {

/// Empty texts select everything.
struct RunScope {
  std::string suite;
  std::string branch;
  std::string scenario;  ///< Only runs that have it, and only its results
};

/// Questions about many runs, answered without reading their reports. Everything throws as Database does.
class RunIndex {
 public:
  explicit RunIndex(Database database) : database_(std::move(database)) {}

  /// `{runs, next, total}`, the newest first. Each is a RunStore's entry with `statistics`, `outcome`, `elapsed_ms`,
  /// `unsafe` and the first `failures`. An outcome is the run's status, or in a scope with a scenario how that fared:
  /// "passed", "failed", "incomplete" or "skipped".
  Value search(const RunScope& scope, const std::string& outcome, std::int64_t before, std::int64_t limit) const;
  /// `{whole, points, flaky}` of the `last` runs that have a verdict. Sweeps fail on purpose, and count only if the
  /// scope names their suite.
  Value trend(const RunScope& scope, std::int64_t last) const;
  /// `{suites, branches, scenarios}` of recent runs, to filter by.
  Value names() const;
  /// `{run, branch, note, scenarios}` for each run and branch that has pinned baselines.
  Value pins() const;

 private:
  /// Indexes the runs that an earlier release stored.
  void catch_up() const;
  Value flaky(const RunScope& scope, std::int64_t first_run) const;

  Database database_;
};

/// For the transaction that stores the run's JSON report.
void index_run(Database::Transaction& transaction, std::int64_t run, const Value& report);

}  // namespace sandlot
