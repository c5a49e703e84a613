#pragma once

#include <string_view>

#include "history/database.hpp"

namespace sandlot {

/// Copies each project of a SQLite database into PostgreSQL with its ids, in one transaction for each. The source's
/// default project becomes `default_as`. No row of the target changes, and a project that was imported as it now is
/// is passed over, so that nothing which was deleted since comes back.
///
/// Returns a list of `{project, imported, tables}`, the last with `{copied, kept}` for each table: a row is kept if
/// the target has one with its key. Throws InvalidInput, before any is copied, if a project has runs on both sides.
Value import_history(const Database& source, const Database& target, std::string_view default_as);

}  // namespace sandlot
