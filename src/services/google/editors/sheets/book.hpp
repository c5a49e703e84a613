#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/google/editors/sheets/cells.hpp"
#include "services/google/editors/sheets/stored_cells.hpp"
#include "world/transaction.hpp"

/// A spreadsheet while a call works on it. Rows and columns count from 0.
namespace sandlot::google::sheets {

enum class Axis : std::uint8_t { rows, columns };

/// Rows that stand as they do in a sheet's record, or one row that may have changed.
struct Stretch {
  std::size_t top = 0;
  std::size_t length = 0;
  std::optional<std::size_t> origin;  ///< Which of the stored rows the first is
};

/// It copies out of its record only the rows that are changed. The others are read in place.
class Sheet {
 public:
  /// `own_properties` are SheetProperties with `sheetId`, `title` and the grid's size, and without `index`.
  explicit Sheet(Value own_properties) : properties(std::move(own_properties)) {}
  explicit Sheet(StoredCells stored);

  std::int64_t id() const { return properties["sheetId"].integer(); }
  std::string title() const { return properties["title"].string(); }
  std::size_t size(Axis axis) const;
  /// Drops the cells that fall outside. Refuses a size that Google does.
  void resize(Axis axis, std::size_t count);

  /// No cell at or past this row has anything in it, nor any at or past this column of a row.
  std::size_t used_rows() const { return is_open_ ? slots_.size() : stored_.rows(); }
  std::size_t used_columns(std::size_t row) const;
  /// No fewer than the cells and rows in use.
  std::size_t held() const;
  Cell cell(std::size_t row, std::size_t column) const;
  /// The first column of a row that has a value, from `left` to before `right`.
  std::optional<std::size_t> first_filled(std::size_t row, std::size_t left, std::size_t right) const;
  /// The grid grows to hold it.
  Cell& edit(std::size_t row, std::size_t column);

  void insert(Axis axis, std::size_t place, std::size_t count);
  void erase(Axis axis, std::size_t place, std::size_t count);

  /// The DimensionProperties of each row or column, up to the last that has any. The others' are null.
  std::vector<Value>& lines(Axis axis);
  const std::vector<Value>& lines(Axis axis) const { return lines_.at(static_cast<std::size_t>(axis)); }

  const StoredCells& stored() const { return stored_; }
  /// All the rows in use, in order.
  std::vector<Stretch> stretches() const;
  bool is_as_stored() const;

  Value properties;
  Value features = Value::object();  ///< Its `merges`, `basicFilter` and `conditionalFormats`

 private:
  /// Where a row's cells are: in the stored row of that number, or past those, in `own_rows_`.
  using Slot = std::uint32_t;

  /// Fills `slots_`, before the first change.
  void open();
  /// The row must be in use.
  std::size_t slot_of(std::size_t row) const { return is_open_ ? slots_[row] : row; }
  /// The slot of each row that has never had a cell.
  Slot blank() const { return static_cast<Slot>(stored_.rows()); }
  std::vector<Cell>& own_cells(std::size_t row);
  /// As `erase`, but the grid keeps its size.
  void drop(Axis axis, std::size_t place, std::size_t count);
  void count_cells(std::size_t added);

  StoredCells stored_;
  bool is_open_ = false;
  std::vector<Slot> slots_;
  std::vector<std::vector<Cell>> own_rows_;  ///< The first is that of `blank`
  std::array<std::vector<Value>, 2> lines_;
  mutable std::optional<std::size_t> held_;  ///< Counted when it is first asked for
};

struct Book {
  std::string id;
  Value properties;  ///< Without the title, which is Drive's
  Value named_ranges = Value::list();
  std::vector<Sheet> sheets;
  std::size_t multiplied_bytes = 0;  ///< Of the text that this call has repeated or replaced into its cells
  mutable std::size_t visits = 0;
};

const Collection& spreadsheets();
const Collection& sheet_records();

/// Refuses a book with more cells or merges than Sandlot holds. Its text is counted when it is saved.
void require_room(const Book& book);
/// Refuse more text, or more merges, than one spreadsheet may have. A short request can ask for any amount of either.
void require_room_for_text(std::size_t bytes);
void require_room_for_merges(std::size_t count);
/// Counts the rows and cells that a call goes through, and refuses too many: each of its requests can ask for them all.
void count_visits(const Book& book, std::size_t count);
/// It has no sheet yet.
Book new_book(std::string_view id);
/// Fills in what the SheetProperties lack, and returns the sheet's position. Refuses a title or an id that is taken.
std::size_t add_sheet(Transaction& tx, Book& book, const Value& properties);
/// Gives a sheet these SheetProperties, and moves it if they have an `index`. Returns its position.
std::size_t set_properties(Book& book, std::size_t position, const Value& properties);
/// A copy of a sheet, of this book's or another's, with `changes` to its properties.
std::size_t add_copy(Transaction& tx, Book& book, Sheet original, const Value& changes);
/// With `index`.
Value sheet_properties(const Book& book, std::size_t position);

/// Without sheets if there is no such spreadsheet.
Book load_book(const World& world, std::string_view id);
/// One without sheets is erased.
void save_book(Transaction& tx, const Book& book);

/// The records of its sheets, in order.
std::vector<Value> stored_sheets(const World& world, std::string_view id);

}  // namespace sandlot::google::sheets
