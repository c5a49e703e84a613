#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/github/code/store.hpp"
#include "services/github/git/trees.hpp"

/// Commits and diffs in replies.
namespace sandlot::github {

/// For an address: everything but its slashes is escaped.
std::string escape_path(std::string_view path);
/// Below /git, for an object of a type.
std::string object_url(const Code& code, std::string_view type, std::string_view sha);

/// Whether Accept asks for one of GitHub's formats, such as "raw" or "diff".
bool accepts(const Context& context, std::string_view format);
Reply text_reply(std::string text, std::string_view format);
/// The diff between two commits, or the patches of `commits`, if Accept asks for either.
std::optional<Reply> as_diff_or_patch(const Context& context, const Code& code, std::string_view before,
                                      std::string_view after, std::span<const Value> commits);
/// In lines of 60.
std::string wrapped_base64(std::string_view bytes);

/// `{name, email, date}`.
Value show_signature(const Value& signature);
Value show_verification(const Value& object);
/// `commit` is a git object here and below. This is the git database's form of it.
Value show_git_commit(const Code& code, const Value& commit);
/// As lists show it: without `stats` and `files`.
Value show_commit(const World& world, const Code& code, const Value& commit);

/// What differs between two commits, with renames.
std::vector<git::FileChange> file_changes(const Code& code, std::string_view before, std::string_view after);
/// GitHub's "diff entry". Its addresses are of `commit`.
Value show_change(const Code& code, const git::FileChange& change, std::string_view commit);
/// `{total, additions, deletions}`.
Value show_stats(const Code& code, std::span<const git::FileChange> changes);

/// The page of a list that was asked for.
template <typename T>
std::span<const T> slice(const std::vector<T>& all, std::size_t skipped, std::size_t size) {
  const auto rest = std::span(all).subspan(std::min(skipped, all.size()));
  return rest.first(std::min(size, rest.size()));
}

}  // namespace sandlot::github
