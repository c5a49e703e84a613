#include "net/connection.hpp"

#include <algorithm>
#include <array>
#include <boost/asio/defer.hpp>
#include <exception>
#include <map>
#include <memory>
#include <utility>

#include "base/text.hpp"
#include "net/reader.hpp"
#include "net/websocket_session.hpp"
#include "net/writer.hpp"

namespace sandlot::net {
namespace {

/// How long a client may go on sending after its last reply.
constexpr Duration linger_limit = std::chrono::seconds{10};
constexpr Clock::time_point never = Clock::time_point::max();

Response one_line(int status, std::string_view reason) {
  return {
      .status = status, .headers = {{"Content-Type", "text/plain; charset=utf-8"}}, .body = printable(reason) + '\n'};
}

Response call(const Server::Handler& handler, const Request& request) {
  try {
    return handler(request);
  } catch (const std::exception& failure) {
    return one_line(500, std::string("internal error: ") + failure.what());
  } catch (...) {
    return one_line(500, "internal error");
  }
}

}  // namespace

/// Has at most one operation pending, whose completion handler owns it, so it needs no strand. Other threads touch
/// only its atomics and its descriptor. Steps that return a bool tell whether the next request can be read at once;
/// if not, they have started the operation that carries on, or left the connection to close.
class Connections::Connection : public std::enable_shared_from_this<Connection> {
 public:
  /// Without a handler of its own, it has the server's.
  Connection(Connections& owner, Socket socket, Server::Handler handler = {})
      : owner_(owner), handler_(std::move(handler)), socket_(std::move(socket)), descriptor_(socket_.native_handle()) {
    const std::scoped_lock lock(owner_.mutex_);
    owner_.open_.insert(this);
  }

  ~Connection() {
    hold(0);
    const std::scoped_lock lock(owner_.mutex_);
    owner_.open_.erase(this);
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Answers every request that has arrived, then waits for more.
  void advance() {
    while (step()) {
    }
  }

  /// Shutting the socket down fails the pending operation, and the connection ends as if the client had left.
  void drop_if_overdue(Clock::time_point now) const {
    if (deadline_.load(std::memory_order_relaxed) <= now) ::shutdown(descriptor_, SHUT_RDWR);
  }

  void turn_away() {
    is_leaving_ = true;
    send(no_room(owner_.capacity_), false);
  }

  /// When it would be overdue, by which a full server ranks it. Never, while its client is the one that waits.
  Clock::time_point yields_at() const { return is_leaving_ ? never : yields_at_.load(std::memory_order_relaxed); }
  std::size_t held_bytes() const { return is_leaving_ ? 0 : held_bytes_.load(std::memory_order_relaxed); }

  /// Only under the owner's mutex.
  void drop() {
    is_leaving_ = true;
    ::shutdown(descriptor_, SHUT_RDWR);
  }

  bool replying() const { return replying_; }
  bool has_request() const { return has_request_.load(std::memory_order_relaxed); }

 private:
  bool step() {
    const bool was_started = reader_.started();
    RequestReader::Progress progress = reader_.read(input_);
    set_has_request(reader_.started() || !std::holds_alternative<RequestReader::Incomplete>(progress));
    if (const auto* complete = std::get_if<RequestReader::Complete>(&progress)) return answer(*complete);
    if (const auto* refused = std::get_if<RequestReader::Refused>(&progress)) {
      return send(to_wire(one_line(refused->status, refused->reason), {}), false);
    }
    // One time limit covers the wait for a request and another the whole of it, however it is trickled.
    if (!was_started) set_deadline(from_now(owner_.client_timeout_));
    if (std::holds_alternative<RequestReader::AwaitsContinue>(progress)) {
      return send({.head = "HTTP/1.1 100 Continue\r\n\r\n"}, true);
    }
    receive();
    return false;
  }

  void receive() {
    const std::span<char> space = input_.space();
    socket_.async_read_some(asio::buffer(space.data(), space.size()),
                            [self = shared_from_this()](const ErrorCode& error, std::size_t count) {
                              if (error) return;
                              self->input_.received(count);
                              self->hold(self->request_bytes_ += count);
                              self->in_turn([](Connection& connection) { connection.advance(); });
                            });
  }

  /// Carries on after the other connections that are ready. Under load they then all read, all answer and all write,
  /// and neither the kernel's code nor the handler's drives the other from the processor's caches at each request.
  template <typename Step>
  void in_turn(Step next) {
    asio::defer(socket_.get_executor(), [self = shared_from_this(), next]() { next(*self); });
  }

  bool answer(const RequestReader::Complete& complete) {
    // In this order, a server that is stopping either sees the flag or is seen here.
    replying_ = true;
    if (owner_.stopped()) return false;
    set_deadline(never);
    hold(request_bytes_ = 0);
    Response response = call(handler_ ? handler_ : owner_.handler_, complete.request);
    if (response.tunnel) {
      owner_.open_tunnel(std::move(socket_), complete.request, input_.unread(), *response.tunnel);
      return false;
    }
    if (response.upgrade) {
      owner_.open_websocket(std::move(socket_), complete.request, *response.upgrade);
      return false;
    }
    if (response.delay <= Duration::zero()) return deliver(std::move(response), complete.terms);
    deliver_later(std::move(response), complete.terms);
    return false;
  }

  void deliver_later(Response response, ReplyTerms terms) {
    replying_ = false;
    delay_.expires_at(from_now(response.delay));
    delay_.async_wait([self = shared_from_this(), response = std::move(response), terms](const ErrorCode&) mutable {
      self->replying_ = true;
      if (self->deliver(std::move(response), terms)) self->advance();
    });
  }

  bool deliver(Response response, ReplyTerms terms) {
    if (response.delivery == Response::Delivery::send) {
      if (!owner_.keeps_alive_.load(std::memory_order_relaxed)) terms.keep_alive = false;
      return send(to_wire(std::move(response), terms), terms.keep_alive);
    }
    replying_ = false;
    if (response.delivery == Response::Delivery::close) {
      close();
    } else {
      yields_at_.store(from_now(owner_.client_timeout_), std::memory_order_relaxed);
      discard_input();
    }
    return false;
  }

  bool send(WireReply reply, bool keep_alive) {
    output_ = std::move(reply);
    unsent_ = {asio::buffer(output_.head), asio::buffer(output_.body)};
    keep_alive_ = keep_alive;
    in_turn([](Connection& connection) {
      // By its next turn a quick client has sent more, which saves a read that finds nothing.
      if (connection.write()) connection.in_turn([](Connection& same) { same.advance(); });
    });
    return false;
  }

  bool write() {
    // Nearly every reply fits in the socket's buffer, and so need not wait for room.
    ErrorCode error;
    const std::size_t count = socket_.write_some(unsent_, error);
    return (!error || error == asio::error::would_block) && sent(count);
  }

  bool sent(std::size_t count) {
    unsent_[1] += count - std::min(count, unsent_[0].size());
    unsent_[0] += count;
    if (asio::buffer_size(unsent_) > 0) {
      send_rest();
      return false;
    }
    // Assignment would keep a large body's memory for as long as the connection idles.
    std::string().swap(output_.body);
    hold(0);
    replying_.store(false, std::memory_order_release);
    if (!keep_alive_) close();
    return keep_alive_;
  }

  void send_rest() {
    set_deadline(from_now(owner_.client_timeout_));
    hold(output_.body.size());
    socket_.async_write_some(unsent_, [self = shared_from_this()](const ErrorCode& error, std::size_t count) {
      if (!error && self->sent(count)) self->advance();
    });
  }

  /// Closing a socket that has input left resets it, which can destroy a reply that the client has yet to read.
  void close() {
    ::shutdown(descriptor_, SHUT_WR);
    set_deadline(from_now(std::min(linger_limit, owner_.client_timeout_)));
    discard_input();
  }

  /// Until the client closes or the deadline passes.
  void discard_input() {
    set_has_request(false);
    input_.consume(input_.unread().size());
    const std::span<char> space = input_.space();
    socket_.async_read_some(asio::buffer(space.data(), space.size()),
                            [self = shared_from_this()](const ErrorCode& error, std::size_t count) {
                              if (error) return;
                              self->input_.received(count);
                              self->discard_input();
                            });
  }

  void set_has_request(bool has) { has_request_.store(has, std::memory_order_relaxed); }
  void set_deadline(Clock::time_point deadline) {
    deadline_.store(deadline, std::memory_order_relaxed);
    yields_at_.store(deadline, std::memory_order_relaxed);
  }

  /// Counts in whole steps, so that requests of a usual size touch nothing that threads share.
  void hold(std::size_t bytes) {
    constexpr std::size_t step_bytes = 64UL << 10U;
    const std::size_t now = bytes / step_bytes * step_bytes;
    const std::size_t before = held_bytes_.load(std::memory_order_relaxed);
    if (now == before) return;
    held_bytes_.store(now, std::memory_order_relaxed);
    const std::size_t total = owner_.buffered_bytes_ += now - before;
    if (now > before && total > owner_.capacity_.buffered_bytes) owner_.shed_buffers();
  }

  Connections& owner_;
  Server::Handler handler_;
  Socket socket_;
  int descriptor_;
  Timer delay_{socket_.get_executor()};
  std::atomic<Clock::time_point> deadline_ = never;
  std::atomic<Clock::time_point> yields_at_ = never;
  std::atomic<std::size_t> held_bytes_ = 0;
  std::size_t request_bytes_ = 0;
  std::atomic<bool> is_leaving_ = false;
  std::atomic<bool> replying_ = false;
  std::atomic<bool> has_request_ = false;

  InputBuffer input_;
  RequestReader reader_;
  WireReply output_;
  std::array<asio::const_buffer, 2> unsent_;
  bool keep_alive_ = false;
};

Connections::Connections(Server::Handler handler, Duration client_timeout)
    : handler_(std::move(handler)), client_timeout_(client_timeout) {}

bool Connections::make_room(bool has_descriptors) {
  const std::scoped_lock lock(mutex_);
  if (has_descriptors && open_.size() < capacity_.connections) return true;
  const auto slowest = std::ranges::min_element(open_, {}, &Connection::yields_at);
  if (slowest == open_.end() || (*slowest)->yields_at() == never) return false;
  (*slowest)->drop();
  return true;
}

void Connections::shed_buffers() {
  const std::scoped_lock lock(mutex_);
  std::multimap<Clock::time_point, Connection*, std::greater<>> newest_first;
  for (Connection* connection : open_) {
    if (connection->held_bytes() > 0) newest_first.emplace(connection->yields_at(), connection);
  }
  std::size_t kept = 0;
  for (const auto& [time, connection] : newest_first) {
    const std::size_t held = connection->held_bytes();
    // One reply may be larger than the capacity.
    if (kept > 0 && kept + held > capacity_.buffered_bytes) connection->drop();
    kept += held;
  }
}

void Connections::serve(Socket socket) {
  ErrorCode error;
  if (socket.non_blocking(true, error) || socket.set_option(Tcp::no_delay(true), error)) return;
  const bool has_descriptors = socket.native_handle() < capacity_.descriptor_ceiling;
  const bool has_room = make_room(has_descriptors);
  if (has_descriptors) {
    const auto connection = std::make_shared<Connection>(*this, std::move(socket));
    if (has_room) {
      connection->advance();
    } else {
      connection->turn_away();
    }
    return;
  }
  // There is no descriptor to spare for waiting until the client has read this.
  const WireReply reply = no_room(capacity_);
  socket.write_some(std::array{asio::buffer(reply.head), asio::buffer(reply.body)}, error);
}

void Connections::open_websocket(Socket socket, const Request& request, Upgrade upgrade) {
  upgrade.on_open = [this, on_open = std::move(upgrade.on_open)](std::weak_ptr<WebSocket> handle) {
    ++websockets_;
    on_open(std::move(handle));
  };
  upgrade.on_close = [this, on_close = std::move(upgrade.on_close)](const std::string& cause) {
    --websockets_;
    on_close(cause);
  };
  serve_websocket(std::move(socket), request, std::move(upgrade));
}

void Connections::open_tunnel(Socket socket, const Request& request, std::string_view early, const Tunnel& tunnel) {
  const auto serve_inside = [this, executor = socket.get_executor()](int descriptor, Server::Handler handler) {
    Socket inner(executor);
    ErrorCode error;
    if (adopt(inner, Tcp::v4(), descriptor) || inner.non_blocking(true, error)) return;
    std::make_shared<Connection>(*this, std::move(inner), std::move(handler))->advance();
  };
  ErrorCode error;
  const int client = socket.release(error);
  if (!error) carrier_.carry(client, request, std::string(early), tunnel, serve_inside);
}

void Connections::drop_overdue() {
  const Clock::time_point now = Clock::now();
  const std::scoped_lock lock(mutex_);
  for (const Connection* connection : open_) connection->drop_if_overdue(now);
}

Server::Load Connections::load() {
  const std::scoped_lock lock(mutex_);
  return {open_.size(), static_cast<std::size_t>(std::ranges::count_if(open_, &Connection::has_request)), websockets_};
}

bool Connections::any_replying() {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(open_, &Connection::replying);
}

}  // namespace sandlot::net
