#pragma once

#include <span>
#include <string>
#include <string_view>

#include "services/common/line_diff.hpp"
#include "services/github/git/trees.hpp"

/// Changes as git prints them.
namespace sandlot::git {

struct FileDiff {
  UnifiedDiff lines;  ///< Empty for a binary file. Bytes that are not UTF-8 are replaced.
  bool is_binary = false;
};
FileDiff diff_file(const Objects& objects, const FileChange& change);

/// As `git diff` between two trees.
std::string format_diff(const Objects& objects, std::string_view before, std::string_view after);
/// As `git format-patch --no-stat --stdout`, which leaves out merges.
std::string format_patches(const Objects& objects, std::span<const Value> commits);

/// A message's first line, and what follows it without the blank lines around that.
std::string_view subject_of(std::string_view message);
std::string_view body_of(std::string_view message);

}  // namespace sandlot::git
