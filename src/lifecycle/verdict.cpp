#include "lifecycle/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace sandlot::lifecycle {
namespace {

constexpr std::size_t most_failures_of_a_cause = 25;

std::string_view promise_of(Phase phase) {
  static constexpr std::array promises{"has the declared effects and no other",
                                       "changes nothing",
                                       "brings back the first result",
                                       "leaves nothing owned",
                                       "removes this scope and spares the other",
                                       "removes generated data alone",
                                       "lists the targets that have specs"};
  return promises.at(static_cast<std::size_t>(phase));
}

bool covers(const KnownIssue& issue, Phase phase, const Finding& finding) {
  return std::ranges::count(issue.phases, phase) > 0 && issue.cause == finding.cause &&
         glob_matches(issue.path, finding.path);
}

/// One for each cause and path.
Findings merged(const Findings& findings) {
  std::map<std::pair<Cause, std::string>, std::string> texts;
  for (const auto& [cause, path, text] : findings) {
    std::string& all = texts[{cause, path}];
    if (all.find(text) == std::string::npos) all += (all.empty() ? "" : "\nand ") + text;
  }
  Findings distinct;
  for (const auto& [key, text] : texts) distinct.push_back({key.first, key.second, text});
  return distinct;
}

}  // namespace

CheckRecord Verdict::check_for(Phase phase, std::string_view subject, Status status) const {
  return {.name = fmt::format("{}: {}", name_of(phase), trim(subject)),
          .kind = name_of(phase),
          .location = location_,
          .status = status};
}

void Verdict::judge(Phase phase, const Findings& findings) {
  std::vector<CheckRecord>& checks = trial_.checks;
  if (findings.empty()) checks.push_back(check_for(phase, promise_of(phase), Status::pass));
  std::map<Cause, std::size_t> failures;
  for (const Finding& finding : merged(findings)) {
    const auto issue =
        std::ranges::find_if(known_issues_, [&](const KnownIssue& each) { return covers(each, phase, finding); });
    const bool is_known = issue != known_issues_.end();
    if (!is_known && ++failures[finding.cause] > most_failures_of_a_cause) continue;
    CheckRecord& check = checks.emplace_back(
        check_for(phase, name_of(finding.cause) + " " + finding.path, is_known ? Status::known_issue : Status::fail));
    check.cause = name_of(finding.cause);
    const std::string account = finding.path.empty() ? finding.text : printable(finding.path) + " " + finding.text;
    for (const std::string_view line : split(account, '\n')) check.detail.emplace_back(line);
    if (is_known) check.detail.push_back("known issue: " + issue->reason);
  }
  for (const auto& [cause, count] : failures) {
    if (count <= most_failures_of_a_cause) continue;
    trial_.loose_ends.push_back(fmt::format("{}: {} with the cause {}; the snapshots have them", name_of(phase),
                                            count_of(count - most_failures_of_a_cause, "more path"), name_of(cause)));
  }
  for (const KnownIssue& issue : known_issues_) {
    const auto is_it = [&](const Finding& finding) { return covers(issue, phase, finding); };
    if (std::ranges::count(issue.phases, phase) == 0 || std::ranges::any_of(findings, is_it)) continue;
    CheckRecord& check =
        checks.emplace_back(check_for(phase, fmt::format("no {} {}", name_of(issue.cause), issue.path), Status::fail));
    check.location = issue.source.location();
    check.cause = "known_issue_gone";
    check.detail = {"passes, but is marked as a known issue: " + issue.reason, "remove it from `known_issue`"};
  }
}

void Verdict::not_applicable(Phase phase, const std::string& why) {
  trial_.checks.push_back(check_for(phase, "not applicable, as " + why, Status::skip));
}

void Verdict::not_reached(Phase phase, const std::string& why) {
  trial_.checks.push_back(check_for(phase, "not run, as " + why, Status::skip));
  is_cut_short_ = true;
}

TrialRecord Verdict::finish() && {
  const bool has_failed = std::ranges::count(trial_.checks, Status::fail, &CheckRecord::status) > 0;
  if (is_cut_short_ && !has_failed && trial_.problems.empty()) give_up("a known issue kept later phases from running");
  trial_.status = !trial_.problems.empty() ? Status::error : has_failed ? Status::fail : Status::pass;
  std::string outcome;
  for (const CheckRecord& check : trial_.checks) outcome += fmt::format("{} {}\n", to_string(check.status), check.name);
  trial_.digest = to_hex(sha256(outcome));
  return std::move(trial_);
}

}  // namespace sandlot::lifecycle
