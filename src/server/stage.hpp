#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "world/service.hpp"
#include "world/step.hpp"

namespace sandlot {

namespace server {
class Border;
struct ProxyKit;
}  // namespace server

/// What stands for the real secret in this variable.
inline std::string secret_placeholder(std::string_view variable) { return "[redacted:" + std::string(variable) + "]"; }

/// A private server for the trials of one run: on a free loopback port, with a fresh secret and no control API. Safe to
/// use from several threads.
class Stage {
 public:
  /// `secrets` are real ones from the environment, by the name of their variable. Wherever an agent sends one, it
  /// becomes a placeholder that stays. With a `proxy`, the stage is one too. Throws SystemFailure.
  explicit Stage(const Variables& secrets, std::shared_ptr<const server::ProxyKit> proxy = {});
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  struct Seat {
    std::string id;
    Variables environment;                   ///< What points the agent at each of the world's services
    Variables files;                         ///< See `credential_files`
    std::shared_ptr<server::Border> border;  ///< Null without a proxy
  };

  std::uint16_t port() const;

  /// Starts to serve a world.
  Seat open(World world);

  /// Has what a service sends go to an app at `url`, which is on loopback. The app need not listen yet: it is asked
  /// again and again to verify the URL, and what arises meanwhile waits. An empty `url` says that the app will open a
  /// socket. Throws InvalidInput for a URL that cannot be used.
  void deliver_to(const Seat& seat, const std::string& service, const std::string& url);

  /// Keeps the world that `step` makes of the current one, with no call between. By the time it returns, what the step
  /// sends to the app counts as `unacknowledged`.
  StepOutcome apply(const Seat& seat, const std::function<StepOutcome(const World&)>& step);

  /// A world and its deliveries at one moment.
  struct Status {
    World world;
    /// The app has a socket open or has verified its URL: for some service, and for each that `deliver_to` named.
    bool connected = false;
    std::string awaited;  ///< The first of those for which it has not
    /// Deliveries that are queued, or sent and within their time to be acknowledged. One that failed is in the journal
    /// as `sandlot.delivery`, and counts again when the world's clock reaches its retry. Those that wait for a socket
    /// to come back count too.
    std::size_t unacknowledged = 0;
    /// Of those, the events on a socket for which the app may have no listener. Some frameworks never answer them.
    std::size_t unclaimed = 0;
    /// Grows as a delivery goes out and as it ends; but not as the app ignores an event, nor as that is sent again.
    std::uint64_t exchanges = 0;
    std::optional<Time> next_retry;  ///< On the world's clock
    std::string problem;             ///< Why the last try to verify the awaited URL failed
    std::uint64_t revision = 0;      ///< Grows whenever any of the above changes
  };

  Status status(const Seat& seat) const;
  /// Blocks until the revision is past `seen`, or until the deadline.
  Status await_change(const Seat& seat, std::uint64_t seen, std::chrono::steady_clock::time_point deadline) const;

  /// Treats what is `unclaimed` as if its time had run out, unless the revision is past `seen`.
  void expire_unclaimed(const Seat& seat, std::uint64_t seen);

  /// Stops serving a world, and returns it with every call that reached it. What is still undelivered is dropped.
  World close(const Seat& seat);

  /// The text as valid UTF-8, with placeholders for the seat's URLs, id, tokens and secrets and for the real secrets.
  /// Works on a closed seat too.
  std::string scrub(const Seat& seat, std::string_view text) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sandlot
