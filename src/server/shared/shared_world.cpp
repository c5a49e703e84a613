#include "server/shared/shared_world.hpp"

#include <algorithm>
#include <utility>

#include "base/unavailable.hpp"
#include "server/outage.hpp"
#include "server/problem.hpp"
#include "server/shared/stored.hpp"
#include "world/deliveries.hpp"

namespace sandlot::server::shared {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Use = WorldLog::Use;

/// A replica that is up to date wins against one that must catch up first, so without turns it could win for good.
constexpr int losses_before_a_turn = 2;
constexpr Duration max_contention = 10s;

}  // namespace

SharedWorld::SharedWorld(Parts parts, const Birth& birth)
    : LiveWorld(birth.world.start),
      parts_(std::move(parts)),
      born_at_(birth.at),
      state_{.standing = {birth.world.start, to_instant(born_at_)}, .tip = {0, parts_.log.birth()}},
      tip_(state_.tip) {}

std::optional<Outcome> SharedWorld::perform(Call& call, std::optional<Era> era) {
  const RetryWaits::Instant arrival = to_instant(log().redis().now());
  std::optional<Outcome> outcome;
  try {
    const bool is_there = commit([&]() -> std::optional<Draft> {
      const Standing& standing = state_.standing;
      outcome.reset();
      if (era.value_or(standing.era) != standing.era) return {};
      call.waited = standing.waits.waited(call, arrival);
      outcome = sandlot::perform(standing.current, call);
      RetryWaits waits = standing.waits;
      waits.note(call, *outcome, arrival);
      return draft_entries(outcome->world, std::move(waits));
    });
    if (!is_there) return {};
    return outcome;
  } catch (const Unavailable&) {
    if (call.actor && call.actor->graded) parts_.outages.note(log().id());
    if (era) return {};
    throw;
  }
}

StepOutcome SharedWorld::apply(const std::function<StepOutcome(const World&)>& step) {
  std::optional<StepOutcome> outcome;
  commit_or_refuse([&] {
    outcome = step(state_.standing.current);
    return draft_entries(outcome->world, state_.standing.waits);
  });
  return *std::move(outcome);
}

void SharedWorld::amend(Era era, const std::function<World(World)>& change) {
  try {
    commit([&]() -> std::optional<Draft> {
      const Standing& standing = state_.standing;
      if (era != standing.era || is_full(standing.current)) return {};
      return draft_entries(change(standing.current), standing.waits);
    });
  } catch (const Unavailable&) {
    parts_.outages.note(log().id());
  }
}

void SharedWorld::share_addresses() {
  const auto unshared = [&] {
    std::vector<GivenAddress> addresses = *parts_.border->given_addresses();
    std::erase_if(addresses, [&](const GivenAddress& each) { return std::ranges::count(state_.addresses, each) > 0; });
    return addresses;
  };
  if (const std::scoped_lock lock(writer_); unshared().empty()) return;
  commit([&]() -> std::optional<Draft> {
    const std::vector<GivenAddress> addresses = unshared();
    if (addresses.empty()) return {};
    return Draft{addresses_record(addresses)};
  });
}

Standing::Mark SharedWorld::take_snapshot() {
  Standing::Mark mark = 0;
  commit_or_refuse([&] {
    mark = state_.standing.marks.size();
    return Draft{snapshot_record()};
  });
  return mark;
}

World SharedWorld::reset(Standing::Mark to) {
  std::optional<World> replaced;
  commit_or_refuse([&] {
    if (to >= state_.standing.marks.size()) throw Unavailable("Redis has lost that snapshot");
    replaced = state_.standing.current;
    return Draft{reset_record(to, log().redis().now()), state_.standing.marks[to]};
  });
  return *std::move(replaced);
}

std::optional<Listener> SharedWorld::listener(std::string_view service) const {
  const std::scoped_lock lock(mutex_);
  const auto found = listeners_.find(service);
  return found != listeners_.end() ? std::optional(found->second) : std::nullopt;
}

void SharedWorld::change_listener(std::string_view service,
                                  const std::function<bool(Listener&, std::int64_t position)>& change) {
  commit_or_refuse([&] {
    const std::int64_t position = state_.tip.position + 1;
    Listener next = listener(service).value_or(
        Listener{.began = position, .era = state_.standing.era, .seq = state_.standing.current.last_seq()});
    const bool stays = change(next, position);
    return Draft{listener_record(service, stays ? std::optional(next) : std::nullopt)};
  });
}

std::optional<SharedWorld::Draft> SharedWorld::draft_entries(World next, RetryWaits waits) const {
  const Standing& standing = state_.standing;
  if (next.last_seq() == standing.current.last_seq()) return {};
  for (const auto& [name, unused] : state_.listeners) {
    if (const Service* service = next.blueprint().find_service(name))
      next = count_duplicates(*service, standing.current, next);
  }
  std::string record = entries_record(standing, next, waits);
  return Draft{std::move(record), std::move(next), std::move(waits)};
}

bool SharedWorld::commit(const Drafter& draft) {
  const std::scoped_lock lock(writer_);
  return commit_held(draft);
}

bool SharedWorld::commit_held(const Drafter& draft) {
  static const std::string replica = unique_id();
  const Standing& standing = state_.standing;
  const auto deadline = Clock::now() + max_contention;
  for (int losses = 0; !is_closed(); ++losses) {
    if (losses > 0 && Clock::now() > deadline)
      throw Unavailable("other replicas change this world faster than this one can follow");
    const Tip before = state_.tip;
    const bool is_note = owes_note_;
    std::optional<Draft> made = is_note ? draft_entries(journal_outage(standing.current), standing.waits) : draft();
    if (!made) {
      // To do nothing is an answer too, and holds only if the copy was up to date.
      if (!absorb(log().read(before, Use::yes), Use::yes)) return false;
      if (state_.tip.id == before.id && !owes_note_) return true;
      continue;
    }
    WorldLog::Appended appended =
        log().append(before, {.record = made->record,
                              .world = made->next ? *made->next : standing.current,
                              .bytes = standing.bytes(),
                              .is_news = has_listeners_,
                              .is_note = is_note,
                              .claimant = losses >= losses_before_a_turn ? std::string_view(replica) : ""});
    if (appended.tip) {
      keep(*std::move(made), *std::move(appended.tip));
      if (appended.wants_checkpoint) wants_checkpoint_ = true;
      if (!is_note) return true;
      owes_note_ = false;
      continue;
    }
    if (!absorb(std::move(appended.missed), Use::yes)) return false;
  }
  return false;
}

void SharedWorld::commit_or_refuse(const Drafter& draft) {
  if (!commit(draft)) throw Problem(404, "this world has ended");
}

void SharedWorld::keep(Draft draft, Tip tip) {
  if (draft.waits) {
    state_.tip = std::move(tip);
    state_.standing.current = *std::move(draft.next);
    state_.standing.waits = *std::move(draft.waits);
    const std::scoped_lock lock(mutex_);
    standing_.current = state_.standing.current;
    tip_ = state_.tip;
    announce();
  } else {
    LogState next = state_;
    apply_record(next, parts_.start->reader, draft.record);
    next.tip = std::move(tip);
    publish(std::move(next));
  }
  is_changed_ = true;
}

bool SharedWorld::catch_up(Use use) {
  const std::scoped_lock lock(writer_);
  if (is_closed() || !absorb(log().read(state_.tip, use), use)) return false;
  return !owes_note_ || commit_held([] { return std::nullopt; });
}

WorldLog::Known SharedWorld::known() const {
  const std::scoped_lock lock(mutex_);
  return {log().id(), log().birth(), tip_};
}

bool SharedWorld::absorb(Reading reading, Use use) {
  using Kind = Reading::Kind;
  owes_note_ = reading.owes_note;
  if (reading.kind == Kind::continues && reading.records.empty()) return true;
  constexpr int max_fresh_starts = 8;
  LogState next = state_;
  for (int fresh_starts = 0;; reading = log().read(next.tip, use)) {
    if (reading.kind == Kind::gone) {
      close();
      return false;
    }
    if (reading.kind == Kind::continues) {
      for (const std::string& record : reading.records) apply_record(next, parts_.start->reader, record);
      next.tip = std::move(reading.tip);
      if (!reading.has_more) break;
      continue;
    }
    if (reading.kind == Kind::diverged) {
      // Before the copy forgets, so that nobody is served what is left without the note.
      parts_.outages.note(log().id());
      parts_.outages.report();
      ++setbacks_;
    }
    if (++fresh_starts > max_fresh_starts) refuse_stored("its log does not go on from its checkpoint");
    next = state_at_checkpoint();
  }
  owes_note_ = reading.owes_note;
  publish(std::move(next));
  return true;
}

LogState SharedWorld::state_at_checkpoint() const {
  LogState born{.standing = {state_.standing.marks.front(), to_instant(born_at_)}, .tip = {0, log().birth()}};
  const std::string checkpoint = log().read_checkpoint();
  if (checkpoint.empty()) return born;
  return read_checkpoint(std::move(born), parts_.start->reader, unpack(checkpoint));
}

void SharedWorld::publish(LogState state) {
  std::swap(state_, state);
  if (parts_.border && state_.addresses != state.addresses) {
    for (const GivenAddress& address : state_.addresses) parts_.border->note(address);
  }
  const std::scoped_lock lock(mutex_);
  standing_ = state_.standing;
  tip_ = state_.tip;
  listeners_ = state_.listeners;
  has_listeners_ = !listeners_.empty();
  announce();
}

std::optional<Registry::Size> SharedWorld::take_size() {
  if (!is_changed_.exchange(false)) return {};
  const std::scoped_lock lock(mutex_);
  return Registry::Size{parts_.enrolment, tip_.position, standing_.bytes()};
}

void SharedWorld::save_checkpoint() {
  if (!wants_checkpoint_.exchange(false)) return;
  std::unique_lock lock(writer_);
  const LogState state = state_;
  lock.unlock();
  const std::string json = write_checkpoint(state);
  log().save_checkpoint(state.tip, pack(json), json.size());
}

}  // namespace sandlot::server::shared
