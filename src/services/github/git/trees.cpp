#include "services/github/git/trees.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "services/common/line_diff.hpp"

namespace sandlot::git {
namespace {

/// How many bytes may be compared in looking for renames with edits.
constexpr std::int64_t rename_budget = 8 << 20;

void list_into(std::vector<NamedEntry>& all, const Objects& objects, std::string_view tree, const std::string& prefix) {
  for (const auto& [name, entry] : objects.entries(tree)) {
    all.push_back({prefix + name, entry});
    if (entry.is_folder()) list_into(all, objects, entry.id, prefix + name + "/");
  }
}

void diff_into(std::vector<FileChange>& changes, const Objects& objects, std::string_view before,
               std::string_view after, const std::string& prefix) {
  if (before == after) return;
  // A folder's name ends in a slash here, which sorts as git does and tells it from a file of that name.
  std::map<std::string, std::pair<Entry, Entry>> both;
  for (const auto& [name, entry] : objects.entries(before)) both[entry.is_folder() ? name + "/" : name].first = entry;
  for (const auto& [name, entry] : objects.entries(after)) both[entry.is_folder() ? name + "/" : name].second = entry;
  for (const auto& [name, sides] : both) {
    if (name.ends_with('/')) {
      diff_into(changes, objects, sides.first.id, sides.second.id, prefix + name);
    } else if (sides.first != sides.second) {
      changes.push_back({prefix + name, prefix + name, sides.first, sides.second});
    }
  }
}

/// The share of the larger text that is in lines which both have, in percent.
int similarity(std::string_view left, std::string_view right) {
  std::unordered_map<std::string_view, int> unmatched;
  for (const std::string_view line : lines_of(left)) ++unmatched[line];
  std::size_t common = 0;
  for (const std::string_view line : lines_of(right)) {
    if (unmatched[line]-- > 0) common += line.size();
  }
  return static_cast<int>(common * 100 / std::max({left.size(), right.size(), std::size_t{1}}));
}

/// Leaves `removal` with neither side.
void join_as_rename(FileChange& removal, FileChange& addition, int percent) {
  addition.old_path = removal.path;
  addition.before = std::exchange(removal.before, {});
  addition.similarity = percent;
}

bool is_addition(const FileChange& change) { return !change.before && change.after.is_blob(); }

void join_edited_renames(const Objects& objects, std::vector<FileChange>& changes,
                         const std::multimap<std::string, FileChange*>& removals) {
  std::int64_t budget = rename_budget;
  for (FileChange& addition : changes) {
    if (!is_addition(addition) || removals.empty()) continue;
    const std::string text = objects.bytes(addition.after.id);
    FileChange* best = nullptr;
    int best_percent = 49;
    for (const auto& [id, removal] : removals) {
      budget -= std::ssize(text) + objects.find(id)["size"].integer() + 64;
      if (budget < 0) return;
      const int percent = removal->before ? similarity(objects.bytes(id), text) : 0;
      if (percent <= best_percent) continue;
      best = removal;
      best_percent = percent;
    }
    if (best != nullptr) join_as_rename(*best, addition, std::min(best_percent, 99));
  }
}

}  // namespace

bool is_path(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, '/');
  return parts.size() <= max_path_depth && path.size() <= 4096 && path.find('\0') == std::string_view::npos &&
         std::ranges::none_of(parts, [](std::string_view part) {
           return part.empty() || part == "." || part == ".." || equals_ignoring_case(part, ".git");
         });
}

Entry entry_at(const Objects& objects, std::string_view tree, std::string_view path) {
  Entry current{std::string(mode::folder), std::string(tree)};
  if (path.empty()) return current;
  for (const std::string_view name : split(path, '/')) {
    if (!current.is_folder()) return {};
    current = objects.entry(current.id, name);
  }
  return current;
}

std::vector<NamedEntry> list_tree(const Objects& objects, std::string_view tree) {
  std::vector<NamedEntry> all;
  list_into(all, objects, tree, "");
  return all;
}

std::optional<std::string> edit_tree(Objects& objects, std::string_view tree, const std::vector<NamedEntry>& edits) {
  std::map<std::string, Entry> members;
  for (auto& [name, entry] : objects.entries(tree)) members[name] = std::move(entry);
  std::map<std::string, std::vector<NamedEntry>> deeper;
  for (const auto& [path, entry] : edits) {
    const std::size_t slash = path.find('/');
    if (slash == std::string::npos) {
      members[path] = entry;
    } else {
      deeper[path.substr(0, slash)].push_back({path.substr(slash + 1), entry});
    }
  }
  for (const auto& [name, inner] : deeper) {
    Entry& member = members[name];
    if (member && !member.is_folder()) {
      if (std::ranges::any_of(inner, [](const NamedEntry& edit) { return !edit.entry.id.empty(); })) return {};
      continue;
    }
    const auto edited = edit_tree(objects, member.id, inner);
    if (!edited) return std::nullopt;
    member = {std::string(mode::folder), *edited == empty_tree ? "" : *edited};
  }
  std::vector<NamedEntry> entries;
  for (const auto& [name, entry] : members) {
    if (entry) entries.push_back({name, entry});
  }
  return objects.write_tree(std::move(entries));
}

std::vector<FileChange> diff_trees(const Objects& objects, std::string_view before, std::string_view after) {
  std::vector<FileChange> changes;
  diff_into(changes, objects, before, after, "");
  return changes;
}

std::vector<FileChange> diff_with_renames(const Objects& objects, std::string_view before, std::string_view after) {
  std::vector<FileChange> changes = diff_trees(objects, before, after);
  std::multimap<std::string, FileChange*> removals;
  for (FileChange& change : changes) {
    if (!change.after && change.before.is_blob()) removals.emplace(change.before.id, &change);
  }
  for (FileChange& change : changes) {
    const auto same = removals.lower_bound(change.after.id);
    if (!is_addition(change) || same == removals.end() || same->first != change.after.id) continue;
    join_as_rename(*same->second, change, 100);
    removals.erase(same);
  }
  join_edited_renames(objects, changes, removals);
  std::erase_if(changes, [](const FileChange& change) { return !change.before && !change.after; });
  return changes;
}

}  // namespace sandlot::git
