#include "services/google/editors/docs/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/editors/finder.hpp"
#include "services/google/editors/messages.hpp"

namespace sandlot::google::docs {
namespace {

using editors::read_choice;
using editors::read_fields;

constexpr std::int64_t max_table_cells = 20000;
constexpr std::size_t max_added_units = 2'000'000;
constexpr std::size_t nesting_levels = 9;

/// What each of these costs; see `Document::spend`.
namespace steps {
constexpr std::size_t read_unit = 5;
constexpr std::size_t match = 400;
constexpr std::size_t named_range = 20;
constexpr std::size_t list = 200;
}  // namespace steps

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

void require_tab(const Value& id) {
  if (!id.text().empty() && id != tab_id) throw invalid_argument("The tab with ID " + id.string() + " does not exist.");
}

void require_tabs(const Value& request) {
  for (const Value& id : request["tabsCriteria"]["tabIds"].items()) require_tab(id);
}

void require_body(const Value& place) {
  require_tab(place["tabId"]);
  if (!place["segmentId"].text().empty()) {
    throw invalid_argument(fmt::format("Segment with ID {} was not found.", place["segmentId"].text()));
  }
}

Refusal past_the_end(const Document& document, std::int64_t index) {
  return invalid_argument(fmt::format("Index {} must be less than the end index of the referenced segment, {}.", index,
                                      document.units.size()));
}

std::size_t read_location(const Document& document, const Value& request) {
  const Value& location = request["location"];
  if (location.is_null() == request["endOfSegmentLocation"].is_null()) {
    throw invalid_argument("Exactly one of location and endOfSegmentLocation must be set.");
  }
  require_body(location.with(request["endOfSegmentLocation"]));
  if (location.is_null()) return document.units.size() - 1;
  const std::int64_t index = location["index"].integer();
  if (index >= std::ssize(document.units)) throw past_the_end(document, index);
  const auto place = static_cast<std::size_t>(std::max<std::int64_t>(index, 0));
  if (document.units[place].is_structure()) {
    throw invalid_argument(
        "The insertion index must be inside the bounds of an existing paragraph. You can still "
        "create new paragraphs by inserting newlines.");
  }
  if (document.units[place].code == mark::second_half) {
    throw invalid_argument("The insertion index cannot be within a grapheme cluster.");
  }
  return place;
}

Span read_range(const Document& document, const Value& range) {
  require_body(range);
  const std::int64_t begin = range["startIndex"].integer();
  const std::int64_t end = range["endIndex"].integer();
  if (begin >= end) throw invalid_argument("The range should not be empty.");
  if (begin < 1) throw invalid_argument("Cannot operate on the first section break in the document.");
  if (end > std::ssize(document.units)) throw past_the_end(document, end - 1);
  return {static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
}

/// The index of the newline that ends the paragraph at or after `index`.
std::size_t paragraph_end(const Document& document, std::size_t index) {
  std::size_t end = index;
  while (document.units[end].code != '\n') ++end;
  document.spend(end - index);
  return end;
}

/// Those that overlap a range. Each ends after its newline.
std::vector<Span> paragraphs_in(const Document& document, Span range) {
  const std::vector<Unit>& units = document.units;
  std::vector<Span> paragraphs;
  std::size_t begin = range.begin;
  while (!units[begin].is_structure() && units[begin - 1].code != '\n' && !units[begin - 1].is_structure()) --begin;
  document.spend((range.end - begin) * steps::read_unit);
  while (begin < range.end) {
    if (units[begin].is_structure()) {
      ++begin;
      continue;
    }
    paragraphs.push_back({begin, paragraph_end(document, begin) + 1});
    begin = paragraphs.back().end;
  }
  return paragraphs;
}

/// Text as it would be at an index: in the style of what is before it in its paragraph, or else of what it replaces.
std::vector<Unit> text_for(const Document& document, Span place, std::string_view text) {
  const Unit& before = document.units[place.begin - 1];
  const bool follows = place.begin == place.end && before.code != '\n' && !before.is_structure();
  const bool has_newline = text.find('\n') != std::string_view::npos;
  return units_of(text, (follows ? before : document.units[place.begin]).style,
                  has_newline ? document.units[paragraph_end(document, place.begin)].paragraph : usual_paragraph);
}

/// Changes looks. Neighbours that shared one go on sharing.
class Restyler {
 public:
  Restyler(Document& document, std::function<Value(const Value& look)> change)
      : document_(&document), change_(std::move(change)) {}

  void apply_to(Look& look) {
    if (look != before_) {
      before_ = look;
      after_ = document_->add_look(change_(document_->looks[look]));
    }
    look = after_;
  }

 private:
  Document* document_;
  std::function<Value(const Value& look)> change_;
  std::optional<Look> before_;
  Look after_ = 0;
};

void restyle_paragraphs(Document& document, Span range, std::function<Value(const Value& look)> change) {
  Restyler restyler(document, std::move(change));
  for (const Span& span : paragraphs_in(document, range)) restyler.apply_to(document.units[span.end - 1].paragraph);
}

void apply_edit(Document& document, const Edit& edit) { apply_edits(document, {&edit, 1}); }

/// Why a range cannot go; empty if it can.
std::string_view obstacle_to_deleting(const Document& document, Span range) {
  const std::vector<Unit>& units = document.units;
  if (range.end == units.size()) return "The range cannot include the newline character at the end of the segment.";
  constexpr std::string_view invalid_range = "Invalid deletion range. Cannot delete the requested range.";
  if (units[range.begin].code == mark::second_half || units[range.end].code == mark::second_half) return invalid_range;
  if (units[range.end].is_structure() && units[range.end - 1].code == '\n') return invalid_range;
  std::size_t depth = 0;
  for (std::size_t index = range.begin; index < range.end; ++index) {
    if (units[index].code == mark::table) ++depth;
    if (units[index].is_structure() && depth == 0) return invalid_range;
    if (units[index].code == mark::table_end) --depth;
  }
  return depth > 0 ? invalid_range : "";
}

void replace_span(Document& document, Span range, std::string_view text) {
  if (const auto obstacle = obstacle_to_deleting(document, range); !obstacle.empty()) {
    throw invalid_argument(std::string(obstacle));
  }
  apply_edit(document, {range.begin, range.end, text_for(document, range, text)});
}

Value insert_text(Document& document, const Value& request) {
  const std::size_t index = read_location(document, request);
  if (request["text"].text().empty()) throw invalid_argument("Insert text requests must specify text to insert.");
  apply_edit(document, {index, index, text_for(document, {index, index}, request["text"].text())});
  return {};
}

Value replace_all_text(Document& document, const Value& request) {
  require_tabs(request);
  const Value& wanted = request["containsText"];
  const editors::Finder finder(wanted["text"].text(), {.matches_case = wanted["matchCase"].is_true(),
                                                       .is_pattern = wanted["searchByRegex"].is_true()});
  document.spend(document.units.size() * steps::read_unit);
  const std::string text = characters_of(std::span(document.units).subspan(1));
  std::size_t offset = 0;
  std::size_t index = 1;
  const auto index_of = [&](std::size_t byte) {
    while (offset < byte) index += utf8::decode(text, offset).value_or(0) > 0xFFFF ? 2U : 1U;
    return index;
  };
  std::vector<Edit> edits;
  std::size_t added = 0;
  for (const auto& match : finder.matches(text)) {
    document.spend(steps::match);
    const Span range{index_of(match.begin), index_of(match.end)};
    if (!obstacle_to_deleting(document, range).empty()) continue;
    edits.push_back({range.begin, range.end, text_for(document, range, request["replaceText"].text())});
    added += edits.back().units.size();
    if (added > max_added_units) break;
  }
  apply_edits(document, edits);
  return compact({{"occurrencesChanged", only_if(!edits.empty(), edits.size())}});
}

Value update_text_style(Document& document, const Value& request) {
  Span range = read_range(document, request["range"]);
  const Mask mask = read_fields(request, "docs", "TextStyle");
  if (document.units[range.begin].code == mark::second_half) --range.begin;
  if (range.end < document.units.size() && document.units[range.end].code == mark::second_half) ++range.end;
  document.spend((range.end - range.begin) * steps::read_unit);
  Restyler restyler(document, [&](const Value& before) {
    Value after = Value::object().with(overwrite(before, request["textStyle"], mask));
    // What is only the usual is not reported.
    for (const char* name : {"bold", "italic", "underline", "strikethrough", "smallCaps"}) {
      if (after[name] == false) after = after.without(name);
    }
    return after;
  });
  for (Unit& unit : std::span(document.units).subspan(range.begin, range.end - range.begin)) {
    if (!unit.is_structure()) restyler.apply_to(unit.style);
  }
  return {};
}

Value update_paragraph_style(Document& document, const Value& request) {
  const Span range = read_range(document, request["range"]);
  const Mask mask = read_fields(request, "docs", "ParagraphStyle");
  const Value& sent = request["paragraphStyle"];
  read_choice(sent, "alignment", "START CENTER END JUSTIFIED", "START");
  read_choice(sent, "namedStyleType",
              "NORMAL_TEXT TITLE SUBTITLE HEADING_1 HEADING_2 HEADING_3 HEADING_4 HEADING_5 HEADING_6", "NORMAL_TEXT");
  restyle_paragraphs(document, range, [&](const Value& paragraph) {
    const Value style = overwrite(paragraph["paragraphStyle"], sent, mask);
    return paragraph.with("paragraphStyle", plain_paragraph()["paragraphStyle"].with(style));
  });
  return {};
}

Value list_for(std::string_view preset) {
  const auto glyphs = split(preset.starts_with("BULLET_") ? "● ○ ■" : "DECIMAL ALPHA ROMAN", ' ');
  std::vector<Value> levels;
  for (std::size_t level = 0; level < nesting_levels; ++level) {
    const bool is_numbered = preset.starts_with("NUMBERED_");
    levels.push_back(Value::object({{is_numbered ? "glyphType" : "glyphSymbol", glyphs[level % glyphs.size()]},
                                    {"glyphFormat", fmt::format("%{}{}", level, is_numbered ? "." : "")},
                                    {"bulletAlignment", "START"},
                                    {"startNumber", 1}}));
  }
  return Value::object({{"listProperties", Value::object({{"nestingLevels", Value::list(std::move(levels))}})}});
}

Value create_bullets(Transaction& tx, Document& document, const Value& request) {
  const std::vector<Span> paragraphs = paragraphs_in(document, read_range(document, request["range"]));
  const Value list = list_for(
      read_choice(request, "bulletPreset",
                  "BULLET_DISC_CIRCLE_SQUARE BULLET_DIAMONDX_ARROW3D_SQUARE BULLET_CHECKBOX BULLET_ARROW_DIAMOND_DISC "
                  "BULLET_STAR_CIRCLE_SQUARE BULLET_ARROW3D_CIRCLE_SQUARE BULLET_LEFTTRIANGLE_DIAMOND_DISC "
                  "BULLET_DIAMONDX_HOLLOWDIAMOND_SQUARE BULLET_DIAMOND_CIRCLE_SQUARE NUMBERED_DECIMAL_ALPHA_ROMAN "
                  "NUMBERED_DECIMAL_ALPHA_ROMAN_PARENS NUMBERED_DECIMAL_NESTED NUMBERED_UPPERALPHA_ALPHA_ROMAN "
                  "NUMBERED_UPPERROMAN_UPPERALPHA_DECIMAL NUMBERED_ZERODECIMAL_ALPHA_ROMAN"));
  if (paragraphs.empty()) return {};
  std::string id = document.looks[document.units[paragraphs.front().begin - 1].paragraph]["bullet"]["listId"].string();
  if (document.lists[id] != list) {
    document.spend(document.lists.size() * steps::list);
    id = "kix." + draw_id(tx, documents().name, 12, alphabet::base32hex);
    document.lists = document.lists.with(id, list);
  }
  std::vector<Edit> tabs;
  for (const Span& span : paragraphs) {
    std::size_t level = 0;
    while (document.units[span.begin + level].code == '\t') ++level;
    if (level > 0) tabs.push_back({span.begin, span.begin + level});
    Look& paragraph = document.units[span.end - 1].paragraph;
    const Value bullet =
        compact({{"listId", id}, {"nestingLevel", only_if(level > 0, std::min(level, nesting_levels - 1))}});
    paragraph = document.add_look(document.looks[paragraph].with("bullet", bullet));
  }
  apply_edits(document, tabs);
  return {};
}

Value delete_bullets(Document& document, const Value& request) {
  restyle_paragraphs(document, read_range(document, request["range"]),
                     [](const Value& paragraph) { return paragraph.without("bullet"); });
  return {};
}

bool is_in_table(const Document& document, std::size_t index) {
  document.spend(index * steps::read_unit);
  const auto before = std::span(document.units).first(index);
  return std::ranges::count(before, mark::table, &Unit::code) >
         std::ranges::count(before, mark::table_end, &Unit::code);
}

Value insert_table(Document& document, const Value& request) {
  const std::size_t index = read_location(document, request);
  const std::int64_t rows = request["rows"].integer();
  const std::int64_t columns = request["columns"].integer();
  if (rows < 1 || columns < 1) throw invalid_argument("A table must have at least one row and one column.");
  if (rows * columns > max_table_cells) throw unsupported("a table of over 20,000 cells");
  if (is_in_table(document, index)) throw unsupported("a table inside a table");
  std::vector<Unit> units = text_for(document, {index, index}, "\n");
  units.push_back({mark::table});
  for (std::int64_t cell = 0; cell < rows * columns; ++cell) {
    if (cell % columns == 0) units.push_back({mark::row});
    units.push_back({mark::cell});
    units.push_back({'\n'});
  }
  units.push_back({mark::table_end});
  apply_edit(document, {index, index, std::move(units)});
  return {};
}

Value insert_page_break(Document& document, const Value& request) {
  const std::size_t index = read_location(document, request);
  if (is_in_table(document, index)) throw invalid_argument("Page breaks cannot be inserted inside a table.");
  std::vector<Unit> units = text_for(document, {index, index}, " \n");
  units.front().code = mark::page_break;
  apply_edit(document, {index, index, std::move(units)});
  return {};
}

Value create_named_range(Transaction& tx, Document& document, const Value& request) {
  const Span range = read_range(document, request["range"]);
  const std::size_t length = utf8::length(request["name"].text());
  if (length < 1 || length > 256) throw invalid_argument("The name must have from 1 to 256 characters.");
  const Value id = Value::object({{"namedRangeId", "kix." + draw_id(tx, documents().name, 12, alphabet::base32hex)}});
  document.spend(document.named_ranges.size() * steps::named_range);
  document.named_ranges = document.named_ranges.appended(
      id.with("name", request["name"]).with("startIndex", range.begin).with("endIndex", range.end));
  return id;
}

/// Those that a request names, by id or under `name_key`.
std::vector<Value> find_named(const Document& document, const Value& request, std::string_view name_key) {
  require_tabs(request);
  const Value& id = request["namedRangeId"];
  if (id.is_null() == request[name_key].is_null())
    throw invalid_argument("Exactly one of a name and an ID must be set.");
  document.spend(document.named_ranges.size() * steps::named_range);
  std::vector<Value> found;
  for (const Value& named : document.named_ranges.items()) {
    if (named["namedRangeId"] == id || named["name"] == request[name_key]) found.push_back(named);
  }
  if (found.empty() && !id.is_null()) throw invalid_argument("There is no named range with ID " + id.string());
  return found;
}

Value delete_named_range(Document& document, const Value& request) {
  for (const Value& named : find_named(document, request, "name")) {
    document.spend(document.named_ranges.size() * steps::named_range);
    document.named_ranges = without_item(document.named_ranges, named);
  }
  return {};
}

Value replace_named_range(Document& document, const Value& request) {
  for (const Value& named : find_named(document, request, "namedRangeName")) {
    // Each replacement moves the ranges after it.
    const Value current = document.named_ranges;
    for (const Value& range : current.items()) {
      if (range["namedRangeId"] == named["namedRangeId"])
        replace_span(document, read_range(document, range), request["text"].text());
    }
  }
  return {};
}

}  // namespace

std::optional<Value> change(Transaction& tx, Document& document, std::string_view kind, const Value& request) {
  if (kind == "insertText") return insert_text(document, request);
  if (kind == "replaceAllText") return replace_all_text(document, request);
  if (kind == "updateTextStyle") return update_text_style(document, request);
  if (kind == "updateParagraphStyle") return update_paragraph_style(document, request);
  if (kind == "createParagraphBullets") return create_bullets(tx, document, request);
  if (kind == "deleteParagraphBullets") return delete_bullets(document, request);
  if (kind == "insertTable") return insert_table(document, request);
  if (kind == "insertPageBreak") return insert_page_break(document, request);
  if (kind == "createNamedRange") return create_named_range(tx, document, request);
  if (kind == "deleteNamedRange") return delete_named_range(document, request);
  if (kind == "replaceNamedRangeContent") return replace_named_range(document, request);
  if (kind != "deleteContentRange") return {};
  replace_span(document, read_range(document, request["range"]), "");
  return Value();
}

}  // namespace sandlot::google::docs
