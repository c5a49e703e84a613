#include "net/server.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/resource.h>

#include <atomic>
#include <ctime>
#include <latch>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "base/diagnostic.hpp"
#include "loopback.hpp"
#include "net/client.hpp"

using namespace sandlot::net;
using namespace loopback;

namespace {

constexpr std::size_t large_bytes = 32UL << 20U;

Response by_path(const Request& request) {
  if (request.path == "/hang") return {.delivery = Response::Delivery::hang};
  if (request.path == "/close") return {.delivery = Response::Delivery::close};
  if (request.path == "/soon") return {.body = "soon", .delay = 300ms};
  if (request.path == "/never") return {.delay = sandlot::Duration::max()};
  if (request.path == "/large") return {.body = std::string(large_bytes, 'x')};
  return echo(request);
}

/// A server with a short time-out, and a client whose request came within it. On a busy machine that takes some tries.
class Admitted {
 public:
  explicit Admitted(const std::string& path) {
    while (!try_once(path)) {
      timeout_ *= 4;
      REQUIRE(timeout_ < patience);
    }
  }

  Peer& client() { return *client_; }
  bool is_released() const { return open_descriptors() == descriptors_before_ + 1; }

 private:
  bool try_once(const std::string& path) {
    client_.reset();
    server_.reset();
    heard_ = false;
    server_.emplace(ServerOptions{.client_timeout = timeout_}, [this](const Request& request) {
      heard_ = true;
      return request.path == "/late" ? Response{.body = "late", .delay = 2 * timeout_} : by_path(request);
    });
    descriptors_before_ = open_descriptors();
    client_.emplace(*server_).send("GET " + path + " HTTP/1.1\r\n\r\n");
    return eventually([&] { return heard_ || !client_->stays_silent(); }) && heard_;
  }

  sandlot::Duration timeout_ = 100ms;
  std::ptrdiff_t descriptors_before_ = 0;
  std::atomic<bool> heard_ = false;
  std::optional<Server> server_;
  std::optional<Peer> client_;
};

std::set<int> inheritable_descriptors() {
  std::set<int> found;
  for (int descriptor = 0; descriptor < 256; ++descriptor) {
    if (::fcntl(descriptor, F_GETFD) == 0) found.insert(descriptor);
  }
  return found;
}

bool has_ipv6() {
  const Peer probe(::socket(AF_INET6, SOCK_STREAM, 0));
  const sockaddr_in6 address{.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
  return ::bind(probe.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

TEST_CASE("localhost is IPv4 loopback") {
  const Server server({.host = "localhost"}, echo);
  CHECK(server.url().starts_with("http://127.0.0.1:"));
  CHECK(fetch("http://localhost:" + std::to_string(port_of(server)), {.method = "GET"}, patience));
}

TEST_CASE("IPv6 hosts, with or without brackets" * doctest::skip(!has_ipv6())) {
  for (const char* host : {"::1", "[::1]"}) {
    const Server server({.host = host}, echo);
    CHECK(server.url().starts_with("http://[::1]:"));
    CHECK(fetch(server.url(), {.method = "GET"}, patience));
  }
}

TEST_CASE("a port is refused while it is taken, and free straight afterwards") {
  std::optional<Server> first(std::in_place, ServerOptions{}, echo);
  const std::uint16_t port = port_of(*first);
  const std::string message = "cannot listen on localhost port " + std::to_string(port) + ": Address already in use";
  CHECK_THROWS_WITH_AS(Server({.host = "localhost", .port = port}, echo), message.c_str(), sandlot::SystemFailure);
  Peer client(*first);
  CHECK(client.get("/").status == 200);
  first.reset();
  const Server second({.port = port}, echo);
  CHECK(Peer(second).get("/").status == 200);
}

TEST_CASE("no descriptor survives exec") {
  const std::set<int> before = inheritable_descriptors();
  std::set<int> during;
  {
    const Server server({}, [&](const Request&) {
      during = inheritable_descriptors();
      return Response{};
    });
    CHECK(fetch(server.url(), {.method = "GET"}, patience));
  }
  CHECK(during == before);
}

TEST_CASE("delayed and hung replies hold no thread") {
  const Server server({.threads = 1}, by_path);
  Peer hung(server);
  Peer never(server);
  Peer soon(server);
  const auto start = std::chrono::steady_clock::now();
  hung.send("GET /hang HTTP/1.1\r\n\r\nGET /behind HTTP/1.1\r\n\r\n");
  never.send("GET /never HTTP/1.1\r\n\r\n");
  CHECK(soon.get("/soon").body == "soon");
  CHECK(std::chrono::steady_clock::now() - start >= 300ms);
  CHECK(soon.get("/").status == 200);
  CHECK(hung.stays_silent());
  CHECK(never.stays_silent());
}

TEST_CASE("a hung connection is released when its client closes") {
  const Server server({}, by_path);
  const auto before = open_descriptors();
  {
    const Peer client(server);
    client.send("GET /hang HTTP/1.1\r\n\r\n");
    CHECK(eventually([&] { return open_descriptors() == before + 2; }));
  }
  CHECK(eventually([&] { return open_descriptors() == before; }));
}

TEST_CASE("Delivery::close closes unanswered") {
  const Server server({}, by_path);
  Peer client(server);
  client.send("GET /close HTTP/1.1\r\n\r\n");
  CHECK(client.sees_close());
}

TEST_CASE("a slow handler stalls no other connection") {
  std::latch entered(1);
  std::latch released(1);
  const Server server({.threads = 2}, [&](const Request& request) {
    if (request.path == "/slow") {
      entered.count_down();
      released.wait();
    }
    return echo(request);
  });
  std::array<Peer, 3> earlier{Peer(server), Peer(server), Peer(server)};
  Peer slow(server);
  slow.send("GET /slow HTTP/1.1\r\n\r\n");
  entered.wait();
  for (Peer& client : earlier) CHECK(client.get("/").status == 200);
  CHECK(Peer(server).get("/").status == 200);
  released.count_down();
  CHECK(slow.read_reply().status == 200);
}

TEST_CASE("clients that take too long are dropped") {
  const Server server({.client_timeout = 100ms}, by_path);
  Peer client(server);
  SUBCASE("idle") { CHECK(client.sees_close()); }
  SUBCASE("trickling a request") {
    client.send("GET /");
    CHECK(eventually([&] { return !client.try_send("a"); }));
  }
  SUBCASE("sending an oversized body without end") {
    client.send("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n");
    CHECK(eventually([&] { return !client.try_send("a"); }));
  }
}

TEST_CASE("a client that does not read its reply is dropped") {
  Admitted admitted("/large");
  CHECK(admitted.client().read_head().starts_with("HTTP/1.1 200"));
  CHECK(eventually([&] { return admitted.is_released(); }));
}

TEST_CASE("the server's own slowness does not count against the client") {
  Admitted hung("/hang");
  CHECK(Admitted("/late").client().read_reply().body == "late");
  CHECK(hung.client().stays_silent());
}

TEST_CASE("running out of descriptors only delays clients, and burns no CPU") {
  const Server server({}, echo);
  Peer earlier(server);
  CHECK(earlier.get("/").status == 200);
  Peer client;
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit exhausted{.rlim_cur = static_cast<rlim_t>(client.descriptor()) + 1, .rlim_max = usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &exhausted);
  const bool asked = client.connect(port_of(server)) && client.try_send("GET / HTTP/1.1\r\n\r\n");
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(300ms);
  const std::clock_t used = std::clock() - start;
  const bool waited = client.stays_silent();
  ::setrlimit(RLIMIT_NOFILE, &usual);
  CHECK(asked);
  CHECK(waited);
  CHECK(used < CLOCKS_PER_SEC / 10);
  CHECK(client.read_reply().status == 200);
}

TEST_CASE("stopping closes idle, hung, delayed and half-read connections") {
  std::optional<Server> server(std::in_place, ServerOptions{.threads = 1}, by_path);
  const std::uint16_t port = port_of(*server);
  std::array<Peer, 4> clients{Peer(*server), Peer(*server), Peer(*server), Peer(*server)};
  clients[0].send("GET /hang HTTP/1.1\r\n\r\n");
  clients[1].send("GET /never HTTP/1.1\r\n\r\n");
  clients[2].send("GET /unfini");
  CHECK(clients[2].stays_silent());
  CHECK(clients[3].get("/").status == 200);
  server.reset();
  for (Peer& client : clients) CHECK(client.sees_close());
  CHECK_FALSE(Peer().connect(port));
}

TEST_CASE("stopping lets a reply that is under way finish") {
  std::latch entered(1);
  std::optional<Server> server(std::in_place, ServerOptions{}, [&](const Request&) {
    entered.count_down();
    std::this_thread::sleep_for(50ms);
    return Response{.body = std::string(8UL << 20U, 'x')};
  });
  Peer client(*server);
  client.send("GET / HTTP/1.1\r\n\r\n");
  entered.wait();
  const std::jthread stopper([&] { server.reset(); });
  CHECK(client.read_reply().body.size() == 8UL << 20U);
  CHECK(client.sees_close());
}
