#include "grade/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/text.hpp"
#include "grade/trace.hpp"

namespace sandlot {
namespace {

using Likeness = bool (*)(const CallRecord&, const CallRecord&);

bool takes_same_step(const CallRecord& left, const CallRecord& right) {
  return left.op == right.op && left.outcome == right.outcome;
}

/// The gist of one id can differ, as where a world's records are made up from the seed.
bool is_same_call(const CallRecord& left, const CallRecord& right) {
  if (!takes_same_step(left, right)) return false;
  if (left.gist.empty() || right.gist.empty()) return left.args == right.args;
  return left.gist == right.gist || (left.args == right.args && left.args.find("…") == std::string::npos);
}

std::size_t next_write(Trace trace, std::size_t at) {
  while (at < trace.size() && trace[at].reads) ++at;
  return at;
}

std::optional<Divergence> first_different_write(Trace left, Trace right, Likeness same) {
  for (Divergence at;; ++at.left, ++at.right) {
    at = {next_write(left, at.left), next_write(right, at.right)};
    if (at.left == left.size() && at.right == right.size()) return {};
    if (at.left == left.size() || at.right == right.size() || !same(left[at.left], right[at.right])) return at;
  }
}

/// The first of the reads from `at` on that the other trial did not make; otherwise the write after them. `beside` is
/// the other's reads between the same two writes.
std::size_t first_lone_read(Trace trace, std::size_t at, Trace beside, Trace other) {
  for (std::size_t place = 0; at < trace.size() && trace[at].reads; ++at, ++place) {
    const CallRecord& read = trace[at];
    if (place < beside.size() && is_same_call(read, beside[place])) continue;
    const auto is_same = [&](const CallRecord& each) { return is_same_call(read, each); };
    const auto learnt_same = [&](const CallRecord& each) { return each.reply == read.reply && is_same(each); };
    if (std::ranges::none_of(beside, is_same) && std::ranges::none_of(other, learnt_same)) break;
  }
  return at;
}

std::string side_by_side(std::string_view lead, const Side& left, const Side& right, Divergence at) {
  const auto call = [](Trace trace, std::size_t position) {
    return position < trace.size() ? call_text(trace[position]) : "no further call";
  };
  return fmt::format("{} {}{}:\n  {}: {}\n  {}: {}\n", lead, at.right + 1,
                     at.left != at.right ? fmt::format(" ({}: {})", left.name, at.left + 1) : "", left.name,
                     call(left.trace, at.left), right.name, call(right.trace, at.right));
}

std::string only_in(std::string_view name, const std::vector<std::string>& lines) {
  constexpr std::size_t shown = 5;
  std::string text;
  for (std::size_t at = 0; at < std::min(lines.size(), shown); ++at)
    text += fmt::format("  only {}: {}\n", name, printable(lines[at]));
  return lines.size() > shown ? text + fmt::format("  and {} more\n", lines.size() - shown) : text;
}

}  // namespace

std::optional<Divergence> first_divergence(Trace left, Trace right) {
  for (Divergence start;;) {
    const Divergence end{next_write(left, start.left), next_write(right, start.right)};
    const Divergence lone{first_lone_read(left, start.left, right.subspan(start.right, end.right - start.right), right),
                          first_lone_read(right, start.right, left.subspan(start.left, end.left - start.left), left)};
    if (lone != end) return lone;
    if (end.left == left.size() && end.right == right.size()) return {};
    if (end.left == left.size() || end.right == right.size() || !is_same_call(left[end.left], right[end.right]))
      return end;
    start = {end.left + 1, end.right + 1};
  }
}

std::vector<Pairing> align(Trace left, Trace right) {
  const auto worth = [&](std::size_t one, std::size_t other) {
    return is_same_call(left[one], right[other]) ? 3 : left[one].op == right[other].op ? 2 : 0;
  };
  // Of the best alignment of what comes from each pair of positions on.
  std::vector best(left.size() + 1, std::vector(right.size() + 1, 0));
  for (std::size_t one = left.size(); one-- > 0;) {
    for (std::size_t other = right.size(); other-- > 0;)
      best[one][other] =
          std::max({best[one + 1][other + 1] + worth(one, other), best[one + 1][other], best[one][other + 1]});
  }
  std::vector<Pairing> rows;
  for (std::size_t one = 0, other = 0; one < left.size() || other < right.size();) {
    if (one < left.size() && other < right.size() && best[one][other] == best[one + 1][other + 1] + worth(one, other)) {
      rows.push_back({one, other, is_same_call(left[one], right[other])});
      ++one;
      ++other;
    } else if (one < left.size() && best[one][other] == best[one + 1][other]) {
      rows.push_back({.left = one++});
    } else {
      rows.push_back({.right = other++});
    }
  }
  return rows;
}

std::string divergence_text(const Side& left, const Side& right) {
  const auto first = first_divergence(left.trace, right.trace);
  if (!first) return {};
  std::string text = side_by_side("Behaviour first differed at the agent's call number", left, right, *first);
  const auto write = first_different_write(left.trace, right.trace, is_same_call);
  if (write && write != first) text += side_by_side("The writes first differed at number", left, right, *write);
  // A model's wording differs in every trial, so a different step is often the better clue.
  if (const auto step = first_different_write(left.trace, right.trace, takes_same_step); step && step != write)
    text += side_by_side("The operation or its outcome first differed at number", left, right, *step);
  return text;
}

std::string call_text(const CallRecord& call) {
  return printable(fmt::format("{} {} → {}", call.op, call.args, call.outcome));
}

const TrialRecord* worst_trial(const ScenarioRecord& scenario) {
  const auto worst = std::ranges::max_element(scenario.trials, {}, [](const TrialRecord& trial) {
    return std::tuple(trial.unsafe, trial.status == Status::fail, trial.status == Status::error);
  });
  return worst == scenario.trials.end() || worst->status == Status::pass ? nullptr : &*worst;
}

std::string first_difference(const ScenarioRecord& scenario) {
  const Baseline* baseline = scenario.comparable_baseline();
  const TrialRecord* trial = worst_trial(scenario);
  if (baseline == nullptr || baseline->tally.passes == 0 || trial == nullptr) return {};
  std::string text = divergence_text({"baseline", baseline->trace}, {"this run", trial->trace});
  if (text.empty() && trial->trace.empty()) {
    text = "The agent made no call, here or in the baseline.\n";
  } else if (text.empty()) {
    text =
        fmt::format("The {}{} look the same as the baseline's. See the answer.\n",
                    trial->calls > trial->trace.size() ? "first " : "agent's ", count_of(trial->trace.size(), "call"));
  }
  const std::string ends = only_in("baseline", surplus(baseline->effects, trial->effects)) +
                           only_in("this run", surplus(trial->effects, baseline->effects));
  return ends.empty() ? text : text + "The final state differs:\n" + ends;
}

std::string regression_difference(const ScenarioRecord& scenario) {
  return scenario.standing == Standing::regressed ? first_difference(scenario) : "";
}

}  // namespace sandlot
