#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "world/collection.hpp"

/// Git's objects, under the ids that git gives them. Nothing here knows GitHub.
namespace sandlot::git {

namespace mode {
inline constexpr std::string_view file = "100644";
inline constexpr std::string_view executable = "100755";
inline constexpr std::string_view link = "120000";
inline constexpr std::string_view folder = "040000";
inline constexpr std::string_view submodule = "160000";
}  // namespace mode

inline constexpr std::string_view no_id = "0000000000000000000000000000000000000000";
inline constexpr std::string_view empty_tree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/// Forty hexadecimal digits in lower case.
bool is_id(std::string_view text);
/// Whether `git check-ref-format` would take this after "refs/heads/".
bool is_ref_name(std::string_view name);

/// A member of a tree. One without an id stands for nothing.
struct Entry {
  std::string mode;
  std::string id;

  explicit operator bool() const { return !id.empty(); }
  bool operator==(const Entry&) const = default;
  bool is_folder() const { return mode == mode::folder; }
  bool is_blob() const { return !id.empty() && !is_folder() && mode != mode::submodule; }
  std::string_view type() const { return is_folder() ? "tree" : is_blob() ? "blob" : "commit"; }
};

struct NamedEntry {
  std::string path;
  Entry entry;
};

/// `{name, email, seconds, offset}`, the last like "+0200". The name and address lose what git would strip.
Value signature(std::string_view name, std::string_view email, std::int64_t seconds, std::string_view offset = "+0000");

struct NewCommit {
  std::string tree;
  std::vector<std::string> parents;
  Value author;
  Value committer;
  std::string message;  ///< Stored as it is, with or without a last newline
  std::string gpg_signature;
};

/// The objects that a repository shares with its forks. It is a value: writing changes this copy alone, so a merge can
/// be tried and forgotten.
///
/// Each record has `type` and `id`. A blob has `size` and its packed bytes; a commit `tree`, `parents`, `author`,
/// `committer`, `message`, `generation` (above that of every ancestor), `count` (of its history) and `jump` (an
/// ancestor with no merge in between, if any); a tag `object`, `object_type`, `tag`, `tagger` and `message`.
class Objects {
 public:
  Objects() = default;
  Objects(Records records, std::string key_prefix) : records_(std::move(records)), prefix_(std::move(key_prefix)) {}

  /// Null if there is none, or it is of another type.
  Value find(std::string_view id, std::string_view type = {}) const;
  /// The one id that starts so, with four digits or more in either case; otherwise empty.
  std::string expand(std::string_view start) const;
  /// The first object that is no tag, following tags. Null if there is none.
  Value peel(std::string_view id) const;

  std::string bytes(std::string_view blob) const;
  /// In git's order, with their names for paths.
  std::vector<NamedEntry> entries(std::string_view tree) const;
  /// Stands for nothing if the tree has no such name.
  Entry entry(std::string_view tree, std::string_view name) const;
  /// The empty tree if there is no such commit.
  std::string tree_of(std::string_view commit) const;

  // Each returns the id. What an object refers to must exist, but for a submodule's commit.
  std::string write_blob(std::string_view bytes);
  /// Refuses as unsupported a tree so deep or so large, once written out, that walking it would not end soon.
  std::string write_tree(std::vector<NamedEntry> entries);
  std::string write_commit(const NewCommit& commit);
  std::string write_tag(std::string_view name, std::string_view object, const Value& tagger, std::string_view message);

  /// The keys and records that are new since the last call.
  std::vector<Member> take_written() { return std::exchange(written_, {}); }

 private:
  std::string write(std::string_view type, std::string_view content, const Value& fields);

  Records records_;
  std::string prefix_;
  std::vector<Member> written_;
};

}  // namespace sandlot::git
