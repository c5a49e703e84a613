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
//
// Google's code is optimized for size, so what goes through every row is flattened.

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

const Value& item_or(const Value& list, std::size_t position, const Value& otherwise) {
  return position < list.size() ? list.items()[position] : otherwise;
}

const Value& row_in(const Value& rows, std::size_t row) {
  static const Value empty = Value::list();
  return item_or(rows, row, empty);
}

/// A value for each cell, without those at the end that are `blank`.
Value read_row(const Sheet& sheet, std::size_t row, const Value& blank, const std::function<Value(const Cell&)>& read) {
  std::vector<Value> cells(sheet.used_columns(row));
  for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = read(sheet.cell(row, column));
  return trimmed(std::move(cells), blank);
}

/// A list for each row, without the empty ones at the end. One that has not changed shares its list in `stored`.
[[gnu::flatten]] Value tabulate(const Sheet& sheet, const Value& stored, const Value& blank,
                                const std::function<Value(const Cell&)>& read) {
  std::vector<Value> rows;
  rows.reserve(sheet.used_rows());
  for (const auto& [top, length, origin] : sheet.stretches()) {
    if (!origin) {
      rows.push_back(read_row(sheet, top, blank, read));
      continue;
    }
    const auto kept = stored.items().subspan(std::min(*origin, stored.size()));
    rows.insert(rows.end(), kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(std::min(length, kept.size())));
    rows.resize(top + length, Value::list());
  }
  return trimmed(std::move(rows), Value::list());
}

Value pack_grid(const Sheet& sheet) {
  std::vector<Value> looks;
  std::map<std::string, std::size_t> positions;
  std::size_t last = 0;
  const auto position_of = [&](const Cell& cell) -> Value {
    if (cell.look.is_null()) return {};
    if (looks.empty() || looks[last] != cell.look) {
      last = positions.emplace(to_json(cell.look), looks.size()).first->second;
      if (last == looks.size()) looks.push_back(cell.look);
    }
    return last;
  };
  std::vector<std::pair<Value, std::size_t>> runs;
  for (const auto& [top, length, origin] : sheet.stretches()) {
    for (std::size_t done = 0; done < length;) {
      Value cells = read_row(sheet, top + done, {}, position_of);
      if (runs.empty() || runs.back().first != cells) runs.emplace_back(std::move(cells), 0);
      const std::size_t end = origin ? std::min(length, sheet.stored().band_end(*origin + done) - *origin) : length;
      runs.back().second += end - done;
      done = end;
    }
  }
  if (!runs.empty() && runs.back().first.size() == 0) runs.pop_back();
  std::vector<Value> bands;
  bands.reserve(runs.size());
  for (const auto& [cells, length] : runs) bands.push_back(Value::object({{"cells", cells}, {"length", length}}));
  return Value::object({{"entered", tabulate(sheet, sheet.stored().record()["grid"]["entered"], {},
                                             [](const Cell& cell) { return cell.value; })},
                        {"looks", Value::list(std::move(looks))},
                        {"bands", Value::list(std::move(bands))},
                        {"rowMetadata", trimmed(sheet.lines(Axis::rows), {})},
                        {"columnMetadata", trimmed(sheet.lines(Axis::columns), {})},
                        {"features", sheet.features}});
}

/// A line for each row. A number that its format disguises comes again at the end, as it is.
[[gnu::flatten]] std::string text_of(const Sheet& sheet, const Value& values, const Value& grid) {
  std::string text = sheet.title();
  text.reserve(sheet.stored().record()["all_text"].text().size() + 1000);
  std::string plain;
  const auto rows = grid["entered"].items();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto shown = row_in(values, row).items();
    const auto entered = rows[row].items();
    for (std::size_t column = 0; column < entered.size(); ++column) {
      const std::string_view seen = column < shown.size() ? shown[column].text() : std::string_view();
      if (column < shown.size()) text.push_back(column == 0 ? '\n' : '\t');
      text.append(seen);
      if (entered[column].is_string() || !entered[column].is_number()) continue;
      if (const std::string number = entered[column].number_text(); number != seen) (plain += '\n') += number;
    }
  }
  editors::add_lines(text, grid["looks"], prose);
  editors::add_lines(text, sheet.features, prose);
  text += plain;
  return text;
}

Value record_of(const Book& book, std::size_t position) {
  const Sheet& sheet = book.sheets[position];
  const Value values =
      tabulate(sheet, sheet.stored().record()["values"], "", [](const Cell& cell) { return Value(displayed(cell)); });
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

StoredCells::StoredCells(Value record)
    : record_(std::move(record)),
      entered_(record_["grid"]["entered"]),
      looks_(record_["grid"]["looks"]),
      bands_(record_["grid"]["bands"]) {
  std::size_t end = 0;
  band_ends_.reserve(bands_.size());
  for (const Value& band : bands_.items())
    band_ends_.push_back(end += static_cast<std::size_t>(band["length"].integer()));
  rows_ = std::max(entered_.size(), end);
}

std::size_t StoredCells::columns(std::size_t row) const {
  return std::max(entered(row).size(), look_positions(row).size());
}

[[gnu::flatten]] std::size_t StoredCells::held() const {
  const auto lists = entered_.items();
  std::size_t sum = rows();
  std::size_t row = 0;
  for (std::size_t band = 0; band < band_ends_.size(); ++band) {
    const std::size_t with_looks = bands_.items()[band]["cells"].size();
    for (; row < band_ends_[band]; ++row) sum += std::max(with_looks, row < lists.size() ? lists[row].size() : 0);
  }
  for (; row < lists.size(); ++row) sum += lists[row].size();
  return sum;
}

Cell StoredCells::cell(std::size_t row, std::size_t column) const {
  const Value none;
  const Value& position = item_or(look_positions(row), column, none);
  return {item_or(entered(row), column, none),
          position.is_null() ? none : item_or(looks_, static_cast<std::size_t>(position.integer()), none)};
}

[[gnu::flatten]] const Value& StoredCells::entered(std::size_t row) const { return row_in(entered_, row); }

const Value& StoredCells::look_positions(std::size_t row) const {
  const auto band = static_cast<std::size_t>(std::ranges::upper_bound(band_ends_, row) - band_ends_.begin());
  return row_in(bands_, band)["cells"];
}

std::size_t StoredCells::band_end(std::size_t row) const {
  const auto end = std::ranges::upper_bound(band_ends_, row);
  return end != band_ends_.end() ? *end : rows_;
}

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
  for (const Value& record : stored_sheets(world, id)) book.sheets.emplace_back(StoredCells(record));
  return book;
}

void save_book(Transaction& tx, const Book& book) {
  require_room(book);
  std::vector<Value> ids;
  std::size_t bytes = 0;
  for (std::size_t position = 0; position < book.sheets.size(); ++position) {
    const Sheet& sheet = book.sheets[position];
    ids.emplace_back(sheet.id());
    const bool is_saved = sheet.is_as_stored() && sheet.stored().record()["spreadsheetId"] == book.id;
    const Value record = is_saved ? sheet.stored().record() : record_of(book, position);
    bytes += record["all_text"].text().size();
    require_room_for_text(bytes);
    if (!is_saved) tx.put(sheet_records(), key_of(book.id, sheet.id()), record);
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
