#pragma once

#include "cli/command.hpp"
#include "history/database.hpp"

namespace sandlot::cli {

/// PostgreSQL at SANDLOT_DATABASE_URL, or with --team at DATABASE_URL; or else SQLite in the data folder. Throws
/// InvalidInput.
Database database_of(const Arguments& arguments);

}  // namespace sandlot::cli
