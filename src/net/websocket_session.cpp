#include "net/websocket_session.hpp"

#include <fmt/core.h>

#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <utility>

namespace sandlot::net {
namespace {

namespace beast = boost::beast;
namespace websocket = beast::websocket;
using Strand = asio::strand<Executor>;
using StrandSocket = asio::basic_stream_socket<Tcp, Strand>;

/// How long a client may take to read what is queued and to answer our close.
constexpr Duration closing_limit = std::chrono::seconds{2};

/// Slack's Python client takes a frame without a payload for an unfinished one. It holds back the messages that came
/// with it until more arrives, and loses them if nothing does.
constexpr const char* ping_text = "Ping from sandlot";

/// Owned by its pending operations, which all run on one strand.
class Session : public WebSocket, public std::enable_shared_from_this<Session> {
 public:
  Session(StrandSocket socket, Upgrade upgrade)
      : stream_(std::move(socket)), strand_(stream_.get_executor()), upgrade_(std::move(upgrade)) {
    stream_.read_message_max(upgrade_.max_message_bytes);
    stream_.auto_fragment(false);
    stream_.control_callback([this](websocket::frame_type, beast::string_view) { last_heard_ = Clock::now(); });
  }

  void start(std::string_view key) {
    beast::http::request<beast::http::empty_body> handshake(beast::http::verb::get, "/", 11);
    handshake.set("Host", "sandlot");
    handshake.set("Connection", "upgrade");
    handshake.set("Upgrade", "websocket");
    handshake.set("Sec-WebSocket-Version", "13");
    handshake.set("Sec-WebSocket-Key", key);
    asio::post(strand_, [self = shared_from_this(), handshake = std::move(handshake)] {
      self->upgrade_.on_open(self);
      self->stream_.async_accept(handshake, [self](const ErrorCode& error) { self->accepted(error); });
    });
  }

  void send(std::string text) override {
    asio::post(strand_,
               [self = shared_from_this(), text = std::move(text)]() mutable { self->queue(std::move(text)); });
  }

  void close() override {
    asio::post(strand_, [self = shared_from_this()] {
      if (self->ended_ || std::exchange(self->closing_, true)) return;
      self->await_tick(closing_limit);
      self->write_next();
    });
  }

 private:
  void accepted(const ErrorCode& error) {
    if (error) {
      end("the handshake failed");
      return;
    }
    writing_ = false;
    read();
    write_next();
    if (!closing_) await_tick(upgrade_.ping_interval);
  }

  void read() {
    stream_.async_read(input_,
                       [self = shared_from_this()](const ErrorCode& error, std::size_t) { self->received(error); });
  }

  void received(const ErrorCode& error) {
    if (error || ended_) {
      end(describe(error));
      return;
    }
    last_heard_ = Clock::now();
    const std::string message(static_cast<const char*>(input_.data().data()), input_.size());
    input_.clear();
    if (stream_.got_text()) upgrade_.on_text(message);
    read();
  }

  std::string describe(const ErrorCode& error) const {
    if (error == websocket::error::message_too_big) {
      return fmt::format("the client sent a message of over {} KiB", upgrade_.max_message_bytes >> 10U);
    }
    if (error == websocket::condition::protocol_violation) return "the client broke the protocol: " + error.message();
    return "the socket was closed";
  }

  void queue(std::string text) {
    if (ended_ || closing_) return;
    if (queued_bytes_ > upgrade_.max_queued_bytes) {
      end("the client does not read its socket");
      return;
    }
    queued_bytes_ += text.size();
    output_.push_back(std::move(text));
    write_next();
  }

  /// Messages, pings and the close go out one at a time.
  void write_next() {
    if (ended_ || writing_ || (output_.empty() && !closing_ && !owes_ping_)) return;
    writing_ = true;
    if (!output_.empty()) {
      stream_.async_write(asio::buffer(output_.front()),
                          [self = shared_from_this()](const ErrorCode& error, std::size_t) {
                            self->queued_bytes_ -= self->output_.front().size();
                            self->output_.pop_front();
                            self->written(error);
                          });
    } else if (closing_) {
      stream_.async_close(websocket::close_code::normal,
                          [self = shared_from_this()](const ErrorCode&) { self->end("the server closed the socket"); });
    } else {
      owes_ping_ = false;
      stream_.async_ping(ping_text, [self = shared_from_this()](const ErrorCode& error) { self->written(error); });
    }
  }

  /// After a failure the pending read ends the session, once it has passed on what the client had sent.
  void written(const ErrorCode& error) {
    if (error) return;
    writing_ = false;
    write_next();
  }

  void await_tick(Duration delay) {
    timer_.expires_at(from_now(delay));
    timer_.async_wait([self = shared_from_this()](const ErrorCode& error) {
      if (!error) self->tick();
    });
  }

  void tick() {
    if (closing_) {
      end("the server closed the socket");
    } else if (Clock::now() - last_heard_ >= upgrade_.silence_limit) {
      end("the client answers no pings");
    } else if (!ended_) {
      owes_ping_ = true;
      write_next();
      await_tick(upgrade_.ping_interval);
    }
  }

  void end(const std::string& cause) {
    if (std::exchange(ended_, true)) return;
    timer_.cancel();
    ::shutdown(stream_.next_layer().native_handle(), SHUT_RDWR);
    upgrade_.on_close(cause);
  }

  websocket::stream<StrandSocket, false> stream_;
  Strand strand_;
  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Strand> timer_{strand_};
  Upgrade upgrade_;
  beast::flat_buffer input_;
  std::deque<std::string> output_;
  std::size_t queued_bytes_ = 0;
  Clock::time_point last_heard_ = Clock::now();
  bool writing_ = true;  ///< At first, the reply to the handshake
  bool owes_ping_ = true;
  bool closing_ = false;
  bool ended_ = false;
};

}  // namespace

void serve_websocket(Socket socket, const Request& request, Upgrade upgrade) {
  ErrorCode error;
  const Tcp protocol = socket.local_endpoint(error).protocol();
  StrandSocket own(asio::make_strand(socket.get_executor()));
  if (error || adopt(own, protocol, socket.release(error))) return;
  std::make_shared<Session>(std::move(own), std::move(upgrade))->start(header(request.headers, "Sec-WebSocket-Key"));
}

}  // namespace sandlot::net
