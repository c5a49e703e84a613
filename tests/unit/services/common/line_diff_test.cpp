#include "services/common/line_diff.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "property.hpp"

namespace sandlot {
namespace {

std::string some_text() {
  std::string text;
  for (const char letter : *rc::gen::container<std::string>(rc::gen::inRange('a', 'e'))) text += {letter, '\n'};
  return text;
}

std::size_t longest_common(const Lines& left, const Lines& right) {
  std::vector<std::size_t> row(right.size() + 1);
  for (const std::string_view line : left) {
    const std::vector<std::size_t> above = row;
    for (std::size_t at = 0; at < right.size(); ++at) {
      row[at + 1] = line == right[at] ? above[at] + 1 : std::max(row[at], above[at + 1]);
    }
  }
  return row.back();
}

TEST_CASE("a diff changes the fewest lines, and leads from one text to the other") {
  check_property(
      [] {
        const std::string before = some_text();
        const std::string after = some_text();
        const std::size_t common = longest_common(lines_of(before), lines_of(after));
        const UnifiedDiff diff = unified_diff(before, after);
        RC_ASSERT(diff.deletions == lines_of(before).size() - common);
        RC_ASSERT(diff.additions == lines_of(after).size() - common);
        RC_ASSERT(merge_texts(before, before, after) == after);
        RC_ASSERT(merge_texts(before, after, after) == after);
      },
      1000);
}

TEST_CASE("texts that differ all over still get a correct diff") {
  std::string before;
  std::string after;
  for (int line = 0; line < 5000; ++line) {
    before += std::to_string(line) + "\n";
    after += std::to_string(line * 7919 % 5000) + "\n";
  }
  CHECK(merge_texts(before, before, after) == after);
}

TEST_CASE("hunks are as git prints them") {
  CHECK(unified_diff("", "a").hunks == "@@ -0,0 +1 @@\n+a\n\\ No newline at end of file\n");
  CHECK(unified_diff("def f():\n 1\n 2\n 3\n 4\n", "def f():\n 1\n 2\n 3\n 5\n").hunks ==
        "@@ -2,4 +2,4 @@ def f():\n  1\n  2\n  3\n- 4\n+ 5\n");
  CHECK(unified_diff("a\n", "a\n").hunks.empty());
}

TEST_CASE("edits merge unless they overlap or touch") {
  CHECK(merge_texts("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n") == "A\nb\nC\n");
  CHECK_FALSE(merge_texts("a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n"));
  CHECK_FALSE(merge_texts("a\n", "a\nb\n", "a\nc\n"));
}

}  // namespace
}  // namespace sandlot
