#include "net/exchange.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/asio/write.hpp>
#include <boost/url/parse.hpp>
#include <charconv>
#include <utility>

namespace sandlot::net {

using Cause = Unanswered::Cause;

Result<Url> parse_http_url(std::string_view text) {
  const auto parsed = boost::urls::parse_uri(text);
  if (!parsed || parsed->encoded_host().empty()) return Error{"expected a URL such as http://127.0.0.1:8000"};
  if (parsed->scheme_id() != boost::urls::scheme::http) return Error{"only http:// URLs are supported"};
  if (parsed->has_userinfo() || parsed->has_fragment()) return Error{"the URL must have no user or fragment"};
  Url url{.host = parsed->host(),
          .authority = std::string(parsed->encoded_host_and_port()),
          .path = std::string(parsed->encoded_path()),
          .query = std::string(parsed->encoded_query())};
  // Boost.URL's own port_number() wraps round past 65535.
  const std::string_view port = parsed->port();
  if (!port.empty() && (std::from_chars(port.begin(), port.end(), url.port).ec != std::errc{} || url.port == 0)) {
    return Error{"the port must be from 1 to 65535"};
  }
  return url;
}

Exchange::Exchange(const Executor& executor, std::string head, Request request, std::size_t max_reply_bytes, Done done)
    : head_(std::move(head)),
      body_(std::move(request.body)),
      max_reply_bytes_(max_reply_bytes),
      done_(std::move(done)),
      reader_(request.method == "HEAD"),
      socket_(executor),
      deadline_(executor) {}

std::shared_ptr<Exchange> Exchange::start(const Executor& executor, std::string head, Request request, Duration timeout,
                                          std::size_t max_reply_bytes, Done done) {
  auto self =
      std::make_shared<Exchange>(executor, std::move(head), std::move(request), max_reply_bytes, std::move(done));
  self->deadline_.expires_at(from_now(timeout));
  self->deadline_.async_wait([self, timeout](const ErrorCode&) {
    self->finish(Unanswered{Cause::timeout, fmt::format("no complete reply within {}", format_duration(timeout))});
  });
  return self;
}

void Exchange::connect(std::vector<Tcp::endpoint> endpoints) {
  endpoints_ = std::move(endpoints);
  connect_next(0, {});
}

void Exchange::finish(Result<Response, Unanswered> outcome) {
  if (!done_) return;
  deadline_.cancel();
  socket_ = Socket(socket_.get_executor());
  std::exchange(done_, nullptr)(std::move(outcome));
}

/// The first address's failure is the one worth telling.
void Exchange::connect_next(std::size_t index, ErrorCode first_error) {
  if (index == endpoints_.size()) finish(Unanswered{Cause::unreachable, first_error.message()});
  if (!done_) return;
  const auto on_connect = [self = shared_from_this(), index, first_error](const ErrorCode& error) {
    if (error) {
      self->connect_next(index + 1, first_error ? first_error : error);
    } else if (self->head_.empty()) {
      self->finish(Response{});
    } else if (self->done_) {
      self->send();
      self->receive();
    }
  };
  socket_ = Socket(socket_.get_executor());
  if (const ErrorCode error = open(socket_, endpoints_[index].protocol())) {
    on_connect(error);
  } else {
    socket_.async_connect(endpoints_[index], on_connect);
  }
}

/// A server may answer, and stop reading, before it has the whole request. So reading alone decides the outcome.
void Exchange::send() {
  socket_.set_option(Tcp::no_delay(true));
  const std::array<asio::const_buffer, 2> request{asio::buffer(head_), asio::buffer(body_)};
  asio::async_write(socket_, request, [self = shared_from_this()](const ErrorCode&, std::size_t) {});
}

void Exchange::receive() {
  const std::span<char> space = input_.space();
  socket_.async_read_some(
      asio::buffer(space.data(), space.size()),
      [self = shared_from_this()](const ErrorCode& error, std::size_t count) { self->received(error, count); });
}

void Exchange::received(const ErrorCode& error, std::size_t count) {
  if (!done_) return;
  input_.received(count);
  reply_bytes_ += count;
  if (error == asio::error::eof) {
    settle(reader_.finish());
  } else if (error) {
    settle(Error{error.message()});
  } else if (reply_bytes_ > max_reply_bytes_) {
    settle(Error{fmt::format("the reply is over {} KiB", max_reply_bytes_ >> 10U)});
  } else if (auto reply = reader_.read(input_)) {
    settle(*std::move(reply));
  } else {
    receive();
  }
}

void Exchange::settle(Result<Response> reply) {
  if (reply) {
    finish(*std::move(reply));
  } else {
    finish(Unanswered{Cause::broken, reply.error().message});
  }
}

}  // namespace sandlot::net
