#include "scenario/secrets.hpp"

#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "scenario/environment.hpp"
#include "value/json.hpp"
#include "world/view.hpp"

namespace sandlot {

Variables secrets_of(const RunPlan& plan) {
  Variables secrets;
  for (const Scenario& scenario : plan.scenarios)
    secrets.merge(real_secrets(plan.environment, scenario.sample.ready.blueprint()));
  for (const Scenario& scenario : plan.scenarios) {
    if (secrets.empty()) break;
    const std::string known = scenario.task + to_json(scenario.source["steps"].value()) +
                              to_json(scenario.source["conversation"].value()) +
                              to_json(state_view(scenario.sample.ready));
    std::erase_if(secrets, [&](const auto& secret) { return known.find(secret.second) != std::string::npos; });
  }
  return secrets;
}

void mask_texts(TrialRecord& trial, const Mask& mask) {
  const auto hide = [&](auto&... texts) { ((texts = mask.text(texts)), ...); };
  hide(trial.answer, trial.agent_errors, trial.diff);
  for (auto* sentences : {&trial.problems, &trial.unfired_events, &trial.skipped_turns, &trial.failed_deliveries,
                          &trial.loose_ends, &trial.effects}) {
    for (std::string& sentence : *sentences) hide(sentence);
  }
  for (CheckRecord& check : trial.checks) {
    hide(check.expression);
    for (std::string& line : check.detail) hide(line);
  }
  for (TurnRecord& turn : trial.turns) hide(turn.say, turn.answer);
  for (CallRecord& call : trial.trace) hide(call.op, call.args, call.outcome);
}

void mask_texts(Fingerprint& fingerprint, const Mask& mask) {
  for (auto* texts : {&fingerprint.checks, &fingerprint.parts}) {
    for (auto& [name, text] : *texts) {
      // Or a change from one token to another would not show.
      if (const std::string hidden = mask.text(text); hidden != text)
        text = fmt::format("{} #{}", hidden, to_hex(sha256(text).substr(0, 2)));
    }
  }
}

}  // namespace sandlot
