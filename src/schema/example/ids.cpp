#include <fmt/core.h>

#include <algorithm>

#include "schema/example/pattern.hpp"
#include "schema/example/scalars.hpp"

namespace sandlot::schema::example {
namespace {

constexpr std::string_view uuid_pattern = "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}";

bool is_made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

std::string quoted(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

/// A pattern for identifiers that look like this one, with room for a million at least.
std::string pattern_like(std::string_view example) {
  if (example.size() == 36 && is_made_of(example, "0123456789abcdefABCDEF-")) return std::string(uuid_pattern);
  // Never 9 first: nineteen digits must still make a 64-bit integer.
  const auto digits = [](std::size_t count) {
    return fmt::format("[1-8][0-9]{{{}}}", std::max<std::size_t>(count, 7) - 1);
  };
  const std::size_t separator = example.find_last_of("_-:/");
  const std::size_t start = separator == std::string_view::npos ? 0 : separator + 1;
  const std::string prefix = quoted(example.substr(0, start));
  const std::string_view tail = example.substr(start);
  if (is_made_of(tail, "0123456789")) return prefix + digits(tail.size());
  const bool has_lower = std::ranges::any_of(tail, [](char c) { return c >= 'a' && c <= 'z'; });
  const bool has_upper = std::ranges::any_of(tail, [](char c) { return c >= 'A' && c <= 'Z'; });
  const std::string_view alphabet = is_made_of(tail, "0123456789abcdef") ? "0-9a-f"
                                    : has_lower && has_upper             ? "0-9A-Za-z"
                                    : has_upper                          ? "0-9A-Z"
                                                                         : "0-9a-z";
  return fmt::format("{}[{}]{{{}}}", prefix, alphabet, std::clamp<std::size_t>(tail.size(), 6, 64));
}

std::string pattern_for_format(std::string_view format) {
  if (format.empty()) return {};
  const Name name(format);
  if (name.has("uuid guid")) return std::string(uuid_pattern);
  if (name.has("email")) return "[a-z]{8}@example\\.com";
  if (name.has("uri url iri")) return "https://example\\.com/[a-z0-9]{10}";
  if (name.has("hostname domain")) return "[a-z]{8}\\.example\\.com";
  if (name.is("ipv_4 ip")) return "10\\.1[0-9]{2}\\.1[0-9]{2}\\.1[0-9]{2}";
  if (name.is("ipv_6")) return "2001:db8::[1-9a-f]{4}:[1-9a-f]{4}";
  if (name.is("byte base_64")) return "[A-Za-z0-9]{16}";
  if (name.is("snowflake")) return "[1-8][0-9]{17}";
  if (name.is("integer number decimal") || name.starts("int uint")) return "1[0-9]{8}";
  return {};
}

bool offer_text_ids(Trial& trial, const Spot& spot, std::int64_t serial) {
  const Outline& outline = trial.outline();
  const Name subject(spot.subject);
  const auto offer = [&](std::string_view pattern, std::size_t length = 12) {
    if (pattern.empty()) return false;
    const Spelling spelling{.seed = mix(spot.seed, static_cast<std::uint64_t>(serial)),
                            .length = allowed_length(outline, length),
                            .serial = static_cast<std::uint64_t>(serial - 1),
                            .series = mix(0, subject.text())};
    return trial.offer(spell(pattern, spelling));
  };
  const std::string_view format = outline.keywords["format"].text();
  if (format == "date" || format == "date-time") {
    const std::string time =
        format_time(std::chrono::sys_days{std::chrono::year{2020} / 1 / 1} + std::chrono::days(serial % 60'000));
    if (trial.offer(format == "date" ? time.substr(0, 10) : time)) return true;
  }
  if (offer(pattern_for_format(format))) return true;
  const Value& example = first_example(outline);
  const std::string shown = example.is_number() ? example.number_text() : example.string();
  const bool is_address = shown.find('@') != std::string::npos || shown.find("://") != std::string::npos;
  if (is_address && offer(pattern_for_format(shown.find("://") == std::string::npos ? "email" : "uri"))) return true;
  if (!is_address && !shown.empty() && offer(pattern_like(shown))) return true;
  const std::string_view pattern = outline.keywords["pattern"].text();
  if (offer(pattern) || offer(pattern, 24) || offer(pattern, 4)) return true;

  const Name field(spot.field);
  if (field.ends("uuid guid email url uri domain hostname") && offer(pattern_for_format(field.text()))) return true;
  const std::string stem = singular(subject.text()).substr(0, 24);
  if (field.ends("name slug key login username handle")) {
    if (trial.offer(fmt::format("{}-{}", stem.empty() ? "item" : stem, serial))) return true;
  } else if (!stem.empty() && offer(stem.substr(0, std::min<std::size_t>(stem.find('_'), 3)) + "_[0-9A-Za-z]{14}")) {
    return true;
  }
  return offer("[0-9a-z]+", 16) || offer("[0-9A-Z]+") || offer("[0-9]+");
}

}  // namespace

bool offer_ids(Trial& trial, const Spot& spot, std::int64_t serial) {
  const Outline& outline = trial.outline();
  serial = std::max<std::int64_t>(serial, 1);
  if (!outline.choices.empty()) return trial.offer(pick(static_cast<std::uint64_t>(serial - 1), outline.choices));
  const bool is_numeric = outline.type == Type::integer || outline.type == Type::number ||
                          (outline.type == Type::any && first_example(outline).is_number());
  if (is_numeric) return offer_numbers_near(trial, std::max(outline.keywords["multipleOf"].number(), 1.0), serial - 1);
  return (outline.type == Type::string || outline.type == Type::any) && offer_text_ids(trial, spot, serial);
}

}  // namespace sandlot::schema::example
