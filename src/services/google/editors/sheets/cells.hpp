#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

namespace sandlot::google::sheets {

struct Cell {
  Value value;  ///< Null, a string, a number, a boolean, or `{formulaValue}`
  Value look;   ///< The rest of its CellData, such as `userEnteredFormat` and `note`; null if there is none
};

/// As if it had been typed: a formula, a number, a boolean, a date or a time, or else text. A number that was typed
/// with a sign of its kind gives the cell a format, unless it has one.
void enter(Cell& cell, std::string_view typed);

/// What the cell shows. For a formula, that is its text.
std::string displayed(const Cell& cell);
void require_fit_for_cell(std::string_view text);
/// Whether it holds a number that is shown as a date or a time.
bool is_moment(const Cell& cell);

/// From CellData as a call may set it. Refuses what Sandlot lacks.
Cell from_data(const Value& data);
Value entered_data(const Cell& cell);
/// With what Google derives.
Value full_data(const Cell& cell);

/// An integer where it can be.
Value number_value(double number);
/// A number as a NumberFormat shows it in the locale en_US. Refuses a pattern that Sandlot cannot follow.
std::string format_number(double number, const Value& format);

/// RFC 4180, read as leniently as Sheets does.
std::vector<std::vector<std::string>> read_table(std::string_view text, char separator);
/// `rows` is a list of lists of strings. All come out as long as the longest.
std::string write_table(const Value& rows, char separator);

}  // namespace sandlot::google::sheets
