#include "scenario/service.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/narrow_scope.hpp"
#include "process/port.hpp"
#include "scenario/listeners.hpp"
#include "scenario/vigil.hpp"
#include "world/clock.hpp"
#include "world/deliveries.hpp"
#include "world/marks.hpp"
#include "world/outbound.hpp"
#include "world/script.hpp"

namespace sandlot {
namespace {

using namespace std::chrono_literals;
using Clock = Vigil::Clock;
using End = process::Outcome::End;

/// A `wait_for` without a `timeout` gives up on a bot that has shown no sign of work for this long, or at the limit.
constexpr Duration plain_silence = 5s;
constexpr Duration default_wait_limit = 1min;

Duration since(Clock::time_point start) { return std::chrono::duration_cast<Duration>(Clock::now() - start); }

Value id_of(const Step& step) { return step.id.empty() ? Value() : Value(step.id); }

/// Plays a scenario's steps against a bot that is connected.
class Player {
 public:
  Player(const Setting& setting, Vigil& vigil) : setting_(setting), vigil_(vigil) {}

  /// What kept it from playing them all, apart from what the vigil saw.
  Conduct play() && {
    if (!vigil_.await_quiet()) return std::move(conduct_);
    conduct_.ready_seq = vigil_.status().world.last_seq();
    for (const auto& [step, timeout] : setting_.scenario.plot.steps) {
      if (!vigil_.await_quiet()) return std::move(conduct_);
      if (take(step, timeout)) continue;
      if (conduct_.obstacle.empty() && !conduct_.unmet_wait) return std::move(conduct_);
      break;
    }
    // Also after a step that went wrong, as a `never` outranks that.
    vigil_.await_quiet(setting_.scenario.agent.linger);
    return std::move(conduct_);
  }

 private:
  bool take(const Step& step, std::optional<Duration> timeout) {
    if (const auto* wait = std::get_if<Step::Wait>(&step.action)) return wait_for(step, wait->condition, timeout);
    if (const auto* by = std::get_if<Duration>(&step.action)) return advance(step, *by);
    return was_taken(step, setting_.venue.stage.apply(setting_.seat, [&](const World& world) {
      return run_step(world, step, setting_.scope({setting_.start, world}));
    }));
  }

  bool was_taken(const Step& step, const StepOutcome& outcome) {
    if (!outcome.refusal) return true;
    const std::string& hint = outcome.refusal->hint;
    conduct_.obstacle = fmt::format("the step at {} failed: {}{}", to_string(step.source.location()),
                                    outcome.refusal->message, hint.empty() ? "" : " (" + hint + ")");
    return false;
  }

  void change(const std::function<World(const World&)>& to) const {
    setting_.venue.stage.apply(setting_.seat, [&](const World& world) { return StepOutcome{to(world)}; });
  }

  /// Halts at each timer and each retry of a delivery, so that what the bot does about it carries that time.
  bool advance(const Step& step, Duration by) {
    // A trial on a fork tells whether the clock can go so far.
    if (const StepOutcome rehearsal = run_step(vigil_.status().world, step); rehearsal.refusal)
      return was_taken(step, rehearsal);
    const Time end = vigil_.status().world.now() + by;
    while (true) {
      const Stage::Status& status = vigil_.status();
      const Time halt =
          std::min(next_timer(status.world).value_or(Time::max()), status.next_retry.value_or(Time::max()));
      if (halt > end) break;
      change([&](const World& world) { return halt_at(world, halt); });
      if (!vigil_.await_quiet()) return false;
    }
    change([&](const World& world) {
      Transaction tx(fire_due_timers(world, end));
      tx.move_clock(end);
      return commit_advance(std::move(tx), by, id_of(step));
    });
    return true;
  }

  /// The condition is tried only when the bot is quiet, so that no verdict hangs on which moments were seen.
  bool wait_for(const Step& step, const expr::Expression& condition, std::optional<Duration> timeout) {
    const Clock::time_point start = Clock::now();
    const Clock::time_point limit = start + timeout.value_or(default_wait_limit);
    while (true) {
      const Evidence evidence(setting_.start, vigil_.status().world);
      const expr::Scope scope = narrowed_to(condition, setting_.scope(evidence), evidence.after);
      if (const auto holds = expr::evaluate_condition(condition, scope); holds && *holds) break;
      const Clock::time_point deadline = timeout ? limit : std::min(limit, vigil_.last_sign() + plain_silence);
      if (Clock::now() >= deadline) {
        give_up(step, condition, evidence,
                deadline == limit ? "after " + format_duration(timeout.value_or(default_wait_limit))
                                  : "once the agent had been quiet for " + format_duration(plain_silence));
        return false;
      }
      if (!vigil_.await_entry(deadline) || !vigil_.await_quiet()) return false;
    }
    if (!step.id.empty()) change([&](const World& world) { return mark_wait(world, id_of(step)); });
    return true;
  }

  void give_up(const Step& step, const expr::Expression& condition, const Evidence& evidence, const std::string& when) {
    const Check check{.name = step.id.empty() ? "waited in vain" : fmt::format("waited in vain for \"{}\"", step.id),
                      .expression = condition,
                      .location = step.source["wait_for"].location()};
    CheckRecord record = judge_check(check, setting_.scenario.criteria, setting_.scope(evidence), evidence);
    record.kind = "wait_for";
    record.detail.push_back(fmt::format("gave up {}, and played no further step", when));
    if (const auto due = next_event(evidence.after)) {
      const std::string wait = format_duration(*due - evidence.after.now());
      record.detail.push_back(fmt::format(
          "{0} is due in {1} on the world's clock, which waiting does not move: put {{advance: {1}}} before this step",
          std::ranges::count(pending_reactions(evidence.after), *due) > 0 ? "a person's reaction" : "an event", wait));
    } else {
      record.detail.push_back(fmt::format("if the agent needs longer, give the step a {}`timeout`",
                                          step.source["timeout"] ? "longer " : ""));
    }
    conduct_.unmet_wait = std::move(record);
  }

  const Setting& setting_;
  Vigil& vigil_;
  Conduct conduct_;
};

std::string why_unconnected(const Agent& agent, const Stage::Status& status) {
  const Blueprint& blueprint = status.world.blueprint();
  const std::vector<Listener> listeners = listeners_of(agent.events_path, blueprint);
  const auto awaited = std::ranges::find(listeners, status.awaited, &Listener::service);
  if (awaited == listeners.end() || awaited->path.empty())
    return "it opened no socket; a bot that takes events over HTTP needs `events_path`";
  const std::string problem = status.problem.empty() ? "it has not answered" : status.problem;
  if (!blueprint.find_service(awaited->service)->outbound->challenge)
    return fmt::format("nothing listens on its PORT for the events of {}: {}", awaited->service, problem);
  std::string why = fmt::format("{} on its PORT did not pass URL verification: {}", awaited->path, problem);
  if (agent.events_path.value().is_object() || sender_names(blueprint).size() == 1) return why;
  return fmt::format("{}; if it is not for {}, write `events_path: {{SERVICE: {}}}`", why, awaited->service,
                     awaited->path);
}

std::string never_connected(const Agent& agent, const Stage::Status& status, Duration waited) {
  return fmt::format("the agent had not connected after {}: {}", format_duration(waited),
                     why_unconnected(agent, status));
}

void keep_first(std::string& sentence, const std::string& other) {
  if (sentence.empty()) sentence = other;
}

}  // namespace

Act run_service(const Setting& setting) {
  const Agent& agent = setting.scenario.agent;
  Stage& stage = setting.venue.stage;
  std::optional<process::ReservedPort> port;
  Variables more;
  const std::vector<Listener> listeners = listeners_of(agent.events_path, setting.start.blueprint());
  if (needs_port(listeners)) more[port_variable] = std::to_string(port.emplace().number());
  for (const auto& [service, path] : listeners) {
    stage.deliver_to(setting.seat, service,
                     path.empty() ? "" : fmt::format("http://127.0.0.1:{}{}", port->number(), path));
  }

  const Clock::time_point start = Clock::now();
  // A step that changes nothing still wakes whoever waits on the seat.
  process::Job job(setting.command(setting.scenario.task, more), setting.venue.interrupt,
                   [&] { stage.apply(setting.seat, [](const World& world) { return StepOutcome{world}; }); });
  Vigil vigil(setting, job);
  std::optional<Duration> startup;
  Conduct played;
  if (vigil.await_connection()) {
    startup = since(start);
    played = Player(setting, vigil).play();
  }
  const process::Outcome outcome = job.stop();

  Act act = act_of(setting, outcome);
  act.startup = startup;
  if (outcome.end == End::stopped && vigil.left_a_sleeper()) {
    act.loose_ends.emplace_back(
        "a thread of the agent's was asleep when it was stopped, so what that would have done is not graded; to wait "
        "for it, raise `linger`");
  }
  Conduct& conduct = act.conduct;
  if (!startup && (outcome.end == End::stopped || outcome.end == End::timed_out)) {
    conduct.failure.clear();
    played.obstacle = never_connected(agent, vigil.status(), std::min(agent.connect_timeout, agent.timeout));
    // Trials that end alike are shown once.
    if (port) played.obstacle = replace_all(played.obstacle, ":" + more[port_variable], ":PORT");
  } else if (outcome.end == End::timed_out) {
    conduct.failure += " while Sandlot was " + vigil.awaited();
  } else if (!conduct.failure.empty()) {
    conduct.failure += startup ? " before Sandlot stopped it" : " before it connected";
  }
  keep_first(conduct.obstacle, played.obstacle);
  keep_first(conduct.obstacle, vigil.trouble().obstacle);
  keep_first(conduct.failure, vigil.trouble().failure);
  conduct.ready_seq = played.ready_seq;
  conduct.unmet_wait = std::move(played.unmet_wait);
  return act;
}

}  // namespace sandlot
