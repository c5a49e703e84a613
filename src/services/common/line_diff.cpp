#include "services/common/line_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot {
namespace {

constexpr std::size_t context_lines = 3;
constexpr std::size_t steps_per_line = 256;
constexpr std::size_t max_steps = 20'000'000;

using Offset = std::ptrdiff_t;
using Symbols = std::span<const std::size_t>;

/// One of the two texts, with a number for each distinct line.
struct Side {
  std::vector<std::size_t> symbols;
  std::vector<bool> changed;
  std::vector<std::size_t> shared;  ///< The symbols that the other side has too, since only those can match
  std::vector<std::size_t> places;  ///< The line of each of those
};

/// Myers's search for a longest common subsequence, from both ends and in linear space.
class Matcher {
 public:
  Matcher(Side& left, Side& right)
      : left_(left),
        right_(right),
        steps_(static_cast<Offset>(std::min(max_steps, steps_per_line * (left.shared.size() + right.shared.size())))) {}

  void match(Symbols a, Symbols b) {
    for (; !a.empty() && !b.empty() && a.front() == b.front(); a = a.subspan(1), b = b.subspan(1)) keep(a[0], b[0]);
    for (; !a.empty() && !b.empty() && a.back() == b.back(); a = a.first(a.size() - 1), b = b.first(b.size() - 1)) {
      keep(a.back(), b.back());
    }
    if (a.empty() || b.empty()) return;
    const auto middle = find_middle(a, b);
    if (!middle) return;
    match(a.first(middle->first), b.first(middle->second));
    match(a.subspan(middle->first), b.subspan(middle->second));
  }

 private:
  /// How far the paths from one end have come, by diagonal.
  struct Front {
    explicit Front(Offset reach) : origin(reach + 1), furthest(static_cast<std::size_t>(2 * reach + 3), -1) {
      at(1) = 0;
    }
    Offset& at(Offset diagonal) { return furthest[static_cast<std::size_t>(origin + diagonal)]; }

    Offset origin;
    std::vector<Offset> furthest;
    Offset lost_low = 0;  ///< Diagonals that have left the grid
    Offset lost_high = 0;
  };
  using Point = std::pair<std::size_t, std::size_t>;

  void keep(const std::size_t& in_left, const std::size_t& in_right) {
    left_.changed[left_.places[static_cast<std::size_t>(&in_left - left_.shared.data())]] = false;
    right_.changed[right_.places[static_cast<std::size_t>(&in_right - right_.shared.data())]] = false;
  }

  /// A point that a shortest path passes half way. Nothing if no line is common, or the steps have run out.
  std::optional<Point> find_middle(Symbols a, Symbols b) {
    const Offset reach = (std::ssize(a) + std::ssize(b) + 1) / 2;
    Front forward(reach);
    Front backward(reach);
    for (Offset edits = 0; edits < reach && steps_ > 0; ++edits) {
      if (const auto met = advance(a, b, edits, forward, backward, false)) return met;
      if (const auto met = advance(a, b, edits, backward, forward, true)) return met;
    }
    return std::nullopt;
  }

  /// How many lines are equal from (x, y) on.
  Offset run_from(Symbols a, Symbols b, Offset x, Offset y, bool reversed) {
    const auto line = [&](Symbols side, Offset at) {
      return side[static_cast<std::size_t>(reversed ? std::ssize(side) - 1 - at : at)];
    };
    Offset run = 0;
    while (x + run < std::ssize(a) && y + run < std::ssize(b) && line(a, x + run) == line(b, y + run)) ++run;
    steps_ -= run + 1;
    return run;
  }

  std::optional<Point> advance(Symbols a, Symbols b, Offset edits, Front& own, Front& other, bool reversed) {
    const Offset width = std::ssize(a);
    const Offset height = std::ssize(b);
    const bool may_meet = ((width - height) % 2 == 0) == reversed;
    for (Offset k = own.lost_low - edits; k <= edits - own.lost_high; k += 2) {
      const bool down = k == -edits || (k != edits && own.at(k - 1) < own.at(k + 1));
      Offset x = down ? own.at(k + 1) : own.at(k - 1) + 1;
      x += run_from(a, b, x, x - k, reversed);
      own.at(k) = x;
      const Offset opposite = width - height - k;
      if (x > width) {
        own.lost_high += 2;
      } else if (x - k > height) {
        own.lost_low += 2;
      } else if (may_meet && opposite >= -edits && opposite <= edits) {
        const Offset theirs = other.at(opposite);
        if (theirs < 0 || theirs > width || theirs - opposite > height || x + theirs < width) continue;
        return Point(reversed ? theirs : x, reversed ? theirs - opposite : x - k);
      }
    }
    return std::nullopt;
  }

  Side& left_;
  Side& right_;
  Offset steps_;
};

std::pair<Side, Side> number_lines(const Lines& before, const Lines& after) {
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::vector<std::uint8_t> seen_in;
  const auto read = [&](const Lines& lines, std::uint8_t bit) {
    Side side;
    for (const std::string_view line : lines) {
      const auto [entry, is_new] = numbers.try_emplace(line, numbers.size());
      if (is_new) seen_in.push_back(0);
      seen_in[entry->second] |= bit;
      side.symbols.push_back(entry->second);
    }
    side.changed.assign(lines.size(), true);
    return side;
  };
  std::pair<Side, Side> sides;
  sides.first = read(before, 1);
  sides.second = read(after, 2);
  for (Side* side : {&sides.first, &sides.second}) {
    for (std::size_t at = 0; at < side->symbols.size(); ++at) {
      if (seen_in[side->symbols[at]] != 3) continue;
      side->shared.push_back(side->symbols[at]);
      side->places.push_back(at);
    }
  }
  return sides;
}

std::vector<LineEdit> edits_between(const Side& left, const Side& right) {
  std::vector<LineEdit> edits;
  for (std::size_t x = 0, y = 0; x < left.changed.size() || y < right.changed.size(); ++x, ++y) {
    LineEdit edit{x, x, y, y};
    while (x < left.changed.size() && left.changed[x]) edit.old_end = ++x;
    while (y < right.changed.size() && right.changed[y]) edit.new_end = ++y;
    if (edit.old_start != edit.old_end || edit.new_start != edit.new_end) edits.push_back(edit);
  }
  return edits;
}

/// Where repeated lines leave the place of an insertion or a deletion open, git takes the lowest.
std::vector<LineEdit> slide_down(const std::vector<LineEdit>& edits, const Side& left, const Side& right) {
  std::vector<LineEdit> slid;
  for (std::size_t index = 0; index < edits.size(); ++index) {
    LineEdit edit = edits[index];
    if (!slid.empty() && slid.back().old_end == edit.old_start) {
      edit.old_start = slid.back().old_start;
      edit.new_start = slid.back().new_start;
      slid.pop_back();
    }
    const std::size_t limit = index + 1 < edits.size() ? edits[index + 1].old_start : left.symbols.size();
    const auto repeats = [&] {
      if (edit.old_start == edit.old_end) return right.symbols[edit.new_start] == right.symbols[edit.new_end];
      return edit.new_start == edit.new_end && left.symbols[edit.old_start] == left.symbols[edit.old_end];
    };
    while (edit.old_end < limit && repeats()) {
      edit = {edit.old_start + 1, edit.old_end + 1, edit.new_start + 1, edit.new_end + 1};
    }
    slid.push_back(edit);
  }
  return slid;
}

std::string range_text(std::size_t start, std::size_t end) {
  if (end - start == 1) return std::to_string(end);
  return fmt::format("{},{}", start == end ? start : start + 1, end - start);
}

void append_marked(std::string& text, char mark, const Lines& lines, std::size_t start, std::size_t end) {
  for (std::size_t at = start; at < end; ++at) {
    text.append(1, mark).append(lines[at]);
    if (!lines[at].ends_with('\n')) text += "\n\\ No newline at end of file\n";
  }
}

/// Git follows a hunk's ranges with the last line above it that looks like the start of a definition.
class Headings {
 public:
  explicit Headings(const Lines& lines) : lines_(lines) {}

  /// `line` must not fall from one call to the next.
  std::string above(std::size_t line) {
    for (; read_ < line; ++read_) {
      const char first = lines_[read_].front();
      if (is_ascii_letter(first) || first == '_' || first == '$') last_ = trim(utf8::prefix(lines_[read_], 80));
    }
    return last_.empty() ? "" : " " + std::string(last_);
  }

 private:
  const Lines& lines_;
  std::size_t read_ = 0;
  std::string_view last_;
};

void append_hunk(std::string& text, std::span<const LineEdit> edits, const Lines& before, const Lines& after,
                 Headings& headings) {
  const std::size_t lead = std::min(context_lines, edits.front().old_start);
  const std::size_t tail = std::min(context_lines, before.size() - edits.back().old_end);
  std::size_t at = edits.front().old_start - lead;
  text += fmt::format("@@ -{} +{} @@{}\n", range_text(at, edits.back().old_end + tail),
                      range_text(edits.front().new_start - lead, edits.back().new_end + tail), headings.above(at));
  for (const LineEdit& edit : edits) {
    append_marked(text, ' ', before, at, edit.old_start);
    append_marked(text, '-', before, edit.old_start, edit.old_end);
    append_marked(text, '+', after, edit.new_start, edit.new_end);
    at = edit.old_end;
  }
  append_marked(text, ' ', before, at, at + tail);
}

void append_lines(std::string& text, const Lines& lines, std::size_t start, std::size_t end) {
  for (std::size_t at = start; at < end; ++at) text += lines[at];
}

/// One side of a merge, whose edits are taken in order.
struct Revision {
  Revision(const Lines& base, std::string_view text) : lines(lines_of(text)), edits(diff_lines(base, lines)) {}

  std::size_t next_start() const { return taken < edits.size() ? edits[taken].old_start : SIZE_MAX; }

  /// What the edits taken since the last call make of `base[start, end)`; nothing if there were none.
  std::optional<std::string> apply(const Lines& base, std::size_t start, std::size_t end) {
    if (applied == taken) return std::nullopt;
    std::string text;
    for (; applied < taken; ++applied) {
      append_lines(text, base, start, edits[applied].old_start);
      append_lines(text, lines, edits[applied].new_start, edits[applied].new_end);
      start = edits[applied].old_end;
    }
    append_lines(text, base, start, end);
    return text;
  }

  Lines lines;
  std::vector<LineEdit> edits;
  std::size_t taken = 0;
  std::size_t applied = 0;
};

}  // namespace

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

std::vector<LineEdit> diff_lines(const Lines& before, const Lines& after) {
  auto [left, right] = number_lines(before, after);
  Matcher(left, right).match(left.shared, right.shared);
  return slide_down(edits_between(left, right), left, right);
}

UnifiedDiff unified_diff(std::string_view before, std::string_view after) {
  const Lines old_lines = lines_of(before);
  const Lines new_lines = lines_of(after);
  const std::vector<LineEdit> edits = diff_lines(old_lines, new_lines);
  UnifiedDiff diff;
  Headings headings(old_lines);
  std::size_t first = 0;
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const LineEdit& edit = edits[index];
    diff.deletions += edit.old_end - edit.old_start;
    diff.additions += edit.new_end - edit.new_start;
    append_lines(diff.added, new_lines, edit.new_start, edit.new_end);
    if (index + 1 < edits.size() && edits[index + 1].old_start - edit.old_end <= 2 * context_lines) continue;
    append_hunk(diff.hunks, std::span(edits).subspan(first, index + 1 - first), old_lines, new_lines, headings);
    first = index + 1;
  }
  return diff;
}

std::optional<std::string> merge_texts(std::string_view base, std::string_view ours, std::string_view theirs) {
  const Lines lines = lines_of(base);
  Revision left(lines, ours);
  Revision right(lines, theirs);
  const auto earlier = [&]() -> Revision& { return left.next_start() <= right.next_start() ? left : right; };
  std::string merged;
  std::size_t end = 0;
  for (std::size_t start = earlier().next_start(); start != SIZE_MAX; start = earlier().next_start()) {
    append_lines(merged, lines, end, start);
    for (end = start; earlier().next_start() <= end;) {
      Revision& side = earlier();
      end = std::max(end, side.edits[side.taken++].old_end);
    }
    const auto mine = left.apply(lines, start, end);
    const auto yours = right.apply(lines, start, end);
    if (mine && yours && *mine != *yours) return std::nullopt;
    merged += mine ? *mine : *yours;
  }
  append_lines(merged, lines, end, lines.size());
  return merged;
}

}  // namespace sandlot
