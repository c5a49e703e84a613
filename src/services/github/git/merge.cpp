#include "services/github/git/merge.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "services/common/line_diff.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/trees.hpp"

namespace sandlot::git {
namespace {

/// The side that changed; nothing if both did, differently.
std::optional<std::string> changed_side(const std::string& base, const std::string& ours, const std::string& theirs) {
  if (ours == base || ours == theirs) return theirs;
  if (theirs == base) return ours;
  return std::nullopt;
}

bool is_text_file(const Objects& objects, const Entry& entry) {
  return entry.is_blob() && entry.mode != mode::link && objects.bytes(entry.id).find('\0') == std::string::npos;
}

/// Stands for nothing if they conflict.
Entry merge_files(Objects& objects, const Entry& base, const Entry& ours, const Entry& theirs) {
  if (ours == base || ours == theirs) return theirs;
  if (theirs == base) return ours;
  const auto mode = changed_side(base.mode, ours.mode, theirs.mode);
  if (!mode || !ours.is_blob() || !theirs.is_blob() || (ours.mode == mode::link) != (theirs.mode == mode::link)) {
    return {};
  }
  if (const auto id = changed_side(base.id, ours.id, theirs.id)) return {*mode, *id};
  if (!is_text_file(objects, base) || !is_text_file(objects, ours) || !is_text_file(objects, theirs)) return {};
  const auto text = merge_texts(objects.bytes(base.id), objects.bytes(ours.id), objects.bytes(theirs.id));
  if (!text) return {};
  return {*mode, objects.write_blob(*text)};
}

/// What their changes do to our tree.
struct Plan {
  std::vector<NamedEntry> removed;
  std::vector<NamedEntry> replaced;
  std::vector<NamedEntry> placed;  ///< At paths where we may have something else
};

/// False for a conflict. `ours` is what we did to the same file.
bool plan_change(Objects& objects, Plan& plan, const FileChange& ours, const FileChange& theirs) {
  if (!theirs.after) {
    if (ours.after && (ours.after != ours.before || ours.is_rename())) return false;
    if (ours.after) plan.removed.push_back({ours.path, {}});
    return true;
  }
  const auto path = changed_side(theirs.old_path, ours.path, theirs.path);
  if (!ours.after || !path) return false;
  const Entry merged = merge_files(objects, theirs.before, ours.after, theirs.after);
  if (!merged) return false;
  if (*path != ours.path) plan.removed.push_back({ours.path, {}});
  (*path == ours.path ? plan.replaced : plan.placed).push_back({*path, merged});
  return true;
}

/// Nothing for unrelated histories. `budget` counts the merges of merge bases that may still be made.
std::optional<std::string> base_tree(Objects& objects, std::string_view ours, std::string_view theirs, int& budget) {
  const std::vector<std::string> bases = merge_bases(objects, ours, theirs);
  if (bases.empty()) return std::nullopt;
  std::string tree = objects.tree_of(bases.front());
  for (std::size_t index = 1; index < bases.size() && budget > 0; ++index) {
    --budget;
    const std::string below = base_tree(objects, bases.front(), bases[index], budget).value_or(std::string(empty_tree));
    // Where the bases conflict, what lies below them makes the two sides conflict unless they agree.
    tree = merge_trees(objects, below, tree, objects.tree_of(bases[index])).value_or(below);
  }
  return tree;
}

}  // namespace

std::optional<std::string> merge_trees(Objects& objects, std::string_view base, std::string_view ours,
                                       std::string_view theirs) {
  if (base == ours || ours == theirs) return std::string(theirs);
  std::map<std::string, FileChange> our_changes;
  for (const FileChange& change : diff_with_renames(objects, base, ours)) {
    if (change.before) our_changes[change.old_path] = change;
  }
  Plan plan;
  for (const FileChange& change : diff_with_renames(objects, base, theirs)) {
    if (!change.before) {
      plan.placed.push_back({change.path, change.after});
      continue;
    }
    const FileChange untouched{change.old_path, change.old_path, change.before, change.before};
    const FileChange& our_change = our_changes.try_emplace(change.old_path, untouched).first->second;
    if (!plan_change(objects, plan, our_change, change)) return std::nullopt;
  }
  const std::string cleared = *edit_tree(objects, ours, plan.removed);
  for (const NamedEntry& placed : plan.placed) {
    const Entry present = entry_at(objects, cleared, placed.path);
    if (present && present != placed.entry) return std::nullopt;
    plan.replaced.push_back(placed);
  }
  return edit_tree(objects, cleared, plan.replaced);
}

std::optional<std::string> merge_commits(Objects& objects, std::string_view ours, std::string_view theirs) {
  int budget = 16;
  const auto base = base_tree(objects, ours, theirs, budget);
  if (!base) return std::nullopt;
  return merge_trees(objects, *base, objects.tree_of(ours), objects.tree_of(theirs));
}

}  // namespace sandlot::git
