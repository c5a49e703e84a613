#include "net/client.hpp"

#include <doctest/doctest.h>

#include <string>
#include <thread>

#include "loopback.hpp"

using namespace sandlot;
using namespace sandlot::net;
using namespace loopback;

namespace {

/// Binds a free port, which refuses connections until the socket listens.
std::string bind_any_port(const Peer& socket) {
  sockaddr_in address = address_of(0);
  socklen_t size = sizeof address;
  REQUIRE(::bind(socket.descriptor(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  ::getsockname(socket.descriptor(), reinterpret_cast<sockaddr*>(&address), &size);
  return "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
}

std::string summary(const Result<Response>& response) {
  if (response) return std::to_string(response->status) + " " + response->body;
  const std::string& message = response.error().message;
  return message.substr(message.find("failed: ") + 8);
}

/// What comes of a server that reads the request's head, says exactly this and closes.
std::string fetch_from_script(const std::string& reply, const Request& request = {.method = "GET"}) {
  const Peer listener;
  const std::string url = bind_any_port(listener);
  ::listen(listener.descriptor(), 1);
  const std::jthread server([&] {
    Peer client(::accept(listener.descriptor(), nullptr, nullptr));
    client.read_head();
    client.send(reply);
  });
  return summary(fetch(url, request, patience));
}

}  // namespace

TEST_CASE("fetch sends the request after the prefix") {
  const Server server({}, [](const Request& request) {
    return Response{.status = 404, .headers = request.headers, .body = echo(request).body};
  });
  const Request request{
      .method = "PUT", .path = "/b%20c", .query = "q=1", .headers = {{"X-Note", "a\r\nEvil: 1"}}, .body = "data"};
  const auto response = fetch(server.url() + "/a/", request, patience);
  REQUIRE(summary(response) == "404 PUT /a/b%20c [q=1] data");
  CHECK(header(response->headers, "host") == server.url().substr(7));
  CHECK(header(response->headers, "x-note") == "a  Evil: 1");
  CHECK(header(response->headers, "Evil").empty());
  CHECK(summary(fetch(server.url(), {.method = "GET"}, Duration::max())) == "404 GET / [] ");
  CHECK(summary(fetch(server.url(), {.method = "HEAD"}, patience)) == "404 ");
}

TEST_CASE("fetch reads a reply far over the limit for requests") {
  std::string body(100UL << 20U, 'x');
  body.back() = '!';
  const Server server({}, [&](const Request&) { return Response{.body = body}; });
  const auto response = fetch(server.url(), {.method = "GET"}, patience);
  REQUIRE(response);
  CHECK((response->body == body));
}

TEST_CASE("fetch reads every framing") {
  CHECK(fetch_from_script("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n0\r\n\r\n") ==
        "200 ab");
  CHECK(fetch_from_script("HTTP/1.0 200 OK\r\n\r\nto the end") == "200 to the end");
  CHECK(fetch_from_script("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n") == "204 ");
}

TEST_CASE("fetch gets a reply that comes before the request is all sent") {
  const Request request{.method = "POST", .body = std::string(2 * max_body_bytes, 'x')};
  const Server server({}, echo);
  CHECK(summary(fetch(server.url(), request, patience)) == "413 too large");
}

TEST_CASE("fetch never passes off a broken reply as whole") {
  const std::string cut = "the connection was closed in the middle of the reply";
  CHECK(fetch_from_script("") == "the connection was closed without a reply");
  CHECK(fetch_from_script("HTTP/1.1 200 OK\r\nContent-") == cut);
  CHECK(fetch_from_script("HTTP/1.1 200 OK\r\nContent-Length: 999999999999999\r\n\r\nabc") == cut);
  CHECK(fetch_from_script("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n") == cut);
  CHECK(fetch_from_script("SSH-2.0-OpenSSH\r\n") == "the reply is not valid HTTP (bad version)");
}

TEST_CASE("fetch names the server and the cause") {
  const Peer closed;
  const std::string url = bind_any_port(closed);
  CHECK(fetch(url, {.method = "GET"}, patience).error().message == "request to " + url + " failed: Connection refused");
  const Server server({}, [](const Request&) { return Response{.delivery = Response::Delivery::hang}; });
  CHECK(summary(fetch(server.url(), {.method = "GET"}, 50ms)) == "no complete reply within 50ms");
}

TEST_CASE("fetch refuses what it cannot send") {
  const Server server({}, echo);
  const std::string authority = server.url().substr(7);
  const auto refusal = [](const std::string& url, const Request& request = {.method = "GET"}) {
    return summary(fetch(url, request, patience));
  };
  CHECK(refusal("ftp://" + authority) == "only http:// URLs are supported");
  CHECK(refusal(authority) == "expected a URL such as http://127.0.0.1:8000");
  CHECK(refusal("http://") == "expected a URL such as http://127.0.0.1:8000");
  CHECK(refusal(server.url() + "?a=b") == "the URL must have no query");
  CHECK(refusal("http://127.0.0.1:" + std::to_string(65536 + port_of(server))) == "the port must be from 1 to 65535");
  CHECK(refusal(server.url(), {}) == "\"\" is not an HTTP method");
  CHECK(refusal(server.url(), {.method = "GET", .path = "/a b"}) ==
        "\"/a b\" has a space or a control character that is not escaped");
}
