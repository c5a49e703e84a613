#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "history/database.hpp"

/// What the stores of this folder all ask.
namespace sandlot {

inline std::optional<std::string> first_cell(std::vector<sql::Row> rows) {
  if (rows.empty()) return {};
  return std::move(rows.front().front());
}

/// Whether the run is reserved and unfinished.
inline bool is_open(Database::Transaction& transaction, std::int64_t run) {
  return !transaction.query("SELECT 1 FROM runs WHERE project = :project AND id = ? AND summary IS NULL", {run})
              .empty();
}

}  // namespace sandlot
