#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/github/git/objects.hpp"

/// Walking commits. Each walk stops as soon as its answer is known.
namespace sandlot::git {

/// Empty for a root.
std::string first_parent(const Value& commit);

/// The records of what `heads` reach and `base` does not, parents first. `base` may be empty.
std::vector<Value> commits_between(const Objects& objects, std::string_view base, std::span<const std::string> heads);
std::vector<Value> commits_between(const Objects& objects, std::string_view base, const std::string& head);

/// The common ancestors that are no ancestor of another, the latest first. None for unrelated histories.
std::vector<std::string> merge_bases(const Objects& objects, std::string_view left, std::string_view right);
/// The first of those, or empty.
std::string merge_base(const Objects& objects, std::string_view left, std::string_view right);
/// A commit counts as its own.
bool is_ancestor(const Objects& objects, std::string_view ancestor, std::string_view descendant);

/// Calls `visit(commit)` from the newest to the oldest while it returns true. With a path, it does so for the commits
/// that changed it, and leaves out the side of a merge that made no difference, as `git log -- PATH` does.
void walk_log(const Objects& objects, std::string_view head, std::string_view path,
              const std::function<bool(const Value& commit)>& visit);

}  // namespace sandlot::git
