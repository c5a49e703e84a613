#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>

#include "net/http.hpp"
#include "server/monitor/metrics.hpp"
#include "server/monitor/readiness.hpp"

namespace sandlot::server {

/// What a server tells those who run it: /healthz, /readyz, /metrics, and a line of the log for each request. Safe to
/// use from several threads.
class Monitor {
 public:
  struct Load {
    std::size_t worlds = 0;
    std::size_t connections = 0;
    std::size_t websockets = 0;
  };

  /// `load` must wait for no store.
  explicit Monitor(std::function<Load()> load);

  Readiness& readiness() { return readiness_; }
  /// From now on the server is not ready.
  void start_draining() { is_draining_ = true; }

  /// Answers at its own paths. For any other request it counts and logs what `next` answers, or throws.
  net::Response answer(const net::Request& request, const std::function<net::Response()>& next);

 private:
  std::optional<net::Response> own_answer(const net::Request& request) const;
  net::Response readiness_reply() const;
  net::Response metrics_reply() const;

  std::function<Load()> load_;
  const Time started_ = wall_clock();
  std::atomic<bool> is_draining_ = false;
  RequestMetrics requests_;
  Readiness readiness_;
};

}  // namespace sandlot::server
