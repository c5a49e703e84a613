#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/editors/finder.hpp"
#include "services/google/editors/messages.hpp"
#include "services/google/editors/sheets/calls.hpp"

// The requests of batchUpdate that concern what is in cells.

namespace sandlot::google::sheets {
namespace {

using editors::Finder;
using editors::read_choice;
using editors::read_fields;
using editors::require_none_of;

Area read_bounded(const Book& book, const Value& range) { return clamped(book, read_grid_range(book, range)); }

void set_cell(Cell& cell, const Value& data, const Mask& mask) {
  cell = from_data(overwrite(entered_data(cell), data, mask));
}

void count_text(Book& book, std::size_t bytes) {
  book.multiplied_bytes += bytes;
  require_room_for_text(book.multiplied_bytes);
}

/// Of its strings, without their keys.
std::size_t text_bytes(const Value& value) {
  std::size_t bytes = value.text().size();
  for (const Value& item : value.items()) bytes += text_bytes(item);
  for (const Member& member : value.members()) bytes += text_bytes(member.value);
  return bytes;
}

/// The area must be bounded.
void fill(Book& book, const Area& area, const Value& data, const Mask& mask) {
  Sheet& sheet = book.sheets[area.sheet];
  const Cell fresh = from_data(overwrite({}, data, mask));
  const bool changes_blanks = !fresh.value.is_null() || !fresh.look.is_null();
  const std::size_t bytes = text_bytes(fresh.value) + text_bytes(fresh.look);
  // Neighbours are often alike, and are then changed once.
  Cell before;
  Cell after = fresh;
  for (std::size_t row = area.top; row < (changes_blanks ? area.bottom : std::min(area.bottom, sheet.used_rows()));
       ++row) {
    const std::size_t right = changes_blanks ? area.right : std::min(area.right, sheet.used_columns(row));
    count_visits(book, std::max(right, area.left + 1) - area.left);
    for (std::size_t column = area.left; column < right; ++column) {
      count_text(book, bytes);
      Cell& cell = sheet.edit(row, column);
      if (!cell.value.shares(before.value) || !cell.look.shares(before.look)) {
        before = after = cell;
        set_cell(after, data, mask);
      }
      cell = after;
    }
  }
}

Value update_cells(Session& session, const Value& request) {
  Book& book = session.book;
  const Mask mask = read_fields(request, "sheets", "CellData");
  const Value& start = request["start"];
  if (start.is_null() == request["range"].is_null())
    throw invalid_argument("Exactly one of start and range must be set.");
  const Area area = read_bounded(book, start.is_null() ? request["range"]
                                                       : Value::object({{"sheetId", start["sheetId"]},
                                                                        {"startRowIndex", start["rowIndex"]},
                                                                        {"startColumnIndex", start["columnIndex"]}}));
  if (start.is_null()) fill(book, area, Value::object(), mask);
  write_rows(book, area, request["rows"], mask);
  return {};
}

Value repeat_cell(Session& session, const Value& request) {
  const Area area = read_bounded(session.book, request["range"]);
  const Mask mask = read_fields(request, "sheets", "CellData");
  const bool is_one_cell = area.bottom == area.top + 1 && area.right == area.left + 1;
  if (!is_one_cell && from_data(overwrite({}, request["cell"], mask)).value.is_object()) {
    throw unsupported("repeating a formula, whose references would move");
  }
  fill(session.book, area, request["cell"], mask);
  return {};
}

Value append_cells(Session& session, const Value& request) {
  Book& book = session.book;
  require_none_of(request, "tableId");
  Area below{find_sheet(book, request["sheetId"])};
  if (const auto last = last_filled(book, below)) below.top = last->bottom;
  write_rows(book, below, request["rows"], read_fields(request, "sheets", "CellData"));
  return {};
}

Value set_data_validation(Session& session, const Value& request) {
  fill(session.book, read_bounded(session.book, request["range"]), compact({{"dataValidation", request["rule"]}}),
       parse_mask("dataValidation", "sheets", "CellData"));
  return {};
}

Value update_borders(Session& session, const Value& request) {
  const Area area = read_bounded(session.book, request["range"]);
  if (area.top == area.bottom || area.left == area.right) return {};
  const auto draw = [&](const char* name, const char* side, std::size_t Area::* bound, std::size_t place) {
    const Value& border = request[name];
    if (border.is_null()) return;
    Area part = area;
    part.*bound = place;
    const Value borders = compact({{side, only_if(border["style"] != "NONE", border)}});
    fill(session.book, part, Value::object({{"userEnteredFormat", Value::object({{"borders", borders}})}}),
         parse_mask(fmt::format("userEnteredFormat.borders.{}", side), "sheets", "CellData"));
  };
  draw("top", "top", &Area::bottom, area.top + 1);
  draw("bottom", "bottom", &Area::top, area.bottom - 1);
  draw("left", "left", &Area::right, area.left + 1);
  draw("right", "right", &Area::left, area.right - 1);
  draw("innerHorizontal", "top", &Area::top, area.top + 1);
  draw("innerHorizontal", "bottom", &Area::bottom, area.bottom - 1);
  draw("innerVertical", "left", &Area::left, area.left + 1);
  draw("innerVertical", "right", &Area::right, area.right - 1);
  return {};
}

Value unmerge_cells(Session& session, const Value& request) {
  Book& book = session.book;
  const Area area = read_bounded(book, request["range"]);
  Value& features = book.sheets[area.sheet].features;
  const Value merges = map_ranges(features["merges"], [&](const Value& range) -> Value {
    const auto lies = [&](std::string_view name) { return static_cast<std::size_t>(range[name].integer()); };
    const Area merge{area.sheet, lies("startRowIndex"), lies("startColumnIndex"), lies("endRowIndex"),
                     lies("endColumnIndex")};
    if (merge.bottom <= area.top || area.bottom <= merge.top || merge.right <= area.left || area.right <= merge.left)
      return range;
    if (merge.top < area.top || merge.bottom > area.bottom || merge.left < area.left || merge.right > area.right) {
      throw invalid_argument("You must select all cells in a merged range to merge or unmerge them.");
    }
    return {};
  });
  if (!merges.is_null()) features = features.with("merges", merges);
  return {};
}

/// Of each merge, only the first cell keeps its value.
Value merge_cells(Session& session, const Value& request) {
  Book& book = session.book;
  unmerge_cells(session, request);
  const Area area = read_bounded(book, request["range"]);
  const std::string type = read_choice(request, "mergeType", "MERGE_ALL MERGE_COLUMNS MERGE_ROWS", "MERGE_ALL");
  const std::size_t height = type == "MERGE_ROWS" ? 1 : area.bottom - area.top;
  const std::size_t width = type == "MERGE_COLUMNS" ? 1 : area.right - area.left;
  if (height * width < 2) return {};
  require_room_for_merges((area.bottom - area.top) / height * ((area.right - area.left) / width));
  Sheet& sheet = book.sheets[area.sheet];
  std::vector<Value> merges(sheet.features["merges"].items().begin(), sheet.features["merges"].items().end());
  for (std::size_t top = area.top; top < area.bottom; top += height) {
    for (std::size_t left = area.left; left < area.right; left += width) {
      const Area merge{area.sheet, top, left, top + height, left + width};
      merges.push_back(write_grid_range(book, merge));
      for_used_cells(book, merge, [&](std::size_t row, std::size_t column) {
        if (row != top || column != left) sheet.edit(row, column).value = {};
      });
    }
  }
  sheet.features = sheet.features.with("merges", Value::list(std::move(merges)));
  return {};
}

/// Numbers, then text, then booleans. Empty cells come last in either order.
std::partial_ordering compare_cells(const Value& left, const Value& right, bool is_descending) {
  const auto rank = [](const Value& value) {
    if (value.is_bool()) return value.is_true() ? 3 : 2;
    return value.is_number() ? 0 : value.is_string() ? 1 : 4;
  };
  if (is_descending && !left.is_null() && !right.is_null()) return compare_cells(right, left, false);
  if (rank(left) != rank(right)) return rank(left) <=> rank(right);
  if (left.is_string()) return to_lower(left.text()) <=> to_lower(right.text());
  return left.number() <=> right.number();
}

Value sort_range(Session& session, const Value& request) {
  const Area area = read_bounded(session.book, request["range"]);
  Sheet& sheet = session.book.sheets[area.sheet];
  std::vector<std::pair<std::size_t, bool>> keys;
  for (const Value& spec : request["sortSpecs"].items()) {
    require_none_of(
        spec, "backgroundColor backgroundColorStyle foregroundColor foregroundColorStyle dataSourceColumnReference");
    const auto column = static_cast<std::size_t>(spec["dimensionIndex"].integer());
    if (column < area.left || column >= area.right) throw invalid_argument("A sort's column must be within the range.");
    keys.emplace_back(column - area.left,
                      read_choice(spec, "sortOrder", "ASCENDING DESCENDING", "ASCENDING") == "DESCENDING");
  }
  std::vector<std::vector<Cell>> rows;
  for_used_cells(session.book, area, [&](std::size_t row, std::size_t column) {
    if (sheet.cell(row, column).value.is_object()) throw unsupported("sorting cells that hold formulas");
    rows.resize(row - area.top + 1);
    rows.back().push_back(std::exchange(sheet.edit(row, column), {}));
  });
  const auto value_in = [](const std::vector<Cell>& row, std::size_t key) {
    return key < row.size() ? row[key].value : Value();
  };
  std::ranges::stable_sort(rows, [&](const std::vector<Cell>& left, const std::vector<Cell>& right) {
    for (const auto& [key, is_descending] : keys) {
      const auto order = compare_cells(value_in(left, key), value_in(right, key), is_descending);
      if (std::is_neq(order)) return std::is_lt(order);
    }
    return false;
  });
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      sheet.edit(area.top + row, area.left + column) = std::move(rows[row][column]);
    }
  }
  return {};
}

/// With a pattern, "$1" in the replacement stands for a group.
std::string replaced(std::string_view text, const std::vector<Finder::Match>& matches, const Value& request) {
  const std::string_view replacement = request["replacement"].text();
  const bool has_groups = request["searchByRegex"].is_true();
  std::string result;
  std::size_t done = 0;
  for (const Finder::Match& match : matches) {
    result += text.substr(done, match.begin - done);
    done = match.end;
    for (std::size_t offset = 0; offset < replacement.size(); ++offset) {
      const auto group =
          has_groups && replacement[offset] == '$' ? parse_decimal(replacement.substr(offset + 1, 1)) : std::nullopt;
      if (group && std::cmp_less(*group, match.groups.size())) {
        result += match.groups[static_cast<std::size_t>(*group)];
        ++offset;
      } else {
        result += replacement[offset];
      }
    }
    require_fit_for_cell(result);
  }
  return result.append(text.substr(done));
}

std::vector<Area> searched_areas(const Book& book, const Value& request) {
  if (!request["range"].is_null()) return {read_grid_range(book, request["range"])};
  if (!request["sheetId"].is_null()) return {Area{find_sheet(book, request["sheetId"])}};
  if (!request["allSheets"].is_true()) throw invalid_argument("scope not set.");
  std::vector<Area> areas(book.sheets.size());
  for (std::size_t position = 0; position < areas.size(); ++position) areas[position].sheet = position;
  return areas;
}

Value find_replace(Session& session, const Value& request) {
  Book& book = session.book;
  const Finder finder(request["find"].text(), {.matches_case = request["matchCase"].is_true(),
                                               .is_pattern = request["searchByRegex"].is_true(),
                                               .is_whole = request["matchEntireCell"].is_true()});
  std::size_t values = 0;
  std::size_t formulas = 0;
  std::size_t occurrences = 0;
  std::set<std::pair<std::size_t, std::size_t>> rows;
  std::set<std::size_t> sheets;
  for (const Area& area : searched_areas(book, request)) {
    for_used_cells(book, area, [&](std::size_t row, std::size_t column) {
      const Cell cell = book.sheets[area.sheet].cell(row, column);
      const bool is_formula = cell.value.is_object();
      const std::string text = displayed(cell);
      const auto matches = finder.matches(text);
      if (matches.empty() || (is_formula && !request["includeFormulas"].is_true())) return;
      const std::string result = replaced(text, matches, request);
      count_text(book, result.size() - std::min(result.size(), text.size()));
      enter(book.sheets[area.sheet].edit(row, column), result);
      ++(is_formula ? formulas : values);
      occurrences += matches.size();
      rows.emplace(area.sheet, row);
      sheets.insert(area.sheet);
    });
  }
  const auto counted = [](std::size_t count) { return only_if(count > 0, count); };
  return compact({{"valuesChanged", counted(values)},
                  {"formulasChanged", counted(formulas)},
                  {"rowsChanged", counted(rows.size())},
                  {"sheetsChanged", counted(sheets.size())},
                  {"occurrencesChanged", counted(occurrences)}});
}

}  // namespace

void write_rows(Book& book, const Area& area, const Value& rows, const Mask& mask) {
  std::size_t row = area.top;
  for (const Value& data : rows.items()) {
    std::size_t column = area.left;
    for (const Value& cell : data["values"].items()) {
      if (row >= area.bottom || column >= area.right) {
        throw invalid_argument(fmt::format(
            "Attempting to write row {}, column {}, beyond the last requested row or column.", row, column));
      }
      set_cell(book.sheets[area.sheet].edit(row, column++), cell, mask);
    }
    ++row;
  }
}

std::optional<Value> change_cells(Session& session, std::string_view kind, const Value& request) {
  if (kind == "updateCells") return update_cells(session, request);
  if (kind == "repeatCell") return repeat_cell(session, request);
  if (kind == "appendCells") return append_cells(session, request);
  if (kind == "setDataValidation") return set_data_validation(session, request);
  if (kind == "updateBorders") return update_borders(session, request);
  if (kind == "mergeCells") return merge_cells(session, request);
  if (kind == "unmergeCells") return unmerge_cells(session, request);
  if (kind == "sortRange") return sort_range(session, request);
  if (kind == "findReplace") return find_replace(session, request);
  return {};
}

}  // namespace sandlot::google::sheets
