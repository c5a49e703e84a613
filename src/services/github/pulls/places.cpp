#include "services/github/pulls/places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/code/show.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/patch.hpp"
#include "services/github/pulls/pulls.hpp"

namespace sandlot::github {
namespace {

using Row = PullDiff::Row;

/// The number after a sign in a hunk's heading.
std::int64_t start_in(std::string_view heading, char sign) {
  const std::string_view rest = heading.substr(heading.find(sign) + 1);
  return parse_decimal(rest.substr(0, rest.find_first_of(", "))).value_or(0);
}

std::vector<Row> read_rows(std::string_view hunks) {
  std::vector<Row> rows;
  std::int64_t old_line = 0;
  std::int64_t new_line = 0;
  std::size_t hunk = 0;
  for (const std::string_view line : lines_of(hunks)) {
    const char mark = line.front();
    if (mark == '@') {
      old_line = start_in(line, '-');
      new_line = start_in(line, '+');
      hunk = rows.size();
    }
    rows.push_back({std::string(line), mark == ' ' || mark == '-' ? old_line++ : 0,
                    mark == ' ' || mark == '+' ? new_line++ : 0, hunk});
  }
  return rows;
}

std::int64_t line_on(const Row& row, const Value& side) { return side == "LEFT" ? row.old_line : row.new_line; }

/// 0, which is a heading's, if the diff does not show the line.
std::size_t position_of(const std::vector<Row>& rows, const Value& side, std::int64_t line) {
  if (line < 1 || (side != "LEFT" && side != "RIGHT")) return 0;
  const auto found = std::ranges::find(rows, line, [&](const Row& row) { return line_on(row, side); });
  return found == rows.end() ? 0 : static_cast<std::size_t>(found - rows.begin());
}

std::string hunk_down_to(const std::vector<Row>& rows, std::size_t position) {
  std::string text;
  for (std::size_t at = rows[position].hunk; at <= position; ++at) text += rows[at].text;
  text.pop_back();
  return text;
}

Misplaced unresolved(std::string_view field, std::string in_review) {
  return {fmt::format("pull_request_review_thread.{}", field), "could not be resolved", std::move(in_review)};
}

std::string start_of_diff(const Code& code, const Value& pull, std::string_view commit) {
  if (commit == head_sha(pull)) return pull["merge_base"].string();
  return git::merge_base(code.objects, pull["base"]["sha"].text(), commit);
}

/// Where a line of one text is in another; 0 if it was changed.
std::int64_t follow_line(const std::vector<LineEdit>& edits, std::int64_t line) {
  const auto index = static_cast<std::size_t>(line - 1);
  std::size_t moved = index;
  for (const LineEdit& edit : edits) {
    if (index < edit.old_start) break;
    if (index < edit.old_end) return 0;
    moved = index - edit.old_end + edit.new_end;
  }
  return static_cast<std::int64_t>(moved) + 1;
}

}  // namespace

bool is_part_of(const Code& code, const Value& pull, std::string_view commit) {
  return std::ranges::any_of(commits_of(code, pull), [&](const Value& each) { return each["id"] == commit; });
}

PullDiff::PullDiff(const Code& code, const Value& pull, std::string commit)
    : code_(code),
      commit_(std::move(commit)),
      changes_(file_changes(code, start_of_diff(code, pull, commit_), commit_)) {}

const git::FileChange* PullDiff::find_file(std::string_view path) const {
  const auto found = std::ranges::find(changes_, path, &git::FileChange::path);
  return found != changes_.end() ? &*found : nullptr;
}

const std::vector<Row>& PullDiff::rows_of(const git::FileChange& file) {
  const auto [entry, is_new] = rows_.try_emplace(file.path);
  if (is_new) entry->second = read_rows(git::diff_file(code_.objects, file).lines.hunks);
  return entry->second;
}

Result<Value, Misplaced> PullDiff::locate(const Value& given) {
  const git::FileChange* file = find_file(given["path"].text());
  if (file == nullptr) return unresolved("path", "Path could not be resolved");
  const Value place = Value::object({{"path", file->path}, {"commit_id", commit_}, {"subject_type", "line"}});
  if (equals_ignoring_case(given["subject_type"].text(), "file")) {
    return place.with(
        Value::object({{"subject_type", "file"}, {"diff_hunk", ""}, {"side", "RIGHT"}, {"line", 1}, {"position", 1}}));
  }
  const std::vector<Row>& rows = rows_of(*file);
  Value side = given["side"].is_null() ? Value("RIGHT") : given["side"];
  std::size_t position = position_of(rows, side, given["line"].integer());
  if (given["line"].is_null()) {
    position = static_cast<std::size_t>(given["position"].integer());
    if (position >= rows.size() || rows[position].old_line + rows[position].new_line == 0) {
      return unresolved("position", "Position could not be resolved");
    }
    side = rows[position].new_line == 0 ? "LEFT" : "RIGHT";
  }
  if (position == 0) return unresolved("line", "Line could not be resolved");

  const Value& start_line = given["start_line"];
  const Value start_side = only_if(!start_line.is_null(), given["start_side"].is_null() ? side : given["start_side"]);
  if (!start_line.is_null()) {
    const std::size_t start = position_of(rows, start_side, start_line.integer());
    if (start == 0 || start >= position || rows[start].hunk != rows[position].hunk) {
      const std::string why =
          start >= position ? "must precede the end line." : "must be part of the same hunk as the line.";
      return Misplaced{"pull_request_review_thread.start_line", why, "Start line " + why};
    }
  }
  return place.with(compact({{"diff_hunk", hunk_down_to(rows, position)},
                             {"side", side},
                             {"line", line_on(rows[position], side)},
                             {"position", position},
                             {"start_side", start_side},
                             {"start_line", start_line},
                             {"blob", side == "LEFT" ? file->before.id : file->after.id}}));
}

Value PullDiff::follow(const Value& place) {
  const git::FileChange* file = find_file(place["path"].text());
  if (file == nullptr) return {};
  if (place["subject_type"] == "file") return place;
  const std::string then = code_.objects.bytes(place["blob"].text());
  const std::string now = code_.objects.bytes(place["side"] == "LEFT" ? file->before.id : file->after.id);
  const std::vector<LineEdit> edits = diff_lines(lines_of(then), lines_of(now));
  const std::int64_t line = follow_line(edits, place["line"].integer());
  const std::size_t position = position_of(rows_of(*file), place["side"], line);
  const Value start_line = place["start_side"] == place["side"]
                               ? Value(follow_line(edits, place["start_line"].integer()))
                               : place["start_line"];
  if (position == 0 || start_line == 0) return {};
  return Value::object({{"position", position}, {"line", line}, {"start_line", start_line}});
}

}  // namespace sandlot::github
