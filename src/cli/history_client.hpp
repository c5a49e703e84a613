#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/world_client.hpp"
#include "history/baseline_store.hpp"
#include "history/run_store.hpp"

namespace sandlot::cli {

/// The runs and baselines of the server at SANDLOT_URL, or else of the database. See RunStore and BaselineStore.
/// What does not exist or is refused is thrown as InvalidInput, and any other failure as SystemFailure.
class History {
 public:
  explicit History(const Arguments& arguments);
  explicit History(ControlClient server) : server_(std::move(server)) {}

  std::int64_t reserve(std::int64_t after) const;
  void add_journals(std::int64_t run, std::span<const TrialJournal> journals) const;
  /// One that is too large for the server is left out.
  void add_parts(std::int64_t run, std::span<const std::string> parts) const;
  void finish(const RunRecord& run) const;

  /// A list of entries.
  Value runs(std::int64_t limit) const;
  RunRecord run(std::int64_t id) const;
  Value journal(std::int64_t run, const std::string& scenario, std::int64_t trial) const;
  Value part(std::int64_t run, const std::string& hash) const;

  /// A list of entries.
  Value baselines(const BaselineFilter& filter) const;
  Value promote(std::int64_t id, const std::string& branch, const std::string& note) const;
  /// A list of entries.
  Value unpin(std::int64_t run) const;

  /// The id that an argument spells, or the newest for "last".
  std::int64_t run_id(const std::string& word) const;

 private:
  std::optional<Database> database_;  ///< Either this or the server
  std::optional<ControlClient> server_;
};

}  // namespace sandlot::cli
