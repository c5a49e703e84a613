#include "scenario/regrade.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "process/command.hpp"
#include "scenario/python/callbacks.hpp"
#include "value/json.hpp"
#include "world/compare.hpp"

namespace sandlot {
namespace {

std::string plot_hash(const Scenario& scenario) {
  std::string text = scenario.task;
  for (const char* key : {"steps", "conversation", "seed_fn"}) append_json(text, scenario.source[key].value());
  for (const Node& event : scenario.world.events) append_json(text, event.value());
  return fmt::format("{:016x}", stable_hash(text));
}

BuiltWorld build_as_for(const Scenario& scenario, const StoredTrial& trial) {
  return build_world(scenario.world, trial.seeded.blueprint().seed, trial.seeded.blueprint().start);
}

}  // namespace

StoredTrial recording_of(const Scenario& scenario, const FinishedTrial& trial) {
  return {.seeded = trial.seeded,
          .evidence = trial.evidence,
          .definitions = scenario.criteria.definitions,
          .scenario = scenario.name,
          .scenario_file = scenario.source.location().file,
          .plot = plot_hash(scenario),
          .number = trial.record.number,
          .status = std::string(to_string(trial.record.status)),
          .conduct = {.obstacle = trial.conduct.obstacle,
                      .failure = trial.conduct.failure,
                      .doubt = trial.conduct.doubt,
                      .ran = trial.conduct.ran,
                      .unmet_wait = trial.conduct.unmet_wait,
                      .ready_seq = trial.conduct.ready_seq}};
}

bool is_trial_of(const Scenario& scenario, const StoredTrial& trial) {
  if (trial.plot != plot_hash(scenario)) return false;
  const World ready = build_as_for(scenario, trial).ready;
  // A `seed_fn` adds entries after these.
  return ready.last_seq() <= trial.evidence.before.last_seq() &&
         (scenario.python || ready.last_seq() == trial.evidence.before.last_seq()) &&
         digest(ready) == digest(rebuild(trial.seeded, trial.evidence.before, ready.last_seq()));
}

struct Scorer::Python {
  Python(const Scenario& scenario, const process::Interrupt& interrupt)
      : stage(secrets), venue{stage, environment, secrets, interrupt}, callbacks(scenario, venue) {}

  Variables environment = process::current_environment();
  Variables secrets;
  Stage stage;
  Venue venue;
  python::Callbacks callbacks;
};

Scorer::Scorer(const Scenario& scenario, const StoredTrial& trial, const process::Interrupt& interrupt)
    : conduct_(trial.conduct) {
  if (!scenario.python || !conduct_.ran) return;
  python_ = std::make_unique<Python>(scenario, interrupt);
  // `seed_fn` may leave notes for `grade`.
  if (const BuiltWorld built = python_->callbacks.seed(build_as_for(scenario, trial)); built.refusal)
    conduct_.obstacle = fmt::format("set-up failed: {}", InvalidInput(*built.refusal).what());
}

Scorer::~Scorer() = default;

Conduct Scorer::conduct(const Evidence& evidence) {
  Conduct conduct = conduct_;
  if (python_) conduct.scored = python_->callbacks.score(evidence);
  return conduct;
}

}  // namespace sandlot
