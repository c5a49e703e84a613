#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Differences between texts, line by line, in time proportional to their length.
namespace sandlot {

/// Views of the text, each with its newline. The last may have none.
using Lines = std::vector<std::string_view>;
Lines lines_of(std::string_view text);

/// Lines `[old_start, old_end)` give way to `[new_start, new_end)`. They count from 0.
struct LineEdit {
  std::size_t old_start = 0;
  std::size_t old_end = 0;
  std::size_t new_start = 0;
  std::size_t new_end = 0;
};

/// In order, with an unchanged line between any two. They change the fewest lines, unless finding those would take too
/// long: what is left is then replaced whole.
std::vector<LineEdit> diff_lines(const Lines& before, const Lines& after);

struct UnifiedDiff {
  std::string hunks;  ///< As git prints them, with three lines of context and no file header
  std::string added;  ///< The new lines alone
  std::size_t additions = 0;
  std::size_t deletions = 0;
};
UnifiedDiff unified_diff(std::string_view before, std::string_view after);

/// `base` with the changes of both sides. Nothing if they differ where they overlap or touch.
std::optional<std::string> merge_texts(std::string_view base, std::string_view ours, std::string_view theirs);

}  // namespace sandlot
