#include "history/specs.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "history/rows.hpp"
#include "services/openapi/model.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

constexpr std::size_t id_bytes = 12;
constexpr std::string_view select_entry =
    "SELECT id, summary, registered_at FROM specs WHERE project = :project AND id = ?";

Value summarize(const openapi::Description& description) {
  openapi::Model model;
  openapi::infer(model, description, "api", {});
  std::vector<Value> resources;
  resources.reserve(model.resources.size());
  for (const openapi::Resource& resource : model.resources) resources.emplace_back(resource.name);
  return Value::object({{"title", description.title},
                        {"api_version", description.version},
                        {"standard", description.standard},
                        {"operations", description.endpoints.size()},
                        {"resources", Value::list(std::move(resources))}});
}

Value entry_of(const sql::Row& row) {
  const Value summary = stored_json(row[1], "the entry of " + row[0]);
  return Value::object({{"spec_id", row[0]}}).with(summary).with("registered_at", row[2]);
}

}  // namespace

Value SpecStore::add(const openapi::Description& description, Time now) const {
  const std::string document = to_json(description.bundle);
  const std::string id = std::string(spec_id_prefix) + to_hex(sha256(document).substr(0, id_bytes));
  const std::string summary = to_json(summarize(description));

  Database::Transaction transaction(database_);
  transaction.query(
      "INSERT INTO specs (project, id, place, registered_at, summary, document) VALUES (:project, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO NOTHING",
      {id, transaction.next("specs"), format_time(std::chrono::floor<std::chrono::seconds>(now)), summary, document});
  Value entry = entry_of(transaction.query(select_entry, {id}).front());
  transaction.commit();
  return entry;
}

std::vector<Value> SpecStore::entries() const {
  std::vector<Value> entries;
  for (const sql::Row& row :
       database_.query("SELECT id, summary, registered_at FROM specs WHERE project = :project ORDER BY place, id")) {
    entries.push_back(entry_of(row));
  }
  return entries;
}

std::optional<Value> SpecStore::entry(std::string_view id) const {
  const auto rows = database_.query(select_entry, {id});
  return rows.empty() ? std::nullopt : std::optional(entry_of(rows.front()));
}

std::optional<std::string> SpecStore::document(std::string_view id) const {
  return first_cell(database_.query("SELECT document FROM specs WHERE project = :project AND id = ?", {id}));
}

bool SpecStore::remove(std::string_view id) const {
  return database_.exists() &&
         !database_.change("DELETE FROM specs WHERE project = :project AND id = ? RETURNING id", {id}).empty();
}

}  // namespace sandlot
