#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "value/source.hpp"

namespace sandlot::openapi::section {

struct Cell {
  std::string text;
  std::size_t begin = 0;  ///< In the source
  std::size_t end = 0;
};

using Row = std::vector<Cell>;

struct Table {
  char separator = ',';
  std::vector<Row> rows;  ///< Without those that are blank
};

/// How many of the row's cells hold more than spaces.
std::size_t filled_cells(const Row& row);

/// The first lines that are not blank, each split by the separator that it has most of, as a header would be. One that
/// cannot be split is a single cell.
std::vector<Row> opening_lines(const Source& source);

/// RFC 4180 with any line ending, from the line that has this offset. Cells are separated by commas, semicolons, tabs
/// or bars: whichever a first line of "sep=;" names, or else that line has most of. Throws InvalidInput.
Table read_csv(const Source& source, std::size_t offset);

}  // namespace sandlot::openapi::section
