#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grade/record.hpp"
#include "history/database.hpp"
#include "value/value.hpp"

namespace sandlot {

/// Empty texts select everything.
struct BaselineFilter {
  /// With a suite and a branch, this selects the one set that a run is held to: the repository's own, or else the
  /// only one that could be its own because one of the two is not known.
  std::optional<std::string> repository;
  std::string suite;
  std::string branch;
  std::string spec_id;
  bool all = false;  ///< Those without a result too
};

/// The baselines of a project: one for each scenario of a repository's suite on a branch. Everything throws as
/// Database does.
///
/// An entry is `{id, repository, suite, branch}` and the members of `baseline_value`.
class BaselineStore {
 public:
  explicit BaselineStore(Database database) : database_(std::move(database)) {}

  std::vector<Value> entries(const BaselineFilter& filter) const;
  std::optional<Value> entry(std::int64_t id) const;
  /// Pins the results of a stored run on a branch, by default its base branch. Returns `{branch, baselines,
  /// passed_over}`, the last with the scenarios whose results are unfit. Throws InvalidInput if all are.
  Value promote(const RunRecord& run, std::string branch, const std::string& note) const;
  /// Lets later results move the baselines that were pinned from this run again, and returns their entries.
  std::vector<Value> unpin(std::int64_t run) const;
  /// False if there is none.
  bool remove(std::int64_t id) const;

 private:
  Database database_;
};

/// Applies a run to the baselines of its own branch, within the caller's transaction.
void advance_stored_baselines(Database::Transaction& transaction, const RunRecord& run);

}  // namespace sandlot
