#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/github/git/objects.hpp"
#include "world/service.hpp"

/// A repository's objects and refs in a world, and the records from which checks read them.
namespace sandlot::github {

inline constexpr std::string_view heads_prefix = "refs/heads/";
inline constexpr std::string_view tags_prefix = "refs/tags/";

/// Hidden. A repository shares them with its forks, as on GitHub.
const Collection& git_objects();
/// These three are by `key_in(the repository's id, the whole ref)`, and have `ref` and `sha`. The last is hidden.
/// Branches have the index "sha".
const Collection& branches();
const Collection& tags();
const Collection& other_refs();
/// By `key_in(the repository's id, sha)`.
const Collection& commits();
/// The files of every branch, by `key_in(the repository's id, "BRANCH:PATH")`.
const Collection& files();

struct Code {
  Code(const World& world, Value record);

  std::int64_t id() const { return repository["id"].integer(); }
  std::string_view default_branch() const { return repository["default_branch"].text(); }

  Value repository;
  git::Objects objects;
};

/// Of the call's repository. The second needs write access.
Code find_code(const Context& context);
Code find_code_to_change(const Context& context);
/// Refuses with 409 if the repository has no branch.
void require_commits(const World& world, const Code& code);
/// Stores the objects that were written to `code.objects`. `set_ref` and `record_commit` do so too.
void keep_objects(Transaction& tx, Code& code);

inline std::string branch_ref(std::string_view branch) { return std::string(heads_prefix).append(branch); }
/// Empty if the ref is no branch.
std::string_view branch_in(std::string_view ref);
/// What a whole ref points at; empty if there is none.
std::string read_ref(const World& world, std::int64_t repo_id, std::string_view ref);
/// The records of the refs that start so, by name.
std::vector<Value> refs_under(const World& world, std::int64_t repo_id, std::string_view prefix);
/// Whether a new ref may have this whole name: git allows it, and it is neither below nor above another.
bool is_free_ref_name(const World& world, std::int64_t repo_id, std::string_view ref);
/// The object that a ref or an id names, with "~N" and "^" after it if need be. Empty if there is none.
std::string resolve_object(const World& world, const Code& code, std::string_view name);
/// Likewise, through any tags to a commit.
std::string resolve_commit(const World& world, const Code& code, std::string_view name);

/// Where a branch at `commit` left the default one. Empty if they have nothing in common.
std::string branch_point(const World& world, const Code& code, std::string_view commit);
/// Moves, makes or (for an empty `sha`) deletes a ref, with no checks and no consequences. Calls use `push`.
void set_ref(Transaction& tx, Code& code, std::string_view ref, std::string_view sha, Authorship authorship);

/// What differs between two commits, for checks. Either may be empty.
struct Changes {
  std::vector<std::string> paths;  ///< Both of a rename
  std::string added_text;
};
Changes changes_between(const Code& code, std::string_view before, std::string_view after);

/// The commit's record in `commits()`, which is made if this repository has none.
Value record_commit(Transaction& tx, Code& code, std::string_view sha, std::string_view creator, Authorship authorship);

/// The name and address under which a user commits.
Value signature_of(const World& world, std::string_view login, Time time);
/// Whose address it is; empty if nobody's.
std::string login_for(const World& world, const Value& signature);
/// From the `name`, `email` and `date` in an argument, with what it lacks from `fallback`.
Value read_signature(const Value& given, const Value& fallback);

}  // namespace sandlot::github
