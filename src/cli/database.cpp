#include "cli/database.hpp"

#include <fmt/core.h>

#include "cli/settings.hpp"

namespace sandlot::cli {

Database database_of(const Arguments& arguments) {
  const char* variable = "SANDLOT_DATABASE_URL";
  if (!setting(variable) && arguments.has("--team")) variable = "DATABASE_URL";
  const auto url = setting(variable);
  if (!url) return Database(data_folder(arguments));
  try {
    return Database::postgresql(*url);
  } catch (const InvalidInput& invalid) {
    const Diagnostic& cause = invalid.diagnostics().front();
    throw InvalidInput(fmt::format("{} cannot be used: {}", variable, cause.message), cause.hint);
  }
}

}  // namespace sandlot::cli
