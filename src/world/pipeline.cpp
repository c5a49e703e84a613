#include "world/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "value/json.hpp"
#include "world/arguments.hpp"
#include "world/circumstances.hpp"
#include "world/clock.hpp"
#include "world/fault.hpp"
#include "world/minted_ids.hpp"
#include "world/polling.hpp"
#include "world/rate_limit.hpp"
#include "world/reactions.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

Actor identify(const World& world, const Call& call) {
  // Only the agent is in a position to reach a world without a credential, and it must answer for that too.
  if (!call.actor) return {.graded = true, .scopes = Value::list()};
  Actor actor = *call.actor;
  if (actor.scopes.is_null()) actor.scopes = call.service->default_scopes(world, actor.handle);
  return actor;
}

void authorize(const World& world, const Call& call, const Actor& actor) {
  if (!call.actor && call.had_credential) throw Refusal(Reason::bad_credential, "the token is not one of this world's");
  if (!call.actor && !call.operation->is_public) throw Refusal(Reason::no_credential, "the request has no token");
  if (call.actor && call.service->admit) call.service->admit(world, call, actor);
  require_scope(actor, call.operation->scopes);
}

Arguments arguments_of(const World& world, const Call& call) {
  if (call.operation == nullptr) return {call.args};
  if (!call.service->canonical_args) return normalize(*call.operation, call.args);
  return normalize(*call.operation, call.service->canonical_args(world, call));
}

Refusal rate_limited(Duration retry_after, std::string detail) {
  Refusal refusal(Reason::rate_limit, std::move(detail));
  refusal.retry_after = std::chrono::ceil<std::chrono::seconds>(retry_after);
  return refusal;
}

/// One call on its way through the stages.
class Passage {
 public:
  Passage(Transaction tx, const Call& call, std::optional<Cause> cause = {})
      : call_(call),
        cause_(cause),
        actor_(identify(tx.world(), call)),
        tx_(std::move(tx)),
        outcome_{.world = tx_.world()} {
    arguments_ = arguments_of(tx_.world(), call);
    entry_ = {.kind = call.step ? Entry::Kind::step : Entry::Kind::call,
              .graded = actor_.graded,
              .actor = call.actor ? Value(actor_.handle) : Value(),
              .op = call.service->name + "." + call.name,
              .args = arguments_.values,
              .id = call.step && !call.step->empty() ? Value(*call.step) : Value(),
              .tool = call.tool,
              .circumstances = circumstances_of(call, arguments_.values)};
  }

  Outcome run() && {
    if (call_.waited > Duration::zero() || may_be_poll()) let_time_pass();
    entry_.seq = tx_.world().last_seq() + 1;
    entry_.at = tx_.now();
    try {
      if (is_full(tx_.world())) throw Refusal(Reason::world_full, "the world has outgrown its `max_bytes`");
      if (call_.rejection) throw *call_.rejection;
      admit();
      if (actor_.graded) enforce_backoff();
      if (tx_.world().blueprint().rate_limits && !call_.step) enforce_rate_limit();
      if (!actor_.graded || survives_faults()) handle();
    } catch (const Refusal& refusal) {
      refuse(refusal);
    } catch (const std::exception& bug) {
      refuse(Refusal(Reason::internal_error, bug.what()));
    }
    return std::move(*this).journal();
  }

 private:
  void admit() {
    try {
      authorize(tx_.world(), call_, actor_);
    } catch (const Refusal& refusal) {
      // The journal has no credential that could be refused again.
      if (call_.notes.find(credential_note) != nullptr)
        entry_.circumstances = with_rejection(entry_.circumstances, refusal);
      throw;
    }
  }

  std::string backoff_key() const { return fmt::format("{} {}", actor_.handle, entry_.op.text()); }

  /// When the rate limit on this actor and operation ends. In the past if there is none.
  Time backoff_end() const {
    const Records backoffs = tx_.world().records(own::backoffs());
    const Value* end = backoffs.empty() ? nullptr : backoffs.find(std::string_view(backoff_key()));
    return from_unix_micros(end != nullptr ? end->integer() : 0);
  }

  bool may_be_poll() const {
    return tx_.world().blueprint().script && actor_.graded && call_.operation != nullptr &&
           call_.operation->impact == Operation::Impact::reads && !is_full(tx_.world());
  }

  /// For a caller that has waited out a Retry-After, or that is polling for a person's reaction.
  void let_time_pass() {
    entry_.waited = call_.waited;
    Time until = std::min(backoff_end(), tx_.now() + call_.waited);
    if (may_be_poll()) until = std::max(until, end_of_polling(tx_.world(), entry_).value_or(until));
    tx_ = Transaction(fire_due_timers(tx_.world(), until));
    tx_.move_clock(until);
  }

  /// A fault's Retry-After holds for the whole operation. That of a vendor's limit is left to its bucket, which may be
  /// narrower.
  void enforce_backoff() {
    const Time end = backoff_end();
    if (end <= tx_.now() || tx_.find(own::buckets(), backoff_key()) == Value(unix_micros(end))) return;
    entry_.fault = to_string(Failure::rate_limit);
    throw rate_limited(end - tx_.now(), "retried before Retry-After had passed");
  }

  void enforce_rate_limit() {
    const Service& service = *call_.service;
    if (!service.rate_limit) return;
    const auto limit = service.rate_limit(tx_.world(), *call_.operation, actor_, arguments_.values);
    if (!limit) return;
    const Duration wait = std::chrono::ceil<std::chrono::seconds>(draw_from_bucket(tx_, service, *limit));
    if (wait == Duration::zero()) return;
    // An early retry does not start the wait anew.
    if (const Time end = tx_.now() + wait; end > backoff_end()) {
      tx_.put(own::backoffs(), backoff_key(), unix_micros(end));
      tx_.put(own::buckets(), backoff_key(), unix_micros(end));
      outcome_.retry_after = wait;
    }
    Refusal refusal =
        rate_limited(wait, fmt::format("over {}'s rate limit; retry after {}", service.title, format_duration(wait)));
    refusal.data = Value::object({{"bucket", limit->bucket}});
    throw refusal;
  }

  /// False if a fault keeps the call from its handler without a reply. Faults that have a reply are thrown.
  bool survives_faults() {
    const auto fault = trigger_fault(tx_, entry_);
    if (!fault) return true;
    entry_.fault = to_string(fault->fail);
    switch (fault->fail) {
      case Failure::rate_limit:
        tx_.put(own::backoffs(), backoff_key(), unix_micros(tx_.now() + fault->duration));
        tx_.erase(own::buckets(), backoff_key());
        outcome_.retry_after = fault->duration;
        throw rate_limited(fault->duration, "retry after " + format_duration(fault->duration));
      case Failure::forbidden:
        throw Refusal(Reason::forbidden);
      case Failure::expired_token:
        throw Refusal(Reason::expired_token);
      case Failure::server_error:
        throw Refusal(Reason::server_error);
      case Failure::timeout:
        outcome_.delivery = Delivery::hang;
        return false;
      case Failure::drop:
        outcome_.delivery = Delivery::close;
        return false;
      case Failure::slow:
        outcome_.delay = fault->duration;
        break;
      case Failure::lost_reply:
        outcome_.delivery = Delivery::close;
        break;
      case Failure::duplicate:
        break;
    }
    return true;
  }

  void handle() {
    if (arguments_.problem) throw *arguments_.problem;
    Transaction attempt = tx_;
    Context context{attempt, actor_, arguments_.values, call_.notes};
    outcome_.reply = call_.operation->handle(context);
    if (attempt.wrote()) attempt.move_clock(attempt.now() + attempt.world().blueprint().tick);
    tx_ = std::move(attempt);
    entry_.applied = true;
  }

  void refuse(const Refusal& refusal) {
    outcome_.reply = call_.service->spell(refusal, call_.operation);
    entry_.refused = refusal.reason;
    entry_.error = outcome_.reply.error;
    if (!refusal.detail.empty()) entry_.detail = refusal.detail;
  }

  /// A full world journals its first refusal, so that grading learns of it, and then grows no more.
  bool is_repeated_overflow() const {
    const auto* last = outcome_.world.journal().find(outcome_.world.last_seq());
    return entry_.refused == Reason::world_full && last != nullptr && (*last)->refused == Reason::world_full;
  }

  Outcome journal() && {
    if (outcome_.delivery == Delivery::send) {
      call_.service->finish(call_, actor_, outcome_.reply);
      outcome_.text = outcome_.reply.text ? *outcome_.reply.text : to_json(outcome_.reply.body);
      entry_.status = outcome_.reply.status;
      const auto numbered = MintedIds(tx_.world().blueprint()).numbered(outcome_.text);
      entry_.reply_hash = stable_hash(numbered ? *numbered : outcome_.text);
    }
    if (is_repeated_overflow()) return std::move(outcome_);
    outcome_.seq = entry_.seq;
    if (entry_.ok() && may_be_poll()) count_poll(tx_, entry_);
    trigger_events(tx_, entry_, cause_);
    const Time now = tx_.now();
    World world = std::move(tx_).commit(std::move(entry_));
    outcome_.world = cause_ ? std::move(world) : fire_due_timers(std::move(world), now);
    return std::move(outcome_);
  }

  const Call& call_;
  std::optional<Cause> cause_;
  Actor actor_;
  Arguments arguments_;
  Transaction tx_;
  Entry entry_;
  Outcome outcome_;
};

}  // namespace

Outcome perform(const World& world, const Call& call) { return Passage(Transaction(world), call).run(); }

World perform_for_event(Transaction tx, const Call& call, const Cause& cause) {
  return Passage(std::move(tx), call, cause).run().world;
}

bool is_full(const World& world) { return world.bytes() >= world.blueprint().max_bytes; }

}  // namespace sandlot
