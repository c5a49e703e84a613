#include "server/database_upkeep.hpp"

#include "base/unavailable.hpp"

namespace sandlot::server {

std::vector<Diagnostic> prepare_database(const Database& database) {
  try {
    if (database.is_postgresql()) database.check();
  } catch (const Unavailable& outage) {
    // A log hears of it from the watch for readiness.
    if (!is_logged(LogLevel::error)) return {{.message = outage.what(), .severity = Diagnostic::Severity::warning}};
  }
  return {};
}

std::unique_ptr<Retention> start_retention(const Database& database, const Settings& settings) {
  if (!settings.history_retention) return nullptr;
  const auto log = [](std::int64_t dropped, const std::string& failure) {
    if (!failure.empty()) log_event(LogLevel::error, "pruning_failed", {{"cause", failure}});
    if (dropped > 0) log_event(LogLevel::info, "runs_pruned", {{"runs", dropped}});
  };
  return std::make_unique<Retention>(database, *settings.history_retention, log);
}

}  // namespace sandlot::server
