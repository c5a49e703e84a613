#include "schema/example/spot.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sandlot::schema::example {
namespace {

bool any_alternative(std::string_view alternatives, const auto& test) {
  while (!alternatives.empty()) {
    const std::size_t end = std::min(alternatives.find(' '), alternatives.size());
    if (test(alternatives.substr(0, end))) return true;
    alternatives.remove_prefix(std::min(end + 1, alternatives.size()));
  }
  return false;
}

bool stands_at(std::string_view text, std::size_t start, std::string_view words) {
  const std::size_t end = start + words.size();
  return (start == 0 || text[start - 1] == '_') && (end == text.size() || text[end] == '_');
}

}  // namespace

// SplitMix64's finalizer.
std::uint64_t mix(std::uint64_t seed, std::uint64_t number) {
  std::uint64_t bits = seed * 0xD1342543DE82EF95U + (number + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

// FNV-1a: `stable_hash` would cost more than all the rest of a property.
std::uint64_t mix(std::uint64_t seed, std::string_view label) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char c : label) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
  return mix(seed, hash);
}

Name::Name(std::string_view name) {
  char before = ' ';
  for (std::size_t at = 0; at < name.size(); before = name[at++]) {
    const char c = name[at];
    if (!is_ascii_upper(c) && !is_ascii_lower(c) && !is_ascii_digit(c)) continue;
    const bool ends_capitals = at + 1 < name.size() && is_ascii_lower(name[at + 1]) && name.substr(at + 1) != "s";
    const bool continues = is_ascii_digit(c)   ? is_ascii_digit(before)
                           : is_ascii_upper(c) ? is_ascii_upper(before) && !ends_capitals
                                               : is_ascii_lower(before) || is_ascii_upper(before);
    if (!continues && !text_.empty()) text_ += '_';
    text_ += is_ascii_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  }
}

bool Name::is(std::string_view alternatives) const {
  return any_alternative(alternatives, [&](std::string_view words) { return text_ == words; });
}

bool Name::has(std::string_view alternatives) const {
  return any_alternative(alternatives, [&](std::string_view words) {
    for (std::size_t at = text_.find(words); at != std::string::npos; at = text_.find(words, at + 1)) {
      if (stands_at(text_, at, words)) return true;
    }
    return false;
  });
}

bool Name::starts(std::string_view alternatives) const {
  return any_alternative(
      alternatives, [&](std::string_view words) { return text_.starts_with(words) && stands_at(text_, 0, words); });
}

bool Name::ends(std::string_view alternatives) const {
  // Most names end in none of them, which one search for their last word shows.
  if (alternatives.find(std::string_view(text_).substr(text_.rfind('_') + 1)) == std::string_view::npos) return false;
  return any_alternative(alternatives, [&](std::string_view words) {
    return text_.ends_with(words) && stands_at(text_, text_.size() - words.size(), words);
  });
}

std::string singular(std::string_view name) {
  if (name.ends_with("ies")) return std::string(name.substr(0, name.size() - 3)) + 'y';
  if (name.ends_with("sses") || name.ends_with("xes") || name.ends_with("ches")) {
    name.remove_suffix(2);
  } else if (name.ends_with('s') && !name.ends_with("ss") && !name.ends_with("us")) {
    name.remove_suffix(1);
  }
  return std::string(name);
}

Spot::Spot(const Invention& invention)
    : seed(mix(invention.seed, invention.field)),
      record_seed(invention.seed),
      now(invention.now),
      lifelike(invention.style == Invention::Style::lifelike),
      direction(invention.direction),
      field(invention.field),
      subject(invention.subject),
      prefers_null(!field.empty()) {}

bool Spot::has_neighbour(std::string_view alternatives) const {
  return record != nullptr && std::ranges::any_of(record->properties, [&](const Property& property) {
           return Name(property.name).is(alternatives);
         });
}

Spot Spot::property(std::string_view name) const {
  Spot spot = *this;
  spot.seed = mix(seed, name);
  spot.field = name;
  spot.prefers_null = true;
  spot.is_root = false;
  spot.is_reference = false;
  return spot;
}

Spot Spot::item(std::size_t position) const {
  Spot spot = *this;
  spot.seed = mix(seed, position);
  if (position > 0) spot.record_seed = mix(record_seed, position);
  spot.prefers_null = false;
  return spot;
}

Spot Spot::varied(unsigned by) const {
  if (by == 0) return *this;
  Spot spot = *this;
  spot.variation += by;
  spot.seed = mix(~seed, by);
  spot.record_seed = mix(~record_seed, by);
  return spot;
}

Spot Spot::inside(const Outline& outline) const {
  Spot spot = *this;
  spot.record = &outline;
  if (subject.empty()) spot.subject = outline.name;
  if (field.empty()) return spot;
  const Name name(field);
  if (name.is("data attributes properties fields result results") || name.ends("address") ||
      name.text() == singular(Name(subject).text())) {
    return spot;
  }
  ++spot.depth;
  if (name.ends("addresses profile name details contact location billing shipping info")) return spot;
  spot.record_seed = mix(record_seed, field);
  spot.subject = field;
  return spot;
}

const Value& first_example(const Outline& outline) {
  const Value& examples = outline.keywords["examples"];
  return examples.items().empty() ? outline.keywords["example"] : examples.items().front();
}

std::size_t count_keyword(const Outline& outline, std::string_view keyword, std::size_t otherwise) {
  const Value& count = outline.keywords[keyword];
  return count.is_number() ? static_cast<std::size_t>(std::clamp(count.number(), 0.0, 1e9)) : otherwise;
}

}  // namespace sandlot::schema::example
