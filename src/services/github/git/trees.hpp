#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/github/git/objects.hpp"

/// Reading, editing and comparing trees by path.
namespace sandlot::git {

inline constexpr std::size_t max_path_depth = 100;

/// Whether git would check it out: no part is empty, ".", ".." or ".git".
bool is_path(std::string_view path);

/// The tree itself for an empty path.
Entry entry_at(const Objects& objects, std::string_view tree, std::string_view path);
/// Everything below a tree, each folder before its contents.
std::vector<NamedEntry> list_tree(const Objects& objects, std::string_view tree);

/// The tree with each path set, or removed if its entry stands for nothing. Folders come and go as needed. Nothing if a
/// path leads through a file that stays.
std::optional<std::string> edit_tree(Objects& objects, std::string_view tree, const std::vector<NamedEntry>& edits);

struct FileChange {
  std::string old_path;  ///< The same as `path`, but for a rename
  std::string path;
  Entry before;
  Entry after;
  int similarity = 0;  ///< Of a rename, in percent

  bool is_rename() const { return old_path != path; }
};

/// The files that differ, by path.
std::vector<FileChange> diff_trees(const Objects& objects, std::string_view before, std::string_view after);
/// Likewise, but a file that went and one that came with at least half of its content are one change.
std::vector<FileChange> diff_with_renames(const Objects& objects, std::string_view before, std::string_view after);

}  // namespace sandlot::git
