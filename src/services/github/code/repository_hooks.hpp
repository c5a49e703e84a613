#pragma once

#include <string>
#include <string_view>

#include "world/service.hpp"

/// What the rest of the service needs from a repository's code. A `repository` is its record.
namespace sandlot::github {

/// The id of the commit that a branch, a tag, "heads/x", "refs/tags/x", "HEAD" or an id (whole or not) names. Empty if
/// there is none.
std::string resolve_commit(const World& world, const Value& repository, std::string_view ref);
/// Empty if there is no such branch or tag.
std::string branch_head(const World& world, const Value& repository, std::string_view branch);
std::string tagged_commit(const World& world, const Value& repository, std::string_view tag);

/// A lightweight tag of a commit. False if git allows no such name; does nothing if the tag exists.
bool make_tag(Context& context, const Value& repository, std::string_view name, std::string_view commit);

/// The files directly in a folder at a ref, as a map from path to text.
Value read_folder(const World& world, const Value& repository, std::string_view ref, std::string_view folder);
/// As statuses and workflow runs show a commit: id, tree_id, message, timestamp, author and committer.
Value show_simple_commit(const World& world, const Value& repository, std::string_view commit);

}  // namespace sandlot::github
