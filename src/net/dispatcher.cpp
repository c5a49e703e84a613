#include "net/dispatcher.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <thread>
#include <utility>

#include "net/exchange.hpp"
#include "net/writer.hpp"

namespace sandlot::net {
namespace {

using Cause = Unanswered::Cause;
using Endpoints = std::vector<Tcp::endpoint>;

constexpr std::size_t max_reply_bytes = 1UL << 20U;

bool is_loopback(const Tcp::endpoint& endpoint) {
  const asio::ip::address address = endpoint.address();
  if (address.is_v4() || !address.to_v6().is_v4_mapped()) return address.is_loopback();
  return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).is_loopback();
}

Result<Endpoints, Unanswered> within(Reach reach, Endpoints endpoints) {
  if (reach == Reach::loopback) std::erase_if(endpoints, [](const auto& each) { return !is_loopback(each); });
  if (endpoints.empty()) return Unanswered{Cause::out_of_reach, "the host's address is not on loopback"};
  return endpoints;
}

Result<Endpoints, Unanswered> look_up(const Url& url, Reach reach) {
  try {
    asio::io_context io(1);
    auto found = resolve(io.get_executor(), url.host, url.port);
    if (!found) return Unanswered{Cause::unreachable, found.error().message};
    return within(reach, *std::move(found));
  } catch (const std::exception& failure) {
    return Unanswered{Cause::unreachable, failure.what()};
  }
}

void proceed(Exchange& exchange, const Result<Endpoints, Unanswered>& endpoints) {
  if (endpoints) {
    exchange.connect(*endpoints);
  } else {
    exchange.finish(endpoints.error());
  }
}

}  // namespace

std::optional<Unanswered> fault_in_url(std::string_view url, Reach reach) {
  const auto parsed = parse_http_url(url);
  if (!parsed) return Unanswered{Cause::unreachable, parsed.error().message};
  const auto known = known_endpoints(parsed->host, parsed->port);
  if (known.empty()) return {};
  const auto allowed = within(reach, known);
  return allowed ? std::nullopt : std::optional(allowed.error());
}

class Dispatcher::Loop {
 public:
  Loop() : thread_([this] { work(); }) {}

  ~Loop() {
    {
      const std::scoped_lock lock(inbox_->mutex);
      inbox_->io = nullptr;
    }
    io_.stop();
    thread_.join();
  }

  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  void submit(std::function<void()> task) { asio::post(io_, std::move(task)); }

  /// Only connects, for a request without a method.
  void post(const std::string& text, Request request, Reach reach, Duration timeout, Done done) {
    const auto url = parse_http_url(text);
    if (!url) {
      done(Unanswered{Cause::unreachable, url.error().message});
      return;
    }
    const std::string target = (url->path.empty() ? "/" : url->path) + (url->query.empty() ? "" : "?" + url->query);
    std::string head = request.method.empty() ? "" : request_head(request, target, url->authority);
    const auto exchange = Exchange::start(io_.get_executor(), std::move(head), std::move(request), timeout,
                                          max_reply_bytes, std::move(done));
    if (Endpoints known = known_endpoints(url->host, url->port); !known.empty()) {
      proceed(*exchange, within(reach, std::move(known)));
    } else {
      look_up_aside(*url, reach, exchange);
    }
  }

  void after(Duration delay, std::function<void()> action) {
    auto timer = std::make_shared<Timer>(io_.get_executor(), from_now(delay));
    timer->async_wait([timer, action = std::move(action)](const ErrorCode&) { action(); });
  }

 private:
  /// How a look-up finds its way back, if the loop is still there.
  struct Inbox {
    std::mutex mutex;
    asio::io_context* io = nullptr;
  };

  /// A look-up cannot be cancelled, so it gets a thread that nobody waits for.
  void look_up_aside(const Url& url, Reach reach, std::weak_ptr<Exchange> exchange) {
    std::thread([inbox = inbox_, url, reach, exchange = std::move(exchange)] {
      const auto endpoints = look_up(url, reach);
      const std::scoped_lock lock(inbox->mutex);
      if (inbox->io == nullptr) return;
      asio::post(*inbox->io, [exchange, endpoints] {
        if (const auto waiting = exchange.lock()) proceed(*waiting, endpoints);
      });
    }).detach();
  }

  void work() {
    const auto guard = asio::make_work_guard(io_);
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::exception&) {
        continue;  // Out of memory or threads. The request that wanted them still times out.
      }
    }
  }

  asio::io_context io_;
  std::shared_ptr<Inbox> inbox_{new Inbox{.io = &io_}};
  std::thread thread_;
};

Dispatcher::Dispatcher() = default;

Dispatcher::~Dispatcher() { stop(); }

void Dispatcher::submit(std::function<void(Loop&)> task) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  if (!loop_) loop_ = std::make_unique<Loop>();
  loop_->submit([&loop = *loop_, task = std::move(task)] { task(loop); });
}

void Dispatcher::post(std::string url, Headers headers, std::string body, Reach reach, Duration timeout, Done done) {
  Request request{.method = "POST", .headers = std::move(headers), .body = std::move(body)};
  submit([url = std::move(url), request = std::move(request), reach, timeout, done = std::move(done)](Loop& loop) {
    loop.post(url, request, reach, timeout, done);
  });
}

void Dispatcher::knock(std::string url, Reach reach, Duration timeout, Done done) {
  submit([url = std::move(url), reach, timeout, done = std::move(done)](Loop& loop) {
    loop.post(url, {.method = ""}, reach, timeout, done);
  });
}

void Dispatcher::after(Duration delay, std::function<void()> action) {
  submit([delay, action = std::move(action)](Loop& loop) { loop.after(delay, action); });
}

void Dispatcher::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  const std::unique_ptr<Loop> ending = std::move(loop_);
  lock.unlock();  // A callback that is still running may want it
}

}  // namespace sandlot::net
