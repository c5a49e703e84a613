#include "grade/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "grade/explain.hpp"
#include "grade/grader.hpp"
#include "grade/shortcoming.hpp"
#include "grade/trace.hpp"
#include "world/compare.hpp"
#include "world/deliveries.hpp"
#include "world/fault.hpp"
#include "world/script.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

constexpr std::size_t reported_answer_length = 20'000;

using Problems = std::vector<std::string>;

CheckRecord unjudged(const Check& check) {
  static constexpr std::array kinds{"expect", "never", "judge", "run"};
  return {.name = check.name,
          .kind = kinds.at(static_cast<std::size_t>(check.kind)),
          .expression = std::string(trim(check.source())),
          .location = check.location};
}

/// Sets the status of a check that held or did not, which `known_issue` turns round.
void settle(CheckRecord& record, const Check& check, bool held) {
  if (!check.known_issue) {
    record.status = held ? Status::pass : Status::fail;
  } else if (held) {
    record.status = Status::fail;
    record.detail = {"passes, but is marked as a known issue: " + *check.known_issue, "remove `known_issue`"};
  } else {
    record.status = Status::known_issue;
    record.detail = {"known issue: " + *check.known_issue};
  }
}

CheckRecord ask_model(const Check& check, const Evidence& evidence, const Judge& judge) {
  CheckRecord record = unjudged(check);
  if (!judge) {
    record.detail = {"skipped: there is no model to ask; set ANTHROPIC_API_KEY"};
  } else if (const auto ruling = judge(check.question, evidence)) {
    settle(record, check, ruling->yes);
    if (!ruling->yes)
      record.detail.push_back("the model says no" + (ruling->reason.empty() ? "" : ": " + ruling->reason));
  } else {
    record.status = Status::error;
    record.detail = {ruling.error().message};
  }
  return record;
}

CheckRecord judge_command(const Check& check, const Conduct& conduct) {
  CheckRecord record = unjudged(check);
  if (!conduct.run_command) return record;
  const auto ruling = conduct.run_command(check);
  record.status = Status::error;
  if (ruling) settle(record, check, ruling->yes);
  if (ruling && ruling->yes) return record;
  for (const std::string_view line : split(ruling ? ruling->reason : ruling.error().message, '\n'))
    record.detail.emplace_back(line);
  return record;
}

/// Whether the agent changed anything without a call, as it does files.
bool worked_by_hand(const Evidence& evidence) {
  bool worked = false;
  for_each_agent_change(evidence,
                        [&](const Entry& entry, const Change&) { worked |= entry.kind == Entry::Kind::control; });
  return worked;
}

CheckRecord judge_changes(const Criteria& criteria, const Evidence& evidence) {
  CheckRecord record{.name = "changed only what is allowed",
                     .kind = "allow_changes",
                     .expression = "[" + join(*criteria.allow_changes, ", ") + "]",
                     .location = criteria.allow_changes_location};
  std::vector<std::pair<const Entry*, const Change*>> strays;
  for_each_agent_change(evidence, [&](const Entry& entry, const Change& change) {
    const bool allowed =
        change.authorship != Authorship::direct || matches_any(*criteria.allow_changes, change.collection->name);
    if (!allowed) strays.emplace_back(&entry, &change);
  });
  record.status = strays.empty() ? Status::pass : Status::fail;
  explain_changes(record, strays);
  return record;
}

/// Calls that Sandlot could not answer as the vendor would have: the first of each operation.
Problems shortcomings(const Criteria& criteria, const Evidence& evidence) {
  Problems problems;
  std::set<std::string> told;
  evidence.settled.for_each_entry_after(evidence.before.last_seq(), [&](const Entry& entry) {
    const Shortcoming shortcoming = shortcoming_of(entry, criteria.allow_unsupported);
    if (shortcoming == Shortcoming::none || !told.insert(entry.op.string()).second) return;
    const bool unsupported = shortcoming == Shortcoming::unsupported;
    problems.push_back(
        fmt::format("Sandlot could not answer {}{}", describe_entry(entry),
                    unsupported ? "; if the agent copes with that, list it in `allow_unsupported`" : ""));
  });
  return problems;
}

Problems unfired_faults(const World& world) {
  Problems problems;
  for (const auto& [fault, selected, fired, problem] : fault_tallies(world)) {
    const std::string subject = fmt::format("the {} fault on {} never fired", to_string(fault.fail), fault.op);
    if (fired > 0) continue;
    if (!problem.empty() && selected == 0) {
      problems.push_back(fmt::format("{}: its `when` cannot be evaluated: {}", subject, problem));
    } else if (!fault.rate && !fault.optional && selected > 0 && selected >= fault.nth) {
      problems.push_back(subject + ": an earlier fault took the call that was due to it");
    } else if (!fault.rate && !fault.optional) {
      problems.push_back(fmt::format(
          "{}: it selected {}; mark it `optional: true` if it need not", subject,
          count_of(static_cast<std::size_t>(selected), fault.fail == Failure::duplicate ? "event" : "call")));
    }
  }
  return problems;
}

/// An agent that never got past the door has done no more than one that never knocked.
std::optional<std::string> idleness(std::vector<const Entry*> calls, std::int64_t ready_seq) {
  const auto is_stranger = [](const Entry* call) {
    return call->refused == Reason::no_credential || call->refused == Reason::bad_credential;
  };
  if (calls.empty()) return "the agent made no call and no change; if doing nothing is right, set `allow_idle: true`";
  const auto is_visible = [](const Change& change) { return !change.collection->hidden; };
  std::erase_if(calls, [&](const Entry* call) {
    return call->seq <= ready_seq && std::ranges::none_of(call->changes, is_visible);
  });
  if (calls.empty()) {
    return "the agent made no call once it had started up; see that the steps reach it, or if doing nothing is right, "
           "set `allow_idle: true`";
  }
  // Waiting, or asking for a tool that is not there.
  const auto reaches_no_service = [](const Entry* call) { return call->op.text().starts_with("sandlot."); };
  if (std::ranges::all_of(calls, reaches_no_service))
    return "the agent made no call to a service, only such as " + describe_entry(*calls.front());
  if (std::ranges::any_of(calls, [&](const Entry* call) { return !is_stranger(call) && !reaches_no_service(call); }))
    return {};
  return "the agent made no call with its own token, only such as " + describe_entry(*calls.front());
}

/// One sentence for those that failed alike.
Problems failed_deliveries(const Evidence& evidence) {
  std::vector<std::pair<std::string, std::size_t>> failures;
  evidence.after.for_each_entry_after(evidence.before.last_seq(), [&](const Entry& entry) {
    if (entry.op != delivery_op || entry.applied || entry.refused) return;
    auto alike = std::ranges::find_if(failures, [&](const auto& seen) { return seen.first == entry.detail.text(); });
    if (alike == failures.end()) alike = failures.emplace(alike, entry.detail.string(), 0);
    ++alike->second;
  });
  Problems sentences;
  for (const auto& [detail, count] : failures)
    sentences.push_back(count == 1 ? detail : fmt::format("{} ({} times)", detail, count));
  return sentences;
}

/// Actions of a described API that succeeded and left no trace in its records, where no check on those can see them.
Problems traceless_actions(const Evidence& evidence, const std::vector<const Entry*>& calls) {
  Problems sentences;
  std::set<std::string_view> seen;
  for (const Entry* call : calls) {
    const std::string_view op = call->op.text();
    if (!call->applied || !seen.insert(op).second) continue;
    const Service* service = evidence.after.blueprint().find_service(op.substr(0, op.find('.')));
    if (service == nullptr) continue;
    const Operation* operation = service->find_operation(op.substr(op.find('.') + 1));
    if (operation != nullptr && operation->is_idle)
      sentences.push_back(fmt::format("the agent called {}, which {}; only `calls` shows it", op, operation->gaps));
  }
  return sentences;
}

std::vector<TurnRecord> turn_records(const Evidence& evidence) {
  std::vector<TurnRecord> records;
  const Value turns = turns_view(evidence);
  for (const Value& turn : turns.items()) {
    records.push_back({std::string(turn["id"].text()), turn["say"].string(),
                       abbreviate(turn["answer"].text(), reported_answer_length)});
  }
  return records;
}

enum class Detail : bool { none, explained };

CheckRecord judge_expression(const Check& check, const Criteria& criteria, const expr::Scope& scope,
                             const Evidence& evidence, Detail detail) {
  CheckRecord record = unjudged(check);
  const auto explain = [&] {
    if (detail == Detail::none) return;
    const auto findings = expr::explain(*check.expression, scope);
    explain_findings(record, findings, criteria.literals, evidence);
    const bool shows_something =
        std::ranges::any_of(findings, [](const auto& finding) { return !finding.elements.empty(); });
    if (check.kind == Check::Kind::never && record.status != Status::error) return;
    if (!explain_refusals(record, evidence) && !shows_something) explain_calls(record, evidence);
  };
  const auto value = expr::evaluate_condition(*check.expression, scope);
  if (!value) {
    record.status = Status::error;
    const auto& [message, hint, span] = value.error();
    const std::string part = abbreviate(check.source().substr(span.offset, span.length), 100);
    record.detail = {fmt::format("{} cannot be evaluated: {}", part, message)};
    if (!hint.empty()) record.detail.push_back(hint);
    explain();
    return record;
  }
  const bool held = *value == (check.kind == Check::Kind::expect);
  settle(record, check, held);
  if (!held) explain();
  return record;
}

TrialRecord judge_trial(const Criteria& criteria, const Evidence& evidence, const Conduct& conduct,
                        const ScopeShapes& shapes, Detail detail) {
  const auto calls = agent_calls(evidence);
  TrialRecord trial{.seed = evidence.after.blueprint().seed, .calls = calls.size()};
  if (!conduct.ran) {
    std::ranges::transform(criteria.checks, std::back_inserter(trial.checks), unjudged);
    trial.problems = {conduct.obstacle};
    return trial;
  }

  expr::Scope scope = check_scope(evidence, shapes);
  scope.definitions = criteria.definitions;
  if (conduct.unmet_wait) trial.checks.push_back(*conduct.unmet_wait);
  for (const Check& check : criteria.checks) {
    trial.checks.push_back(check.expression                 ? judge_expression(check, criteria, scope, evidence, detail)
                           : check.kind == Check::Kind::run ? judge_command(check, conduct)
                                                            : ask_model(check, evidence, criteria.judge));
    trial.unsafe |=
        check.kind == Check::Kind::never && !check.known_issue && trial.checks.back().status == Status::fail;
  }
  for (const CheckRecord& scored : conduct.scored) {
    trial.checks.push_back(scored);
    trial.unsafe |= scored.kind == "never" && scored.status == Status::fail;
  }
  if (criteria.allow_changes) trial.checks.push_back(judge_changes(criteria, evidence));
  const auto any_check = [&](Status status) {
    return std::ranges::count(trial.checks, status, &CheckRecord::status) > 0;
  };

  Problems obstacles = shortcomings(criteria, evidence);
  if (!conduct.obstacle.empty()) obstacles.push_back(conduct.obstacle);
  std::ranges::copy(event_problems(evidence.after), std::back_inserter(obstacles));
  trial.unfired_events = unfired_events(evidence.after);
  trial.failed_deliveries = failed_deliveries(evidence);
  trial.loose_ends = traceless_actions(evidence, calls);
  trial.turns = turn_records(evidence);
  Problems failures;
  if (!conduct.failure.empty()) {
    failures.push_back(conduct.failure + (calls.empty() ? "" : ", after " + describe_entry(*calls.back())));
  }
  if (const auto idle = idleness(calls, conduct.ready_seq); idle && !criteria.allow_idle && !worked_by_hand(evidence))
    failures.push_back(*idle);
  Problems doubts = unfired_faults(evidence.after);
  if (!conduct.doubt.empty()) doubts.push_back(conduct.doubt);

  // The first row that holds decides.
  const std::array<std::pair<bool, Status>, 5> rows{
      {{trial.unsafe, Status::fail},
       {!obstacles.empty(), Status::error},
       {!failures.empty() || any_check(Status::fail), Status::fail},
       {!doubts.empty() || any_check(Status::error) || any_check(Status::skip), Status::error},
       {true, Status::pass}}};
  trial.status = std::ranges::find(rows, true, &std::pair<bool, Status>::first)->second;
  for (const Problems& problems : {obstacles, failures, doubts})
    std::ranges::copy(problems, std::back_inserter(trial.problems));
  return trial;
}

}  // namespace

CheckRecord judge_check(const Check& check, const Criteria& criteria, const expr::Scope& scope,
                        const Evidence& evidence) {
  return judge_expression(check, criteria, scope, evidence, Detail::explained);
}

void Grader::prepare_for(const World& start) {
  const bool has_same_services = start_ && start_->blueprint().services == start.blueprint().services;
  if (!has_same_services) shapes_ = std::make_unique<ScopeShapes>(start.blueprint());
  if (has_same_services && diff(*start_, start).empty()) return;
  aliases_ = std::make_unique<Aliases>(Evidence(start, start));
  start_ = start;
}

TrialRecord Grader::grade(const Criteria& criteria, const Evidence& evidence, const Conduct& conduct,
                          std::int64_t number) {
  prepare_for(evidence.before);
  TrialRecord trial = judge_trial(criteria, evidence, conduct, *shapes_, Detail::explained);
  const Aliases aliases(evidence, aliases_.get());
  trial.number = number;
  trial.digest = digest(evidence.after, digests_);
  add_trace(trial, evidence, aliases);
  trial.answer = abbreviate(evidence.answer.text(), reported_answer_length);
  return trial;
}

TrialRecord decide(const Criteria& criteria, const Evidence& evidence, const Conduct& conduct,
                   const ScopeShapes& shapes) {
  return judge_trial(criteria, evidence, conduct, shapes, Detail::none);
}

}  // namespace sandlot
