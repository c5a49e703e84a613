#include "services/google/editors/sheets/book.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/editors/messages.hpp"
#include "services/google/editors/sheets/areas.hpp"

namespace sandlot::google::sheets {
namespace {

constexpr std::size_t max_grid_cells = 10'000'000;
constexpr std::size_t max_held_cells = 1'000'000;
constexpr std::size_t max_text_bytes = std::size_t{64} << 20U;
constexpr std::size_t max_merges = 100'000;
constexpr std::size_t max_visits = 10'000'000;
constexpr std::size_t max_columns = 18278;
constexpr std::size_t max_sheets = 200;
constexpr std::size_t max_title_characters = 100;

Refusal too_large() { return unsupported("a spreadsheet with over a million rows, or cells in use"); }

const char* count_name(Axis axis) { return axis == Axis::rows ? "rowCount" : "columnCount"; }

template <typename Item>
void insert_blanks(std::vector<Item>& items, std::size_t place, std::size_t count, const Item& blank = {}) {
  if (place < items.size()) items.insert(items.begin() + static_cast<std::ptrdiff_t>(place), count, blank);
}

template <typename Item>
void erase_items(std::vector<Item>& items, std::size_t place, std::size_t count) {
  const auto position = [&](std::size_t index) {
    return items.begin() + static_cast<std::ptrdiff_t>(std::min(index, items.size()));
  };
  items.erase(position(place), position(place + count));
}

bool has_title(const Book& book, std::string_view title) {
  return std::ranges::any_of(book.sheets,
                             [&](const Sheet& sheet) { return equals_ignoring_case(sheet.title(), title); });
}

/// The first of "STEM1", "STEM2" and so on that is free, from `number`.
std::string free_title(const Book& book, std::string_view stem, std::size_t number) {
  while (has_title(book, fmt::format("{}{}", stem, number))) ++number;
  return fmt::format("{}{}", stem, number);
}

std::size_t move_sheet(Book& book, std::size_t from, const Value& index) {
  if (index.is_null()) return from;
  if (index.integer() < 0 || std::cmp_greater(index.integer(), book.sheets.size())) {
    throw invalid_argument(fmt::format("The new sheet index {} is out of range.", index.integer()));
  }
  // The index counts the sheets as they are before the move.
  auto to = static_cast<std::size_t>(index.integer());
  if (to > from) --to;
  Sheet moved = std::move(book.sheets[from]);
  erase_items(book.sheets, from, 1);
  book.sheets.insert(book.sheets.begin() + static_cast<std::ptrdiff_t>(to), std::move(moved));
  return to;
}

}  // namespace

Sheet::Sheet(StoredCells stored)
    : properties(stored.record()["properties"]),
      features(stored.record()["grid"]["features"]),
      stored_(std::move(stored)) {
  const auto rows = stored_.record()["grid"]["rowMetadata"].items();
  const auto columns = stored_.record()["grid"]["columnMetadata"].items();
  lines_ = {std::vector(rows.begin(), rows.end()), std::vector(columns.begin(), columns.end())};
}

std::size_t Sheet::size(Axis axis) const {
  return static_cast<std::size_t>(properties["gridProperties"][count_name(axis)].integer());
}

void Sheet::resize(Axis axis, std::size_t count) {
  if (count == 0) throw invalid_argument("You can't delete all the rows or columns on the sheet.");
  if (count * size(axis == Axis::rows ? Axis::columns : Axis::rows) > max_grid_cells ||
      (axis == Axis::columns && count > max_columns)) {
    throw invalid_argument(
        "This action would increase the number of cells in the workbook above the limit of 10000000 "
        "cells, or of columns above 18278.");
  }
  if (count > max_held_cells) throw too_large();
  const bool shrinks = count < size(axis);
  properties = properties.with("gridProperties", properties["gridProperties"].with(count_name(axis), count));
  if (shrinks) drop(axis, count, max_grid_cells);
}

std::vector<Stretch> Sheet::stretches() const {
  if (!is_open_) return {{0, stored_.rows(), 0}};
  std::vector<Stretch> all;
  for (std::size_t top = 0; top < slots_.size(); top += all.back().length) {
    const std::size_t first = slots_[top];
    const std::size_t most = first < blank() ? std::min(blank() - first, slots_.size() - top) : 1;
    std::size_t length = 1;
    while (length < most && slots_[top + length] == first + length) ++length;
    all.push_back({top, length, first < blank() ? std::optional(first) : std::nullopt});
  }
  return all;
}

bool Sheet::is_as_stored() const {
  const Value& record = stored_.record();
  return !is_open_ && properties == record["properties"] && features == record["grid"]["features"];
}

std::size_t Sheet::used_columns(std::size_t row) const {
  if (row >= used_rows()) return 0;
  const std::size_t slot = slot_of(row);
  return slot < blank() ? stored_.columns(slot) : own_rows_[slot - blank()].size();
}

Cell Sheet::cell(std::size_t row, std::size_t column) const {
  if (row >= used_rows()) return {};
  const std::size_t slot = slot_of(row);
  if (slot < blank()) return stored_.cell(slot, column);
  const std::vector<Cell>& cells = own_rows_[slot - blank()];
  return column < cells.size() ? cells[column] : Cell();
}

[[gnu::flatten]] std::optional<std::size_t> Sheet::first_filled(std::size_t row, std::size_t left,
                                                                std::size_t right) const {
  if (row >= used_rows()) return {};
  const std::size_t slot = slot_of(row);
  const bool is_stored = slot < blank();
  const auto values = is_stored ? stored_.entered(slot).items() : std::span<const Value>();
  const auto cells = is_stored ? std::span<const Cell>() : std::span(own_rows_[slot - blank()]);
  for (std::size_t column = left; column < std::min(right, values.size() + cells.size()); ++column) {
    if (!(is_stored ? values[column] : cells[column].value).is_null()) return column;
  }
  return {};
}

std::size_t Sheet::held() const {
  if (!held_) held_ = stored_.held();
  return *held_;
}

void Sheet::count_cells(std::size_t added) {
  held_ = held() + added;
  if (held_ > max_held_cells) throw too_large();
}

void Sheet::open() {
  if (std::exchange(is_open_, true)) return;
  slots_.resize(stored_.rows());
  std::iota(slots_.begin(), slots_.end(), Slot{0});
  own_rows_.emplace_back();
}

std::vector<Cell>& Sheet::own_cells(std::size_t row) {
  Slot& slot = slots_[row];
  if (slot <= blank()) {
    std::vector<Cell> cells(used_columns(row));
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = stored_.cell(slot, column);
    slot = blank() + static_cast<Slot>(own_rows_.size());
    own_rows_.push_back(std::move(cells));
  }
  return own_rows_[slot - blank()];
}

std::vector<Value>& Sheet::lines(Axis axis) {
  open();
  return lines_.at(static_cast<std::size_t>(axis));
}

Cell& Sheet::edit(std::size_t row, std::size_t column) {
  open();
  if (row >= slots_.size()) {
    if (row >= size(Axis::rows)) resize(Axis::rows, row + 1);
    count_cells(row + 1 - slots_.size());
    slots_.resize(row + 1, blank());
  }
  std::vector<Cell>& cells = own_cells(row);
  if (column >= cells.size()) {
    if (column >= size(Axis::columns)) resize(Axis::columns, column + 1);
    count_cells(column + 1 - cells.size());
    cells.resize(column + 1);
  }
  return cells[column];
}

void Sheet::insert(Axis axis, std::size_t place, std::size_t count) {
  open();
  resize(axis, size(axis) + count);
  count_cells(axis == Axis::rows ? count : count * slots_.size());
  insert_blanks(lines(axis), place, count);
  if (axis == Axis::rows) {
    insert_blanks(slots_, place, count, blank());
    return;
  }
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    if (place < used_columns(row)) insert_blanks(own_cells(row), place, count);
  }
}

void Sheet::drop(Axis axis, std::size_t place, std::size_t count) {
  open();
  erase_items(lines(axis), place, count);
  if (axis == Axis::rows) {
    erase_items(slots_, place, count);
    return;
  }
  for (std::size_t row = 0; row < slots_.size(); ++row) {
    if (place < used_columns(row)) erase_items(own_cells(row), place, count);
  }
}

void Sheet::erase(Axis axis, std::size_t place, std::size_t count) {
  drop(axis, place, count);
  resize(axis, size(axis) - count);
}

void require_room(const Book& book) {
  std::size_t held = 0;
  std::size_t merges = 0;
  for (const Sheet& sheet : book.sheets) {
    held += sheet.held();
    merges += sheet.features["merges"].size();
  }
  if (held > max_held_cells) throw too_large();
  require_room_for_merges(merges);
}

void require_room_for_text(std::size_t bytes) {
  if (bytes > max_text_bytes) throw unsupported("a spreadsheet with over 64 MiB of text");
}

void require_room_for_merges(std::size_t count) {
  if (count > max_merges) throw unsupported("a spreadsheet with over 100,000 merges");
}

void count_visits(const Book& book, std::size_t count) {
  book.visits += count;
  if (book.visits > max_visits) {
    throw unsupported("a call that goes through over 10,000,000 cells. Send fewer requests at a time");
  }
}

Book new_book(std::string_view id) {
  return {std::string(id), Value::object({{"locale", "en_US"}, {"autoRecalc", "ON_CHANGE"}, {"timeZone", "Etc/GMT"}})};
}

std::size_t set_properties(Book& book, std::size_t position, const Value& properties) {
  editors::require_none_of(properties, "dataSourceSheetProperties");
  if (!properties["sheetType"].is_null() && properties["sheetType"] != "GRID")
    throw unsupported("a sheet that is no grid");
  Sheet& sheet = book.sheets[position];
  const std::string_view title = properties["title"].text();
  if (trim(title).empty() || utf8::length(title) > max_title_characters) {
    throw invalid_argument("The sheet name must have from 1 to 100 characters.");
  }
  if (!equals_ignoring_case(title, sheet.title()) && has_title(book, title)) {
    throw invalid_argument(
        fmt::format("A sheet with the name \"{}\" already exists. Please enter another name.", title));
  }
  const Value& grid = properties["gridProperties"];
  for (const Axis axis : {Axis::columns, Axis::rows}) {
    sheet.resize(axis, static_cast<std::size_t>(std::max<std::int64_t>(grid[count_name(axis)].integer(), 0)));
  }
  if (grid["frozenRowCount"].integer() >= grid["rowCount"].integer() ||
      grid["frozenColumnCount"].integer() >= grid["columnCount"].integer()) {
    throw invalid_argument("You can't freeze all visible rows or columns on the sheet.");
  }
  sheet.properties = properties.without("index").with("sheetId", sheet.id()).with("sheetType", "GRID");
  if (std::ranges::all_of(book.sheets, [](const Sheet& each) { return each.properties["hidden"].is_true(); })) {
    throw invalid_argument("You can't hide all the sheets in a document.");
  }
  return move_sheet(book, position, properties["index"]);
}

std::size_t add_sheet(Transaction& tx, Book& book, const Value& properties) {
  if (book.sheets.size() == max_sheets) throw unsupported("a spreadsheet with over 200 sheets");
  Value id = properties["sheetId"];
  if (id.is_null()) id = book.sheets.empty() ? 0 : tx.draw(sheet_records().name) >> 33U;
  if (id.integer() < 0) throw invalid_argument("A sheet's id must not be negative.");
  if (std::ranges::find(book.sheets, id.integer(), &Sheet::id) != book.sheets.end()) {
    throw invalid_argument(fmt::format("Sheet with id {} already exists.", id.integer()));
  }
  const Value usual = Value::object({{"sheetId", id}, {"title", free_title(book, "Sheet", book.sheets.size() + 1)}});
  const Value grid = Value::object({{"rowCount", 1000}, {"columnCount", 26}}).with(properties["gridProperties"]);
  book.sheets.emplace_back(
      Value::object({{"sheetId", id}, {"gridProperties", Value::object({{"rowCount", 1}, {"columnCount", 1}})}}));
  return set_properties(book, book.sheets.size() - 1, usual.with(properties).with("gridProperties", grid));
}

std::size_t add_copy(Transaction& tx, Book& book, Sheet original, const Value& changes) {
  std::string title = "Copy of " + std::string(utf8::prefix(original.title(), max_title_characters - 12));
  if (has_title(book, title)) title = free_title(book, title + " ", 1);
  const std::size_t position =
      add_sheet(tx, book, original.properties.without("sheetId").with("title", title).with(changes));
  Sheet& copy = book.sheets[position];
  original.properties = copy.properties;
  original.features =
      map_ranges(original.features, [&](const Value& range) { return range.with("sheetId", copy.id()); });
  copy = std::move(original);
  return position;
}

Value sheet_properties(const Book& book, std::size_t position) {
  return book.sheets[position].properties.with("index", position);
}

}  // namespace sandlot::google::sheets
