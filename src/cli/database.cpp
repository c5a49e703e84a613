#include "cli/database.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "cli/warning.hpp"
#include "history/import.hpp"
#include "history/keys.hpp"
#include "history/retention.hpp"

namespace sandlot::cli {
namespace {

constexpr std::int64_t max_days = 36'500;

std::string import_text(const Value& result) {
  const std::string project = printable(result["project"].text());
  if (!result["imported"].is_true()) return fmt::format("{}: imported before, and left as it is\n", project);
  std::string text = fmt::format("{}: imported\n", project);
  for (const auto& [table, rows] : result["tables"].members()) {
    const std::int64_t kept = rows["kept"].integer();
    text += fmt::format("  {:<10} {:>8}{}\n", table.text(), rows["copied"].integer(),
                        kept > 0 ? fmt::format(", and {} there already", kept) : "");
  }
  return text;
}

Output import_folder(const Arguments& arguments) {
  const Database source(data_folder(arguments));
  const Database target = database_of(arguments);
  if (!target.is_postgresql()) throw InvalidInput("SANDLOT_DATABASE_URL is not set", "it names where the history goes");
  if (!source.exists()) throw InvalidInput("there is no " + source.name(), "name the data folder with --data");
  const Value results = import_history(source, target, target.project());
  std::string text = results.size() == 0 ? source.name() + " holds nothing.\n" : "";
  for (const Value& result : results.items()) text += import_text(result);
  return {Value::object({{"projects", results}}), text};
}

Output prune(const Arguments& arguments) {
  const auto days = arguments.integer("--days", 1, max_days);
  const auto age = days ? std::optional(std::chrono::days(*days)) : history_retention();
  if (!age) throw InvalidInput("how long runs are kept is not known", "give --days, or set SANDLOT_HISTORY_DAYS");
  if (setting("SANDLOT_URL"))
    throw InvalidInput("a server prunes its own history", "give it SANDLOT_HISTORY_DAYS, or unset SANDLOT_URL");
  const std::int64_t dropped = drop_old_runs(servers_database(arguments), *age, [] { return true; });
  return {Value::object({{"deleted", dropped}}),
          fmt::format("Deleted {}\n", count_of(static_cast<std::size_t>(dropped), "run"))};
}

}  // namespace

std::optional<std::string> named_project(const Arguments& arguments) {
  if (const Node flag = arguments.node("--project")) return parse_project_name(flag);
  const auto variable = setting("SANDLOT_PROJECT");
  return variable ? std::optional(parse_project_name(Node(*variable, "SANDLOT_PROJECT"))) : std::nullopt;
}

Database database_of(const Arguments& arguments) {
  const std::string project = named_project(arguments).value_or(std::string(default_project));
  const char* variable = "SANDLOT_DATABASE_URL";
  const auto url = setting(variable);
  if (!url) return Database(data_folder(arguments)).in_project(project);
  try {
    return Database::postgresql(*url).in_project(project);
  } catch (const InvalidInput& invalid) {
    const Diagnostic& cause = invalid.diagnostics().front();
    throw InvalidInput(fmt::format("{} cannot be used: {}", variable, cause.message), cause.hint);
  }
}

Database servers_database(const Arguments& arguments) {
  Database database = database_of(arguments);
  if (!database.is_postgresql() && setting("DATABASE_URL").value_or("").starts_with("postgres")) {
    warn(fmt::format("this uses {}, and not DATABASE_URL, which only `serve --team` reads", database.name()),
         "if that is the server's database, set SANDLOT_DATABASE_URL to it");
  }
  return database;
}

std::optional<std::chrono::days> history_retention() {
  const char* variable = "SANDLOT_HISTORY_DAYS";
  const auto days = setting(variable);
  if (!days) return {};
  return std::chrono::days(parse_whole_number(variable, *days, 1, max_days));
}

Command database_command() {
  return {.name = "database",
          .summary = "Move the history into PostgreSQL, or delete old runs",
          .subcommands = {
              subcommand("import", "Copy the data folder's history into PostgreSQL at SANDLOT_DATABASE_URL",
                         {{"--project", "NAME", "What the folder's default project is to be called there"}},
                         import_folder, {"sandlot database import --data .sandlot"}),
              subcommand("prune", "Delete every project's old runs, but for those that baselines came of",
                         {{"--days", "N", "How long runs are kept (default: SANDLOT_HISTORY_DAYS)"}}, prune,
                         {"sandlot database prune --days 90"}),
          }};
}

}  // namespace sandlot::cli
