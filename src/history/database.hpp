#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "value/value.hpp"

namespace sandlot {
namespace sql {

/// Text may hold any bytes.
using Argument = std::variant<std::int64_t, std::string_view>;
/// Each column as text, and a NULL as empty text.
using Row = std::vector<std::string>;

class Engine;
class Session;

}  // namespace sql

inline constexpr std::string_view default_project = "default";

/// One project's part of a database, which is SQLite or PostgreSQL. Cheap to copy, and safe to use from several threads
/// and processes. Nothing is opened before it is needed, and the schema (schema.cpp) is then brought up to date.
///
/// A statement is in the SQL that both understand. It takes its arguments as `?` or as `?N`, and the project as
/// `:project`. One that does not name the project is a bug, and throws std::logic_error.
///
/// What cannot be reached throws Unavailable, and any other failure SystemFailure.
class Database {
 public:
  class Transaction;

  /// SQLite, in a data folder that need not exist.
  explicit Database(const std::filesystem::path& data);
  explicit Database(std::shared_ptr<sql::Engine> engine);
  /// Throws InvalidInput, which never repeats the URL, if that is malformed or this binary cannot use PostgreSQL.
  static Database postgresql(const std::string& url);

  Database in_project(std::string_view project) const;
  /// Has no project, and takes statements without one: for finding whose a key is, and for upkeep.
  Database across_projects() const;
  const std::string& project() const { return project_; }

  /// For messages: the file, or the server without its credentials.
  std::string name() const;
  bool is_postgresql() const;
  /// False for a data folder in which nothing was ever stored.
  bool exists() const;
  /// Throws unless it can be read just now.
  void check() const;

  /// One statement that only reads. No rows if the database does not exist.
  std::vector<sql::Row> query(std::string_view statement, std::initializer_list<sql::Argument> arguments = {}) const;
  /// One statement as a transaction. It creates the database.
  std::vector<sql::Row> change(std::string_view statement, std::initializer_list<sql::Argument> arguments = {}) const;

 private:
  std::vector<sql::Row> run(sql::Session& session, std::string_view statement,
                            std::span<const sql::Argument> arguments) const;

  std::shared_ptr<sql::Engine> engine_;
  std::string project_{default_project};
};

/// Holds its project's write lock from its start, so what it reads of that project stays true. It is undone at the end
/// of its scope unless it was committed. It creates the database. A thread may have one at a time.
class Database::Transaction {
 public:
  explicit Transaction(Database database);
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  std::vector<sql::Row> query(std::string_view statement, std::initializer_list<sql::Argument> arguments = {});
  std::vector<sql::Row> query(std::string_view statement, std::span<const sql::Argument> arguments);
  /// A number above `after`, and above all that this counter of the project gave before.
  std::int64_t next(std::string_view counter, std::int64_t after = 0);
  /// If this throws Unavailable, all or none of the transaction was stored.
  void commit();

 private:
  Database database_;
  std::unique_ptr<sql::Session> session_;
};

/// `what` names it if it is damaged.
Value stored_json(std::string_view text, std::string_view what);

}  // namespace sandlot
