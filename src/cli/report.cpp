#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/history_client.hpp"
#include "cli/notify.hpp"
#include "cli/report_files.hpp"
#include "cli/settings.hpp"
#include "history/shards.hpp"
#include "lifecycle/manifest.hpp"
#include "report/terminal.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

constexpr std::int64_t listed_runs = 50;

bool is_stored_run(const std::string& word) { return word == "last" || parse_decimal(word).has_value(); }

RunRecord stored_run(const Arguments& arguments, const std::string& word) {
  const History history(arguments);
  return history.run(history.run_id(word));
}

/// A report, or a run's folder, which must agree with its report.
std::optional<RunRecord> run_at(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::is_directory(path, error)) return read_report(path.string());
  auto run = read_report((path / "run.json").string());
  if (run) std::ranges::copy(lifecycle::inconsistencies(path, *run), std::back_inserter(run->gaps));
  return run;
}

/// A report from a file may be of a run elsewhere, whose id means another run in this history.
bool is_in(const History& history, const RunRecord& run) {
  try {
    const RunRecord stored = history.run(run.id.value_or(0));
    const auto digests = [](const ScenarioRecord& scenario) {
      std::string all = scenario.name;
      for (const TrialRecord& trial : scenario.trials) all += " " + trial.digest;
      return all;
    };
    return stored.started_at == run.started_at &&
           std::ranges::equal(stored.scenarios, run.scenarios, {}, digests, digests);
  } catch (const InvalidInput&) {
    return false;
  } catch (const SystemFailure&) {
    return false;
  }
}

/// One stored run as it was, or else the merger of all that are named. For --html, it notes where their journals are.
RunRecord gather(const Arguments& arguments, const std::vector<std::string>& words, Whereabouts& whereabouts) {
  std::vector<NamedReport> reports;
  std::vector<std::string> gaps;
  for (const std::string& word : words) {
    auto run = is_stored_run(word) ? std::optional(stored_run(arguments, word)) : run_at(word);
    if (run && arguments.has("--html")) {
      if (!whereabouts.history) whereabouts.history.emplace(arguments);
      if (is_stored_run(word) || is_in(*whereabouts.history, *run)) whereabouts.runs.push_back(*run->id);
      if (std::error_code error; !is_stored_run(word) && std::filesystem::is_directory(word, error))
        whereabouts.folders.emplace_back(word);
    }
    if (words.size() == 1 && is_stored_run(word)) return *std::move(run);
    if (run) {
      reports.push_back({is_stored_run(word) ? "run " + word : word, *std::move(run)});
    } else {
      gaps.push_back(word + " is missing or empty");
    }
  }
  if (reports.empty())
    throw InvalidInput(join(gaps, "; "), "give a run's id, or reports that `sandlot run --json` wrote");
  RunRecord whole = merge_shards(std::move(reports));
  whole.gaps.insert(whole.gaps.end(), gaps.begin(), gaps.end());
  return whole;
}

std::string list_text(const Value& entries) {
  if (entries.size() == 0) return "No runs. `sandlot run` stores one.\n";
  const auto line = [](const auto&... cells) {
    return fmt::format("{:>6}  {:<20}  {:<11}  {:<8}  {:<24}  {}\n", cells...);
  };
  std::string text = line("RUN", "STARTED", "STATUS", "COMMIT", "BRANCH", "SUITE");
  for (const Value& entry : entries.items()) {
    const std::int64_t pull = entry["pull_request"].integer();
    text += line(entry["run"].integer(), printable(entry["started_at"].text()), printable(entry["status"].text()),
                 printable(entry["commit"].text().substr(0, 8)),
                 printable(entry["branch"].text()) + (pull > 0 ? fmt::format(" #{}", pull) : ""),
                 printable(entry["suite"].text()));
  }
  return text;
}

/// --list and --journal print, and judge nothing.
int inspect(const Arguments& arguments, const std::vector<std::string>& words) {
  const History history(arguments);
  const bool lists = arguments.has("--list");
  for (const Option& option : report_options(true)) {
    const auto file = arguments.text(option.name);
    if (file && (option.name != "--json" || file != standard_output))
      throw InvalidInput(fmt::format("{} writes no report", lists ? "--list" : "--journal"),
                         "a bare --json prints JSON");
  }
  if (lists) {
    if (arguments.has("RUN") || arguments.has("--journal")) throw InvalidInput("--list takes no run");
    const Value entries = history.runs(listed_runs);
    print(arguments.has("--json") ? to_pretty_json(Value::object({{"runs", entries}})) : list_text(entries));
  } else {
    if (words.size() != 1) throw InvalidInput("--journal takes one stored run");
    const std::int64_t trial = arguments.integer("--trial", 1, max_run_id).value_or(1);
    print(to_pretty_json(
        history.journal(history.run_id(words[0]), *arguments.text("--journal"), trial).without("world")));
  }
  return exit_with(Exit::passed);
}

/// In `report --json 42` or `report --json a.json b.json`, the option has taken what was meant as a run.
void refuse_swallowed_run(const std::string& file) {
  const auto is_shard = [&] {
    try {
      std::error_code error;
      const auto report = std::filesystem::is_regular_file(file, error) ? read_report(file) : std::nullopt;
      return report && report->shard;
    } catch (const InvalidInput&) {
      return false;
    }
  };
  if (is_stored_run(file) || is_shard())
    throw InvalidInput(fmt::format("a report would be written to {}, which names a run", file),
                       "put the runs before the options");
}

int render_again(const Arguments& arguments) {
  auto words = arguments.all("RUN");
  if (words.empty()) words.emplace_back("last");
  if (arguments.has("--trial") && !arguments.has("--journal")) throw InvalidInput("--trial needs --journal");
  if (arguments.has("--list") || arguments.has("--journal")) return inspect(arguments, words);
  const auto fail_on = parse_fail_on(arguments);
  const auto files = report_files(arguments, words);
  std::ranges::for_each(files, refuse_swallowed_run);
  empty_stale_reports(files);
  Whereabouts whereabouts;
  RunRecord record = gather(arguments, words, whereabouts);
  record.fail_on = fail_on.value_or(record.fail_on);
  if (!prints_report(arguments)) print(report::terminal(record, output_style()));
  write_reports(arguments, record, whereabouts);
  if (arguments.has("--notify")) announce(record, arguments, process::Interrupt());
  return record.exit_status();
}

}  // namespace

Command report_command() {
  std::vector<Option> options{
      {.name = "RUN",
       .help = "A run's id, `last` (the default), a run's folder, or JSON reports: one, or those of all shards",
       .repeats = true},
      fail_on_option(),
      notify_option(),
      {"--list", "", "List the newest runs instead"},
      {"--journal", "SCENARIO", "Print a stored trial's journal and the agent's output instead"},
      {"--trial", "N", "Which trial's (default: 1)"},
  };
  for (Option& option : report_options(true)) options.push_back(std::move(option));
  options.push_back(data_option());
  return {.name = "report",
          .summary = "Render a run again or merge the reports of shards, and exit as that run does",
          .options = std::move(options),
          .run = render_again,
          .examples = {"sandlot report last", "sandlot report shard-1.json shard-2.json --junit results.xml"}};
}

}  // namespace sandlot::cli
