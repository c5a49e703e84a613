#include "services/github/git/history.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "services/github/git/trees.hpp"

namespace sandlot::git {
namespace {

constexpr unsigned from_left = 1;
constexpr unsigned from_right = 2;
constexpr unsigned settled = 4;  ///< Of no more interest, and nor are its ancestors

/// Hands marks down from commits to their parents. A commit comes up after all of its marked descendants, so its marks
/// are final by then.
class Painter {
 public:
  explicit Painter(const Objects& objects) : objects_(objects) {}

  void paint(std::string_view id, unsigned marks) {
    const Value commit = objects_.find(id, "commit");
    if (commit.is_null()) return;
    const auto [entry, is_new] = pending_.try_emplace({commit["generation"].integer(), std::string(id)}, 0);
    if (!is_new && (entry->second & settled) == 0) --unsettled_;
    entry->second |= marks;
    if ((entry->second & settled) == 0) ++unsettled_;
  }

  /// Calls `visit(commit)` for each that has just the marks that are `sought`. It returns the marks for the parents.
  void run(unsigned sought, const std::function<unsigned(const Value&)>& visit) {
    while (unsettled_ > 0) {
      const auto next = pending_.extract(pending_.begin());
      if ((next.mapped() & settled) == 0) --unsettled_;
      const Value commit = objects_.find(next.key().second);
      const unsigned marks = next.mapped() == sought ? visit(commit) : next.mapped();
      if (marks != sought && can_jump(commit)) {
        paint(commit["jump"].text(), marks);
      } else {
        for (const Value& parent : commit["parents"].items()) paint(parent.text(), marks);
      }
    }
  }

 private:
  /// No merge lies between a commit and its `jump`. If no other mark can reach those between, they would only hand on
  /// its own.
  bool can_jump(const Value& commit) const {
    if (commit["jump"].is_null()) return false;
    return pending_.empty() ||
           objects_.find(commit["jump"].text())["generation"].integer() >= pending_.begin()->first.first;
  }

  const Objects& objects_;
  std::map<std::pair<std::int64_t, std::string>, unsigned, std::greater<>> pending_;
  std::size_t unsettled_ = 0;
};

}  // namespace

std::string first_parent(const Value& commit) {
  return commit["parents"].size() == 0 ? std::string() : commit["parents"].items().front().string();
}

std::vector<Value> commits_between(const Objects& objects, std::string_view base, std::span<const std::string> heads) {
  Painter painter(objects);
  painter.paint(base, settled);
  for (const std::string& head : heads) painter.paint(head, from_right);
  std::vector<Value> commits;
  painter.run(from_right, [&](const Value& commit) {
    commits.push_back(commit);
    return from_right;
  });
  std::ranges::reverse(commits);
  return commits;
}

std::vector<Value> commits_between(const Objects& objects, std::string_view base, const std::string& head) {
  return commits_between(objects, base, std::span(&head, 1));
}

std::vector<std::string> merge_bases(const Objects& objects, std::string_view left, std::string_view right) {
  Painter painter(objects);
  painter.paint(left, from_left);
  painter.paint(right, from_right);
  std::vector<std::string> bases;
  painter.run(from_left | from_right, [&](const Value& commit) {
    bases.push_back(commit["id"].string());
    return settled;
  });
  return bases;
}

std::string merge_base(const Objects& objects, std::string_view left, std::string_view right) {
  const std::vector<std::string> bases = merge_bases(objects, left, right);
  return bases.empty() ? std::string() : bases.front();
}

bool is_ancestor(const Objects& objects, std::string_view ancestor, std::string_view descendant) {
  return !ancestor.empty() && merge_base(objects, ancestor, descendant) == ancestor;
}

void walk_log(const Objects& objects, std::string_view head, std::string_view path,
              const std::function<bool(const Value& commit)>& visit) {
  // A world's clock often stands still, so the generation must order commits of one instant.
  std::set<std::tuple<std::int64_t, std::int64_t, std::string>, std::greater<>> pending;
  std::set<std::string> seen;
  const auto add = [&](const Value& id) {
    const Value commit = objects.find(id.text(), "commit");
    if (commit.is_null() || !seen.insert(id.string()).second) return;
    pending.emplace(commit["committer"]["seconds"].integer(), commit["generation"].integer(), id.string());
  };
  const auto at_path = [&](const Value& id) { return entry_at(objects, objects.tree_of(id.text()), path); };
  for (add(head); !pending.empty();) {
    const Value commit = objects.find(std::get<2>(pending.extract(pending.begin()).value()));
    const auto parents = commit["parents"].items();
    if (!path.empty()) {
      const Entry own = at_path(commit["id"]);
      const auto same = std::ranges::find(parents, own, at_path);
      if (same != parents.end()) add(*same);
      if (same != parents.end() || (parents.empty() && !own)) continue;
    }
    if (!visit(commit)) return;
    for (const Value& parent : parents) add(parent);
  }
}

}  // namespace sandlot::git
