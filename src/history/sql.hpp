#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/database.hpp"

/// What a Database asks of SQLite and of PostgreSQL. Every failure names the database.
namespace sandlot::sql {

enum class Dialect : std::uint8_t { sqlite, postgresql };

/// The scripts that take a schema to its next version.
struct Migration {
  std::string_view sqlite;
  std::string_view postgresql;
};

/// A schema's version is the number of these that it has had. They must outlive the engine.
using Schema = std::span<const Migration>;

/// Sandlot's own.
Schema current_schema();

/// One transaction, for one thread. It is undone at its end unless it was committed.
class Session {
 public:
  Session() = default;
  virtual ~Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// One statement, with its parameters numbered as the dialect wants.
  virtual std::vector<Row> query(const std::string& statement, std::span<const Argument> arguments) = 0;
  virtual void commit() = 0;
};

/// Safe to use from several threads. Before a session starts, the database has had all of the migrations that it
/// lacked, or none. One that has had more than the engine knows is refused.
class Engine {
 public:
  Engine() = default;
  virtual ~Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  virtual Dialect dialect() const = 0;
  virtual std::string name() const = 0;
  virtual bool exists() const = 0;

  virtual std::unique_ptr<Session> read() = 0;
  /// Waits for the end of any other session that has this lock.
  virtual std::unique_ptr<Session> write(std::string_view lock) = 0;
};

std::shared_ptr<Engine> sqlite_engine(std::filesystem::path file, Schema schema);
/// Throws InvalidInput.
std::shared_ptr<Engine> postgresql_engine(const std::string& url, Schema schema);

/// The version that the text spells. Throws SystemFailure if the schema has no such version.
std::size_t known_version(std::string_view text, Schema schema, std::string_view database);

}  // namespace sandlot::sql
