#include "history/part_store.hpp"

#include "history/packed_trial.hpp"
#include "history/rows.hpp"

namespace sandlot {

bool PartStore::add(std::int64_t run, std::span<const std::string> parts) const {
  Database::Transaction transaction(database_);
  if (!is_open(transaction, run)) return false;
  for (const std::string& part : parts) {
    const std::string hash = part_hash(part);
    if (transaction.query("SELECT hash FROM parts WHERE project = :project AND hash = ?", {hash}).empty())
      transaction.query("INSERT INTO parts (project, hash, document) VALUES (:project, ?, ?)", {hash, part});
    transaction.query(
        "INSERT INTO run_parts (project, run, hash) VALUES (:project, ?, ?) ON CONFLICT (project, run, hash) DO "
        "NOTHING",
        {run, hash});
  }
  transaction.commit();
  return true;
}

std::vector<std::string> PartStore::hashes(std::int64_t run) const {
  std::vector<std::string> hashes;
  for (sql::Row& row : database_.query("SELECT hash FROM run_parts WHERE project = :project AND run = ?", {run}))
    hashes.push_back(std::move(row.front()));
  return hashes;
}

std::optional<std::string> PartStore::find(std::int64_t run, std::string_view hash) const {
  return first_cell(
      database_.query("SELECT document FROM parts JOIN run_parts USING (project, hash) "
                      "WHERE project = :project AND run = ? AND hash = ?",
                      {run, hash}));
}

void drop_unused_parts(Database::Transaction& transaction) {
  transaction.query(
      "DELETE FROM parts WHERE project = :project AND NOT EXISTS "
      "(SELECT 1 FROM run_parts WHERE run_parts.project = :project AND run_parts.hash = parts.hash)");
}

}  // namespace sandlot
