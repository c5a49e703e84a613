#include "cli/misspelt_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/slip.hpp"
#include "base/text.hpp"

namespace sandlot::cli {
namespace {

constexpr std::string_view prefix = "SANDLOT_";

constexpr std::string_view settings =
    "ADMIN_TOKEN BASELINE BASE_BRANCH BRANCH COMMIT DATA DATABASE_URL DRAIN_DELAY DRAIN_TIMEOUT ENV_FILE FAIL_ON "
    "FIX_SUGGESTIONS HISTORY_DAYS HTTP_TIMEOUT JOBS LOG_LEVEL MAX_BUFFERED_MIB MAX_CONNECTIONS MAX_PROCESSES "
    "MAX_TRIALS MODEL NOTIFY PROJECT PUBLIC_URL PULL_REQUEST PYTHON PYTHON_TIMEOUT QUOTA_MEMORY QUOTA_RATE "
    "QUOTA_WORLDS REDIS_CACHE_MIB REDIS_CACHE_WORLDS REDIS_CA_FILE REDIS_URL REPOSITORY SEED SUITE TOKEN "
    "TOKEN_LIFETIME TOKEN_SECRET TOKEN_SECRET_NEXT TOKEN_SECRET_PREVIOUS TRIALS URL WORLD_IDLE";

/// Sandlot gives these to the programs that it starts, which may run it in turn.
constexpr std::string_view lookalikes = "MODULE TRIAL";

}  // namespace

std::vector<Diagnostic> misspelt_settings(const process::Environment& environment) {
  std::vector<Diagnostic> warnings;
  for (const auto& [variable, value] : environment) {
    if (!variable.starts_with(prefix)) continue;
    const std::string_view name = std::string_view(variable).substr(prefix.size());
    if (is_listed(name, settings) || is_listed(name, lookalikes)) continue;
    const std::vector<std::string_view> known = split(settings, ' ');
    const auto meant = std::ranges::find_if(known, [&](std::string_view each) { return is_slip_of(name, each); });
    if (meant == known.end()) continue;
    warnings.push_back({.message = fmt::format("{} is set, but is no setting", printable(variable)),
                        .hint = fmt::format("did you mean {}{}?", prefix, *meant),
                        .severity = Diagnostic::Severity::warning});
  }
  return warnings;
}

}  // namespace sandlot::cli
