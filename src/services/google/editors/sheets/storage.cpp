#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "services/common/objects.hpp"
#include "services/google/core/records.hpp"
#include "services/google/editors/messages.hpp"
#include "services/google/editors/sheets/book.hpp"
#include "value/json.hpp"

// A sheet's `grid` has `entered`, which is its cells' values by row. Formats often span whole columns, so `looks` holds
// each once, and `bands` has, for each run of like rows, its length and its cells' positions in `looks`.

namespace sandlot::google::sheets {
namespace {

using expr::Shape;

/// The members of formats and rules that hold what someone wrote.
constexpr std::string_view prose = "note uri inputMessage userEnteredValue";

std::string key_of(std::string_view id, const Value& sheet_id) { return fmt::format("{}/{}", id, sheet_id.integer()); }

Value trimmed(std::vector<Value> items, const Value& blank) {
  while (!items.empty() && items.back() == blank) items.pop_back();
  return Value::list(std::move(items));
}

/// A list for each row, with a value for each cell, and without those at the ends that are `blank`.
Value tabulate(const Sheet& sheet, const Value& blank, const std::function<Value(const Cell&)>& read) {
  std::vector<Value> rows(sheet.used_rows());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<Value> cells(sheet.used_columns(row));
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = read(sheet.cell(row, column));
    rows[row] = trimmed(std::move(cells), blank);
  }
  return trimmed(std::move(rows), Value::list());
}

Value pack_grid(const Sheet& sheet) {
  std::vector<Value> looks;
  std::map<std::string, std::size_t> positions;
  std::size_t last = 0;
  const Value rows = tabulate(sheet, {}, [&](const Cell& cell) -> Value {
    if (cell.look.is_null()) return {};
    if (looks.empty() || looks[last] != cell.look) {
      last = positions.emplace(to_json(cell.look), looks.size()).first->second;
      if (last == looks.size()) looks.push_back(cell.look);
    }
    return last;
  });
  std::vector<Value> bands;
  for (const Value& row : rows.items()) {
    if (bands.empty() || bands.back()["cells"] != row) bands.push_back(Value::object({{"cells", row}}));
    bands.back() = bands.back().with("length", bands.back()["length"].integer() + 1);
  }
  return Value::object({{"entered", tabulate(sheet, {}, [](const Cell& cell) { return cell.value; })},
                        {"looks", Value::list(std::move(looks))},
                        {"bands", Value::list(std::move(bands))},
                        {"rowMetadata", trimmed(sheet.lines(Axis::rows), {})},
                        {"columnMetadata", trimmed(sheet.lines(Axis::columns), {})},
                        {"features", sheet.features}});
}

Sheet unpack_sheet(const Value& record) {
  const Value& grid = record["grid"];
  Sheet sheet(record["properties"]);
  sheet.features = grid["features"];
  sheet.lines(Axis::rows).assign(grid["rowMetadata"].items().begin(), grid["rowMetadata"].items().end());
  sheet.lines(Axis::columns).assign(grid["columnMetadata"].items().begin(), grid["columnMetadata"].items().end());
  std::size_t row = 0;
  for (const Value& values : grid["entered"].items()) {
    for (std::size_t column = values.size(); column-- > 0;) sheet.edit(row, column).value = values.items()[column];
    ++row;
  }
  row = 0;
  for (const Value& band : grid["bands"].items()) {
    const auto cells = band["cells"].items();
    for (std::int64_t left = band["length"].integer(); left > 0; --left, ++row) {
      for (std::size_t column = cells.size(); column-- > 0;) {
        if (cells[column].is_null()) continue;
        sheet.edit(row, column).look = grid["looks"].items()[static_cast<std::size_t>(cells[column].integer())];
      }
    }
  }
  return sheet;
}

/// A line for each row. A number that its format disguises comes again at the end, as it is.
std::string text_of(const Sheet& sheet, const Value& values, const Value& grid) {
  std::string text = sheet.title();
  std::string plain;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const auto shown = values.items()[row].items();
    for (std::size_t column = 0; column < shown.size(); ++column) {
      text.append(column == 0 ? "\n" : "\t").append(shown[column].text());
    }
  }
  for (std::size_t row = 0; row < sheet.used_rows(); ++row) {
    for (std::size_t column = 0; column < sheet.used_columns(row); ++column) {
      const Cell& cell = sheet.cell(row, column);
      if (!cell.value.is_number()) continue;
      if (const std::string number = cell.value.number_text(); number != displayed(cell)) plain += "\n" + number;
    }
  }
  editors::add_lines(text, grid["looks"], prose);
  editors::add_lines(text, sheet.features, prose);
  return text + plain;
}

Value record_of(const Book& book, std::size_t position) {
  const Sheet& sheet = book.sheets[position];
  const Value values = tabulate(sheet, "", [](const Cell& cell) { return Value(displayed(cell)); });
  const Value grid = pack_grid(sheet);
  return Value::object({{"spreadsheetId", book.id},
                        {"sheetId", sheet.id()},
                        {"title", sheet.title()},
                        {"values", values},
                        {"all_text", text_of(sheet, values, grid)},
                        {"properties", sheet.properties},
                        {"grid", grid}});
}

}  // namespace

const Collection& spreadsheets() {
  static const Collection collection{.name = "google.spreadsheets",
                                     .fields = declare({{Shape::string(), "spreadsheetId"},
                                                        {Shape::list(Shape::integer()), "sheetIds"},
                                                        {Shape::list(Shape()), "namedRanges"},
                                                        {Shape(), "properties"}}),
                                     .headline = {"spreadsheetId"}};
  return collection;
}

const Collection& sheet_records() {
  static const Collection collection{.name = "google.sheets",
                                     .fields = declare({{Shape::string(), "spreadsheetId title all_text"},
                                                        {Shape::integer(), "sheetId"},
                                                        {Shape::list(Shape::list(Shape::string())), "values"},
                                                        {Shape(), "properties grid"}}),
                                     .headline = {"title", "values"}};
  return collection;
}

std::vector<Value> stored_sheets(const World& world, std::string_view id) {
  const Value stored = world.find(spreadsheets(), id);
  std::vector<Value> records;
  records.reserve(stored["sheetIds"].size());
  for (const Value& sheet_id : stored["sheetIds"].items()) {
    records.push_back(world.find(sheet_records(), key_of(id, sheet_id)));
  }
  return records;
}

Book load_book(const World& world, std::string_view id) {
  const Value stored = world.find(spreadsheets(), id);
  Book book{std::string(id), stored["properties"], stored["namedRanges"]};
  for (const Value& record : stored_sheets(world, id)) book.sheets.push_back(unpack_sheet(record));
  return book;
}

void save_book(Transaction& tx, const Book& book) {
  require_room(book);
  std::vector<Value> ids;
  for (std::size_t position = 0; position < book.sheets.size(); ++position) {
    ids.emplace_back(book.sheets[position].id());
    tx.put(sheet_records(), key_of(book.id, ids.back()), record_of(book, position));
  }
  const Value earlier = tx.find(spreadsheets(), book.id);
  for (const Value& sheet_id : earlier["sheetIds"].items()) {
    if (std::ranges::find(ids, sheet_id) == ids.end()) tx.erase(sheet_records(), key_of(book.id, sheet_id));
  }
  if (ids.empty()) {
    tx.erase(spreadsheets(), book.id);
    return;
  }
  tx.put(spreadsheets(), book.id,
         Value::object({{"spreadsheetId", book.id},
                        {"sheetIds", Value::list(std::move(ids))},
                        {"namedRanges", book.named_ranges},
                        {"properties", book.properties}}));
}

}  // namespace sandlot::google::sheets
