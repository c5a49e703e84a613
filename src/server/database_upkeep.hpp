#pragma once

#include <memory>
#include <vector>

#include "base/diagnostic.hpp"
#include "history/retention.hpp"
#include "server/settings.hpp"

namespace sandlot::server {

/// Migrates PostgreSQL before a server starts. One that is out of reach may be starting too, and is only warned of.
/// Throws SystemFailure if it can never be used, as with a newer schema.
std::vector<Diagnostic> prepare_database(const Database& database);

/// Null if runs are kept for ever. What it does goes to the log.
std::unique_ptr<Retention> start_retention(const Database& database, const Settings& settings);

}  // namespace sandlot::server
