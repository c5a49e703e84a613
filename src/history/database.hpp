#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "history/sqlite.hpp"
#include "value/value.hpp"

/// The data folder's database and its schema. Everything throws SystemFailure.
namespace sandlot {

std::filesystem::path database_file(const std::filesystem::path& data);

/// Opens or creates the database in a folder that exists, and brings its schema up to date.
sqlite::Connection open_database(const std::filesystem::path& data);
/// The same in a folder that need not exist.
sqlite::Connection create_database(const std::filesystem::path& data);
bool has_database(const std::filesystem::path& data);

/// No rows, and no database is made, if nothing was ever stored.
std::vector<sqlite::Row> query_if_stored(const std::filesystem::path& data, std::string_view sql,
                                         std::initializer_list<sqlite::Argument> arguments = {});

/// `what` names it if it is damaged.
Value stored_json(std::string_view text, std::string_view what);

/// Runs the scripts that the database has not had, all of them or none. Its version is the number that it has had, and
/// one that has had more is refused.
void migrate(sqlite::Connection& database, std::span<const char* const> migrations);

}  // namespace sandlot
