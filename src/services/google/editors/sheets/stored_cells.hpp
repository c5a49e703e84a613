#pragma once

#include <cstddef>
#include <vector>

#include "services/google/editors/sheets/cells.hpp"

namespace sandlot::google::sheets {

/// The cells of a sheet's record, read in place. What lies outside it is empty.
class StoredCells {
 public:
  StoredCells() = default;
  explicit StoredCells(Value record);

  const Value& record() const { return record_; }
  std::size_t rows() const { return rows_; }
  std::size_t columns(std::size_t row) const;
  /// The rows, and the columns of each, in sum.
  std::size_t held() const;
  Cell cell(std::size_t row, std::size_t column) const;

  /// A row's lists: its values, and the positions of its looks.
  const Value& entered(std::size_t row) const;
  const Value& look_positions(std::size_t row) const;
  /// One past the last row of those from this one on that share their `look_positions`.
  std::size_t band_end(std::size_t row) const;

 private:
  Value record_;
  Value entered_;
  Value looks_;
  Value bands_;
  std::vector<std::size_t> band_ends_;  ///< One past the last row of each
  std::size_t rows_ = 0;
};

}  // namespace sandlot::google::sheets
