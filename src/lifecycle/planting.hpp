#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lifecycle/machine.hpp"

namespace sandlot::lifecycle {

/// A machine as its user had it before the tool came.
struct Ground {
  Snapshot start;                                            ///< With stale parts and legacy paths
  Snapshot users;                                            ///< Without the legacy paths
  std::set<std::string> planted;                             ///< The files that Sandlot wrote as the user's
  std::map<std::string, std::vector<std::string>> passages;  ///< The user's, in each shared text file
};

/// Writes a file of the user's into each root and each folder on the way to a path that these name; their shared files,
/// with the user's content around a stale part; their `user_files`; and their legacy paths.
Ground plant(Machine& machine, const std::vector<const Installation*>& installations);

/// Spoils what the tool owns, and nothing of the user's. False if there was nothing to spoil.
bool damage(const Machine& machine, const std::vector<Effect>& effects, const Ground& ground, Snapshot now);

/// Null unless it is a whole file.
const FileState* file_at(const Snapshot& snapshot, const std::string& path);

}  // namespace sandlot::lifecycle
