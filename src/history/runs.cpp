#include "history/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/files.hpp"
#include "base/text.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;

/// One above this would take more room than all the rest of a trial, hundreds of times over in a generated suite.
constexpr std::size_t max_inline_description_bytes = std::size_t{512} << 10U;

constexpr const char* report_file = "run.json";
constexpr const char* unfinished_mark = ".unfinished";

fs::path run_folder(const fs::path& data, std::int64_t id) { return data / "runs" / std::to_string(id); }
fs::path trial_file(const fs::path& run, std::size_t scenario, std::int64_t trial) {
  return run / "trials" / fmt::format("{}-{}.json", scenario + 1, trial);
}

bool is_finished(const fs::path& run) {
  std::error_code error;
  return fs::exists(run / report_file, error) && !fs::exists(run / unfinished_mark, error);
}

/// The newest first.
std::vector<std::int64_t> run_ids(const fs::path& data) {
  std::vector<std::int64_t> ids;
  std::error_code error;
  for (fs::directory_iterator at(data / "runs", error); !error && at != fs::directory_iterator(); at.increment(error)) {
    const std::string name = at->path().filename().string();
    int id = 0;
    std::from_chars(name.data(), name.data() + name.size(), id);
    if (id > 0 && std::to_string(id) == name) ids.push_back(id);
  }
  std::ranges::sort(ids, std::greater());
  return ids;
}

std::vector<std::int64_t> finished_run_ids(const fs::path& data) {
  auto ids = run_ids(data);
  std::erase_if(ids, [&](std::int64_t id) { return !is_finished(run_folder(data, id)); });
  return ids;
}

std::int64_t choose_run(const fs::path& data, std::optional<std::int64_t> wanted) {
  const auto ids = finished_run_ids(data);
  if (ids.empty()) throw InvalidInput(fmt::format("no run is stored in {}", data.string()), "`sandlot run` stores one");
  if (!wanted) return ids.front();
  if (std::ranges::find(ids, *wanted) != ids.end()) return *wanted;
  std::vector<std::string> names;
  std::ranges::transform(ids, std::back_inserter(names), [](std::int64_t id) { return std::to_string(id); });
  throw InvalidInput(fmt::format("there is no run {} in {}", *wanted, data.string()),
                     fmt::format("the newest {} are kept: {}", kept_runs, join(names, ", ")));
}

std::size_t choose_scenario(const Value& scenarios, const std::optional<std::string>& wanted) {
  std::vector<std::string> names;
  for (const Value& scenario : scenarios.items()) names.push_back(scenario["name"].string());
  if (wanted) return Node(*wanted, "--scenario").choice("scenario", names);
  if (names.size() != 1)
    throw InvalidInput("this run has several scenarios", "choose one with --scenario: " + join(names, ", "));
  return 0;
}

std::int64_t choose_trial(const Value& scenario, std::optional<std::int64_t> wanted) {
  const auto trials = scenario["trials"].items();
  const auto fits = [&](const Value& trial) { return wanted ? trial["trial"] == *wanted : trial["status"] != "pass"; };
  if (const auto found = std::ranges::find_if(trials, fits); found != trials.end()) return (*found)["trial"].integer();
  if (!wanted && !trials.empty()) return trials.front()["trial"].integer();
  throw InvalidInput(
      fmt::format("scenario \"{}\" has no trial {} in this run", scenario["name"].text(), wanted.value_or(1)),
      count_of(trials.size(), "trial") + " finished");
}

}  // namespace

std::int64_t newest_run_folder(const fs::path& data) {
  const auto ids = run_ids(data);
  return ids.empty() ? 0 : ids.front();
}

fs::path create_run_folder(const fs::path& data, std::int64_t id) {
  fs::path folder = run_folder(data, id);
  std::error_code error;
  if (!fs::create_directories(folder, error) && !error) error = std::make_error_code(std::errc::file_exists);
  if (error) throw SystemFailure(fmt::format("cannot write {}: {}", folder.string(), error.message()));
  return folder;
}

std::vector<fs::path> unfinished_run_folders(const fs::path& data) {
  std::vector<fs::path> folders;
  for (const std::int64_t id : run_ids(data)) {
    if (!is_finished(run_folder(data, id))) folders.push_back(run_folder(data, id));
  }
  return folders;
}

void prune_runs(const fs::path& data, std::int64_t spared) {
  const auto ids = finished_run_ids(data);
  std::error_code left_for_next_time;
  for (std::size_t at = kept_runs; at < ids.size(); ++at) {
    if (ids[at] != spared) fs::remove_all(run_folder(data, ids[at]), left_for_next_time);
  }
}

RunWriter::RunWriter(fs::path folder, const Mask& mask) : folder_(std::move(folder)), mask_(mask), recorder_(mask) {
  add_file(unfinished_mark, "");
}

void RunWriter::add_file(std::string_view name, std::string_view contents) const {
  write_file(folder_ / name, contents);
}

void RunWriter::add_logs(std::size_t scenario, std::int64_t number, std::string_view output,
                         std::string_view errors) const {
  for (const auto& [stream, text] : {std::pair("stdout", output), std::pair("stderr", errors)}) {
    if (!text.empty()) add_file(fmt::format("logs/{}-{}.{}.log", scenario + 1, number, stream), mask_.text(text));
  }
}

Value RunWriter::keep_description(const Value& description) {
  const auto known = std::ranges::find_if(kept_, [&](const auto& each) { return each.first.shares(description); });
  if (known != kept_.end()) return known->second;
  Value stand_in = description;
  if (to_json(description).size() > max_inline_description_bytes) {
    stand_in = kept_.size() + 1;
    const Value content = mask_.value(description);
    write_file(
        shared_description_file(folder_, stand_in.integer()),
        to_json(Value::object({{"version", 1}, {"masked", !content.shares(description)}, {"content", content}})));
  }
  return kept_.emplace_back(description, std::move(stand_in)).second;
}

void RunWriter::add_trial(std::size_t scenario, const StoredTrial& trial) {
  write_file(trial_file(folder_, scenario, trial.number),
             recorder_.text(trial, [this](const Value& description) { return keep_description(description); }));
}

void RunWriter::finish(std::string_view json_report) const {
  add_file(report_file, json_report);
  std::error_code error;
  fs::remove(folder_ / unfinished_mark, error);
}

fs::path find_run_folder(const fs::path& data, std::optional<std::int64_t> id) {
  return run_folder(data, choose_run(data, id));
}

std::vector<fs::path> trial_files(const fs::path& folder, const TrialChoice& choice) {
  const Value scenarios = read_stored(folder / report_file).value()["scenarios"];
  const std::size_t chosen = choice.scenario ? choose_scenario(scenarios, choice.scenario) : 0;
  std::vector<fs::path> files;
  for (std::size_t at = 0; at < scenarios.items().size(); ++at) {
    for (const Value& trial : scenarios.items()[at]["trials"].items()) {
      if ((!choice.scenario || at == chosen) && (!choice.trial || trial["trial"] == *choice.trial))
        files.push_back(trial_file(folder, at, trial["trial"].integer()));
    }
  }
  return files;
}

std::vector<fs::path> passed_trial_files(const fs::path& data, std::string_view scenario) {
  std::vector<fs::path> files;
  for (const std::int64_t id : finished_run_ids(data)) {
    const Value scenarios = read_stored(run_folder(data, id) / report_file).value()["scenarios"];
    for (std::size_t at = 0; at < scenarios.items().size(); ++at) {
      const Value& each = scenarios.items()[at];
      for (const Value& trial : each["trials"].items()) {
        if (each["name"].text() == scenario && trial["status"] == "pass")
          files.push_back(trial_file(run_folder(data, id), at, trial["trial"].integer()));
      }
    }
  }
  return files;
}

StoredTrial load_trial(const fs::path& folder, const TrialChoice& choice) {
  const Value scenarios = read_stored(folder / report_file).value()["scenarios"];
  if (std::error_code error; fs::is_directory(folder / "results", error)) {
    throw InvalidInput(fmt::format("{} is a lifecycle run, which has no world to evaluate over", folder.string()),
                       "its snapshots/ folder has the state after each phase");
  }
  const std::size_t scenario = choose_scenario(scenarios, choice.scenario);
  return read_recording(trial_file(folder, scenario, choose_trial(scenarios.items()[scenario], choice.trial)));
}

}  // namespace sandlot
