#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "services/github/code/store.hpp"

/// The one way in which a call moves a ref, so that no route passes by a branch's protection or a check.
namespace sandlot::github {

/// A record of each such move, whichever route made it.
const Collection& pushes();

/// From `release` on, the move is a side effect of what was asked for. `cleanup` deletes a merged branch.
enum class Via : std::uint8_t {
  contents,
  refs,
  merge,
  pull_request,
  update_branch,
  rename,
  release,
  creation,
  cleanup
};

inline constexpr std::array<std::string_view, 9> via_names = {
    "contents", "refs", "merge", "pull_request", "update_branch", "rename", "release", "creation", "cleanup"};
inline constexpr const char* via_vocabulary = "route of a push";

struct Push {
  std::string ref;
  std::string after;  ///< Empty to delete the ref
  Via via = Via::refs;
  std::string lead_in;  ///< What a refusal's message starts with
};

/// Refuses what the branch's protection or the token forbids, and then does `apply_push`.
void push(Context& context, Code& code, const Push& move);
/// Moves the ref, records that, tells the app, and lets pull requests, issues and workflows follow.
void apply_push(Transaction& tx, Code& code, std::string_view pusher, const Push& move);

/// Writes and records a commit that the caller asked for.
std::string make_commit(Context& context, Code& code, const git::NewCommit& commit);
/// Likewise for a merge of `head` into `base`. Nothing if they conflict.
std::optional<std::string> make_merge_commit(Context& context, Code& code, const std::string& base,
                                             const std::string& head, std::string message);

}  // namespace sandlot::github
