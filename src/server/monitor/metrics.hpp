#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace sandlot::server {

/// A page in Prometheus's text format. Nothing that it is given is escaped.
class MetricsPage {
 public:
  /// Starts a family, to which the samples after it belong.
  MetricsPage& family(std::string_view name, std::string_view type, std::string_view help);
  /// `labels` is what stands between the braces, and `suffix` follows the family's name.
  MetricsPage& sample(double value, std::string_view labels = {}, std::string_view suffix = {});

  const std::string& text() const { return text_; }

 private:
  std::string name_;
  std::string text_;
};

/// Counts requests, with no lock. Every label comes of a fixed list.
class RequestMetrics {
 public:
  explicit RequestMetrics(const std::vector<std::string>& apis);

  /// An API that is not on the list counts as the last that is. The status is 0 if no reply was sent.
  void count(std::string_view api, int status, bool is_failure, Duration taken);
  void write(MetricsPage& page) const;

 private:
  using Counter = std::atomic<std::uint64_t>;
  static constexpr std::array<std::int64_t, 12> bucket_micros{100,    250,    500,     1'000,   2'500,     5'000,
                                                              10'000, 25'000, 100'000, 500'000, 2'500'000, 10'000'000};

  struct Api {
    explicit Api(std::string label) : name(std::move(label)) {}

    std::string name;
    std::array<Counter, 600> by_status{};
    std::array<Counter, bucket_micros.size() + 1> by_bucket{};
    Counter micros = 0;
    Counter failures = 0;
  };

  std::deque<Api> apis_;
};

}  // namespace sandlot::server
