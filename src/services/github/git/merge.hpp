#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/github/git/objects.hpp"

/// Three-way merges. Each gives the merged tree, or nothing if there is a conflict.
namespace sandlot::git {

/// It follows files that one side renamed.
std::optional<std::string> merge_trees(Objects& objects, std::string_view base, std::string_view ours,
                                       std::string_view theirs);

/// From the merge base of two commits, or from the merge of several. Unrelated histories conflict.
std::optional<std::string> merge_commits(Objects& objects, std::string_view ours, std::string_view theirs);

}  // namespace sandlot::git
