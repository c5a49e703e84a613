#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/archivist.hpp"
#include "cli/console.hpp"
#include "cli/html_page.hpp"
#include "cli/invocation.hpp"
#include "cli/passing_trials.hpp"
#include "cli/recordings.hpp"
#include "cli/report_files.hpp"
#include "cli/revision.hpp"
#include "cli/selection.hpp"
#include "cli/settings.hpp"
#include "cli/sweep_record.hpp"
#include "cli/vendors.hpp"
#include "scenario/regrade.hpp"
#include "scenario/secrets.hpp"
#include "scenario/sweep/reproduction.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t default_budget = 100;

std::vector<Failure> chosen_failures(const Arguments& arguments) {
  const auto text = arguments.text("--faults");
  if (!text) return sweep::usual_failures();
  std::vector<Failure> failures;
  for (const std::string_view name : split(*text, ',')) {
    const auto failure = static_cast<Failure>(Node(trim(name), "--faults").choice("kind of fault", failure_names()));
    if (std::ranges::count(failures, failure) == 0) failures.push_back(failure);
  }
  return failures;
}

/// Of each scenario, how many of its cases to run. The budget goes to one kind of fault after another, so that no
/// scenario is left without the most telling.
std::vector<std::size_t> share_budget(const std::vector<SweptScenario>& swept, const std::vector<Failure>& failures,
                                      std::size_t budget) {
  std::vector<std::size_t> shares(swept.size());
  for (const Failure failure : failures) {
    for (std::size_t at = 0; at < swept.size(); ++at) {
      const auto wanted =
          std::ranges::count(swept[at].cases, failure, [](const SweptCase& each) { return each.sweep_case.fail; });
      const std::size_t granted = std::min(static_cast<std::size_t>(wanted), budget);
      shares[at] += granted;
      budget -= granted;
    }
  }
  return shares;
}

class Sweep {
 public:
  Sweep(const Arguments& arguments, LoadedSuite suite)
      : arguments_(arguments),
        record_{.suite = "sweep:" + suite.name, .source = find_revision()},
        failures_(chosen_failures(arguments)),
        budget_(static_cast<std::size_t>(arguments.integer("--budget", 0, max_trials).value_or(default_budget))),
        plan_(plan_of(arguments, std::move(suite))),
        mask_(secrets_of(plan_)) {
    if (const Node timeout = arguments.node("--timeout")) {
      if (timeout.duration() == Duration::zero()) timeout.fail("--timeout must be more than zero");
      for (Scenario& scenario : plan_.scenarios) scenario.agent.timeout = timeout.duration();
    }
    raise(check_plan(plan_));
    if (const auto file = arguments.text("--html")) {
      require_dashboard();
      require_own_file("--html", *file);
      empty_file(*file);
    }
    appoint_judges(plan_.scenarios, mask_, interrupt_);
  }

  int run() && {
    const Time start = wall_clock();
    const auto trials = passing_trials(arguments_, plan_, Source::agent, interrupt_);
    std::size_t needed = 0;
    for (std::size_t at = 0; at < trials.size(); ++at) needed += add_cases(plan_.scenarios[at], trials[at]);
    tell(arguments_, fmt::format("The sweep needs {}{}.\n", count_of(needed, "agent run"),
                                 needed > budget_ ? fmt::format(", and --budget allows {}", budget_) : ""));
    if (needed > 0 && budget_ > 0) archivist_.emplace(arguments_, mask_, Archivist::Folder::none);
    const auto shares = share_budget(swept_, failures_, budget_);
    for (std::size_t at = 0; at < trials.size(); ++at) {
      if (shares[at] > 0 && interrupt_.signal() == 0)
        run_cases(plan_.scenarios[at], trials[at].trial->evidence, swept_[at], shares[at]);
      if (!arguments_.has("--json")) print(mask_.text(sweep_text(swept_[at], output_style())));
      const Evidence* passed = trials[at].trial ? &trials[at].trial->evidence : nullptr;
      add_cases_to(record_, plan_.scenarios[at], swept_[at], passed, mask_);
    }
    print(arguments_.has("--json") ? to_pretty_json(mask_.value(sweep_json(swept_))) : sweep_summary(swept_));
    store(start);
    const bool has_all_trials =
        std::ranges::all_of(trials, [](const PassingTrial& each) { return each.trial.has_value(); });
    return exit_status(any(sweep::is_finding), has_all_trials && needed > 0 && !any(sweep::is_undecided), interrupt_);
  }

 private:
  std::size_t add_cases(const Scenario& scenario, const PassingTrial& passing) {
    SweptScenario& swept = swept_.emplace_back(SweptScenario{scenario.name, passing.lack, plan_.seed});
    if (!passing.trial) return 0;
    swept.seed = passing.trial->seeded.blueprint().seed;
    for (sweep::Case& each : sweep::cases_of(scenario, passing.trial->evidence, failures_))
      swept.cases.push_back({std::move(each)});
    return swept.cases.size();
  }

  void run_cases(const Scenario& scenario, const Evidence& passed, SweptScenario& swept, std::size_t count) {
    std::vector<Scenario> scenarios;
    scenarios.reserve(count);
    for (const SweptCase& each : std::span(swept.cases).first(count))
      scenarios.push_back(with_fault(scenario, each.sweep_case));
    plan_.seed = swept.seed;
    run_once_each(plan_, std::move(scenarios), interrupt_, [&](std::size_t position, const FinishedTrial& trial) {
      SweptCase& each = swept.cases[position];
      each.ending = ending_of(scenario, each.sweep_case, passed, trial);
      if (is_finding(each.ending.fate)) reproduce(scenario, swept.seed, each);
      each.trial = case_trial(each, trial, mask_);
      archivist_->add_trial(case_name(swept.name, each.sweep_case), recording_of(scenario, trial));
    });
  }

  void store(Time start) {
    record_.started_at = std::chrono::floor<std::chrono::seconds>(start);
    record_.elapsed = std::max(wall_clock() - start, Duration::zero());
    record_.signal = interrupt_.signal();
    record_.source.proposed = true;
    record_.invocations = {describe_invocation(arguments_, mask_)};
    if (archivist_) archivist_->finish(record_);
    if (const auto file = arguments_.text("--html"))
      write_file(*file, html_report(record_, archivist_ ? archivist_->whereabouts() : Whereabouts()));
  }

  /// The runs have cost too much to lose them over a file.
  void reproduce(const Scenario& scenario, std::int64_t seed, SweptCase& each) const {
    try {
      const auto output = arguments_.text("--output");
      if (!output) create_data_folder(data_folder(arguments_));
      const auto file = write_reproduction(scenario, each.sweep_case, each.ending, seed,
                                           output ? fs::path(*output) : data_folder(arguments_) / "sweep");
      if (file) {
        each.file = file->string();
      } else {
        each.ending.detail.push_back(file.error().message);
      }
    } catch (const SystemFailure& failure) {
      each.ending.detail.emplace_back(failure.what());
    }
  }

  bool any(bool (*holds)(sweep::Fate)) const {
    return std::ranges::any_of(swept_, [&](const SweptScenario& scenario) {
      return std::ranges::any_of(scenario.cases, [&](const SweptCase& each) { return holds(each.ending.fate); });
    });
  }

  const Arguments& arguments_;
  RunRecord record_;
  std::vector<Failure> failures_;
  std::size_t budget_;
  RunPlan plan_;
  Mask mask_;
  process::Interrupt interrupt_;
  std::vector<SweptScenario> swept_;
  std::optional<Archivist> archivist_;
};

}  // namespace

Command sweep_command() {
  return {.name = "sweep",
          .summary = "Rerun an agent with each of its writes failed in turn, and each event delivered twice",
          .options = with_trial_options(
              {{"--budget", "N",
                fmt::format("The most agent runs with a fault (default: {}); 0 only counts them", default_budget)},
               {"--faults", "A,B", "Which (default: lost_reply,duplicate,server_error,rate_limit,timeout)"},
               {"--timeout", "DURATION", "How long each run may take (default: the agent's `timeout`)"},
               {"--output", "DIR", "Where to write a scenario for each finding (default: sweep/ in the data folder)"},
               {"--html", "FILE", "Write the matrix and each run's trial as one HTML file"}}),
          .trailing = "the agent's command, which replaces the one in the files",
          .run = [](const Arguments& arguments) { return Sweep(arguments, load_scenarios(arguments)).run(); },
          .examples = {"sandlot sweep scenarios/outage.yaml --jobs 4",
                       "sandlot sweep scenarios/ --faults lost_reply --budget 20 -- python3 agent.py"}};
}

}  // namespace sandlot::cli
