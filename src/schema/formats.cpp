#include "schema/formats.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/encoding.hpp"
#include "base/scan.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "schema/numbers.hpp"

namespace sandlot::schema {
namespace {

constexpr auto nowhere = std::string_view::npos;

bool is_hex(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
bool is_space(char c) { return static_cast<unsigned char>(c) <= ' ' || c == 0x7F; }

bool take_two_digits(std::string_view& text, std::string_view most) {
  const auto digits = text.substr(0, 2);
  text.remove_prefix(digits.size());
  return digits.size() == 2 && is_ascii_digit(digits[0]) && is_ascii_digit(digits[1]) && digits <= most;
}

bool is_date(std::string_view text) { return text.size() == 10 && parse_time(text).has_value(); }

/// RFC 3339, and the spellings of ISO 8601 that servers commonly take too: no seconds, no offset, "+0100", "+01".
bool is_date_time(std::string_view text) {
  if (!is_date(text.substr(0, 10))) return false;
  text.remove_prefix(10);
  if (!scan::take(text, "Tt ") || !take_two_digits(text, "23")) return false;
  if (!scan::take(text, ":") || !take_two_digits(text, "59")) return false;
  if (scan::take(text, ":")) {
    if (!take_two_digits(text, "60")) return false;
    if (scan::take(text, ".") && scan::take_digits(text).empty()) return false;
  }
  if (!scan::take(text, "+-")) return text.empty() || text == "Z" || text == "z";
  if (!take_two_digits(text, "23")) return false;
  if (text.empty()) return true;
  scan::take(text, ":");
  return take_two_digits(text, "59") && text.empty();
}

bool is_uuid(std::string_view text) {
  if (text.size() != 36) return false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at == 8 || at == 13 || at == 18 || at == 23 ? text[at] != '-' : !is_hex(text[at])) return false;
  }
  return true;
}

bool is_email(std::string_view text) {
  const auto at = text.rfind('@');
  if (at == nowhere || at == 0) return false;
  const auto local = text.substr(0, at);
  const auto domain = text.substr(at + 1);
  const bool quoted = local.size() > 1 && local.starts_with('"') && local.ends_with('"');
  const auto separates = [](char c) { return is_space(c) || c == '<' || c == '>' || c == ','; };
  if (!quoted && std::ranges::any_of(local, [&](char c) { return separates(c) || c == '@'; })) return false;
  return !domain.empty() &&
         std::ranges::none_of(domain, [&](char c) { return separates(c) || c == ';' || c == '/'; }) &&
         !domain.starts_with('.') && !domain.ends_with('.') && domain.find("..") == nowhere;
}

/// Also a path from the root, and characters that should have been escaped, as in a template.
bool is_uri(std::string_view text) {
  if (text.empty() || std::ranges::any_of(text, is_space)) return false;
  if (text.starts_with('/')) return true;
  const auto in_scheme = [](char c) { return is_ascii_letter(c) || is_hex(c) || c == '+' || c == '-' || c == '.'; };
  const auto colon = text.find(':');
  return colon != nowhere && is_ascii_letter(text.front()) && std::ranges::all_of(text.substr(0, colon), in_scheme);
}

bool is_ipv4(std::string_view text) {
  for (int part = 0; part < 4; ++part) {
    if (part > 0 && !scan::take(text, ".")) return false;
    const auto digits = scan::take_digits(text);
    if (digits.empty() || digits.size() > 3 || (digits.size() == 3 && digits > "255")) return false;
  }
  return text.empty();
}

/// How many groups of 16 bits the text spells; 9 if it is malformed.
std::size_t count_groups(std::string_view text, bool ends_address) {
  if (text.empty()) return 0;
  auto groups = split(text, ':');
  const bool ends_in_ipv4 = ends_address && is_ipv4(groups.back());
  if (ends_in_ipv4) groups.pop_back();
  for (const auto group : groups) {
    if (group.empty() || group.size() > 4 || !std::ranges::all_of(group, is_hex)) return 9;
  }
  return groups.size() + (ends_in_ipv4 ? 2 : 0);
}

bool is_ipv6(std::string_view text) {
  const auto gap = text.find("::");
  if (gap == nowhere) return count_groups(text, true) == 8;
  return count_groups(text.substr(0, gap), false) + count_groups(text.substr(gap + 2), true) < 8;
}

/// Either alphabet, padded or not, and broken into lines or not.
bool is_base64(std::string_view text) {
  std::string joined(text);
  std::erase_if(joined, [](char c) { return c == '\r' || c == '\n'; });
  return from_base64(joined).has_value();
}

template <bool (*Accepts)(std::string_view)>
bool as_text(const Value& value) {
  return Accepts(value.text());
}

template <typename Integer>
bool in_range_of(const Value& value) {
  return compare_numbers(value, std::numeric_limits<Integer>::min()) >= 0 &&
         compare_numbers(value, std::numeric_limits<Integer>::max()) <= 0;
}

constexpr std::array<Format, 10> formats{{
    {"date", Value::Kind::string, as_text<is_date>, "a date, such as 2026-01-31"},
    {"date-time", Value::Kind::string, as_text<is_date_time>, "a date and time, such as 2026-01-31T09:00:00Z"},
    {"uuid", Value::Kind::string, as_text<is_uuid>, "a UUID"},
    {"email", Value::Kind::string, as_text<is_email>, "an email address"},
    {"uri", Value::Kind::string, as_text<is_uri>, "a URI, such as https://example.com/page"},
    {"ipv4", Value::Kind::string, as_text<is_ipv4>, "an IPv4 address"},
    {"ipv6", Value::Kind::string, as_text<is_ipv6>, "an IPv6 address"},
    {"byte", Value::Kind::string, as_text<is_base64>, "in base64"},
    {"int32", Value::Kind::number, in_range_of<std::int32_t>, "from -2147483648 to 2147483647"},
    {"int64", Value::Kind::number, in_range_of<std::int64_t>, "from -9223372036854775808 to 9223372036854775807"},
}};

}  // namespace

const Format* find_format(std::string_view name) {
  for (const Format& format : formats) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

}  // namespace sandlot::schema
