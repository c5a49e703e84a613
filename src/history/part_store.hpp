#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "history/database.hpp"

namespace sandlot {

/// The parts that journals name (see packed_trial.hpp). A project keeps each once, for as long as any of its runs has
/// it. Everything throws SystemFailure.
class PartStore {
 public:
  explicit PartStore(Database database) : database_(std::move(database)) {}

  /// False, and nothing is stored, unless the run is reserved and unfinished.
  [[nodiscard]] bool add(std::int64_t run, std::span<const std::string> parts) const;
  std::vector<std::string> hashes(std::int64_t run) const;
  std::optional<std::string> find(std::int64_t run, std::string_view hash) const;

 private:
  Database database_;
};

/// For whoever has deleted a run.
void drop_unused_parts(Database::Transaction& transaction);

}  // namespace sandlot
