#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/unavailable.hpp"
#include "history/database.hpp"

struct pg_conn;

/// libpq behind values, with a limit on every wait.
namespace sandlot::postgresql {

/// What a URL says.
struct Address {
  std::vector<std::pair<std::string, std::string>> options;  ///< libpq's, with the password
  std::string name;                                          ///< For messages
  std::chrono::seconds patience{};                           ///< How long the server may be silent
};

/// Loads libpq. Throws InvalidInput, with no part of the URL in it.
Address parse_address(const std::string& url);

/// The server did not answer in time.
class Silent : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

/// A statement names a table that is not there.
class NoSuchTable : public SystemFailure {
 public:
  using SystemFailure::SystemFailure;
};

/// For one thread at a time. It throws Unavailable for what may pass by itself, and else SystemFailure.
class Connection {
 public:
  explicit Connection(const Address& address);

  void set_patience(std::chrono::milliseconds patience) { patience_ = patience; }

  std::vector<sql::Row> query(const std::string& statement, std::span<const sql::Argument> arguments);
  /// Any number of statements. Gives the rows of the last.
  std::vector<sql::Row> execute(const std::string& script);
  /// Returns only if the server said that it committed.
  void commit();
  /// Undoes an open transaction. False if the connection is of no more use.
  bool roll_back() noexcept;

 private:
  struct Close {
    void operator()(pg_conn* handle) const;
  };
  struct Reply {
    std::vector<sql::Row> rows;
    std::string tag;
  };

  Reply finish(int sent);
  void wait(bool for_writing);
  [[noreturn]] void report_loss() const;

  std::string name_;
  std::chrono::milliseconds patience_;
  std::unique_ptr<pg_conn, Close> handle_;
};

}  // namespace sandlot::postgresql
