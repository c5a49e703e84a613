#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "services/google/editors/sheets/book.hpp"

/// Ranges, in A1 notation and as GridRange.
namespace sandlot::google::sheets {

inline constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

struct Area {
  std::size_t sheet = 0;  ///< Its position in the book
  std::size_t top = 0;
  std::size_t left = 0;
  std::size_t bottom = unbounded;  ///< One past the last
  std::size_t right = unbounded;
  bool is_anchor = false;  ///< Written as one cell, from which a write may spread
};

/// "A" for 0.
std::string column_name(std::size_t column);

/// A1 notation, a sheet's title or a range's name. Refuses one that starts outside the grid.
Area read_a1(const Book& book, std::string_view text);
/// For an area that is bounded.
std::string write_a1(const Book& book, const Area& area);

/// Refuses an id that no sheet has. Null stands for 0.
std::size_t find_sheet(const Book& book, const Value& sheet_id);
Area read_grid_range(const Book& book, const Value& range);
Value write_grid_range(const Book& book, const Area& area);

/// Cut to its sheet's grid, and so bounded.
Area clamped(const Book& book, Area area);
/// Calls `visit(row, column)` for each cell of the area that may have anything in it.
void for_used_cells(const Book& book, const Area& area, const std::function<void(std::size_t, std::size_t)>& visit);
/// Refuses a list that covers the same cells over and over, as a short one could otherwise ask for any amount.
void require_few_repeats(const Book& book, std::span<const Area> areas);

/// The first cell with a value in the last row of the area that has one.
std::optional<Area> last_filled(const Book& book, const Area& area);

/// With each GridRange in it, at any depth, changed. Where the change gives null, what holds that range is dropped.
Value map_ranges(const Value& value, const std::function<Value(const Value&)>& change);

/// These move the cells and the ranges that lie beyond. They leave formulas as they are.
void insert_lines(Book& book, std::size_t sheet, Axis axis, std::size_t place, std::size_t count);
void erase_lines(Book& book, std::size_t sheet, Axis axis, std::size_t place, std::size_t count);

}  // namespace sandlot::google::sheets
