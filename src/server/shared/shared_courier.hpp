#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/delivery/courier.hpp"
#include "server/shared/duty.hpp"
#include "server/shared/postmaster.hpp"
#include "server/shared/shared_world.hpp"

namespace sandlot::server::shared {

/// One replica's courier for a shared world. The app's URL is in the world's log, and of all the replicas' couriers
/// only the one that has the duty sends anything. It has that from Redis for a few seconds at a time, while there is
/// something to send or it holds a socket, and leaves a handover from which any other goes on. If it dies, what it had
/// sent since its last handover is sent again.
///
/// What the control API and the gateway call may wait for Redis, and throw Unavailable.
class SharedCourier final : public Courier {
 public:
  SharedCourier(const Site& site, net::Dispatcher& dispatcher, std::shared_ptr<const Identity> identity,
                const Service& service, const std::shared_ptr<SharedWorld>& world, Postmaster& postmaster);

  const std::string& world_id() const { return world_.log().id(); }

  void catch_up() override;
  void set_url(std::string url, std::string authority, Verify when) override;
  void forget_url() override;
  std::string issue_ticket(std::string_view authority) override;
  std::shared_ptr<const net::Upgrade> redeem_ticket(std::string_view ticket) override;
  std::size_t ask_to_reconnect() override;
  Status status() override;

  /// Catches up, and takes, renews or gives up the duty. Returns the time until the next round, if one is needed.
  std::optional<Duration> make_round();
  /// For a replica that is stopping.
  void resign();

 protected:
  void start_following() override;
  bool may_send() const override;
  void note_progress() override;

 private:
  using Clock = std::chrono::steady_clock;

  /// What the courier keeps only once an app has been there.
  struct Post {
    std::string name = unique_id();
    std::optional<Listener> listener;
    Handover handover;  ///< As Redis had it at the last round off duty
    std::string saved;  ///< The last that was written on duty
    Clock::time_point saved_at;
    Clock::time_point duty_ends;
    std::int64_t target = 0;     ///< The listener's, of which `target_` was made
    std::int64_t reconnect = 0;  ///< The listener's, as last obeyed
    int setbacks = 0;            ///< The world's, as last seen
    std::optional<World> known;  ///< From where to rebuild the world's past
  };

  std::optional<Duration> try_round();
  void round_now();
  void attend();

  // All that follows needs the lock.
  Post& post();
  bool is_on_duty() const { return seen_.has_value(); }
  void follow_listener();
  Handover pending(const LiveWorld::Moment& moment) const;
  bool wants_duty() const;
  bool should_leave() const;
  Handover describe() const;
  World world_at(std::int64_t seq, const LiveWorld::Moment& moment);
  void take_over();
  void step_down();

  SharedWorld& world_;
  Postmaster& postmaster_;
  std::mutex round_mutex_;  ///< Comes before the courier's own, which is not held while a round waits for Redis
  std::unique_ptr<Post> post_;
};

}  // namespace sandlot::server::shared
