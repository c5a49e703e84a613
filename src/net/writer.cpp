#include "net/writer.hpp"

#include <algorithm>
#include <boost/beast/http/status.hpp>
#include <cstddef>
#include <utility>

#include "base/scan.hpp"
#include "base/text.hpp"

namespace sandlot::net {
namespace {

constexpr std::size_t usual_head_bytes = 512;

bool is_token_character(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') || character == '-' ||
         (character >= '0' && character <= '9') ||
         std::string_view("!#$%&'*+.^_`|~").find(character) != std::string_view::npos;
}

bool is_control(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return (byte < 0x20 && character != '\t') || byte == 0x7f;
}

bool is_framing(std::string_view name) {
  return equals_ignoring_case(name, "Content-Length") || equals_ignoring_case(name, "Transfer-Encoding") ||
         equals_ignoring_case(name, "Connection");
}

/// Grows the head once, as each append to a string is a call into the library.
void append_header(std::string& head, std::string_view name, std::string_view value) {
  const std::size_t start = head.size();
  head.resize(start + name.size() + value.size() + 4);
  char* next = head.data() + start;
  next += name.copy(next, name.size());
  *next++ = ':';
  *next++ = ' ';
  char* end = next + value.copy(next, value.size());
  std::replace_if(next + scan::plain_words(value, '\x7f', '\x7f'), end, is_control, ' ');
  end[0] = '\r';
  end[1] = '\n';
}

void append_headers(std::string& head, const Headers& headers) {
  for (const auto& [name, value] : headers) {
    if (is_token(name) && !is_framing(name)) append_header(head, name, value);
  }
}

std::string_view reason_phrase(int status) {
  namespace http = boost::beast::http;
  const http::status known = http::int_to_status(static_cast<unsigned>(status));
  if (known == http::status::unknown) return {};
  return http::obsolete_reason(known);
}

}  // namespace

WireReply to_wire(Response response, ReplyTerms terms) {
  // A client would wait for ever after an interim status, and cannot read one that has other than three digits.
  const int status = response.status >= 200 && response.status <= 999 ? response.status : 500;
  const bool has_body = status != 204 && status != 304;
  WireReply reply;
  std::string& head = reply.head;
  head.reserve(usual_head_bytes);
  head.append("HTTP/1.1 ").append(std::to_string(status)).append(" ").append(reason_phrase(status)).append("\r\n");
  append_headers(head, response.headers);
  if (has_body) append_header(head, "Content-Length", std::to_string(response.body.size()));
  head.append(terms.keep_alive ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n");
  if (has_body && !terms.headers_only) reply.body = std::move(response.body);
  return reply;
}

std::string request_head(const Request& request, std::string_view target, std::string_view host) {
  std::string head = request.method;
  head.append(" ").append(target).append(" HTTP/1.1\r\n");
  if (header(request.headers, "Host").empty()) append_header(head, "Host", host);
  append_headers(head, request.headers);
  if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
    append_header(head, "Content-Length", std::to_string(request.body.size()));
  }
  head.append("Connection: close\r\n\r\n");
  return head;
}

bool is_token(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_token_character); }

}  // namespace sandlot::net
