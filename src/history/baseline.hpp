#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grade/record.hpp"

/// Where baselines come from and how they move, the same in the database and in a report file.
namespace sandlot {

/// Starts a part of a fingerprint that is too long to keep.
inline constexpr std::string_view hashed_part_prefix = "sha256:";

/// Empty unless every trial reached a verdict and none was unsafe.
std::optional<Baseline> as_baseline(const ScenarioRecord& scenario, const RunRecord& run);

/// False for a pull request's run, and for one whose scenarios came from another commit.
bool can_move_baselines(const RunRecord& run);

/// A branch's baselines after a run on that branch. No pass rate falls unless its test changed, and a pinned baseline
/// stays. A test that has no fit result yet gets a baseline without one.
std::vector<Baseline> advance_baselines(std::vector<Baseline> baselines, const RunRecord& run);

/// What a report holds a later run to: the baselines of the report that it was itself held to, advanced by its
/// results; or else those results.
std::vector<Baseline> baselines_in(RunRecord report);

/// Adds the ways in which one scenario's test differs from an earlier one.
void add_changes(std::vector<TestChange>& changes, const std::string& scenario, const Fingerprint& before,
                 const Fingerprint& after);

}  // namespace sandlot
