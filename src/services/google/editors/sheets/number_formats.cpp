#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/editors/sheets/cells.hpp"

namespace sandlot::google::sheets {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t max_pattern_bytes = 255;
constexpr double max_serial_days = 2958465;  // 9999-12-31

/// Text to copy, or a run of the characters that stand for something.
struct Token {
  std::string text;
  bool is_literal = true;
};
using Section = std::vector<Token>;

Refusal cannot_follow(std::string_view pattern) {
  return unsupported(fmt::format("the number format {}", abbreviate(pattern, 100)));
}

std::string general(double number) {
  const bool is_whole = std::abs(number) < 1e15 && number == std::floor(number);
  return is_whole ? std::to_string(static_cast<std::int64_t>(number)) : fmt::format("{:.10G}", number);
}

std::string_view usual_pattern(std::string_view type) {
  if (type == "NUMBER") return "#,##0.00";
  if (type == "PERCENT") return "0.00%";
  if (type == "CURRENCY") return "\"$\"#,##0.00";
  if (type == "DATE") return "m/d/yyyy";
  if (type == "TIME") return "h:mm:ss AM/PM";
  return type == "DATE_TIME" ? "m/d/yyyy h:mm:ss" : "";
}

/// What stands between brackets: a currency's sign, or a colour.
std::string bracketed(std::string_view inside, std::string_view pattern) {
  if (inside.starts_with('$')) return std::string(inside.substr(1, inside.find('-') - 1));
  if (!is_listed(to_lower(inside), "black blue cyan green magenta red white yellow")) throw cannot_follow(pattern);
  return {};
}

Token take_token(std::string_view& rest, std::string_view pattern, bool is_moment) {
  const auto take = [&](std::size_t length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    return std::string(taken);
  };
  const char first = rest.front();
  if (first == '"' || first == '[') {
    take(1);
    const std::string inside = take(rest.find(first == '"' ? '"' : ']'));
    take(1);
    return {first == '"' ? inside : bracketed(inside, pattern)};
  }
  if (first == '\\' || first == '_' || first == '*') {
    const std::string next = take(utf8::prefix(rest, 2).size()).substr(1);
    return {first == '\\' ? next : first == '_' ? " " : ""};
  }
  if (is_moment && equals_ignoring_case(rest.substr(0, 5), "am/pm")) return {to_lower(take(5)), false};
  if (is_moment && is_listed(to_lower({&first, 1}), "y m d h s")) {
    return {to_lower(take(rest.find_first_not_of(first))), false};
  }
  if (first == (is_moment ? '0' : '?')) throw cannot_follow(pattern);
  if (first == '%' && !is_moment) return {take(1), false};
  if (!is_moment && (first == '0' || first == '#' || first == '.'))
    return {take(rest.find_first_not_of("0#,.")), false};
  return {take(1)};
}

/// For positive numbers, and then perhaps for negative ones and for zero.
std::vector<Section> read_sections(std::string_view pattern, bool is_moment) {
  if (pattern.size() > max_pattern_bytes) throw cannot_follow(pattern);
  std::vector<Section> sections(1);
  for (std::string_view rest = pattern; !rest.empty();) {
    if (rest.starts_with(';')) {
      rest.remove_prefix(1);
      sections.emplace_back();
    } else if (!rest.starts_with("??")) {
      sections.back().push_back(take_token(rest, pattern, is_moment));
    } else {
      rest.remove_prefix(2);
      sections.back().push_back({"  "});
    }
  }
  return sections;
}

/// `form` is like "#,##0.00".
std::string digits_of(double number, std::string_view form) {
  const std::string_view before = form.substr(0, form.find('.'));
  const std::string_view after = form.substr(std::min(before.size() + 1, form.size()));
  // Halves round away from zero, as they do on paper.
  const std::string text = fmt::format("{:.{}f}", std::nextafter(number, number + 1), after.size());
  std::string whole = text.substr(0, text.find('.'));
  std::string fraction = text.substr(std::min(whole.size() + 1, text.size()));
  while (fraction.ends_with('0') && after[fraction.size() - 1] == '#') fraction.pop_back();
  if (whole == "0") whole.clear();
  const auto least = static_cast<std::size_t>(std::ranges::count(before, '0'));
  if (whole.size() < least) whole.insert(0, least - whole.size(), '0');
  for (std::size_t place = whole.size(); before.find(',') != none && place > 3; place -= 3)
    whole.insert(place - 3, ",");
  return before.size() == form.size() ? whole : fmt::format("{}.{}", whole, fraction);
}

std::string format_amount(double number, std::string_view pattern) {
  const std::vector<Section> sections = read_sections(pattern, false);
  const std::size_t chosen = number < 0 && sections.size() > 1 ? 1 : number == 0 && sections.size() > 2 ? 2 : 0;
  const auto is_percent = [](const Token& token) { return !token.is_literal && token.text == "%"; };
  const double size = std::abs(number) * (std::ranges::any_of(sections[chosen], is_percent) ? 100 : 1);
  std::string text = number < 0 && chosen == 0 ? "-" : "";
  bool has_digits = false;
  for (const Token& token : sections[chosen]) {
    if (token.is_literal || is_percent(token)) {
      text += token.text;
      continue;
    }
    // Exponents, fractions and digits in groups all come to this.
    if (has_digits || token.text.ends_with(',')) throw cannot_follow(pattern);
    text += digits_of(size, token.text);
    has_digits = true;
  }
  return text;
}

std::string name_or_number(std::string_view names, unsigned position, unsigned number, std::size_t letters) {
  if (letters <= 2) return fmt::format("{:0{}}", number, letters);
  return std::string(split(names, ' ')[position].substr(0, letters == 3 ? 3 : letters == 5 ? 1 : none));
}

/// An "m" is a minute after an hour or before a second, and otherwise a month.
bool is_minute(const Section& tokens, std::size_t position) {
  char before = 0;
  for (std::size_t other = 0; other < tokens.size(); ++other) {
    if (tokens[other].is_literal || other == position) continue;
    if (other > position) return before == 'h' || tokens[other].text.front() == 's';
    before = tokens[other].text.front();
  }
  return before == 'h';
}

std::string format_moment(double serial, std::string_view pattern) {
  using namespace std::chrono;
  if (std::abs(serial) > max_serial_days) return general(serial);
  const sys_seconds moment = sys_days(year(1899) / 12 / 30) + seconds(std::llround(serial * 86400));
  const sys_days midnight = floor<days>(moment);
  const year_month_day date(midnight);
  const hh_mm_ss<seconds> clock(moment - midnight);
  const std::int64_t hour = clock.hours().count();
  const Section tokens = read_sections(pattern, true).front();
  const bool has_halves = std::ranges::find(tokens, "am/pm", &Token::text) != tokens.end();
  std::string text;
  for (std::size_t position = 0; position < tokens.size(); ++position) {
    const std::string& word = tokens[position].text;
    const auto padded = [&](std::int64_t number) { return fmt::format("{:0{}}", number, word.size() > 1 ? 2 : 1); };
    if (tokens[position].is_literal) {
      text += word;
    } else if (word == "am/pm") {
      text += hour < 12 ? "AM" : "PM";
    } else if (word.front() == 'y') {
      text += fmt::format("{:02}", static_cast<int>(date.year()) % (word.size() > 2 ? 10000 : 100));
    } else if (word.front() == 'd') {
      text += name_or_number("Sunday Monday Tuesday Wednesday Thursday Friday Saturday", weekday(midnight).c_encoding(),
                             static_cast<unsigned>(date.day()), word.size());
    } else if (word.front() == 'h') {
      text += padded(has_halves ? ((hour + 11) % 12) + 1 : hour);
    } else if (word.front() == 's') {
      text += padded(clock.seconds().count());
    } else if (is_minute(tokens, position)) {
      text += padded(clock.minutes().count());
    } else {
      const auto number = static_cast<unsigned>(date.month());
      text += name_or_number("January February March April May June July August September October November December",
                             number - 1, number, word.size());
    }
  }
  return text;
}

}  // namespace

std::string format_number(double number, const Value& format) {
  const std::string_view type = format["type"].text();
  const std::string_view pattern = format["pattern"].text().empty() ? usual_pattern(type) : format["pattern"].text();
  if (type == "SCIENTIFIC" && (pattern.empty() || pattern == "0.00E+00")) return fmt::format("{:.2E}", number);
  if (pattern.empty() || type == "TEXT" || is_listed(pattern, "General @")) return general(number);
  const bool looks_like_moment = pattern.find_first_of("0#\"") == none && pattern.find_first_of("ydh") != none;
  return looks_like_moment || is_listed(type, "DATE TIME DATE_TIME") ? format_moment(number, pattern)
                                                                     : format_amount(number, pattern);
}

}  // namespace sandlot::google::sheets
