// `bare-server PORT` answers every request with a constant, on one thread. Its cost is the least that a Beast server
// has.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::string_view reply =
    "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 11\r\n\r\n{\"ok\":true}";

struct Session {
  tcp::socket socket;
  boost::beast::flat_buffer input;
  http::request<http::string_body> request;
};

void serve(const std::shared_ptr<Session>& session) {
  session->request = {};
  http::async_read(session->socket, session->input, session->request, [session](error_code error, std::size_t) {
    if (!error) asio::write(session->socket, asio::buffer(reply), error);
    if (!error) serve(session);
  });
}

void accept_next(tcp::acceptor& acceptor) {
  acceptor.async_accept([&acceptor](const error_code& error, tcp::socket socket) {
    if (!error) serve(std::make_shared<Session>(Session{std::move(socket)}));
    accept_next(acceptor);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: bare-server PORT");
  asio::io_context context(1);
  tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(std::stoi(argv[1]))});
  accept_next(acceptor);
  context.run();
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 2;
}
