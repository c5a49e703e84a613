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
  std::size_t rows() const;
  std::size_t columns(std::size_t row) const;
  /// The rows, and the columns of each, in sum.
  std::size_t held() const;
  Cell cell(std::size_t row, std::size_t column) const;

  /// A row's lists: its values, its texts as they are shown, and the positions of its looks.
  const Value& entered(std::size_t row) const;
  const Value& shown(std::size_t row) const;
  const Value& look_positions(std::size_t row) const;

 private:
  Value record_;
  Value entered_;
  Value shown_;
  Value looks_;
  Value bands_;
  std::vector<std::size_t> band_ends_;  ///< One past the last row of each
};

}  // namespace sandlot::google::sheets
