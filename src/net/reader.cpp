#include "net/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/beast/http/basic_parser.hpp>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/text.hpp"
#include "net/server.hpp"

namespace sandlot::net {
namespace {

namespace http = boost::beast::http;
using ErrorCode = boost::beast::error_code;
using Text = boost::beast::string_view;

constexpr std::size_t smallest_buffer_bytes = 4UL << 10U;
constexpr std::size_t largest_buffer_bytes = 128UL << 10U;
static_assert(largest_buffer_bytes > max_header_bytes, "a parser that asks for more must leave room for it");

/// Memory is set aside for a declared length only up to here, since the peer may never send it.
constexpr std::uint64_t max_reserved_reply_bytes = 1UL << 30U;
constexpr std::uint64_t max_reserved_request_bytes = 256UL << 10U;
constexpr std::size_t usual_header_count = 12;

/// Fills a Request or a Response straight from Beast's parser, without Beast's own message in between.
template <typename Message>
class MessageParser : public http::basic_parser<std::is_same_v<Message, Request>> {
 public:
  explicit MessageParser(std::uint64_t body_limit) {
    this->header_limit(max_header_bytes);
    this->body_limit(body_limit);
    message_.headers.reserve(usual_header_count);
  }

  /// Consumes what it can. Running out of input is no error.
  ErrorCode parse(InputBuffer& input) {
    while (!this->is_done() && !input.unread().empty()) {
      const bool in_header = !this->is_header_done();
      // Beast applies its limit to each piece that it is given, not to their sum, and not to chunk headers at all.
      const std::size_t allowance = max_header_bytes - (in_header ? header_bytes_ : 0);
      const std::string_view piece = input.unread().substr(0, allowance);
      if (!in_header && is_start_of_empty_chunked_body(piece)) break;
      ErrorCode error;
      const std::size_t used = this->put(boost::asio::const_buffer(piece.data(), piece.size()), error);
      input.consume(used);
      if (in_header) header_bytes_ += used;
      if (error == http::error::need_more) {
        if (piece.size() < allowance) break;
        if (in_header || used == 0) return http::error::header_limit;
      } else if (error) {
        return error;
      }
    }
    return {};
  }

  Message& message() { return message_; }
  bool is_http_1_0() const { return version_ == 10; }

 protected:
  void on_request_impl(http::verb /*verb*/, Text method, Text target, int version, ErrorCode& /*error*/) override {
    version_ = version;
    if constexpr (std::is_same_v<Message, Request>) {
      const std::size_t mark = target.find('?');
      message_.method = std::string_view(method);
      message_.path = std::string_view(target.substr(0, mark));
      if (mark != Text::npos) message_.query = std::string_view(target.substr(mark + 1));
    }
  }

  void on_response_impl(int status, Text /*reason*/, int version, ErrorCode& /*error*/) override {
    version_ = version;
    if constexpr (std::is_same_v<Message, Response>) message_.status = status;
  }

  void on_field_impl(http::field field, Text name, Text value, ErrorCode& error) override {
    // Trailers are dropped, so that they cannot pose as headers.
    if (this->is_header_done()) return;
    // Beast would take a request in any other coding to have no body, and its body for the next request.
    if (field == http::field::transfer_encoding && !equals_ignoring_case(value, "chunked")) {
      error = http::error::bad_transfer_encoding;
    }
    message_.headers.emplace_back(std::string_view(name), std::string_view(value));
  }

  void on_body_init_impl(const boost::optional<std::uint64_t>& length, ErrorCode& /*error*/) override {
    constexpr bool is_from_client = std::is_same_v<Message, Request>;
    message_.body.reserve(
        std::min(length.value_or(0), is_from_client ? max_reserved_request_bytes : max_reserved_reply_bytes));
  }

  std::size_t on_body_impl(Text bytes, ErrorCode& /*error*/) override {
    message_.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remaining*/, Text bytes, ErrorCode& error) override {
    return on_body_impl(bytes, error);
  }

  void on_header_impl(ErrorCode& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/, ErrorCode& /*error*/) override {}
  void on_finish_impl(ErrorCode& /*error*/) override {}

 private:
  /// Beast 1.81 fails an assertion of its own if it is given "0\r\n" and then one more byte.
  bool is_start_of_empty_chunked_body(std::string_view piece) const {
    return this->chunked() && message_.body.empty() && piece.starts_with('0') && piece.size() < 5;
  }

  Message message_;
  int version_ = 11;
  std::size_t header_bytes_ = 0;
};

/// Turns a target such as "http://host/path" into a path and a Host header (RFC 9112, 3.2). False if the target has
/// none of the forms that HTTP allows.
bool settle_target(Request& request) {
  if (request.path.starts_with('/') || request.method == "CONNECT") return true;
  if (request.path == "*") return request.method == "OPTIONS";
  const std::string_view target = request.path;
  const std::size_t scheme_end = target.find("://");
  if (scheme_end == std::string_view::npos) return false;
  const std::string scheme = to_lower(target.substr(0, scheme_end));
  const std::string_view rest = target.substr(scheme_end + 3);
  const std::string_view host = rest.substr(0, rest.find('/'));
  if ((scheme != "http" && scheme != "https") || host.empty()) return false;
  std::erase_if(request.headers, [](const auto& field) { return equals_ignoring_case(field.first, "Host"); });
  request.headers.emplace_back("Host", host);
  request.scheme = scheme;
  request.path = host.size() == rest.size() ? std::string("/") : std::string(rest.substr(host.size()));
  return true;
}

RequestReader::Refused refusal(const ErrorCode& error) {
  if (error == http::error::header_limit) {
    return {.status = 431, .reason = fmt::format("the request's headers are over {} KiB", max_header_bytes >> 10U)};
  }
  return {.reason = fmt::format("malformed HTTP request: {}", error.message())};
}

/// Some clients follow a body with a line break that they do not count.
void skip_blank_lines(InputBuffer& input) {
  input.consume(std::min(input.unread().find_first_not_of("\r\n"), input.unread().size()));
}

}  // namespace

std::span<char> InputBuffer::space() {
  const bool filled = end_ == bytes_.size();
  if (begin_ > 0) std::memmove(bytes_.data(), bytes_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  if (filled) bytes_.resize(std::clamp(bytes_.size() * 2, smallest_buffer_bytes, largest_buffer_bytes));
  return std::span(bytes_).subspan(end_);
}

class RequestReader::Parser : public MessageParser<Request> {
 public:
  Parser() : MessageParser(max_body_bytes) {}

  /// True at most once.
  bool owes_continue() {
    if (!is_header_done() || std::exchange(expectation_read_, true)) return false;
    return !is_http_1_0() && equals_ignoring_case(header(message().headers, "Expect"), "100-continue");
  }

 private:
  bool expectation_read_ = false;
};

RequestReader::RequestReader() = default;
RequestReader::~RequestReader() = default;

RequestReader::Progress RequestReader::read(InputBuffer& input) {
  if (!parser_) {
    skip_blank_lines(input);
    if (input.unread().empty()) return Incomplete{};
    parser_ = std::make_unique<Parser>();
  }
  const ErrorCode error = parser_->parse(input);
  const bool too_large = error == http::error::body_limit;
  if (error && !too_large) return refusal(error);
  if (!too_large && !parser_->is_done()) {
    if (parser_->owes_continue()) return AwaitsContinue{};
    return Incomplete{};
  }

  const std::unique_ptr<Parser> parser = std::move(parser_);
  Request& request = parser->message();
  if (!settle_target(request)) return Refused{.reason = "malformed HTTP request: the target is not a path or a URL"};
  request.body_too_large = too_large;
  if (too_large) request.body = std::string();
  const ReplyTerms terms{.headers_only = request.method == "HEAD", .keep_alive = !too_large && parser->keep_alive()};
  return Complete{.request = std::move(request), .terms = terms};
}

class ResponseReader::Parser : public MessageParser<Response> {
 public:
  explicit Parser(bool to_head_request) : MessageParser(std::numeric_limits<std::uint64_t>::max()) {
    skip(to_head_request);
  }
};

ResponseReader::ResponseReader(bool to_head_request)
    : to_head_request_(to_head_request), parser_(std::make_unique<Parser>(to_head_request)) {}
ResponseReader::~ResponseReader() = default;

std::optional<Result<Response>> ResponseReader::read(InputBuffer& input) {
  while (true) {
    if (const ErrorCode error = parser_->parse(input)) {
      return Error{fmt::format("the reply is not valid HTTP ({})", error.message())};
    }
    if (!parser_->is_done()) return std::nullopt;
    if (parser_->message().status >= 200) return std::move(parser_->message());
    parser_ = std::make_unique<Parser>(to_head_request_);
  }
}

Result<Response> ResponseReader::finish() {
  if (!parser_->got_some()) return Error{"the connection was closed without a reply"};
  ErrorCode error;
  parser_->put_eof(error);
  if (error) return Error{"the connection was closed in the middle of the reply"};
  return std::move(parser_->message());
}

}  // namespace sandlot::net
