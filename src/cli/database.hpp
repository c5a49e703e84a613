#pragma once

#include <chrono>
#include <optional>

#include "cli/command.hpp"
#include "history/database.hpp"

namespace sandlot::cli {

/// PostgreSQL at SANDLOT_DATABASE_URL, or else SQLite in the data folder. Throws InvalidInput.
Database database_of(const Arguments& arguments);

/// The same, for work on a server's database. Warns if `serve --team` would take DATABASE_URL instead.
Database servers_database(const Arguments& arguments);

/// That of --project or SANDLOT_PROJECT, in which `database_of` is too. Throws InvalidInput.
std::optional<std::string> named_project(const Arguments& arguments);

/// For how long runs are kept: SANDLOT_HISTORY_DAYS, or else for ever. Throws InvalidInput.
std::optional<std::chrono::days> history_retention();

Command database_command();

}  // namespace sandlot::cli
