#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/editors/messages.hpp"
#include "services/google/editors/sheets/calls.hpp"

// The requests of batchUpdate that concern sheets, rows, columns and ranges.

namespace sandlot::google::sheets {
namespace {

using editors::read_choice;
using editors::read_fields;
using editors::require_none_of;

Axis read_axis(const Value& message) {
  return read_choice(message, "dimension", "ROWS COLUMNS") == "ROWS" ? Axis::rows : Axis::columns;
}

struct Lines {
  std::size_t sheet = 0;
  Axis axis = Axis::rows;
  std::size_t begin = 0;
  std::size_t end = 0;  ///< May lie past the grid
};

Lines read_lines(const Book& book, const Value& range) {
  const std::size_t sheet = find_sheet(book, range["sheetId"]);
  const Axis axis = read_axis(range);
  const auto size = static_cast<std::int64_t>(book.sheets[sheet].size(axis));
  const std::int64_t begin = range["startIndex"].integer();
  const std::int64_t end = range["endIndex"].is_null() ? size : range["endIndex"].integer();
  if (begin < 0 || end < begin) throw invalid_argument("endIndex must not be less than startIndex, nor that than 0.");
  if (begin > size) throw invalid_argument(fmt::format("range.startIndex is larger than current grid size ({})", size));
  return {sheet, axis, static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
}

Value add_sheet_request(Session& session, const Value& request) {
  const std::size_t position = add_sheet(session.context.tx, session.book, request["properties"]);
  return Value::object({{"properties", sheet_properties(session.book, position)}});
}

Value delete_sheet(Session& session, const Value& request) {
  Book& book = session.book;
  const std::size_t position = find_sheet(book, request["sheetId"]);
  book.sheets.erase(book.sheets.begin() + static_cast<std::ptrdiff_t>(position));
  if (std::ranges::all_of(book.sheets, [](const Sheet& each) { return each.properties["hidden"].is_true(); })) {
    throw invalid_argument("You can't remove all the visible sheets in a document.");
  }
  book.named_ranges = map_ranges(book.named_ranges, [&](const Value& range) {
    return only_if(range["sheetId"].integer() != request["sheetId"].integer(), range);
  });
  return {};
}

Value duplicate_sheet(Session& session, const Value& request) {
  Book& book = session.book;
  const Value changes = compact({{"sheetId", request["newSheetId"]},
                                 {"title", request["newSheetName"]},
                                 {"index", request["insertSheetIndex"].integer()}});
  const Sheet original = book.sheets[find_sheet(book, request["sourceSheetId"])];
  return Value::object({{"properties", sheet_properties(book, add_copy(session.context.tx, book, original, changes))}});
}

Value update_sheet_properties(Session& session, const Value& request) {
  Book& book = session.book;
  const std::size_t position = find_sheet(book, request["properties"]["sheetId"]);
  const Value before = sheet_properties(book, position);
  const Value after = overwrite(before, request["properties"], read_fields(request, "sheets", "SheetProperties"));
  set_properties(book, position, after.with("index", after["index"].integer()));
  return {};
}

Value update_spreadsheet_properties(Session& session, const Value& request) {
  Book& book = session.book;
  const Value after = overwrite(book.properties.with("title", session.title), request["properties"],
                                read_fields(request, "sheets", "SpreadsheetProperties"));
  book.properties = new_book(book.id).properties.with(after).without("title");
  require_usual_locale(book);
  if (after["title"] == session.title) return {};
  session.title = after["title"].text().empty() ? "Untitled spreadsheet" : after["title"].string();
  drive::rename_native(session.context, book.id, session.title);
  return {};
}

Value insert_dimension(Session& session, const Value& request) {
  if (request["range"]["endIndex"].is_null()) throw invalid_argument("range.endIndex must be set.");
  const auto [position, axis, begin, end] = read_lines(session.book, request["range"]);
  Sheet& sheet = session.book.sheets[position];
  const bool inherits_before = request["inheritFromBefore"].is_true();
  if (inherits_before && begin == 0) {
    throw invalid_argument("Cannot inherit properties from before when inserting at the start of the sheet.");
  }
  if (!inherits_before && begin == sheet.size(axis)) {
    throw invalid_argument(
        fmt::format("range.startIndex must be less than the grid size ({}) if inheritFromBefore is false.", begin));
  }
  insert_lines(session.book, position, axis, begin, end - begin);
  const std::size_t model = inherits_before ? begin - 1 : end;
  const bool is_rows = axis == Axis::rows;
  const std::size_t breadth = is_rows ? sheet.used_columns(model) : sheet.used_rows();
  for (std::size_t across = 0; across < breadth; ++across) {
    const Value look = (is_rows ? sheet.cell(model, across) : sheet.cell(across, model)).look;
    const Value inherited = look.without("note").without("textFormatRuns");
    for (std::size_t line = begin; line < end && inherited.size() > 0; ++line) {
      (is_rows ? sheet.edit(line, across) : sheet.edit(across, line)).look = inherited;
    }
  }
  return {};
}

Value delete_dimension(Session& session, const Value& request) {
  const auto [sheet, axis, begin, end] = read_lines(session.book, request["range"]);
  const std::size_t size = session.book.sheets[sheet].size(axis);
  if (begin == size) throw invalid_argument("Cannot delete a row or column that doesn't exist.");
  erase_lines(session.book, sheet, axis, begin, std::min(end, size) - begin);
  return {};
}

Value append_dimension(Session& session, const Value& request) {
  Sheet& sheet = session.book.sheets[find_sheet(session.book, request["sheetId"])];
  if (request["length"].integer() < 1) throw invalid_argument("length must be positive.");
  const Axis axis = read_axis(request);
  sheet.resize(axis, sheet.size(axis) + static_cast<std::size_t>(request["length"].integer()));
  return {};
}

Value update_dimension_properties(Session& session, const Value& request) {
  require_none_of(request, "dataSourceSheetRange");
  require_none_of(request["properties"], "developerMetadata");
  const auto [position, axis, begin, end] = read_lines(session.book, request["range"]);
  const Mask mask = read_fields(request, "sheets", "DimensionProperties");
  Sheet& sheet = session.book.sheets[position];
  std::vector<Value>& lines = sheet.lines(axis);
  for (std::size_t line = begin; line < std::min(end, sheet.size(axis)); ++line) {
    count_visits(session.book, 1);
    if (line >= lines.size()) lines.resize(line + 1);
    lines[line] = overwrite(lines[line], request["properties"], mask);
  }
  return {};
}

/// No text is laid out, so they go back to the usual size.
Value auto_resize_dimensions(Session& session, const Value& request) {
  require_none_of(request, "dataSourceSheetDimensions");
  return update_dimension_properties(session,
                                     Value::object({{"range", request["dimensions"]}, {"fields", "pixelSize"}}));
}

Value add_named_range(Session& session, const Value& request) {
  Book& book = session.book;
  const Value& sent = request["namedRange"];
  const std::string_view name = sent["name"].text();
  const auto is_fit = [](char byte) {
    return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '_' || byte == '.' || byte < 0;
  };
  if (name.empty() || is_ascii_digit(name.front()) || !std::ranges::all_of(name, is_fit)) {
    throw invalid_argument("The name given to this range is invalid.");
  }
  const Value id = sent["namedRangeId"].is_null()
                       ? Value(draw_id(session.context.tx, spreadsheets().name, 10, alphabet::digits))
                       : sent["namedRangeId"];
  for (const Value& other : book.named_ranges.items()) {
    if (equals_ignoring_case(other["name"].text(), name) || other["namedRangeId"] == id) {
      throw invalid_argument(fmt::format("Cannot add named range with name {}: its name or id already exists.", name));
    }
  }
  const Value named = Value::object(
      {{"namedRangeId", id}, {"name", name}, {"range", write_grid_range(book, read_grid_range(book, sent["range"]))}});
  book.named_ranges = book.named_ranges.appended(named);
  return Value::object({{"namedRange", named}});
}

Value delete_named_range(Session& session, const Value& request) {
  Value& all = session.book.named_ranges;
  const auto items = all.items();
  const auto found =
      std::ranges::find(items, request["namedRangeId"], [](const Value& each) { return each["namedRangeId"]; });
  if (found == items.end()) throw invalid_argument("No named range with id: " + request["namedRangeId"].string());
  all = without_item(all, *found);
  return {};
}

Value set_basic_filter(Session& session, const Value& request) {
  Book& book = session.book;
  require_none_of(request["filter"], "criteria filterSpecs sortSpecs tableId");
  const Area area = clamped(book, read_grid_range(book, request["filter"]["range"]));
  Value& features = book.sheets[area.sheet].features;
  features = features.with("basicFilter", Value::object({{"range", write_grid_range(book, area)}}));
  return {};
}

Value clear_basic_filter(Session& session, const Value& request) {
  Value& features = session.book.sheets[find_sheet(session.book, request["sheetId"])].features;
  features = features.without("basicFilter");
  return {};
}

Value add_conditional_format_rule(Session& session, const Value& request) {
  Book& book = session.book;
  std::vector<Value> ranges;
  for (const Value& range : request["rule"]["ranges"].items()) {
    ranges.push_back(write_grid_range(book, clamped(book, read_grid_range(book, range))));
    if (ranges.back()["sheetId"] != ranges.front()["sheetId"])
      throw invalid_argument("All ranges must be on one sheet.");
  }
  if (ranges.empty()) throw invalid_argument("A rule needs at least one range.");
  Value& features = book.sheets[find_sheet(book, ranges.front()["sheetId"])].features;
  std::vector<Value> rules(features["conditionalFormats"].items().begin(),
                           features["conditionalFormats"].items().end());
  const std::int64_t index = std::clamp<std::int64_t>(request["index"].integer(), 0, std::ssize(rules));
  rules.insert(rules.begin() + index, request["rule"].with("ranges", Value::list(std::move(ranges))));
  features = features.with("conditionalFormats", Value::list(std::move(rules)));
  return {};
}

}  // namespace

std::optional<Value> change_layout(Session& session, std::string_view kind, const Value& request) {
  if (kind == "addSheet") return add_sheet_request(session, request);
  if (kind == "deleteSheet") return delete_sheet(session, request);
  if (kind == "duplicateSheet") return duplicate_sheet(session, request);
  if (kind == "updateSheetProperties") return update_sheet_properties(session, request);
  if (kind == "updateSpreadsheetProperties") return update_spreadsheet_properties(session, request);
  if (kind == "insertDimension") return insert_dimension(session, request);
  if (kind == "deleteDimension") return delete_dimension(session, request);
  if (kind == "appendDimension") return append_dimension(session, request);
  if (kind == "updateDimensionProperties") return update_dimension_properties(session, request);
  if (kind == "autoResizeDimensions") return auto_resize_dimensions(session, request);
  if (kind == "addNamedRange") return add_named_range(session, request);
  if (kind == "deleteNamedRange") return delete_named_range(session, request);
  if (kind == "setBasicFilter") return set_basic_filter(session, request);
  if (kind == "clearBasicFilter") return clear_basic_filter(session, request);
  if (kind == "addConditionalFormatRule") return add_conditional_format_rule(session, request);
  return {};
}

}  // namespace sandlot::google::sheets
