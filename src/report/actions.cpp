#include "report/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "report/findings.hpp"

namespace sandlot::report {
namespace {

/// GitHub shows ten of each level for a step.
constexpr std::size_t most_annotations = 20;
constexpr std::size_t message_length = 2000;

std::string escape_data(std::string_view text) {
  const std::string safe = without_workflow_commands(utf8::repair(text));
  return replace_all(replace_all(replace_all(safe, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string escape_property(std::string_view text) {
  return replace_all(replace_all(escape_data(printable(text)), ":", "%3A"), ",", "%2C");
}

/// The check that best explains the trial's status, if one does.
const CheckRecord* culprit(const TrialRecord& trial) {
  const auto worst = std::ranges::max_element(trial.checks, {}, [&](const CheckRecord& check) {
    return std::tuple(check.status == Status::fail && check.kind == "never", check.status == trial.status);
  });
  return worst != trial.checks.end() && worst->status == trial.status ? &*worst : nullptr;
}

std::string annotation(const RunRecord& run, const ScenarioRecord& scenario, const TrialRecord& trial) {
  const CheckRecord* check = culprit(trial);
  const std::string_view verdict =
      scenario.standing == Standing::regressed ? "regressed" : to_string(scenario.status());
  return fmt::format("::{} file={},line={},title={}::{}\n",
                     run.blocks(scenario) || scenario.status() == Status::error ? "error" : "warning",
                     escape_property(scenario.path.empty() ? scenario.file : scenario.path),
                     check != nullptr ? std::max(check->location.line, 1) : 1,
                     escape_property(fmt::format("Sandlot: {} ({})", scenario.name, verdict)),
                     escape_data(abbreviate(gravest_findings(scenario), message_length)));
}

}  // namespace

std::string annotations(const RunRecord& run) {
  std::vector<std::string> commands;
  if (!run.comparison.missing.empty())
    commands.push_back(
        fmt::format("::warning title=Sandlot%3A no baseline::{}\n", escape_data(run.comparison.missing)));
  if (!run.unstored.empty())
    commands.push_back(fmt::format("::warning title=Sandlot%3A not stored::{}\n", escape_data(run.unstored)));
  std::string changes;
  for (const TestChange& change : run.comparison.changes) changes += printable(change.sentence()) + "\n";
  if (!changes.empty()) {
    commands.push_back(fmt::format("::warning title=Sandlot%3A the tests changed::{}\n",
                                   escape_data(abbreviate(changes, message_length))));
  }
  for (const ScenarioRecord* scenario : gravest_first(run)) {
    const TrialRecord* trial = worst_trial(*scenario);
    const bool went_wrong = is_finding(*scenario) || scenario->status() == Status::error;
    if (went_wrong && trial != nullptr && commands.size() < most_annotations)
      commands.push_back(annotation(run, *scenario, *trial));
  }
  return join(commands, "");
}

std::string without_workflow_commands(std::string_view text) {
  std::string safe;
  // The runner skips any of Unicode's spaces, so every byte outside ASCII counts as one.
  bool at_start = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (at_start && text.substr(at).starts_with("::")) {
      safe += "\\u003a";
    } else if (byte == '[' && text.substr(0, at).ends_with("##")) {
      safe += "\\u005b";
    } else {
      safe += byte;
    }
    const auto code = static_cast<unsigned char>(byte);
    at_start = byte == '\n' || byte == '\r' || (at_start && (code <= ' ' || code >= 0x7f));
  }
  return safe;
}

}  // namespace sandlot::report
