#include "history/runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/files.hpp"
#include "base/text.hpp"
#include "catalog/registry.hpp"
#include "services/openapi/description.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;

/// A stored trial wraps what the agent sent, which may itself be as deep as any JSON is allowed to be.
constexpr std::size_t stored_nesting = 3 * max_nesting;
constexpr std::size_t max_stored_bytes = std::size_t{4} << 30U;

constexpr const char* report_file = "run.json";
constexpr const char* unfinished_mark = ".unfinished";

fs::path run_folder(const fs::path& data, std::int64_t id) { return data / "runs" / std::to_string(id); }
fs::path trial_file(const fs::path& run, std::size_t scenario, std::int64_t trial) {
  return run / "trials" / fmt::format("{}-{}.json", scenario + 1, trial);
}

fs::path shared_file(const fs::path& run, std::string_view folder, std::size_t number) {
  return run / folder / fmt::format("{}.json", number);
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

Node read_stored(const fs::path& file) {
  const auto text = read_file(file, max_stored_bytes);
  if (!text) throw InvalidInput(text.error().message);
  auto parsed = parse_json(*text, stored_nesting);
  if (!parsed) throw InvalidInput(fmt::format("{} is damaged: {}", file.string(), parsed.error().message));
  Node document(*std::move(parsed), file.string());
  require_version_1(document);
  return document;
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

/// `files` has the numbers of its description and its section.
std::shared_ptr<const Service> restore_service(const fs::path& run, const Node& files) {
  const auto read = [&](std::string_view folder, std::string_view key) {
    const auto number = static_cast<std::size_t>(files.require(key).integer(1, std::numeric_limits<int>::max()));
    return read_stored(shared_file(run, folder, number)).require("content");
  };
  Descriptions descriptions;
  const SharedDescription description = descriptions.from_document(read("descriptions", "description"), std::nullopt);
  return descriptions.service(files.key().text(), description, read("sections", "section"));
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

RunWriter::RunWriter(fs::path folder, const Mask& mask) : folder_(std::move(folder)), mask_(mask) {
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

std::size_t RunWriter::keep_once(std::string_view folder, const void* owner, const Value& content) {
  const auto [kept, is_new] = kept_.emplace(owner, kept_.size() + 1);
  if (is_new) {
    write_file(shared_file(folder_, folder, kept->second),
               to_json(Value::object({{"version", 1}, {"content", mask_.value(content)}})));
  }
  return kept->second;
}

void RunWriter::add_trial(std::size_t scenario, std::int64_t number, const StoredTrial& trial,
                          const std::vector<ServiceDefinition>& services) {
  std::vector<Member> described;
  for (const ServiceDefinition& each : services) {
    if (!each.description) continue;
    const std::size_t description = keep_once("descriptions", each.description.get(), each.description->bundle);
    const std::size_t section = keep_once("sections", each.service.get(), section_settings(each));
    described.push_back({each.service->name, Value::object({{"description", description}, {"section", section}})});
  }
  std::vector<Member> definitions;
  definitions.reserve(trial.definitions.size());
  for (const auto& [name, expression] : trial.definitions) definitions.push_back({name, expression.source()});
  const Value document = Value::object({{"version", 1},
                                        {"let", Value::object(std::move(definitions))},
                                        {"described", Value::object(std::move(described))},
                                        {"answer", trial.evidence.answer},
                                        {"turn_answers", trial.evidence.answers},
                                        {"task", trial.evidence.task},
                                        {"agent_started_after", trial.evidence.before.last_seq()},
                                        {"world", archive_world(trial.seeded, trial.evidence.after)}});
  write_file(trial_file(folder_, scenario, number), to_json(mask_.value(document)));
}

void RunWriter::finish(std::string_view json_report) const {
  add_file(report_file, json_report);
  std::error_code error;
  fs::remove(folder_ / unfinished_mark, error);
}

fs::path find_run_folder(const fs::path& data, std::optional<std::int64_t> id) {
  return run_folder(data, choose_run(data, id));
}

StoredTrial load_trial(const fs::path& folder, const TrialChoice& choice) {
  const Value scenarios = read_stored(folder / report_file).value()["scenarios"];
  if (std::error_code error; fs::is_directory(folder / "results", error)) {
    throw InvalidInput(fmt::format("{} is a lifecycle run, which has no world to evaluate over", folder.string()),
                       "its snapshots/ folder has the state after each phase");
  }
  const std::size_t scenario = choose_scenario(scenarios, choice.scenario);
  const Node stored =
      read_stored(trial_file(folder, scenario, choose_trial(scenarios.items()[scenario], choice.trial)));

  const auto find_service = [&](std::string_view name) {
    const Node files = stored["described"][name];
    return files ? restore_service(folder, files) : find_builtin_service(name);
  };
  const auto [seeded, latest] = restore_world(stored.require("world"), find_service);
  const World before = rebuild(seeded, latest, stored.require("agent_started_after").integer(0, latest.last_seq()));
  StoredTrial trial{seeded, {before, latest, stored.require("answer").text(), stored["turn_answers"].value()}};
  trial.evidence.task = stored["task"].value();
  for (const Node& definition : stored["let"].members()) {
    const auto expression = expr::Expression::parse(definition.text());
    if (!expression) definition.fail(expression.error().message);
    trial.definitions.push_back({definition.key().text(), *expression});
  }
  return trial;
}

}  // namespace sandlot
