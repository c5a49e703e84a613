#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/history_client.hpp"
#include "grade/record.hpp"

namespace sandlot::cli {

/// Where the journals of a run's trials may be. A run that was merged from shards has several places.
struct Whereabouts {
  std::optional<History> history;
  std::vector<std::int64_t> runs;  ///< In that history
  std::vector<std::filesystem::path> folders;
};

/// The dashboard with this run in it, as one file that loads nothing. A trial whose journal is not found has what its
/// record holds.
std::string html_report(const RunRecord& run, const Whereabouts& whereabouts);

}  // namespace sandlot::cli
