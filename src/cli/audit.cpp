#include "scenario/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/passing_trials.hpp"
#include "cli/recordings.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

using audit::Report;
using audit::Survivor;

constexpr std::size_t shown_per_suggestion = 3;

struct Audited {
  std::string scenario;
  std::string source;
  std::vector<std::string> set_aside;
  Report report;

  std::size_t mutations() const { return report.caught + report.harmless + report.survivors.size(); }
};

/// Those that one suggestion would catch stand together.
std::string survivors_text(std::vector<Survivor> survivors, Style style) {
  std::string text;
  while (!survivors.empty()) {
    const std::string suggestion = survivors.front().suggestion;
    std::size_t count = 0;
    for (const Survivor& each : survivors) {
      if (each.suggestion != suggestion || ++count > shown_per_suggestion) continue;
      text += fmt::format("  {} {}\n", style.yellow(replace_all(audit::to_string(each.kind), "_", " ") + ":"),
                          printable(each.description));
    }
    if (count > shown_per_suggestion) text += fmt::format("  and {} more\n", count - shown_per_suggestion);
    text += suggestion.empty() ? "      no simple check tells these from the trial\n"
                               : fmt::format("      {} {}\n", style.dim("add"), printable(suggestion));
    std::erase_if(survivors, [&](const Survivor& each) { return each.suggestion == suggestion; });
  }
  return text;
}

std::string names_text(std::string_view lead, const std::vector<std::string>& names, Style style) {
  if (names.empty()) return {};
  return style.dim(printable(fmt::format("  {}: \"{}\"", lead, join(names, "\", \"")))) + "\n";
}

std::string audited_text(const Audited& audited, Style style) {
  const Report& report = audited.report;
  const std::string name = style.bold(printable(audited.scenario));
  if (!report.obstacle.empty()) return fmt::format("{} {}\n{}", style.yellow("ERROR"), name, report.obstacle);
  const std::string figures = fmt::format(
      "{}: {} caught, {} harmless, {} survived{}", count_of(audited.mutations(), "mutation"), report.caught,
      report.harmless, report.survivors.size(), audited.source.empty() ? "" : "; of " + printable(audited.source));
  return fmt::format("{} {}  {}\n{}{}{}", report.survivors.empty() ? style.green("PASS ") : style.red("FAIL "), name,
                     style.dim(figures), survivors_text(report.survivors, style),
                     names_text("no mutation failed", report.idle_checks, style),
                     names_text("left out, as they need a model or a command", audited.set_aside, style));
}

Value or_null(std::string_view text) { return text.empty() ? Value() : Value(text); }

Value audited_json(const Audited& audited) {
  const Report& report = audited.report;
  std::vector<Value> survivors;
  survivors.reserve(report.survivors.size());
  for (const Survivor& each : report.survivors) {
    survivors.push_back(Value::object({{"kind", audit::to_string(each.kind)},
                                       {"seq", each.seq != 0 ? Value(each.seq) : Value()},
                                       {"description", each.description},
                                       {"suggestion", or_null(each.suggestion)}}));
  }
  return Value::object({{"name", audited.scenario},
                        {"status", !report.obstacle.empty() ? "error"
                                   : survivors.empty()      ? "pass"
                                                            : "fail"},
                        {"problem", or_null(trim(report.obstacle))},
                        {"trial", or_null(audited.source)},
                        {"mutations", audited.mutations()},
                        {"caught", report.caught},
                        {"harmless", report.harmless},
                        {"survivors", Value::list(survivors)},
                        {"checks_never_failed", Value::list_of(report.idle_checks)},
                        {"checks_left_out", Value::list_of(audited.set_aside)}});
}

int run(const Arguments& arguments) {
  RunPlan plan = plan_of(arguments, load_scenarios(arguments));
  std::vector<Audited> all;
  all.reserve(plan.scenarios.size());
  for (Scenario& scenario : plan.scenarios)
    all.push_back({.scenario = scenario.name, .set_aside = audit::set_aside_unauditable(scenario)});
  const process::Interrupt interrupt;
  const bool names_trial = !arguments.trailing.empty() || arguments.has("--seed");
  const auto trials = passing_trials(arguments, plan, names_trial ? Source::agent : Source::stored_runs, interrupt);
  std::vector<Value> documents;
  std::size_t survivors = 0;
  std::size_t errors = 0;
  for (std::size_t at = 0; at < all.size(); ++at) {
    Audited& audited = all[at];
    Report& report = audited.report;
    audited.source = trials[at].source;
    if (trials[at].trial) report = audit::audit_trial(plan.scenarios[at], *trials[at].trial, interrupt);
    report.obstacle = report.obstacle.empty() ? trials[at].lack : "  " + printable(report.obstacle) + "\n";
    survivors += report.survivors.size();
    if (!report.obstacle.empty()) ++errors;
    documents.push_back(audited_json(audited));
    if (!arguments.has("--json")) print(environment_mask().text(audited_text(audited, output_style())));
  }
  const Value json = Value::object({{"version", 1}, {"scenarios", Value::list(std::move(documents))}});
  print(arguments.has("--json")
            ? to_pretty_json(environment_mask().value(json))
            : fmt::format("\n{} audited, {} survived{}\n", count_of(all.size() - errors, "scenario"),
                          count_of(survivors, "mutation"), errors > 0 ? fmt::format(", {} not audited", errors) : ""));
  return exit_status(survivors > 0, errors == 0 && !all.empty(), interrupt);
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .summary = "Test scenarios' checks: spoil a trial that passed, and list what they let through",
          .options = with_trial_options({}),
          .trailing = "the command of an agent that passes, to run once in place of a stored trial",
          .run = run,
          .examples = {"sandlot audit scenarios/", "sandlot audit scenarios/ --from recordings/",
                       "sandlot audit library:slack -- python3 agent.py"}};
}

}  // namespace sandlot::cli
