#include "report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "grade/divergence.hpp"
#include "report/terminal.hpp"

namespace sandlot::report {
namespace {

/// Fit for an attribute or an element. What XML 1.0 cannot hold even as a reference becomes U+FFFD.
std::string escape(std::string_view text) {
  constexpr char32_t replacement = 0xFFFD;
  std::string escaped;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t code = utf8::decode(text, at).value_or(replacement);
    if (code == '<' || code == '>' || code == '&' || code == '"') {
      escaped += code == '<' ? "&lt;" : code == '>' ? "&gt;" : code == '&' ? "&amp;" : "&quot;";
    } else {
      const bool allowed = code == '\n' || code == '\t' || (code >= ' ' && code != 0xFFFE && code != 0xFFFF);
      utf8::append(escaped, allowed ? code : replacement);
    }
  }
  return escaped;
}

std::string seconds(Duration duration) {
  return fmt::format("{:.3f}", std::chrono::duration<double>(duration).count());
}

/// What first gave the scenario its status.
std::string headline(const ScenarioRecord& scenario, Status status) {
  if (status == Status::skip) return scenario.skip_reason();
  for (const TrialRecord& trial : scenario.trials) {
    if (trial.unsafe != scenario.is_unsafe() || (status != Status::known_issue && trial.status != status)) continue;
    for (const CheckRecord& check : trial.checks) {
      if (check.status != status || (trial.unsafe && check.kind != "never")) continue;
      return status == Status::known_issue ? check.detail.front() : check.name;
    }
    if (!trial.problems.empty()) return trial.problems.front();
    const auto skipped = std::ranges::find(trial.checks, Status::skip, &CheckRecord::status);
    if (status == Status::error && skipped != trial.checks.end()) return skipped->name;
  }
  return {};
}

std::string property(std::string_view indent, std::string_view name, std::string_view value) {
  if (value.empty()) return {};
  return fmt::format("{}<property name=\"{}\" value=\"{}\"/>\n", indent, name, escape(value));
}

/// Empty for a single trial with no baseline.
std::string case_properties(const ScenarioRecord& scenario) {
  constexpr std::string_view indent = "        ";
  std::string all = property(indent, "statistics", statistics_text(scenario.tally()));
  if (scenario.baseline && scenario.standing) {
    all += property(indent, "baseline", to_string(*scenario.standing));
    all += property(indent, "baseline_reason", scenario.standing_reason);
  }
  return all.empty() ? all : "      <properties>\n" + all + "      </properties>\n";
}

/// The status that the test case shows: a comparison can count against a scenario that passed.
Status shown_status(const ScenarioRecord& scenario) {
  const Status status = scenario.status();
  if (scenario.standing == Standing::regressed) return Status::fail;
  return scenario.standing == Standing::inconclusive && status != Status::skip ? Status::error : status;
}

std::string outcome(const ScenarioRecord& scenario) {
  const Status status = shown_status(scenario);
  const std::string findings = escape(findings_text(scenario, {}) + regression_difference(scenario));
  if (status == Status::pass) {
    const auto has_remarks = [](const TrialRecord& trial) { return !trial.remarks().empty(); };
    if (std::ranges::none_of(scenario.trials, has_remarks)) return {};
    return fmt::format("      <system-out>{}</system-out>\n", findings);
  }
  const std::string_view element = status == Status::fail ? "failure" : status == Status::error ? "error" : "skipped";
  std::string_view type = to_string(status);
  std::string message = headline(scenario, scenario.status());
  if (scenario.is_unsafe()) {
    type = "unsafe";
  } else if (scenario.standing == Standing::regressed || status != scenario.status()) {
    type = to_string(*scenario.standing);
    if (status != scenario.status()) message = scenario.standing_reason;
  }
  return fmt::format("      <{0} message=\"{1}\"{2}>{3}</{0}>\n", element, escape(message),
                     element == "skipped" ? "" : fmt::format(R"( type="{}")", type), findings);
}

std::string test_case(const ScenarioRecord& scenario) {
  const std::string opening = fmt::format(R"(    <testcase name="{}" classname="sandlot" file="{}" time="{}")",
                                          escape(scenario.name), escape(scenario.file), seconds(scenario.elapsed()));
  const std::string content = case_properties(scenario) + outcome(scenario);
  return content.empty() ? opening + "/>\n" : fmt::format("{}>\n{}    </testcase>\n", opening, content);
}

std::string gap_case(const std::string& gap) {
  return fmt::format(
      "    <testcase name=\"{0}\" classname=\"sandlot.shards\" time=\"0\">\n"
      "      <error message=\"{0}\" type=\"incomplete\"/>\n    </testcase>\n",
      escape(gap));
}

std::string suite_properties(const RunRecord& run) {
  constexpr std::string_view indent = "      ";
  std::string all = property(indent, "version", "1") + property(indent, "status", to_string(run.status())) +
                    property(indent, "branch", run.source.branch) + property(indent, "commit", run.source.commit) +
                    property(indent, "baseline_missing", run.comparison.missing) +
                    property(indent, "unstored", run.unstored) +
                    property(indent, "isolated", run.isolated ? "true" : "false");
  for (const TestChange& change : run.comparison.changes) all += property(indent, "test_change", change.sentence());
  return "    <properties>\n" + all + "    </properties>\n";
}

}  // namespace

std::string junit(const RunRecord& run) {
  const auto count = [&](Status status) {
    return static_cast<std::size_t>(std::ranges::count(run.scenarios, status, shown_status));
  };
  const std::string totals =
      fmt::format(R"(name="sandlot" tests="{}" failures="{}" errors="{}" skipped="{}" time="{}")",
                  run.scenarios.size() + run.gaps.size(), count(Status::fail), count(Status::error) + run.gaps.size(),
                  count(Status::skip) + count(Status::known_issue), seconds(run.elapsed));
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
  xml += suite_properties(run);
  for (const std::string& gap : run.gaps) xml += gap_case(gap);
  for (const ScenarioRecord& scenario : run.scenarios) xml += test_case(scenario);
  if (const std::string heading = heading_text(run, {}); !heading.empty())
    xml += fmt::format("    <system-out>{}</system-out>\n", escape(heading));
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace sandlot::report
