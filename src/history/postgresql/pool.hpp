#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "history/postgresql/client.hpp"

namespace sandlot::postgresql {

/// A few connections to one server, each made when it is first needed. Safe to use from several threads.
///
/// Once the server has been silent, one caller at a time tries it and the others are refused at once, so an outage does
/// not tie up every thread.
class Pool {
 public:
  struct GiveBack {
    Pool* pool;
    void operator()(Connection* connection) const { pool->give_back(std::unique_ptr<Connection>(connection)); }
  };
  /// The pool must outlive it.
  using Lease = std::unique_ptr<Connection, GiveBack>;

  explicit Pool(Address address) : address_(std::move(address)) {}

  const Address& address() const { return address_; }

  /// `greet` must talk to the server and change nothing. If a kept connection fails it, a new one is tried.
  Lease take(const std::function<void(Connection&)>& greet);

 private:
  /// Takes a place, and a kept connection if there is one.
  std::unique_ptr<Connection> admit();
  std::unique_ptr<Connection> connect(const std::function<void(Connection&)>& greet);
  void note_silence(std::string message);
  void give_back(std::unique_ptr<Connection> connection);

  const Address address_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::unique_ptr<Connection>> kept_;
  std::size_t leased_ = 0;
  std::string silence_;  ///< Empty unless the last try to connect timed out
  std::chrono::steady_clock::time_point next_try_;
};

}  // namespace sandlot::postgresql
