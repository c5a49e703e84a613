#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <numeric>

#include "base/utf8.hpp"

namespace sandlot {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

/// Each invalid byte gets a number of its own, above all code points.
std::u32string code_points(std::string_view text) {
  std::u32string points;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t if_invalid = 0x110000U + static_cast<unsigned char>(text[offset]);
    points += utf8::decode(text, offset).value_or(if_invalid);
  }
  return points;
}

/// Whether a code point can move the cursor, start an escape sequence or reorder a line.
bool disturbs_terminal(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
  const bool direction_mark = c == 0x061C || c == 0x200E || c == 0x200F;
  const bool separator_or_override = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || direction_mark || separator_or_override;
}

std::string escape(char32_t c) {
  if (c == '\n') return "\\n";
  if (c == '\r') return "\\r";
  if (c == '\t') return "\\t";
  const auto number = static_cast<std::uint32_t>(c);
  return c < 0x80 ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
}

}  // namespace

std::optional<std::int64_t> parse_decimal(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return number;
}

bool is_listed(std::string_view word, std::string_view words) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (auto at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const auto end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

std::string to_upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), upper);
  return result;
}

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, [](char a, char b) { return a == b || lower(a) == lower(b); });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  pieces.reserve(4);
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) text += separator;
    text += piece;
  }
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  if (from.empty()) return std::string(text);
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  result += text;
  return result;
}

bool glob_matches(std::string_view pattern, std::string_view text) {
  // On a mismatch only the latest star takes one more character, so the time is at most the product of the lengths.
  std::size_t in_pattern = 0;
  std::size_t in_text = 0;
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  while (in_text < text.size()) {
    const bool more = in_pattern < pattern.size();
    if (more && pattern[in_pattern] == '*') {
      after_star = ++in_pattern;
      star_end = in_text;
    } else if (more && pattern[in_pattern] == '?') {
      ++in_pattern;
      utf8::decode(text, in_text);
    } else if (more && pattern[in_pattern] == text[in_text]) {
      ++in_pattern;
      ++in_text;
    } else if (after_star > 0) {
      utf8::decode(text, star_end);
      in_pattern = after_star;
      in_text = star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
  const std::u32string a = code_points(left);
  const std::u32string b = code_points(right);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  auto above = row;
  auto two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates) {
  const std::string lowered = to_lower(word);
  const std::size_t length = utf8::length(word);
  std::size_t to_beat = std::clamp<std::size_t>((length + 1) / 3, 1, 4) + 1;
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    const std::size_t candidate_length = utf8::length(candidate);
    const std::size_t longer = std::max(length, candidate_length);
    if (longer - std::min(length, candidate_length) >= to_beat) continue;
    const std::size_t distance = edit_distance(lowered, to_lower(candidate));
    if (distance >= to_beat || distance == longer) continue;
    to_beat = distance;
    best = candidate;
  }
  return best;
}

std::string suggest(std::string_view word, std::span<const std::string> candidates) {
  if (candidates.empty()) return {};
  if (const auto near = nearest(word, candidates)) return fmt::format("did you mean \"{}\"?", *near);
  const auto shown = candidates.first(std::min<std::size_t>(candidates.size(), 12));
  std::string hint = "choose from: " + join(shown, ", ");
  if (shown.size() < candidates.size()) hint += fmt::format(" and {} more", candidates.size() - shown.size());
  return hint;
}

std::string count_of(std::size_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with('s') || noun.ends_with('x') || noun.ends_with("ch") || noun.ends_with("sh")) {
    return fmt::format("{} {}es", count, noun);
  }
  const std::string_view stem = noun.substr(0, noun.size() - 1);
  if (noun.ends_with('y') && stem.find_last_of("aeiou") != stem.size() - 1) return fmt::format("{} {}ies", count, stem);
  return fmt::format("{} {}s", count, noun);
}

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    const auto code_point = utf8::decode(text, offset);
    if (!code_point) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[start]));
    } else if (disturbs_terminal(*code_point)) {
      result += escape(*code_point);
    } else {
      result += text.substr(start, offset - start);
    }
  }
  return result;
}

std::string abbreviate(std::string_view text, std::size_t limit) {
  if (utf8::prefix(text, limit).size() == text.size()) return std::string(text);
  return limit == 0 ? std::string() : std::string(utf8::prefix(text, limit - 1)) + "…";
}

}  // namespace sandlot
