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

Refusal too_long() { return invalid_argument("A document can have at most 1.02 million characters."); }

void append_units(std::vector<Unit>& units, char32_t code, const Value& style, const Value& paragraph) {
  if (units.size() > max_units) throw too_long();
  units.push_back({code, style, only_if(code == '\n', paragraph)});
  if (code > 0xFFFF) units.push_back({mark::second_half, style});
}

/// Each has one style, and ends no later than its paragraph.
Value runs_of(std::span<const Unit> units) {
  std::vector<Value> runs;
  std::size_t begin = 0;
  for (std::size_t end = 1; end <= units.size(); ++end) {
    const Unit& last = units[end - 1];
    if (end < units.size() && last.code != '\n' && units[end].style == last.style) continue;
    runs.push_back(compact({{"text", characters_of(units.subspan(begin, end - begin))},
                            {"style", only_if(last.style.size() > 0, last.style)},
                            {"paragraph", only_if(last.paragraph != plain_paragraph(), last.paragraph)}}));
    begin = end;
  }
  return Value::list(std::move(runs));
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
void splice(std::vector<Unit>& units, std::span<const Edit> edits) {
  const auto position = [&](std::size_t index) { return units.begin() + static_cast<std::ptrdiff_t>(index); };
  std::vector<Unit> middle;
  std::size_t done = edits.front().begin;
  for (const Edit& edit : edits) {
    std::move(position(done), position(edit.begin), std::back_inserter(middle));
    middle.insert(middle.end(), edit.units.begin(), edit.units.end());
    done = edit.end;
  }
  const auto gap = units.erase(position(edits.front().begin), position(done));
  units.insert(gap, std::make_move_iterator(middle.begin()), std::make_move_iterator(middle.end()));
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

std::vector<Unit> units_of(std::string_view text, const Value& style, const Value& paragraph) {
  std::vector<Unit> units;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t code = utf8::decode(text, offset).value_or(0xFFFD);
    const bool is_stripped = code <= 0x08 || (code >= 0x0C && code <= 0x1F) || (code >= 0xE000 && code <= 0xF8FF);
    if (!is_stripped) append_units(units, code, style, paragraph);
  }
  return units;
}

std::string characters_of(std::span<const Unit> units) {
  std::string text;
  for (const Unit& unit : units) {
    if (unit.code != mark::second_half) utf8::append(text, unit.code);
  }
  return text;
}

Document new_document(std::string_view id, std::string_view text) {
  Document document{std::string(id), units_of(std::string(text) + '\n', Value::object(), plain_paragraph())};
  document.units.insert(document.units.begin(), Unit{mark::section});
  return document;
}

Document load_document(const World& world, std::string_view id) {
  const Value record = world.find(documents(), id);
  Document document{std::string(id), {}, record["lists"], record["namedRanges"], record["links"], record["revisionId"]};
  for (const Value& run : record["runs"].items()) {
    const std::string_view text = run["text"].text();
    const Value style = run["style"].is_null() ? Value::object() : run["style"];
    const Value paragraph = run["paragraph"].is_null() ? plain_paragraph() : run["paragraph"];
    for (std::size_t offset = 0; offset < text.size();) {
      append_units(document.units, utf8::decode(text, offset).value_or(0xFFFD), style, paragraph);
    }
  }
  return document;
}

Value save_document(Transaction& tx, const Document& document) {
  std::string text = characters_of(document.units);
  std::erase_if(text, [](char byte) { return byte >= 0 && (byte < '\t' || byte == '\f'); });
  std::ranges::replace(text, '\v', '\n');
  const Value runs = runs_of(document.units);
  std::string all_text = text;
  editors::add_lines(all_text, runs, "url");
  editors::add_lines(all_text, document.named_ranges, "name");
  for (const Value& link : document.links.items()) all_text.append("\n").append(link.text());
  const Value record = Value::object({{"documentId", document.id},
                                      {"text", text},
                                      {"all_text", all_text},
                                      {"links", document.links},
                                      {"runs", runs},
                                      {"lists", document.lists},
                                      {"namedRanges", document.named_ranges}});
  const Value earlier = tx.find(documents(), document.id);
  if (earlier.is_object() && earlier.with(record) == earlier) return earlier["revisionId"];
  Value revision = draw_id(tx, documents().name, 32, alphabet::url_safe);
  tx.put(documents(), document.id, record.with("revisionId", revision));
  return revision;
}

void apply_edits(Document& document, std::span<const Edit> edits) {
  if (edits.empty()) return;
  splice(document.units, edits);
  std::vector<Value> ranges;
  for (const Value& range : document.named_ranges.items()) {
    const std::size_t begin = moved(static_cast<std::size_t>(range["startIndex"].integer()), false, edits);
    const std::size_t end = moved(static_cast<std::size_t>(range["endIndex"].integer()), true, edits);
    if (begin < end) ranges.push_back(range.with("startIndex", begin).with("endIndex", end));
  }
  document.named_ranges = Value::list(std::move(ranges));
}

}  // namespace sandlot::google::docs
