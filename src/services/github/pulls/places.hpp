#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "services/github/code/store.hpp"
#include "services/github/git/trees.hpp"

/// Where in a pull request's diff a comment is.
namespace sandlot::github {

/// Whether the commit is one of the pull request's.
bool is_part_of(const Code& code, const Value& pull, std::string_view commit);

/// Why a comment has no place.
struct Misplaced {
  std::string field;
  std::string message;    ///< For a comment by itself
  std::string in_review;  ///< For one that came with a review
};

/// A pull request's diff up to one of its commits.
class PullDiff {
 public:
  PullDiff(const Code& code, const Value& pull, std::string commit);

  /// From a request's `path` and its `line`, `side`, `start_line`, `start_side`, `position` or `subject_type`: those,
  /// with `diff_hunk`, `commit_id` and the `blob` that the line is of.
  Result<Value, Misplaced> locate(const Value& given);
  /// The `position`, `line` and `start_line` that an earlier place has now. Null if its lines have changed or left the
  /// diff.
  Value follow(const Value& place);

  /// A line of a patch. Its position is its index.
  struct Row {
    std::string text;
    std::int64_t old_line = 0;  ///< 0 where that side does not have it
    std::int64_t new_line = 0;
    std::size_t hunk = 0;  ///< The position of its hunk's heading
  };

 private:
  const git::FileChange* find_file(std::string_view path) const;
  const std::vector<Row>& rows_of(const git::FileChange& file);

  const Code& code_;
  std::string commit_;
  std::vector<git::FileChange> changes_;
  std::map<std::string, std::vector<Row>> rows_;
};

}  // namespace sandlot::github
