#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/live_world.hpp"
#include "server/shared/outages.hpp"
#include "server/shared/records.hpp"
#include "server/shared/registry.hpp"
#include "server/shared/starts.hpp"

namespace sandlot::server::shared {

/// One replica's copy of a world whose truth is its log. A change is made on the copy, and counts only once it has been
/// appended on condition that nobody else has appended; if somebody has, the copy catches up and the change is made
/// anew. Nothing of a change can be seen before that. It closes itself on finding that the world has ended.
class SharedWorld final : public LiveWorld {
 public:
  struct Parts {
    WorldLog log;
    Enrolment enrolment;
    Starts::Handle start;
    std::shared_ptr<Border> border;  ///< Null without a proxy
    Outages& outages;  ///< Hears when a call of the agent's, or something that had been acknowledged, is lost
  };

  SharedWorld(Parts parts, const Birth& birth);

  const WorldLog& log() const { return parts_.log; }
  const Enrolment& enrolment() const { return parts_.enrolment; }

  std::optional<Outcome> perform(Call& call, std::optional<Era> era) override;
  StepOutcome apply(const std::function<StepOutcome(const World&)>& step) override;
  /// This, and a `perform` that names an era, throw nothing: an outage is noted instead.
  void amend(Era era, const std::function<World(World)>& change) override;
  void share_addresses() override;
  Standing::Mark take_snapshot() override;
  World reset(Standing::Mark to) override;

  /// Reads what the log has and the copy lacks. False if the world has ended.
  bool catch_up(WorldLog::Use use);

  /// How far the copy has got. It does not wait for Redis.
  WorldLog::Known known() const;
  /// How often the copy has had to give up records that Redis has lost.
  int setbacks() const { return setbacks_; }

  bool has_listeners() const { return has_listeners_; }
  std::optional<Listener> listener(std::string_view service) const;
  /// `change` gets the service's listener, which begins now if there was none, and the position that its record will
  /// have. It returns false to end the listener.
  void change_listener(std::string_view service, const std::function<bool(Listener&, std::int64_t position)>& change);

  /// Its size, if this replica has changed the world since that was last taken.
  std::optional<Registry::Size> take_size();
  bool has_upkeep() const { return is_changed_ || wants_checkpoint_; }
  /// Does nothing unless an append of this replica's has found one due. Calls go on meanwhile.
  void save_checkpoint();

 private:
  struct Draft {
    std::string record;
    std::optional<World> next;        ///< Set if it changes the current world
    std::optional<RetryWaits> waits;  ///< Set for a record of entries, which then need not be read back
  };
  using Drafter = std::function<std::optional<Draft>()>;

  /// Appends what `draft` makes of the latest state, if anything. False if the world has ended.
  bool commit(const Drafter& draft);
  void commit_or_refuse(const Drafter& draft);

  // These need `writer_`.
  bool commit_held(const Drafter& draft);
  std::optional<Draft> draft_entries(World next, RetryWaits waits) const;
  void keep(Draft draft, Tip tip);
  bool absorb(Reading reading, WorldLog::Use use);
  LogState state_at_checkpoint() const;
  void publish(LogState state);

  const Parts parts_;
  const Time born_at_;
  /// Held while Redis is asked, and taken before `mutex_`, so that reading the copy never waits for Redis.
  std::mutex writer_;
  LogState state_;
  bool owes_note_ = false;
  // Like `standing_`, these two are copies under `mutex_`.
  Tip tip_;
  Listeners listeners_;
  std::atomic<int> setbacks_ = 0;
  std::atomic<bool> has_listeners_ = false;
  std::atomic<bool> is_changed_ = false;
  std::atomic<bool> wants_checkpoint_ = false;
};

}  // namespace sandlot::server::shared
