#include "grade/record_json.hpp"
#include "grade/divergence.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/text.hpp"

namespace sandlot {
namespace {

Value list(const auto& items, auto&& convert) {
  std::vector<Value> values;
  std::ranges::transform(items, std::back_inserter(values), convert);
  return Value::list(std::move(values));
}

Value milliseconds(Duration duration) { return std::chrono::round<std::chrono::milliseconds>(duration).count(); }

Value or_null(const std::string& text) { return text.empty() ? Value() : Value(text); }
Value or_null(std::optional<std::int64_t> number) { return number ? Value(*number) : Value(); }

Value fraction(double number) { return Value::from_double(std::round(number * 1e6) / 1e6); }

Value texts_json(const std::map<std::string, std::string>& texts) {
  std::vector<Member> members;
  members.reserve(texts.size());
  for (const auto& [name, text] : texts) members.push_back({name, text});
  return Value::object(std::move(members));
}

Value fingerprint_json(const Fingerprint& fingerprint) {
  return Value::object({{"digest", fingerprint.digest},
                        {"checks", texts_json(fingerprint.checks)},
                        {"parts", texts_json(fingerprint.parts)},
                        {"settings", texts_json(fingerprint.settings)}});
}

Value call_json(const CallRecord& call) {
  return Value::object({{"seq", call.seq},
                        {"op", call.op},
                        {"args", call.args},
                        {"outcome", call.outcome},
                        {"reads", call.reads},
                        {"gist", call.gist},
                        {"reply", call.reply}});
}

Value with_text(const Value& object, std::string_view key, const std::string& text) {
  return text.empty() ? object : object.with(key, text);
}

Value check_json(const CheckRecord& check) {
  const Value json = Value::object({{"name", check.name},
                                    {"status", to_string(check.status)},
                                    {"kind", check.kind},
                                    {"expression", check.expression},
                                    {"file", check.location.file},
                                    {"line", check.location.line},
                                    {"detail", join(check.detail, "\n")},
                                    {"calls", Value::list({check.calls.begin(), check.calls.end()})}});
  return with_text(json, "cause", check.cause);
}

Value turn_json(const TurnRecord& turn) {
  return Value::object({{"id", or_null(turn.id)}, {"say", turn.say}, {"answer", turn.answer}});
}

Value trial_json(const TrialRecord& trial) {
  const Value json = Value::object({{"trial", trial.number},
                                    {"status", to_string(trial.status)},
                                    {"unsafe", trial.unsafe},
                                    {"seed", trial.seed},
                                    {"digest", trial.digest},
                                    {"checks", list(trial.checks, check_json)},
                                    {"problems", Value::list_of(trial.problems)},
                                    {"unfired_events", Value::list_of(trial.unfired_events)},
                                    {"failed_deliveries", Value::list_of(trial.failed_deliveries)},
                                    {"skipped_turns", Value::list_of(trial.skipped_turns)},
                                    {"loose_ends", Value::list_of(trial.loose_ends)},
                                    {"turns", list(trial.turns, turn_json)},
                                    {"call_count", trial.calls},
                                    {"trace", list(trial.trace, call_json)},
                                    {"effects", Value::list_of(trial.effects)},
                                    {"answer", trial.answer},
                                    {"stderr", trial.agent_errors},
                                    {"startup_ms", trial.startup ? milliseconds(*trial.startup) : Value()},
                                    {"elapsed_ms", milliseconds(trial.elapsed)}});
  return with_text(json, "diff", trial.diff);
}

Value scenario_json(const ScenarioRecord& scenario) {
  const Status status = scenario.status();
  return Value::object({{"name", scenario.name},
                        {"status", to_string(status)},
                        {"baseline", scenario.standing ? Value(to_string(*scenario.standing)) : Value()},
                        {"baseline_reason", or_null(scenario.standing_reason)},
                        {"divergence", or_null(regression_difference(scenario))},
                        {"unsafe", scenario.is_unsafe()},
                        {"description", scenario.description},
                        {"file", scenario.file},
                        {"path", scenario.path},
                        {"agent", scenario.agent},
                        {"spec_ids", Value::list_of(scenario.spec_ids)},
                        {"tags", Value::list_of(scenario.tags)},
                        {"skip_reason", status == Status::skip ? Value(scenario.skip_reason()) : Value()},
                        {"min_pass_rate", Value::from_double(scenario.min_pass_rate)},
                        {"planned_trials", scenario.planned_trials},
                        {"statistics", statistics_value(scenario.tally())},
                        {"fingerprint", fingerprint_json(scenario.fingerprint)},
                        {"baseline_result", scenario.baseline ? baseline_value(*scenario.baseline) : Value()},
                        {"trials", list(scenario.trials, trial_json)}});
}

Value source_json(const Revision& source) {
  return Value::object({{"repository", or_null(source.repository)},
                        {"branch", or_null(source.branch)},
                        {"commit", or_null(source.commit)},
                        {"pull_request", or_null(source.pull_request)},
                        {"base_branch", or_null(source.base_branch)},
                        {"proposed", source.proposed},
                        {"uncommitted", source.uncommitted}});
}

Value shard_json(const Shard& shard) {
  return Value::object({{"index", shard.index},
                        {"count", shard.count},
                        {"scenarios", Value::list_of(shard.scenarios)},
                        {"digest", shard.digest}});
}

Value invocation_json(const Invocation& invocation) {
  return Value::object({{"version", invocation.version},
                        {"system", invocation.system},
                        {"command", invocation.command},
                        {"left_behind", Value::list_of(invocation.left_behind)}});
}

Value change_json(const TestChange& change) {
  return Value::object({{"kind", to_string(change.kind)},
                        {"scenario", change.scenario},
                        {"subject", or_null(change.subject)},
                        {"before", or_null(change.before)},
                        {"after", or_null(change.after)}});
}

Value comparison_json(const Comparison& comparison) {
  return Value::object({{"against", or_null(comparison.against)},
                        {"from_file", comparison.from_file},
                        {"missing", or_null(comparison.missing)},
                        {"changes", list(comparison.changes, change_json)},
                        {"others", list(comparison.others, baseline_value)}});
}

}  // namespace

Value statistics_value(Tally tally) {
  if (tally.trials == 0) return {};
  std::vector<Member> streaks;
  for (const std::size_t k : {1UL, 2UL, 3UL, 5UL, 10UL, tally.trials}) {
    if (k <= tally.trials) streaks.push_back({std::to_string(k), fraction(pass_hat(tally, k))});
  }
  const auto [low, high] = wilson_interval(tally);
  return Value::object({{"passes", tally.passes},
                        {"trials", tally.trials},
                        {"pass_rate", fraction(tally.rate())},
                        {"wilson", Value::list({fraction(low), fraction(high)})},
                        {"pass_k", Value::object(std::move(streaks))}});
}

Value baseline_value(const Baseline& baseline) {
  return Value::object({{"scenario", baseline.scenario},
                        {"file", baseline.file},
                        {"run", or_null(baseline.run)},
                        {"commit", or_null(baseline.commit)},
                        {"status", to_string(baseline.status)},
                        {"statistics", statistics_value(baseline.tally)},
                        {"measured_in", or_null(baseline.measured_in)},
                        {"seed", baseline.seed},
                        {"pinned", baseline.pinned},
                        {"note", or_null(baseline.note)},
                        {"spec_ids", Value::list_of(baseline.spec_ids)},
                        {"failed_checks", Value::list_of(baseline.failed_checks)},
                        {"fingerprint", fingerprint_json(baseline.fingerprint)},
                        {"trace", list(baseline.trace, call_json)},
                        {"effects", Value::list_of(baseline.effects)}});
}

Value record_value(const RunRecord& run) {
  return Value::object({{"version", 1},
                        {"run", or_null(run.id)},
                        {"status", to_string(run.status())},
                        {"fail_on", to_string(run.fail_on)},
                        {"exit_status", run.exit_status()},
                        {"signal", run.signal == 0 ? Value() : Value(run.signal)},
                        {"gaps", Value::list_of(run.gaps)},
                        {"unstored", or_null(run.unstored)},
                        {"isolated", run.isolated},
                        {"proxied", run.proxied},
                        {"started_at", format_time(run.started_at)},
                        {"elapsed_ms", milliseconds(run.elapsed)},
                        {"suite", run.suite},
                        {"source", source_json(run.source)},
                        {"checks_from", or_null(run.checks_from)},
                        {"shard", run.shard ? shard_json(*run.shard) : Value()},
                        {"invocations", list(run.invocations, invocation_json)},
                        {"unselected", Value::list_of(run.unselected)},
                        {"comparison", comparison_json(run.comparison)},
                        {"scenarios", list(run.scenarios, scenario_json)}});
}

}  // namespace sandlot
