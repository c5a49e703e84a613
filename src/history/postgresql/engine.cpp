#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/text.hpp"
#include "history/postgresql/pool.hpp"
#include "history/sql.hpp"

namespace sandlot::sql {
namespace {

using namespace std::chrono_literals;
using postgresql::Connection;
using postgresql::Pool;

/// The first halves of advisory locks' keys, "SLm" and "SLp".
constexpr int migration_locks = 0x534C6D;
constexpr int project_locks = 0x534C70;
constexpr std::chrono::seconds migration_patience = 10min;

class Transaction final : public Session {
 public:
  explicit Transaction(Pool::Lease connection) : connection_(std::move(connection)) {}

  std::vector<Row> query(const std::string& statement, std::span<const Argument> arguments) override {
    return connection_->query(statement, arguments);
  }

  void commit() override {
    try {
      connection_->commit();
    } catch (const Unavailable& loss) {
      throw Unavailable(fmt::format("{}; the change may or may not have been stored", loss.what()));
    }
  }

 private:
  Pool::Lease connection_;
};

/// Every setting is the transaction's own, so none depends on the server's defaults or outlasts it in a pooler. Each
/// statement must see what the lock's last holder wrote, and a holder that has frozen must lose the lock.
std::string begin_script(std::string_view access, std::chrono::seconds patience) {
  return fmt::format(
      "BEGIN ISOLATION LEVEL READ COMMITTED {0}; SET LOCAL search_path = sandlot; "
      "SET LOCAL statement_timeout = '{1}s'; SET LOCAL idle_in_transaction_session_timeout = '{2}s'; "
      "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'",
      access, patience.count(), 2 * patience.count());
}

class Postgresql final : public Engine {
 public:
  Postgresql(postgresql::Address address, Schema schema) : pool_(std::move(address)), schema_(schema) {}

  Dialect dialect() const override { return Dialect::postgresql; }
  std::string name() const override { return pool_.address().name; }
  bool exists() const override { return true; }

  std::unique_ptr<Session> read() override { return begin("READ ONLY"); }

  std::unique_ptr<Session> write(std::string_view lock) override {
    auto session = begin("");
    session->query(fmt::format("SELECT pg_advisory_xact_lock({}, hashtext($1))", project_locks),
                   std::array{Argument(lock)});
    return session;
  }

 private:
  std::size_t version_in(const std::vector<Row>& rows) const {
    return known_version(rows.empty() ? "" : rows.front().front(), schema_, name());
  }

  /// Every transaction reads the version, so a replica that another has left behind writes nothing.
  std::unique_ptr<Session> begin(std::string_view access) {
    const std::string script = begin_script(access, pool_.address().patience) + "; SELECT version FROM schema_version";
    bool is_current = false;
    Pool::Lease connection = pool_.take([&](Connection& candidate) {
      try {
        is_current = version_in(candidate.execute(script)) == schema_.size();
      } catch (const postgresql::NoSuchTable&) {
        is_current = false;
      }
    });
    if (!is_current) {
      connection->execute("ROLLBACK");
      migrate(*connection);
      version_in(connection->execute(script));
    }
    return std::make_unique<Transaction>(std::move(connection));
  }

  void migrate(Connection& connection) const {
    connection.set_patience(migration_patience);
    connection.execute(
        fmt::format("{}; SELECT pg_advisory_xact_lock({}, 0)", begin_script("", migration_patience), migration_locks));
    // IF NOT EXISTS would ask for the right to create it, even if it is there.
    if (connection.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'sandlot'").empty())
      connection.execute("CREATE SCHEMA sandlot");
    // The table's lock waits for the transactions that have read the old version.
    const std::size_t version =
        version_in(connection.execute("CREATE TABLE IF NOT EXISTS sandlot.schema_version AS SELECT 0 AS version; "
                                      "LOCK TABLE schema_version; SELECT version FROM schema_version"));
    for (const Migration& migration : schema_.subspan(version))
      connection.execute(replace_all(migration.postgresql, " TEXT", R"( TEXT COLLATE "C")"));
    connection.execute(fmt::format("UPDATE schema_version SET version = {}", schema_.size()));
    connection.commit();
    connection.set_patience(pool_.address().patience);
  }

  Pool pool_;
  Schema schema_;
};

}  // namespace

std::shared_ptr<Engine> postgresql_engine(const std::string& url, Schema schema) {
  return std::make_shared<Postgresql>(postgresql::parse_address(url), schema);
}

}  // namespace sandlot::sql
