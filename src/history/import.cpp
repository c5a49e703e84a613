#include "history/import.hpp"

#include <fmt/core.h>

#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace sandlot {
namespace {

using Transaction = Database::Transaction;

struct Column {
  std::string name;
  bool is_number = false;
};

/// Its columns leave out the project.
struct Table {
  std::string name;
  std::vector<Column> columns;
};

/// One project on its way.
struct Part {
  std::string from;
  std::string to;
  std::string receipt;  ///< The name of a counter of the target, made of all that the part holds
  bool has_runs = false;
};

/// In the order of their creation, which puts each after those that it refers to. Browsers sign in again.
std::vector<Table> tables_of(Transaction& source) {
  std::vector<Table> tables;
  for (const sql::Row& table : source.query("SELECT name FROM sqlite_master WHERE type = 'table' "
                                            "AND name NOT LIKE 'sqlite_%' AND name <> 'sessions' ORDER BY rowid")) {
    tables.push_back({table[0]});
    for (const sql::Row& column :
         source.query("SELECT name, type FROM pragma_table_info(?) WHERE name <> 'project' ORDER BY cid", {table[0]}))
      tables.back().columns.push_back({'"' + column[0] + '"', column[1] != "TEXT"});
  }
  return tables;
}

/// One at a time, as each may be large. A row has two cells for each column: its value, and "1" if that is NULL.
void for_each_row(Transaction& source, const Table& table, std::string_view project,
                  const std::function<void(const sql::Row&)>& visit) {
  std::vector<std::string> cells;
  cells.reserve(table.columns.size());
  for (const Column& column : table.columns) cells.push_back(fmt::format("{0}, {0} IS NULL", column.name));
  const std::string select = fmt::format("SELECT {} FROM {} WHERE rowid = ?", join(cells, ", "), table.name);
  for (const sql::Row& id :
       source.query(fmt::format("SELECT rowid FROM {} WHERE project = ? ORDER BY rowid", table.name), {project}))
    visit(source.query(select, {std::stoll(id[0])}).front());
}

std::vector<Part> parts_of(Transaction& source, const std::vector<Table>& tables, std::string_view default_as) {
  std::set<std::string> projects;
  for (const Table& table : tables) {
    for (const sql::Row& row : source.query("SELECT DISTINCT project FROM " + table.name)) projects.insert(row[0]);
  }
  if (default_as != default_project && projects.contains(std::string(default_as)))
    throw InvalidInput(fmt::format("this history has a project \"{}\" of its own", default_as), "choose another name");
  std::vector<Part> parts;
  for (const std::string& project : projects) {
    Part part{.from = project, .to = project == default_project ? std::string(default_as) : project};
    std::string digest;
    for (const Table& table : tables) {
      for_each_row(source, table, project, [&](const sql::Row& row) {
        for (const std::string& cell : row) digest = sha256(digest.append(cell));
        part.has_runs |= is_listed(table.name, "runs baselines");
      });
    }
    part.receipt = "import of " + to_hex(digest);
    parts.push_back(std::move(part));
  }
  return parts;
}

/// False if it was imported before. Ids that were ever given count, since baselines and tickets may still cite them.
bool is_wanted(Transaction& target, const Part& part) {
  const auto has_counter = [&](std::string_view name) {
    return !target.query("SELECT 1 FROM counters WHERE project = :project AND name = ?", {name}).empty();
  };
  if (has_counter(part.receipt)) return false;
  if (!part.has_runs || !has_counter("runs")) return true;
  throw InvalidInput(
      fmt::format("the project \"{}\" already has other runs in PostgreSQL, and their ids would clash", part.to),
      part.from == default_project ? "import into a new project with --project NAME" : "import into another database");
}

/// False if the target has a row with its key.
bool insert(Transaction& target, const Table& table, const sql::Row& row) {
  std::string names = "project";
  std::string values = ":project";
  std::vector<sql::Argument> arguments;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if (row[2 * index + 1] == "1") continue;
    const Column& column = table.columns[index];
    const std::string& cell = row[2 * index];
    names += ", " + column.name;
    values += column.is_number ? ", CAST(? AS BIGINT)" : ", ?";
    arguments.emplace_back(cell);
  }
  const std::string statement =
      fmt::format("INSERT INTO {} ({}) VALUES ({}) ON CONFLICT DO NOTHING RETURNING 1", table.name, names, values);
  return !target.query(statement, arguments).empty();
}

Value copy(Transaction& source, Transaction& target, const std::vector<Table>& tables, const Part& part) {
  std::vector<Member> counts;
  for (const Table& table : tables) {
    if (table.name == "counters") continue;
    std::int64_t copied = 0;
    std::int64_t kept = 0;
    for_each_row(source, table, part.from,
                 [&](const sql::Row& row) { ++(insert(target, table, row) ? copied : kept); });
    counts.push_back({table.name, Value::object({{"copied", copied}, {"kept", kept}})});
  }
  for (const sql::Row& counter : source.query("SELECT name, value FROM counters WHERE project = ?", {part.from}))
    target.next(counter[0], std::stoll(counter[1]) - 1);
  target.next(part.receipt);
  return Value::object(std::move(counts));
}

}  // namespace

Value import_history(const Database& source, const Database& target, std::string_view default_as) {
  // The write lock holds the source still.
  Transaction from(source.across_projects());
  const std::vector<Table> tables = tables_of(from);
  const std::vector<Part> parts = parts_of(from, tables, default_as);
  for (const Part& part : parts) {
    Transaction trial(target.in_project(part.to));
    is_wanted(trial, part);
  }
  std::vector<Value> results;
  for (const Part& part : parts) {
    Transaction to(target.in_project(part.to));
    const bool imports = is_wanted(to, part);
    const Value counts = imports ? copy(from, to, tables, part) : Value::object({});
    to.commit();
    results.push_back(Value::object({{"project", part.to}, {"imported", imports}, {"tables", counts}}));
  }
  return Value::list(std::move(results));
}

}  // namespace sandlot
