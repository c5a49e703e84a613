#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "net/dispatcher.hpp"
#include "net/websocket.hpp"
#include "server/live_world.hpp"
#include "server/site.hpp"
#include "world/deliveries.hpp"

namespace sandlot::server {

/// Takes what one service of one world sends to the agent's app: over a socket while the app has one open, and
/// otherwise to its URL. It follows the journal from the moment that it has either, and costs nothing before.
///
/// Safe to use from several threads, and never waits for the app. Its lock comes before the world's.
class Courier : public std::enable_shared_from_this<Courier> {
 public:
  Courier(const Site& site, net::Dispatcher& dispatcher, std::shared_ptr<const Identity> identity,
          const Service& service, std::shared_ptr<LiveWorld> live);

  virtual ~Courier() = default;
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;

  static constexpr std::size_t max_unused_tickets = 64;

  const Service& service() const { return service_; }

  /// Sends what has become due since it last looked. After a reset it first drops all that was pending.
  virtual void catch_up();
  /// Drops all that is pending, and closes the sockets.
  void close();

  enum class Verify : bool { when_needed, now };
  /// `authority` is this server's, for the URLs in payloads; empty for its usual one.
  virtual void set_url(std::string url, std::string authority, Verify when);
  virtual void forget_url();

  /// Good for one socket. `authority` is this server's as the app asked for the ticket, for the URLs in payloads. A
  /// handshake's Host will not do: Slack's Python client leaves the port out of it.
  virtual std::string issue_ticket(std::string_view authority);
  /// Null unless the ticket is good.
  virtual std::shared_ptr<const net::Upgrade> redeem_ticket(std::string_view ticket);
  bool has_socket();
  /// Tells the app to replace each of its sockets, which take no more deliveries. Returns how many there were.
  virtual std::size_t ask_to_reconnect();
  /// Likewise, but of a shared world only those that this replica holds.
  std::size_t ask_own_to_reconnect();

  /// Ends the time to acknowledge for what is `unclaimed`, unless the world's revision is past `seen`.
  void expire_unclaimed(std::uint64_t seen);

  struct Progress {
    std::string url;
    bool is_verified = false;
    std::string problem;  ///< Why the URL's last verification failed
    std::size_t sockets = 0;
    std::size_t unacknowledged = 0;  ///< Queued or under way
    std::size_t unclaimed = 0;       ///< Of those, the events on a socket for which the app may have no listener
    std::uint64_t exchanges = 0;  ///< Counts each attempt's start and its end, but not the ignoring and what follows it
    std::size_t retries = 0;      ///< Waiting for the world's clock
    std::optional<Time> next_retry;

    bool operator==(const Progress&) const = default;
  };
  struct Status {
    World world;  ///< The progress covers all of its entries
    Progress progress;
  };
  virtual Status status();

 protected:
  using Id = std::uint64_t;
  static constexpr Id no_socket = 0;

  struct Job {
    Parcel parcel;
    Time due;                  ///< On the world's clock; of a first attempt, when it was sent
    bool was_ignored = false;  ///< At the attempt before, as by an app that has no listener for it
  };
  struct Flight {
    Job job;
    Id socket = no_socket;
    std::string envelope_id;

    bool may_be_ignored() const { return !job.parcel.effect.if_ignored.empty(); }
    bool is_unclaimed() const { return socket != no_socket && may_be_ignored(); }
  };
  struct Ticket {
    std::string id;
    std::string authority;
  };
  struct Target {
    Id id = 0;  ///< Tells a late verification of an earlier URL
    std::string url;
    std::string authority;
    bool is_verified = false;
    std::size_t challenges = 0;
    std::string problem;
  };
  struct Socket {
    std::weak_ptr<net::WebSocket> handle;
    std::string authority;
    bool is_leaving = false;  ///< It may still acknowledge
    Id last_flight = 0;
  };

  /// A callback that runs `action` under the lock and then carries on, unless the courier has closed.
  template <typename Action>
  auto guarded(Action action) {
    return [weak = weak_from_this(), action = std::move(action)](auto&&... arguments) {
      const auto self = weak.lock();
      if (!self) return;
      const std::scoped_lock lock(self->mutex_);
      if (self->closed_) return;
      self->read_journal();
      const Progress before = self->progress();
      action(std::forward<decltype(arguments)>(arguments)...);
      self->carry_on();
      if (self->progress() != before) self->note_progress();
    };
  }

  // All that follows needs the lock.
  Progress progress() const;
  virtual void start_following();
  virtual bool may_send() const { return true; }
  virtual void note_progress() { live_->touch(); }
  void drop_pending();
  void carry_on();
  void read_journal();
  bool can_send();
  void send_next();
  Effect rendered(Effect effect, std::string_view authority) const;
  void acknowledged(Id flight, const Value& body, std::string_view authority);
  /// `no_listener` is how an app answers an event that it does not take: with 404, or on a socket not at all.
  enum class Response : std::uint8_t { failure, no_listener, no_retry };
  void missed(Id flight, Miss miss, std::string detail, Response response = Response::failure);

  // webhooks.cpp
  void post(const Effect& effect, const Attempt& attempt, net::Dispatcher::Done done);
  void send_webhook(Id flight);
  /// Where the vendor has no challenge, a URL is verified once something listens there.
  void challenge();
  void challenge_failed(std::string problem, bool is_absent);

  // sockets.cpp
  std::size_t open_sockets() const;
  std::shared_ptr<const net::Upgrade> accept_socket(std::string authority);
  std::size_t dismiss_sockets();
  void send_envelope(Id id);
  void expire(Id id);
  void miss_each(const std::function<bool(const Flight&)>& is_lost, const std::function<void(Id)>& miss);
  void socket_opened(Id id, Socket socket);
  void socket_said(Id id, const std::string& text);
  void socket_closed(Id id, std::string_view cause);
  void close_replaced_sockets();
  void say_goodbye(Socket& socket, SocketProtocol::Parting why) const;

  const Site& site_;
  net::Dispatcher& dispatcher_;
  const std::shared_ptr<const Identity> identity_;
  const Service& service_;
  const Outbound& outbound_;
  const std::shared_ptr<LiveWorld> live_;

  std::atomic<bool> following_ = false;
  std::mutex mutex_;
  bool closed_ = false;
  Id last_id_ = 0;
  std::uint64_t exchanges_ = 0;
  std::optional<World> seen_;  ///< The world up to which the journal has been read, while following
  LiveWorld::Era era_ = 0;
  std::list<Job> queue_;  ///< Unlike a deque, it takes no memory while it is empty
  std::map<Id, Flight> flights_;
  std::multimap<Time, Job> retries_;

  std::optional<Target> target_;
  std::list<Ticket> tickets_;
  std::map<Id, Socket> sockets_;
  std::size_t sockets_elsewhere_ = 0;  ///< Open on other replicas
};

}  // namespace sandlot::server
