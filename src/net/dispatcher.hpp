#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "net/http.hpp"

namespace sandlot::net {

/// Which addresses a request may go to.
enum class Reach : bool { loopback, anywhere };

/// Why a request got no reply.
struct Unanswered {
  enum class Cause : std::uint8_t { out_of_reach, unreachable, timeout, broken };

  Cause cause = Cause::broken;
  std::string message;  ///< Without host or port
};

/// What is wrong with a URL, as far as can be told without a look-up.
std::optional<Unanswered> fault_in_url(std::string_view url, Reach reach);

/// Sends requests and keeps timers, on one thread of its own that starts when it is first needed. Any thread may use
/// it, and no function blocks but `stop`. Callbacks run on that thread, and never inside the call that set them up.
class Dispatcher {
 public:
  using Done = std::function<void(Result<Response, Unanswered>)>;

  Dispatcher();
  ~Dispatcher();
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;

  /// Any status is a reply, and redirects are not followed. `reach` is held against each address that the host's name
  /// turns out to have.
  void post(std::string url, Headers headers, std::string body, Reach reach, Duration timeout, Done done);

  /// Opens a connection to the URL's port and closes it. A reply, which says nothing, means that something listens.
  void knock(std::string url, Reach reach, Duration timeout, Done done);

  void after(Duration delay, std::function<void()> action);

  /// Abandons all that is pending. Once it has returned, no callback runs.
  void stop();

 private:
  class Loop;
  /// Runs `task` on the thread, unless stopped.
  void submit(std::function<void(Loop&)> task);

  std::mutex mutex_;
  std::unique_ptr<Loop> loop_;
  bool stopped_ = false;
};

}  // namespace sandlot::net
