#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "net/dispatcher.hpp"
#include "net/reader.hpp"
#include "net/sockets.hpp"

/// What the blocking client and the dispatcher share. For use inside this folder.
namespace sandlot::net {

struct Url {
  std::string host;
  std::uint16_t port = 80;
  std::string authority;  ///< For the Host header
  std::string path;
  std::string query;
};

Result<Url> parse_http_url(std::string_view text);

/// One request and its reply, on a connection of its own. Its executor must have one thread.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  using Done = Dispatcher::Done;

  /// `done` runs once, and within `timeout`, whether or not `connect` is ever called. With an empty `head` nothing is
  /// sent, and the connection itself is the answer.
  static std::shared_ptr<Exchange> start(const Executor& executor, std::string head, Request request, Duration timeout,
                                         std::size_t max_reply_bytes, Done done);
  Exchange(const Executor& executor, std::string head, Request request, std::size_t max_reply_bytes, Done done);

  /// Tries each address in turn.
  void connect(std::vector<Tcp::endpoint> endpoints);
  void finish(Result<Response, Unanswered> outcome);

 private:
  void connect_next(std::size_t index, ErrorCode first_error);
  void send();
  void receive();
  void received(const ErrorCode& error, std::size_t count);
  void settle(Result<Response> reply);

  std::string head_;
  std::string body_;
  std::size_t max_reply_bytes_;
  std::size_t reply_bytes_ = 0;
  Done done_;  ///< Empty once it has run
  InputBuffer input_;
  ResponseReader reader_;
  std::vector<Tcp::endpoint> endpoints_;
  Socket socket_;
  Timer deadline_;
};

}  // namespace sandlot::net
