#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/unavailable.hpp"
#include "history/sql.hpp"

namespace sandlot::sql {
namespace {

constexpr int busy_timeout_ms = 30'000;
constexpr int retry_ms = 5;

struct Finalize {
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

int bind_argument(sqlite3_stmt* statement, int position, const Argument& argument) {
  if (const auto* number = std::get_if<std::int64_t>(&argument))
    return sqlite3_bind_int64(statement, position, *number);
  const auto text = std::get<std::string_view>(argument);
  // A null pointer would bind NULL.
  return sqlite3_bind_text64(statement, position, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                             SQLITE_UTF8);
}

Row read_row(sqlite3_stmt* statement) {
  Row row;
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
    row.emplace_back(bytes != nullptr ? bytes : "", static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
  }
  return row;
}

/// What SQLite's "disk I/O error" leaves out, in brackets. Even to read, it makes files beside the database.
std::string trouble_beside(const std::filesystem::path& file) {
  constexpr std::uintmax_t least_room = 64UL << 10U;
  const std::filesystem::path folder = (std::filesystem::path(".") / file).parent_path();
  if (::access(folder.c_str(), W_OK) != 0)
    return " (its folder cannot be written: " + std::generic_category().message(errno) + ")";
  std::error_code unknown;
  return std::filesystem::space(folder, unknown).available < least_room ? " (the disk is full)" : "";
}

/// Closing it undoes what was not committed. Any number of connections, in any number of processes, may use one file.
class Connection final : public Session {
 public:
  /// Creates the file if there is none.
  Connection(const std::filesystem::path& file, Schema schema);

  std::vector<Row> query(const std::string& statement, std::span<const Argument> arguments) override;
  void commit() override { execute("COMMIT"); }
  void execute(const std::string& script) {
    check(sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr));
  }

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
  };

  void use_write_ahead_log();
  void migrate(Schema schema);
  void check(int status) const;

  std::string file_;
  std::unique_ptr<sqlite3, Close> handle_;
};

Connection::Connection(const std::filesystem::path& file, Schema schema) : file_(file.string()) {
  // A relative path that starts with "file:" would be read as a URI.
  const std::filesystem::path path = std::filesystem::path(".") / file;
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(path.c_str(), &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  handle_.reset(handle);
  check(status);
  check(sqlite3_busy_timeout(handle, busy_timeout_ms));
  use_write_ahead_log();
  execute("PRAGMA foreign_keys = ON");
  migrate(schema);
}

/// When several connections make this change at once, SQLite refuses some without waiting for its busy timeout.
void Connection::use_write_ahead_log() {
  const auto attempt = [&] {
    return sqlite3_exec(handle_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  };
  int status = attempt();
  for (int waited = 0; status == SQLITE_BUSY && waited < busy_timeout_ms; waited += sqlite3_sleep(retry_ms)) {
    status = attempt();
  }
  check(status);
}

void Connection::migrate(Schema schema) {
  const auto version = [&] { return known_version(query("PRAGMA user_version", {}).front().front(), schema, file_); };
  if (version() == schema.size()) return;
  execute("BEGIN IMMEDIATE");
  // Another process may have migrated while this one waited for the lock.
  for (const Migration& migration : schema.subspan(version())) execute(std::string(migration.sqlite));
  execute(fmt::format("PRAGMA user_version = {}", schema.size()));
  commit();
}

void Connection::check(int status) const {
  if (status == SQLITE_OK) return;
  const std::string message = fmt::format("cannot use {}: {}", file_, sqlite3_errmsg(handle_.get()));
  if (status == SQLITE_BUSY) throw Unavailable(message);
  const bool is_the_disks = status == SQLITE_IOERR || status == SQLITE_CANTOPEN || status == SQLITE_READONLY;
  throw SystemFailure(is_the_disks ? message + trouble_beside(file_) : message);
}

std::vector<Row> Connection::query(const std::string& statement, std::span<const Argument> arguments) {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), statement.c_str(), -1, &prepared, nullptr));
  const std::unique_ptr<sqlite3_stmt, Finalize> owner(prepared);
  int position = 0;
  for (const Argument& argument : arguments) check(bind_argument(prepared, ++position, argument));

  std::vector<Row> rows;
  int status = sqlite3_step(prepared);
  for (; status == SQLITE_ROW; status = sqlite3_step(prepared)) rows.push_back(read_row(prepared));
  if (status != SQLITE_DONE) check(status);
  return rows;
}

/// Keeps nothing open between sessions.
class Sqlite final : public Engine {
 public:
  Sqlite(std::filesystem::path file, Schema schema) : file_(std::move(file)), schema_(schema) {}

  Dialect dialect() const override { return Dialect::sqlite; }
  std::string name() const override { return file_.string(); }

  bool exists() const override {
    std::error_code reported_by_opening;
    return std::filesystem::exists(file_, reported_by_opening) || reported_by_opening;
  }

  std::unique_ptr<Session> read() override { return begin("PRAGMA query_only = ON"); }

  /// There is one lock, for the whole file.
  std::unique_ptr<Session> write(std::string_view /*lock*/) override {
    std::error_code reported_by_opening;
    std::filesystem::create_directories(file_.parent_path(), reported_by_opening);
    return begin("BEGIN IMMEDIATE");
  }

 private:
  std::unique_ptr<Session> begin(const std::string& script) const {
    auto connection = std::make_unique<Connection>(file_, schema_);
    connection->execute(script);
    return connection;
  }

  std::filesystem::path file_;
  Schema schema_;
};

}  // namespace

std::shared_ptr<Engine> sqlite_engine(std::filesystem::path file, Schema schema) {
  return std::make_shared<Sqlite>(std::move(file), schema);
}

}  // namespace sandlot::sql
