#include "report/terminal.hpp"
#include "grade/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "report/causes.hpp"
#include "report/findings.hpp"

namespace sandlot::report {
namespace {

constexpr std::size_t shown_outcomes = 3;
constexpr std::size_t shown_output_lines = 12;
constexpr std::size_t output_line_width = 300;

std::string paint(Status status, std::string_view text, Style style) {
  if (status == Status::pass) return style.green(text);
  return status == Status::fail ? style.red(text) : style.yellow(text);
}

std::string label(Status status, Style style) {
  static constexpr std::array labels{"PASS ", "FAIL ", "ERROR", "SKIP ", "KNOWN"};
  return paint(status, labels.at(static_cast<std::size_t>(status)), style);
}

std::string mark(Status status, Style style) {
  static constexpr std::array marks{"✓", "✗", "?", "-", "~"};
  return paint(status, marks.at(static_cast<std::size_t>(status)), style);
}

std::string seconds(Duration duration) {
  return fmt::format("{:.1f}s", std::chrono::duration<double>(duration).count());
}

std::string check_text(const CheckRecord& check, Style style) {
  const std::string heading = fmt::format("  {} {}", mark(check.status, style), printable(check.name));
  if (check.status == Status::pass || (check.status == Status::skip && check.detail.empty())) return heading + "\n";
  std::string text = fmt::format("{}  {}\n", heading,
                                 style.dim(fmt::format("{}:{}", printable(check.location.file), check.location.line)));
  std::string lead = check.kind + ": ";
  for (const std::string_view line : split(check.expression, '\n')) {
    if (check.expression.empty()) break;
    text += fmt::format("      {}\n", style.dim(lead + printable(line)));
    lead.assign(lead.size(), ' ');
  }
  for (const std::string& line : check.detail) text += fmt::format("      {}\n", printable(line));
  return text;
}

/// The frames of a JavaScript or Java stack follow its cause, and would push it out of view. Keeps the first two of
/// each.
std::vector<std::string_view> without_deep_frames(const std::vector<std::string_view>& lines) {
  std::vector<std::string_view> kept;
  std::size_t depth = 0;
  for (const std::string_view line : lines) {
    depth = line.starts_with("    at ") || line.starts_with("\tat ") ? depth + 1 : 0;
    if (depth <= 3) kept.push_back(depth == 3 ? "    …" : line);
  }
  return kept;
}

std::string output_text(std::string_view title, std::string_view output, Style style) {
  if (trim(output).empty()) return {};
  const auto lines = without_deep_frames(split(trim(output), '\n'));
  std::string text = fmt::format(
      "  {}\n", style.dim(fmt::format("{}{}:", title, lines.size() > shown_output_lines ? " (the end)" : "")));
  for (std::size_t at = lines.size() - std::min(lines.size(), shown_output_lines); at < lines.size(); ++at) {
    text += fmt::format("    {} {}\n", style.dim("|"), printable(abbreviate(lines[at], output_line_width)));
  }
  return text;
}

std::string diff_text(std::string_view diff, Style style) {
  constexpr std::size_t shown_lines = 60;
  if (diff.empty()) return {};
  const auto lines = split(diff.substr(0, diff.size() - 1), '\n');
  std::string text = fmt::format("  {}\n", style.dim("its changes to the workspace:"));
  for (std::size_t at = 0; at < std::min(lines.size(), shown_lines); ++at) {
    const std::string line = printable(abbreviate(replace_all(lines[at], "\t", "    "), output_line_width));
    text += fmt::format("    {}\n", line.starts_with('+')   ? style.green(line)
                                    : line.starts_with('-') ? style.red(line)
                                                            : line);
  }
  if (lines.size() <= shown_lines) return text;
  return text + fmt::format("    and {}; --json has them\n", count_of(lines.size() - shown_lines, "more line"));
}

std::string trial_text(const TrialRecord& trial, Style style) {
  std::string text;
  for (const std::string& problem : trial.problems)
    text += fmt::format("  {} {}\n", paint(trial.status, "!", style), printable(problem));
  for (const std::string& remark : trial.remarks())
    text += fmt::format("  {} {}\n", mark(Status::skip, style), printable(remark));
  for (const CheckRecord& check : trial.checks) text += check_text(check, style);
  if (trial.status == Status::pass) return text;
  text += diff_text(trial.diff, style);
  for (const TurnRecord& turn : trial.turns)
    text += output_text("the user said", turn.say, style) + output_text("the agent said", turn.answer, style);
  if (trial.turns.empty()) text += output_text("the agent said", trial.answer, style);
  return text + output_text("its standard error", trial.agent_errors, style);
}

bool is_plain_pass(const TrialRecord& trial) {
  return trial.status == Status::pass && trial.remarks().empty() &&
         std::ranges::all_of(trial.checks, [](const auto& check) { return check.status == Status::pass; });
}

/// Equal for trials that ended alike.
auto ending_of(const TrialRecord& trial) {
  std::vector<std::pair<std::string_view, Status>> checks;
  checks.reserve(trial.checks.size());
  for (const CheckRecord& check : trial.checks) checks.emplace_back(check.name, check.status);
  return std::tuple(trial.status, trial.problems, trial.remarks(), std::move(checks));
}

/// A trial that stands for those that ended as it did.
struct Outcome {
  const TrialRecord* example;
  std::size_t others = 0;
};

/// The gravest first.
std::vector<Outcome> distinct_outcomes(const ScenarioRecord& scenario) {
  std::vector<Outcome> outcomes;
  std::map<decltype(ending_of({})), std::size_t> places;
  for (const TrialRecord& trial : scenario.trials) {
    if (is_plain_pass(trial)) continue;
    if (const auto [alike, is_new] = places.try_emplace(ending_of(trial), outcomes.size()); !is_new) {
      ++outcomes[alike->second].others;
    } else {
      outcomes.push_back({&trial});
    }
  }
  std::ranges::stable_sort(outcomes, std::greater(), [](const Outcome& outcome) {
    return std::pair(outcome.example->unsafe, outcome.example->status);
  });
  return outcomes;
}

std::string figures(const ScenarioRecord& scenario) {
  if (scenario.status() == Status::skip) return printable(scenario.skip_reason());
  if (scenario.planned_trials == 1) {
    return fmt::format("{}, {}, {}", count_of(scenario.trials[0].checks.size(), "check"),
                       count_of(scenario.trials[0].calls, "call"), seconds(scenario.elapsed()));
  }
  const std::string needed =
      scenario.min_pass_rate < 1 ? fmt::format(" ({:g}% needed)", scenario.min_pass_rate * 100) : "";
  return fmt::format("{} of {} trials passed{}, {}", scenario.count(Status::pass), scenario.trials.size(), needed,
                     seconds(scenario.elapsed()));
}

/// Nothing for a scenario that never had a baseline, or whose single trial ended as the baseline's did.
std::string standing_text(const ScenarioRecord& scenario, Style style) {
  if (!scenario.standing || !scenario.baseline) return {};
  const Standing standing = *scenario.standing;
  if (standing == Standing::same && scenario.planned_trials == 1 && scenario.status() == Status::pass) return {};
  const Status tone = standing == Standing::regressed ? Status::fail
                      : standing == Standing::fixed   ? Status::pass
                                                      : Status::error;
  const std::string word(to_string(standing));
  const Baseline& baseline = *scenario.baseline;
  const std::string origin = baseline.measured_in ? fmt::format(" (baseline: run {}{})", *baseline.measured_in,
                                                                baseline.pinned ? ", pinned" : "")
                                                  : "";
  return fmt::format("      {}: {}{}\n", standing == Standing::same ? word : paint(tone, word, style),
                     printable(scenario.standing_reason), style.dim(origin));
}

std::string change_text(const TestChange& change, Style style) {
  std::string text = fmt::format("  {} {}\n", style.yellow("!"), printable(change.sentence()));
  const auto show = [&](std::string_view lead, const std::string& value) {
    if (!value.empty())
      text += fmt::format("      {} {}\n", style.dim(lead), printable(abbreviate(value, output_line_width)));
  };
  show("was", change.before);
  show("now", change.after);
  return text;
}

/// Empty if there was nothing to compare with.
std::string comparison_text(const RunRecord& run, Style style) {
  const Comparison& comparison = run.comparison;
  if (!comparison.missing.empty()) return style.yellow("No baseline") + ": nothing was compared\n";
  const auto has_baseline = [](const ScenarioRecord& scenario) { return scenario.baseline.has_value(); };
  if (std::ranges::none_of(run.scenarios, has_baseline) && comparison.changes.empty()) return {};
  std::vector<std::string> counts;
  for (const Standing standing :
       {Standing::regressed, Standing::inconclusive, Standing::fresh, Standing::fixed, Standing::same}) {
    if (const std::size_t count = run.count(standing); count > 0)
      counts.push_back(fmt::format("{} {}", count, to_string(standing)));
  }
  if (!comparison.changes.empty())
    counts.push_back(style.yellow(count_of(comparison.changes.size(), "change") + " to the tests"));
  return fmt::format("Against {}: {}\n", printable(comparison.against), join(counts, ", "));
}

}  // namespace

std::string statistics_text(Tally tally) {
  if (tally.trials < 2) return {};
  const std::size_t k = std::min<std::size_t>(tally.trials, 5);
  const auto [low, high] = wilson_interval(tally);
  return fmt::format("pass rate {:.0f}% (95% interval {:.0f}–{:.0f}%), pass^{} {:.2f}", tally.rate() * 100, low * 100,
                     high * 100, k, pass_hat(tally, k));
}

std::string heading_text(const RunRecord& run, Style style) {
  std::string text;
  for (const std::string& gap : run.gaps) text += fmt::format("{} {}\n", style.red("INCOMPLETE"), printable(gap));
  if (!run.comparison.missing.empty())
    text += fmt::format("{} {}\n", style.yellow("NO BASELINE"), printable(run.comparison.missing));
  if (!run.unstored.empty()) text += fmt::format("{} {}\n", style.yellow("NOT STORED"), printable(run.unstored));
  if (!run.checks_from.empty())
    text += fmt::format("The scenarios are those of commit {}\n", printable(run.checks_from));
  if (!run.comparison.changes.empty()) text += style.yellow("THE TESTS CHANGED") + "\n";
  for (const TestChange& change : run.comparison.changes) text += change_text(change, style);
  return text.empty() ? text : text + "\n";
}

std::string findings_text(const ScenarioRecord& scenario, Style style) {
  const auto outcomes = distinct_outcomes(scenario);
  std::string text;
  for (std::size_t at = 0; at < std::min(outcomes.size(), shown_outcomes); ++at) {
    const auto& [trial, others] = outcomes[at];
    if (scenario.planned_trials > 1) {
      text += fmt::format(
          "  {}{}\n",
          style.bold(fmt::format("trial {} (seed {}): {}", trial->number, trial->seed, to_string(trial->status))),
          others > 0 ? fmt::format(", and {} more like it", others) : "");
    }
    text += trial_text(*trial, style);
  }
  if (outcomes.size() > shown_outcomes) text += "  other trials went wrong in other ways; --json has them all\n";
  return text;
}

std::string scenario_text(const ScenarioRecord& scenario, Style style) {
  std::string findings = findings_text(scenario, style);
  const std::string difference = regression_difference(scenario);
  for (const std::string_view line : split(difference, '\n')) {
    if (!line.empty()) findings += fmt::format("  {}\n", line);
  }
  const std::string statistics = statistics_text(scenario.tally());
  const std::string measures =
      (statistics.empty() ? "" : "      " + style.dim(statistics) + "\n") + standing_text(scenario, style);
  return fmt::format("{} {}{}  {}\n{}{}{}", label(scenario.status(), style), style.bold(printable(scenario.name)),
                     scenario.is_unsafe() ? "  " + style.red("unsafe") : "", style.dim(figures(scenario)), measures,
                     findings, findings.empty() ? "" : "\n");
}

std::string summary_text(const RunRecord& run, Style style) {
  const RunStatus status = run.status();
  const Status tone = status == RunStatus::passed   ? Status::pass
                      : status == RunStatus::failed ? Status::fail
                                                    : Status::error;
  const std::string verdict = fmt::format("Run{} {}", run.id ? fmt::format(" {}", *run.id) : "", to_string(status));
  const bool is_waived = status == RunStatus::failed && run.exit_status() == 0;
  std::string causes = causes_text(run);
  if (!causes.empty()) causes = fmt::format("{}\n{}\n", style.bold("By cause"), causes);
  return causes + fmt::format("{}{}: {}, {} in {}{}{}\n", comparison_text(run, style), paint(tone, verdict, style),
                              count_of(run.scenarios.size(), "scenario"), status_counts(run), seconds(run.elapsed),
                              run.isolated ? ", isolated" : "",
                              is_waived ? fmt::format("; exit 0 under --fail-on {}", to_string(run.fail_on)) : "");
}

std::string terminal(const RunRecord& run, Style style) {
  std::string text = heading_text(run, style);
  for (const ScenarioRecord& scenario : run.scenarios) text += scenario_text(scenario, style);
  return text + summary_text(run, style);
}

}  // namespace sandlot::report
