#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "grade/verdict.hpp"
#include "process/scratch.hpp"
#include "process/snapshot.hpp"
#include "scenario/trial.hpp"

namespace sandlot {

inline constexpr const char* workspace_variable = "SANDLOT_WORKSPACE";

bool has_workspace(const World& world);

/// One trial's copy of a world's `files`.
class Workspace {
 public:
  /// The venue and the seat must outlive this. Throws SystemFailure.
  Workspace(const World& start, const Venue& venue, const Stage::Seat& seat);

  std::filesystem::path folder() const { return scratch_.path() / "workspace"; }
  /// `caller` with an empty home, and nothing that leads to the user's own, their keys or their repository.
  Variables housed(Variables caller) const;

  /// The world with the agent's changes so far. The error is a sentence.
  Result<World> read_into(const World& world);
  /// What the agent left in that home, which no check sees. Empty if nothing.
  std::string home_remark() const;
  /// Runs a `run` check, isolated, in a copy of what was last read.
  Result<Ruling> run_check(const Check& check) const;

 private:
  const Venue& venue_;
  const Stage::Seat& seat_;
  process::ScratchFolder scratch_;
  process::Snapshot start_;
  process::Snapshot latest_;
};

/// The agent's changes to the workspace, as a unified diff.
std::string workspace_diff(const Evidence& evidence);

}  // namespace sandlot
