#include "services/google/editors/docs/document.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/editors/messages.hpp"

namespace sandlot::google::docs {
namespace {

using expr::Shape;

constexpr std::size_t max_units = 1'020'000;
constexpr std::size_t max_look_bytes = std::size_t{32} << 20U;
constexpr std::size_t max_steps = 400'000'000;
constexpr std::size_t units_moved_in_step = 3;
constexpr std::size_t steps_for_look = 500;
constexpr std::size_t steps_for_moved_range = 100;

Refusal too_long() { return invalid_argument("A document can have at most 1.02 million characters."); }

/// Adds the characters for which `is_kept` holds.
[[gnu::flatten]] void append_units(std::vector<Unit>& units, std::string_view text, Look style, Look paragraph,
                                   auto is_kept) {
  for (std::size_t offset = 0; offset < text.size();) {
    char32_t code = static_cast<unsigned char>(text[offset]);
    if (code < 0x80) {
      ++offset;
    } else {
      code = utf8::decode(text, offset).value_or(0xFFFD);
    }
    if (!is_kept(code)) continue;
    if (units.size() > max_units) throw too_long();
    units.push_back({code, style, code == '\n' ? paragraph : usual_paragraph});
    if (code > 0xFFFF) units.push_back({mark::second_half, style});
  }
}

/// Each has one style, and ends no later than its paragraph.
[[gnu::flatten]] std::vector<std::span<const Unit>> split_runs(const Document& document) {
  const std::span<const Unit> units = document.units;
  std::vector<std::span<const Unit>> runs;
  std::size_t begin = 0;
  for (std::size_t end = 1; end <= units.size(); ++end) {
    const Unit& last = units[end - 1];
    if (end < units.size() && last.code != '\n' && document.are_alike(units[end].style, last.style)) continue;
    runs.push_back(units.subspan(begin, end - begin));
    begin = end;
  }
  return runs;
}

/// Those before and after what has changed are shared with `stored`. One request can give a long link to any number.
Value runs_of(const Document& document, std::span<const Value> stored) {
  const std::vector<std::span<const Unit>> parts = split_runs(document);
  std::vector<Value> runs;
  runs.reserve(parts.size());
  std::size_t look_bytes = 0;
  const auto unless_usual = [&](Look look, Look usual) -> Value {
    if (document.are_alike(look, usual)) return {};
    look_bytes += document.looks[look].footprint();
    if (look_bytes > max_look_bytes) throw unsupported("a document with over 32 MiB of styles and links");
    return document.looks[look];
  };
  for (const std::span<const Unit> units : parts) {
    const std::string text = characters_of(units);
    const Value style = unless_usual(units.back().style, no_style);
    const Value paragraph = unless_usual(units.back().paragraph, usual_paragraph);
    const auto is_at = [&](std::size_t place) {
      return place < stored.size() && stored[place]["text"].text() == text && stored[place]["style"].shares(style) &&
             stored[place]["paragraph"].shares(paragraph);
    };
    const std::size_t from_end = parts.size() - runs.size();
    if (is_at(runs.size())) {
      runs.push_back(stored[runs.size()]);
    } else if (from_end <= stored.size() && is_at(stored.size() - from_end)) {
      runs.push_back(stored[stored.size() - from_end]);
    } else {
      runs.push_back(compact({{"text", text}, {"style", style}, {"paragraph", paragraph}}));
    }
  }
  return Value::list(std::move(runs));
}

/// Without marks, and with line breaks as newlines.
[[gnu::flatten]] std::string text_of(const Value& runs) {
  std::string text;
  for (const Value& run : runs.items()) text += run["text"].text();
  auto kept = text.begin();
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) >= '\t' && byte != '\f') *kept++ = byte == '\v' ? '\n' : byte;
  }
  text.erase(kept, text.end());
  return text;
}

/// Where an index comes to lie. One inside what is replaced goes to the start of the new text, or to its end.
std::size_t moved(std::size_t index, bool is_end, std::span<const Edit> edits) {
  std::size_t added = 0;
  std::size_t removed = 0;
  for (const Edit& edit : edits) {
    if (index < edit.begin || (index == edit.begin && is_end)) break;
    if (index < edit.end) return edit.begin + added - removed + (is_end ? edit.units.size() : 0);
    added += edit.units.size();
    removed += edit.end - edit.begin;
  }
  return index + added - removed;
}

/// It moves only what lies between the edits and after them, so a batch that builds a document from the top is linear.
void splice(Document& document, std::span<const Edit> edits) {
  std::vector<Unit>& units = document.units;
  const auto position = [&](std::size_t index) { return units.begin() + static_cast<std::ptrdiff_t>(index); };
  std::vector<Unit> middle;
  const std::size_t first = edits.front().begin;
  std::size_t done = first;
  for (const Edit& edit : edits) {
    middle.insert(middle.end(), position(done), position(edit.begin));
    middle.insert(middle.end(), edit.units.begin(), edit.units.end());
    done = edit.end;
  }
  document.spend(middle.size() + ((units.size() - done) / units_moved_in_step));
  if (const std::size_t end = first + middle.size(); end > done) {
    units.insert(position(done), end - done, Unit());
  } else {
    units.erase(position(end), position(done));
  }
  std::ranges::copy(middle, position(first));
  if (units.size() > max_units) throw too_long();
}

}  // namespace

const Collection& documents() {
  static const Collection collection{.name = "google.documents",
                                     .fields = declare({{Shape::string(), "documentId revisionId text all_text"},
                                                        {Shape::list(Shape::string()), "links"},
                                                        {Shape::list(Shape()), "runs namedRanges"},
                                                        {Shape::map(Shape()), "lists"}}),
                                     .headline = {"documentId", "text"}};
  return collection;
}

Value plain_paragraph() {
  static const Value paragraph = Value::object(
      {{"paragraphStyle", Value::object({{"namedStyleType", "NORMAL_TEXT"}, {"direction", "LEFT_TO_RIGHT"}})}});
  return paragraph;
}

Look Document::add_look(Value look) {
  spend(steps_for_look);
  looks.push_back(std::move(look));
  return static_cast<Look>(looks.size() - 1);
}

void Document::spend(std::size_t more_steps) const {
  steps += more_steps;
  if (steps > max_steps) {
    throw unsupported("a batchUpdate that takes over 400,000,000 steps in a document. Send fewer requests at a time");
  }
}

std::vector<Unit> units_of(std::string_view text, Look style, Look paragraph) {
  std::vector<Unit> units;
  units.reserve(std::min(text.size(), max_units));
  append_units(units, text, style, paragraph, [](char32_t code) {
    return !(code <= 0x08 || (code >= 0x0C && code <= 0x1F) || (code >= 0xE000 && code <= 0xF8FF));
  });
  return units;
}

[[gnu::flatten]] std::string characters_of(std::span<const Unit> units) {
  std::string text;
  text.reserve(units.size());
  // ASCII is copied a stretch at a time.
  for (auto next = units.begin(); next != units.end(); ++next) {
    const auto other = std::find_if(
        next, units.end(), [](const Unit& unit) { return unit.code == mark::second_half || unit.code >= 0x80; });
    text.resize(text.size() + static_cast<std::size_t>(other - next));
    std::transform(next, other, text.end() - (other - next),
                   [](const Unit& unit) { return static_cast<char>(unit.code); });
    if (other == units.end()) break;
    if (other->code != mark::second_half) utf8::append(text, other->code);
    next = other;
  }
  return text;
}

Document new_document(std::string_view id, std::string_view text) {
  Document document{std::string(id), units_of(std::string(text) + '\n', no_style, usual_paragraph)};
  document.units.insert(document.units.begin(), Unit{mark::section});
  return document;
}

Document load_document(const World& world, std::string_view id) {
  const Value record = world.find(documents(), id);
  Document document{std::string(id), {}, record["lists"], record["namedRanges"], record["links"], record["revisionId"]};
  const auto look_or = [&](const Value& look, Look usual) {
    if (look.is_null()) return usual;
    if (!look.shares(document.looks.back())) document.looks.push_back(look);
    return static_cast<Look>(document.looks.size() - 1);
  };
  // With some room for marks, and for what the call adds.
  document.units.reserve(record["text"].text().size() + 1000);
  for (const Value& run : record["runs"].items()) {
    const Look style = look_or(run["style"], no_style);
    const Look paragraph = look_or(run["paragraph"], usual_paragraph);
    append_units(document.units, run["text"].text(), style, paragraph, [](char32_t) { return true; });
  }
  return document;
}

Value save_document(Transaction& tx, const Document& document) {
  const Value earlier = tx.find(documents(), document.id);
  const Value runs = runs_of(document, earlier["runs"].items());
  std::string all_text = text_of(runs);
  const Value text = all_text;
  for (const Value& run : runs.items()) {
    if (run.size() > 1) editors::add_lines(all_text, run, "url");
  }
  editors::add_lines(all_text, document.named_ranges, "name");
  for (const Value& link : document.links.items()) all_text.append("\n").append(link.text());
  const Value record = Value::object({{"documentId", document.id},
                                      {"text", text},
                                      {"all_text", all_text.size() == text.text().size() ? text : Value(all_text)},
                                      {"links", document.links},
                                      {"runs", runs},
                                      {"lists", document.lists},
                                      {"namedRanges", document.named_ranges}});
  if (earlier.is_object() && earlier.with(record) == earlier) return earlier["revisionId"];
  Value revision = draw_id(tx, documents().name, 32, alphabet::url_safe);
  tx.put(documents(), document.id, record.with("revisionId", revision));
  return revision;
}

void apply_edits(Document& document, std::span<const Edit> edits) {
  if (edits.empty()) return;
  splice(document, edits);
  document.spend(document.named_ranges.size() * (steps_for_moved_range + edits.size()));
  std::vector<Value> ranges;
  for (const Value& range : document.named_ranges.items()) {
    const std::size_t begin = moved(static_cast<std::size_t>(range["startIndex"].integer()), false, edits);
    const std::size_t end = moved(static_cast<std::size_t>(range["endIndex"].integer()), true, edits);
    if (begin < end) ranges.push_back(range.with("startIndex", begin).with("endIndex", end));
  }
  document.named_ranges = Value::list(std::move(ranges));
}

}  // namespace sandlot::google::docs
