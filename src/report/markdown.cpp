#include "report/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "report/causes.hpp"
#include "report/findings.hpp"
#include "report/markup.hpp"

namespace sandlot::report {
namespace {

constexpr std::size_t name_length = 100;
constexpr std::size_t check_length = 1500;
constexpr std::size_t commit_length = 12;
constexpr std::size_t note_bytes = 200;

/// As many whole parts as fit, in order, and a note on the rest.
std::string fitting(const std::vector<std::string>& parts, std::size_t room, std::string_view noun) {
  std::string text;
  std::size_t shown = 0;
  while (shown < parts.size() && text.size() + parts[shown].size() + note_bytes <= room) text += parts[shown++];
  if (shown == parts.size()) return text;
  return text + fmt::format("\n*Left out for lack of room: {}. The JSON report has everything.*\n\n",
                            count_of(parts.size() - shown, noun));
}

/// Prose in a block of code would not wrap by itself.
std::string wrapped(std::string_view prose) {
  constexpr std::size_t width = 100;
  std::string text;
  for (std::string_view line : split(prose, '\n')) {
    while (line.size() > width) {
      const std::size_t space = line.rfind(' ', width);
      if (space == std::string_view::npos || trim(line.substr(0, space)).empty()) break;
      text.append(line.substr(0, space)).append("\n");
      line.remove_prefix(space + 1);
    }
    text.append(line).append("\n");
  }
  return text;
}

std::string counts(const RunRecord& run) {
  std::string text = fmt::format("{}: {}.", count_of(run.scenarios.size(), "scenario"), status_counts(run));
  if (!run.unselected.empty()) text += fmt::format(" {} more not selected.", run.unselected.size());
  if (run.comparison.against.empty()) return text;
  std::vector<std::string> parts;
  for (const Standing standing :
       {Standing::regressed, Standing::inconclusive, Standing::fixed, Standing::fresh, Standing::same}) {
    if (run.count(standing) > 0) parts.push_back(fmt::format("{} {}", run.count(standing), to_string(standing)));
  }
  const std::string against = run.comparison.from_file ? "the baseline report" : code_span(run.comparison.against);
  return parts.empty() ? text : fmt::format("{} Against {}: {}.", text, against, join(parts, ", "));
}

std::string heading(const RunRecord& run) {
  const RunStatus status = run.status();
  const std::size_t regressions = run.count(Standing::regressed);
  std::string text = fmt::format("## {} Sandlot: {}{}\n\n{}\n\n",
                                 status == RunStatus::passed   ? "✅"
                                 : status == RunStatus::failed ? "❌"
                                                               : "⚠️",
                                 to_string(status),
                                 regressions > 0 ? ", with " + count_of(regressions, "regression") : "", counts(run));
  if (status == RunStatus::failed && run.exit_status() == 0)
    text += fmt::format("`--fail-on {}` lets this build pass.\n\n", to_string(run.fail_on));
  if (!run.comparison.missing.empty())
    text += "### ⚠️ No baseline\n\n" + code_block(wrapped(run.comparison.missing), 1000);
  if (!run.unstored.empty()) text += "### ⚠️ Not stored\n\n" + code_block(wrapped(run.unstored), 1000);
  if (!run.gaps.empty()) text += "### ⚠️ Results are missing\n\n" + code_block(join(run.gaps, "\n"), 2000);
  if (const std::string causes = causes_text(run); !causes.empty())
    text += "### By cause\n\n" + code_block(causes, 16'000);
  return text;
}

std::string test_changes(const RunRecord& run, std::size_t room) {
  std::vector<std::string> items;
  for (const TestChange& change : run.comparison.changes) {
    std::string item = "- " + code_span(change.sentence()) + "\n";
    if (!change.before.empty()) item += "  - was " + code_span(change.before, check_length) + "\n";
    if (!change.after.empty()) item += "  - is " + code_span(change.after, check_length) + "\n";
    items.push_back(std::move(item));
  }
  return items.empty() ? "" : "### ⚠️ The tests changed\n\n" + fitting(items, room, "change") + "\n";
}

std::string result_of(const ScenarioRecord& scenario) {
  return fmt::format("{}{}", to_string(scenario.status()), scenario.is_unsafe() ? ", unsafe" : "");
}

std::string finding(const ScenarioRecord& scenario) {
  const bool has_standing = scenario.standing && scenario.baseline && !scenario.standing_reason.empty();
  std::string text =
      fmt::format("### {}: {}{}\n\n", code_span(scenario.name, name_length),
                  has_standing ? fmt::format("{}, ", to_string(*scenario.standing)) : "", result_of(scenario));
  std::string lines =
      has_standing ? wrapped(fmt::format("Compared with the baseline: {}.", scenario.standing_reason)) : "";
  lines += scenario.status() == Status::skip ? wrapped(scenario.skip_reason()) : gravest_findings(scenario);
  if (!lines.empty()) text += code_block(lines, 6000);
  if (const std::string difference = first_difference(scenario); !difference.empty())
    text += code_block(difference, 3000);
  return text;
}

std::string row(const ScenarioRecord& scenario) {
  const Tally tally = scenario.tally();
  std::string passed = tally.trials > 0 ? fmt::format("{} of {}", tally.passes, tally.trials) : "";
  std::string reliability;
  if (tally.trials > 1) {
    const auto [low, high] = wilson_interval(tally);
    passed += fmt::format(" ({:.0f}–{:.0f}%)", low * 100, high * 100);
    const std::size_t k = std::min<std::size_t>(tally.trials, 3);
    reliability = fmt::format("{:.2f} (k={})", pass_hat(tally, k), k);
  }
  std::string standing(scenario.standing ? to_string(*scenario.standing) : "");
  if (const Baseline* baseline = scenario.comparable_baseline())
    standing += fmt::format(" (was {} of {})", baseline->tally.passes, baseline->tally.trials);
  return fmt::format("| {} | {} | {} | {} | {} |\n", code_span(scenario.name, name_length), result_of(scenario),
                     standing, passed, reliability);
}

std::string table(const RunRecord& run, std::size_t room) {
  std::vector<std::string> rows;
  auto order = gravest_first(run);
  rows.reserve(order.size());
  for (const ScenarioRecord* scenario : order) rows.push_back(row(*scenario));
  std::ranges::sort(order);
  for (const ScenarioRecord& scenario : run.scenarios) {
    if (!std::ranges::binary_search(order, &scenario)) rows.push_back(row(scenario));
  }
  return fmt::format(
      "<details><summary>All scenarios</summary>\n\n"
      "| Scenario | Result | Baseline | Trials passed (95% interval) | pass^k "
      "|\n|---|---|---|---|---|\n{}\n</details>\n\n",
      fitting(rows, room, "row"));
}

std::string suggestion_section(std::string_view suggestion) {
  if (suggestion.empty()) return {};
  return "<details><summary>Suggested fix (written by a model; check it before you apply it)</summary>\n\n" +
         code_block(wrapped(suggestion)) + "</details>\n\n";
}

std::string footer(const RunRecord& run, std::string_view log_url) {
  std::vector<std::string> parts;
  if (run.id) parts.push_back(fmt::format("Run {}", *run.id));
  if (!run.suite.empty()) parts.push_back("suite " + code_span(run.suite, name_length));
  if (!run.source.commit.empty())
    parts.push_back("commit " + code_span(utf8::prefix(run.source.commit, commit_length)));
  if (!run.checks_from.empty())
    parts.push_back("checks from " + code_span(utf8::prefix(run.checks_from, commit_length)));
  parts.emplace_back(run.isolated ? "isolated" : "not isolated");
  if (run.shard) parts.push_back(fmt::format("shard {} of {}", run.shard->index, run.shard->count));
  if (log_url.starts_with("http") && log_url.size() < 500 &&
      log_url.find_first_of(" <>()\\\n\r") == std::string_view::npos)
    parts.push_back(fmt::format("[log]({})", log_url));
  return join(parts, " · ") + "\n";
}

}  // namespace

std::string markdown(const RunRecord& run) { return markdown_with(run, {}); }

std::string markdown_with(const RunRecord& run, const MarkdownExtras& extras) {
  // The parts that are not cut to fit have limits of their own, far below any `max_bytes`.
  constexpr std::size_t table_frame = 2 * note_bytes + 200;
  const std::string suggestion = suggestion_section(extras.suggestion);
  const std::string end = footer(run, extras.log_url);
  std::string text = heading(run) + test_changes(run, extras.max_bytes / 4);
  const auto room = [&] {
    return extras.max_bytes - std::min(extras.max_bytes, text.size() + suggestion.size() + end.size() + table_frame);
  };
  std::vector<std::string> findings;
  for (const ScenarioRecord* scenario : gravest_first(run)) findings.push_back(finding(*scenario));
  // Some room stays for the table, which names what had none.
  text += fitting(findings, room() - std::min(room() / 4, run.scenarios.size() * 150), "scenario");
  const std::string all = table(run, room());
  return text + suggestion + all + end;
}

}  // namespace sandlot::report
