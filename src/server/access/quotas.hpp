#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "server/caller.hpp"
#include "server/worlds.hpp"

namespace sandlot::server {

struct Route;

/// Holds each project to a rate of requests and an amount of memory. The number of worlds is for `Worlds` to count.
/// Safe to use from several threads.
class Quotas {
 public:
  /// Zero is no limit. The worlds must outlive its use.
  Quotas(const Worlds& worlds, std::int64_t requests_a_second, std::size_t bytes)
      : worlds_(worlds), max_requests_(requests_a_second), max_bytes_(bytes) {}

  /// Counts a request to the control API, and throws a Problem if it must not go on.
  void admit(const Caller& caller, const Route& route);

  /// Counts a call to a service. The refusal is one of Sandlot's own, from which no verdict can follow.
  std::optional<Refusal> refusal_of_call(const HostedWorld& world);

 private:
  struct Count {
    std::int64_t second = 0;
    std::int64_t requests = 0;
  };

  /// Each gives the reason for a refusal. Onlookers are counted apart, so that they cannot use up the share of tests.
  std::optional<std::string> excess_of_requests(const std::string& project, bool is_onlooker);
  std::optional<std::string> excess_of_memory(const std::string& project);
  std::int64_t count_request(const std::string& counter);

  const Worlds& worlds_;
  const std::int64_t max_requests_;
  const std::size_t max_bytes_;
  std::mutex mutex_;
  std::map<std::string, Count> counts_;
  std::map<std::string, std::chrono::steady_clock::time_point> within_memory_until_;
};

}  // namespace sandlot::server
