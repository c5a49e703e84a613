#pragma once

#include <string>
#include <vector>

#include "lifecycle/planting.hpp"

/// Compares snapshots with what a spec says. Nothing here changes a machine.
namespace sandlot::lifecycle {

/// What a command may touch.
struct Claim {
  Scope scope = Scope::user;
  std::vector<Effect> effects;
  std::vector<std::string> disposable;  ///< Legacy or generated paths
  std::vector<Effect> foreign;          ///< The other scope's
  std::vector<std::string> ignore;      ///< Globs
};

/// What one command did.
struct Step {
  const Claim& claim;
  const Ground& ground;
  const Snapshot& before;
  const Snapshot& after;
};

/// Every effect is there, as declared. Throws SystemFailure if the tool lacks a payload.
Findings check_installed(const Step& step, const PreparedTool& tool);
/// The user's content is whole, and nothing changed that is not declared.
Findings check_bystanders(const Step& step);
/// A file of the user's at an owned path is still there, or in a backup.
Findings check_displaced_files(const Step& step);
Findings check_unchanged(const Step& step);
/// Each effect is as it was in `first`.
Findings check_restored(const Step& step, const Snapshot& first);
Findings check_effects_removed(const Step& step);
/// Beside the effects, nothing is there that `earlier` lacks.
Findings check_strays_removed(const Step& step, const Snapshot& earlier);
/// No disposable path is left.
Findings check_disposed(const Step& step, Cause cause);

/// Whether the path is, or lies in, an effect of the other scope.
bool is_foreign(const Claim& claim, const std::string& path);
/// A folder on the way to what is ignored is too, but never what either scope owns, or what was planted.
bool is_ignored(const Step& step, const std::string& path);
/// What is below a folder and not among `users`, by its path from there: "/a/b".
Snapshot below(const Snapshot& snapshot, const std::string& folder, const Snapshot& users = {});
/// The tool's sections or entries in a shared file, as text.
std::vector<std::string> owned_parts(const Effect& effect, const Snapshot& snapshot);
/// The first lines of a unified diff, each after a line break. Empty unless both are text.
std::string difference(std::string_view before, std::string_view after);

}  // namespace sandlot::lifecycle
