// Worlds in Redis, and many worlds at once. Redis, the replica and the client share the machine's cores.

#include <fmt/core.h>

#include <filesystem>
#include <thread>

#include "base/unavailable.hpp"
#include "net/redis.hpp"
#include "net/server.hpp"
#include "slack_world.hpp"
#include "suites.hpp"
#include "value/json.hpp"

namespace bench {
namespace {

using sandlot::Value;

constexpr std::size_t busy_worlds = 64;
constexpr std::size_t many_worlds = 10'000;
constexpr std::size_t writes_to_each_of_many = 10;

std::string free_port() {
  const std::string url = sandlot::net::Server({.threads = 1}, {}).url();
  return url.substr(url.rfind(':') + 1);
}

std::string fresh_folder(const Setup& setup, std::string_view port) {
  const std::string folder = fmt::format("{}/redis-{}", setup.scratch, port);
  std::filesystem::create_directories(folder);
  return folder;
}

/// With an append-only file.
class RedisServer : public Process {
 public:
  RedisServer(const Setup& setup, const std::string& fsync, const std::string& port = free_port())
      : Process(
            {"/usr/bin/env", "redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", fresh_folder(setup, port),
             "--save", "", "--appendonly", "yes", "--appendfsync", fsync, "--logfile", "log"},
            {"PATH=/usr/local/bin:/usr/bin"}),
        url_("redis://127.0.0.1:" + port),
        client_(url_, "") {
    for (const auto start = Clock::now();; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      try {
        client_.run({.words = {"PING"}});
        return;
      } catch (const sandlot::Unavailable&) {
        if (seconds_since(start) > 10) throw;
      }
    }
  }

  /// Without the buffers of clients and of the append-only file.
  double used_bytes() {
    const std::string text = client_.run({.words = {"INFO", "memory"}}).text;
    const auto figure = [&](std::string_view label) { return std::stod(text.substr(text.find(label) + label.size())); };
    return figure("used_memory:") - figure("mem_clients_normal:") - figure("mem_aof_buffer:");
  }

  double bytes_of(std::string_view key) {
    return static_cast<double>(client_.run({.words = {"MEMORY", "USAGE", key}}).integer);
  }

  std::vector<std::string> replica_environment() const {
    return {"SANDLOT_REDIS_URL=" + url_, "SANDLOT_TOKEN_SECRET=5f0c9b7e2a41d8c36e95f1a0b7d42c8e9a63f50d1b2c7e84",
            "SANDLOT_ADMIN_TOKEN=7c1f90d2b64e5f0c9b7e2a41d8c36e95f1a0b7d42c8e9a63"};
  }

 private:
  std::string url_;
  sandlot::net::Redis client_;
};

struct Worlds {
  std::vector<Value> all;
  double seconds = 0;
};

/// Of acme, each with a seed of its own.
Worlds create_worlds(const Value& server, std::size_t count) {
  std::vector<std::string> requests;
  while (requests.size() < count) {
    requests.push_back(post_request(server["url"].string() + "/_sandlot/v1/worlds", server["token"].text(),
                                    "application/json",
                                    fmt::format(R"({{"world":"acme","seed":{}}})", requests.size() + 1)));
  }
  Worlds worlds;
  worlds.seconds = send_all(server["url"].text(), requests, [&](std::string_view reply) {
    const Value world = *sandlot::parse_json(reply);
    worlds.all.push_back(
        Value::object({{"id", world["id"]}, {"services", Value::object({{"slack", world["services"]["slack"]}})}}));
  });
  return worlds;
}

/// The worlds take turns. Returns the seconds.
double post_to_each(const Value& server, const std::vector<Value>& worlds, std::size_t count) {
  std::vector<std::string> requests;
  for (std::size_t number = 0; number < count; ++number) {
    for (const Value& world : worlds) requests.push_back(message_request(world, "#general", number));
  }
  return send_messages(server["url"].text(), requests);
}

/// Through a replica that has yet to hear of them.
void verify(const Setup& setup, const RedisServer& redis, const std::vector<Value>& worlds, std::size_t count) {
  const ServerProcess other(setup.binary, setup.scratch + "/other", {}, redis.replica_environment());
  for (const Value& world : worlds) SlackWorld(other.announcement(), world).verify(count);
}

void measure_writes(const Setup& setup, Scorecard& card, const std::string& fsync, std::size_t each) {
  RedisServer redis(setup, fsync);
  const ServerProcess replica(setup.binary, setup.scratch + "/replica", {}, redis.replica_environment());
  const std::vector<Value> worlds = create_worlds(replica.announcement(), busy_worlds).all;
  const double replica_before = replica.cpu_seconds();
  const double redis_before = redis.cpu_seconds();
  const auto writes = static_cast<double>(busy_worlds * each);
  const double rate = writes / post_to_each(replica.announcement(), worlds, each);
  const std::string what = fmt::format("Redis: writes to 64 worlds, appendfsync {}", fsync);
  if (fsync == "always") {
    Scorecard::note(what, rate, "/s");
  } else {
    card.at_least(what, rate, 8000, "/s");
    Scorecard::note("Redis: the replica's CPU for a write", (replica.cpu_seconds() - replica_before) / writes * 1e6,
                    "us");
    Scorecard::note("Redis: its own CPU for a write", (redis.cpu_seconds() - redis_before) / writes * 1e6, "us");
  }
  verify(setup, redis, worlds, each);
}

void measure_writes_in_memory(const Setup& setup, std::size_t each) {
  const ServerProcess server(setup.binary, setup.scratch + "/many", {});
  const std::vector<Value> worlds = create_worlds(server.announcement(), busy_worlds).all;
  const double before = server.cpu_seconds();
  post_to_each(server.announcement(), worlds, each);
  Scorecard::note("Without Redis: the server's CPU for such a write",
                  (server.cpu_seconds() - before) / static_cast<double>(busy_worlds * each) * 1e6, "us");
}

void measure_many_in_memory(const Setup& setup, Scorecard& card) {
  const ServerProcess server(setup.binary, setup.scratch + "/many", {});
  const std::vector<Value> worlds = create_worlds(server.announcement(), many_worlds).all;
  post_to_each(server.announcement(), worlds, writes_to_each_of_many);
  card.under("10,000 acme worlds, ten writes each, in memory", server.peak_resident_bytes() / 1e6, 500, "MB");
  SlackWorld(server.announcement(), worlds.front()).verify(writes_to_each_of_many);
}

void measure_many_in_redis(const Setup& setup, Scorecard& card) {
  RedisServer redis(setup, "everysec");
  const ServerProcess replica(setup.binary, setup.scratch + "/replica", {}, redis.replica_environment());
  create_worlds(replica.announcement(), 32);
  const double with_start = redis.used_bytes();
  const double idle_replica = replica.resident_bytes();
  const auto [worlds, seconds] = create_worlds(replica.announcement(), many_worlds);
  const double with_worlds = redis.used_bytes();
  const double replica_with_worlds = replica.resident_bytes();
  post_to_each(replica.announcement(), worlds, writes_to_each_of_many);
  const double writes = many_worlds * writes_to_each_of_many;
  const double replica_per_write = (replica.resident_bytes() - replica_with_worlds) / writes;
  const double redis_per_write = (redis.used_bytes() - with_worlds) / writes;

  card.under("The same in Redis: the replica", replica.peak_resident_bytes() / 1e6, 500, "MB");
  Scorecard::note("The same in Redis: Redis", redis.resident_bytes() / 1e6, "MB");
  Scorecard::note("Redis: worlds made", many_worlds / seconds, "/s");
  Scorecard::note("Redis: memory for acme's start", redis.bytes_of("sandlot:registry:{all}:starts"), "B");
  Scorecard::note("Redis: memory for a world", (with_worlds - with_start) / many_worlds, "B");
  Scorecard::note("Redis: memory for a write", redis_per_write, "B");
  Scorecard::note("Redis: the replica's memory for a world", (replica_with_worlds - idle_replica) / many_worlds, "B");
  Scorecard::note("Redis: the replica's memory for a write", replica_per_write, "B");

  const ServerProcess other(setup.binary, setup.scratch + "/other", {}, redis.replica_environment());
  const double before = other.cpu_seconds();
  post_to_each(other.announcement(), worlds, 1);
  Scorecard::note("Redis: another replica's CPU to load such a world and write",
                  (other.cpu_seconds() - before) / many_worlds * 1e6, "us");
}

}  // namespace

void measure_team(const Setup& setup, Scorecard& card) {
  measure_writes_in_memory(setup, 1000);
  measure_writes(setup, card, "everysec", 1000);
  measure_writes(setup, card, "always", 250);
  measure_many_in_memory(setup, card);
  measure_many_in_redis(setup, card);
}

}  // namespace bench
