#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "process/snapshot.hpp"
#include "world/service.hpp"

/// A workspace on disk as a service. It has no operations: the runner writes its records out before the agent starts,
/// and reads the difference back afterwards.
namespace sandlot::files {

inline constexpr std::string_view service_name = "files";
inline constexpr process::SnapshotTerms workspace_terms{.file_bytes = 64UL << 20U, .total_bytes = 512UL << 20U};

Service service();

/// The section with the folder that `from` names read into `contents`. A path is relative to the file that names it.
/// Throws InvalidInput.
Node inline_folder(const Node& section, bool may_read);

/// The workspace that a world starts with, with every folder.
process::Snapshot tree_of(const World& world);

/// Hides tokens and secrets in the agent's text.
using Scrub = std::function<std::string(std::string_view)>;

/// The world with one more entry, the agent's, that leads from `start` to `end`; as it was if they do not differ.
World with_changes(const World& world, const process::Snapshot& start, const process::Snapshot& end,
                   const Scrub& scrub);

/// What happened to the workspace after entry `seq`, as a unified diff. Long ones are cut, and say so.
std::string diff_after(const World& world, std::int64_t seq);
/// The same of any two trees.
std::string diff_between(const process::Snapshot& before, const process::Snapshot& after);

}  // namespace sandlot::files
