#include "server/monitor/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sandlot::server {
namespace {

double seconds(auto micros) { return static_cast<double>(micros) / 1e6; }

std::string api_label(std::string_view name) { return fmt::format("api=\"{}\"", name); }

}  // namespace

MetricsPage& MetricsPage::family(std::string_view name, std::string_view type, std::string_view help) {
  name_ = name;
  text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  return *this;
}

MetricsPage& MetricsPage::sample(double value, std::string_view labels, std::string_view suffix) {
  text_ += fmt::format("{}{}{} {}\n", name_, suffix, labels.empty() ? "" : fmt::format("{{{}}}", labels), value);
  return *this;
}

RequestMetrics::RequestMetrics(const std::vector<std::string>& apis) {
  for (const std::string& name : apis) apis_.emplace_back(name);
}

void RequestMetrics::count(std::string_view api, int status, bool is_failure, Duration taken) {
  const auto add = [](Counter& counter, std::int64_t amount) {
    counter.fetch_add(static_cast<std::uint64_t>(amount), std::memory_order_relaxed);
  };
  Api& counts = *std::ranges::find(apis_.begin(), apis_.end() - 1, api, &Api::name);
  add(counts.by_status[std::min(static_cast<std::size_t>(status), counts.by_status.size() - 1)], 1);
  const auto bucket = std::ranges::lower_bound(bucket_micros, taken.count()) - bucket_micros.begin();
  add(counts.by_bucket[static_cast<std::size_t>(bucket)], 1);
  add(counts.micros, taken.count());
  if (is_failure) add(counts.failures, 1);
}

void RequestMetrics::write(MetricsPage& page) const {
  page.family("sandlot_requests_total", "counter", "Requests by API and status, which is 0 if a fault withheld it.");
  for (const Api& api : apis_) {
    for (std::size_t status = 0; status < api.by_status.size(); ++status) {
      if (const std::uint64_t count = api.by_status[status]; count > 0)
        page.sample(static_cast<double>(count), fmt::format("{},code=\"{}\"", api_label(api.name), status));
    }
  }
  page.family("sandlot_request_failures_total", "counter", "Replies of 500 and above that are not an emulated one's.");
  for (const Api& api : apis_) page.sample(static_cast<double>(api.failures), api_label(api.name));

  page.family("sandlot_request_duration_seconds", "histogram", "Time to work out a reply, without a fault's delay.");
  for (const Api& api : apis_) {
    const std::string label = api_label(api.name);
    double so_far = 0;
    for (std::size_t bucket = 0; bucket < api.by_bucket.size(); ++bucket) {
      so_far += static_cast<double>(api.by_bucket[bucket]);
      const std::string bound =
          bucket < bucket_micros.size() ? fmt::format("{}", seconds(bucket_micros[bucket])) : "+Inf";
      page.sample(so_far, fmt::format("{},le=\"{}\"", label, bound), "_bucket");
    }
    page.sample(seconds(api.micros.load()), label, "_sum").sample(so_far, label, "_count");
  }
}

}  // namespace sandlot::server
