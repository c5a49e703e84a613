#include "cli/run_reporter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "grade/record_json.hpp"
#include "history/part_store.hpp"
#include "value/json.hpp"

// The file is {version, source, servers: {URL: {after, runs: {"ID STARTED_AT": {copy, done}}}}}. A copy's id is written
// down before anything is stored under it, so an upload that was cut off is taken up again and not made anew.

namespace sandlot::cli {
namespace {

constexpr std::size_t source_bytes = 16;
constexpr auto pause_after_refusal = std::chrono::seconds{30};

Value read_progress(const std::filesystem::path& file) {
  if (std::error_code error; !std::filesystem::exists(file, error))
    return Value::object(
        {{"version", 1}, {"source", to_hex(random_bytes(source_bytes))}, {"servers", Value::object()}});
  const Node document = load_document(file);
  require_version_1(document);
  document.require("source").text();
  for (const Node& server : document.require("servers").members()) {
    server.require("after").integer(0, max_run_id);
    for (const Node& run : server.require("runs").members()) run.require("copy").integer(1, max_run_id);
  }
  return document.value();
}

/// A database that was made anew gives the same ids again.
std::string key_of(std::int64_t run, const Value& entry) {
  return fmt::format("{} {}", run, entry["started_at"].text());
}

}  // namespace

RunReporter::RunReporter(Database local, const ControlClient& team, std::filesystem::path file)
    : local_(std::move(local)), team_(team), history_(team), file_(std::move(file)), progress_(read_progress(file_)) {
  const std::vector<Value> newest = RunStore(local_).entries({.limit = 1});
  const std::int64_t highest = newest.empty() ? 0 : newest.front()["run"].integer();
  if (own_progress().is_null() || own_progress()["after"].integer() > highest) keep("after", highest);
}

void RunReporter::keep(std::string_view key, Value value) {
  const Value own = own_progress().is_null() ? Value::object({{"runs", Value::object()}}) : own_progress();
  Value next = progress_.with("servers", progress_["servers"].with(team_.url(), own.with(key, std::move(value))));
  write_file(file_, to_pretty_json(next), Readers::owner);
  progress_ = std::move(next);
}

/// The oldest first, as baselines must meet them.
std::vector<Value> RunReporter::new_entries() const {
  std::vector<Value> entries;
  for (RunFilter filter; filter.before > 0;) {
    const std::vector<Value> page = RunStore(local_).entries(filter);
    filter.before = 0;
    for (const Value& entry : page) {
      const std::int64_t id = entry["run"].integer();
      filter.before = id > own_progress()["after"].integer() ? id : 0;
      if (filter.before == 0) break;
      if (!own_progress()["runs"][key_of(id, entry)]["done"].is_true()) entries.push_back(entry);
    }
  }
  std::ranges::reverse(entries);
  return entries;
}

void RunReporter::report(const std::function<void(std::int64_t, const InvalidInput&)>& refused) {
  for (const Value& entry : new_entries()) {
    const std::int64_t id = entry["run"].integer();
    const std::string key = key_of(id, entry);
    if (paused_until_.contains(key) && wall_clock() < paused_until_[key]) continue;
    try {
      if (auto run = RunStore(local_).record(id)) copy(*std::move(run), key);
    } catch (const Refused& refusal) {
      if (refusal.concerns_key()) throw;
      paused_until_[key] = wall_clock() + pause_after_refusal;
      refused(id, refusal);
    }
  }
}

bool RunReporter::is_there(const RunRecord& run) const {
  try {
    return record_value(history_.run(*run.id)) == record_value(run);
  } catch (const Refused& refusal) {
    if (refusal.status != 404) throw;
    return false;
  }
}

void RunReporter::copy(RunRecord run, const std::string& key) {
  const auto note = [&](std::int64_t copy, bool is_done) {
    keep("runs", own_progress()["runs"].with(key, Value::object({{"copy", copy}, {"done", is_done}})));
  };
  std::int64_t id = own_progress()["runs"][key]["copy"].integer();
  // The server may have this very database, and each copy would then be copied in its turn.
  if (id == 0 && is_there(run)) {
    note(*run.id, true);
    return;
  }
  if (id == 0) note(id = history_.reserve(0), false);
  try {
    copy_trials(run, id);
    run.id = id;
    history_.finish(run);
  } catch (const Refused& refusal) {
    if (refusal.status == 404) keep("runs", own_progress()["runs"].without(key));
    if (refusal.status != 409) throw;  // Which says that it was finished, though the receipt was lost
  }
  note(id, true);
}

void RunReporter::copy_trials(const RunRecord& run, std::int64_t to) const {
  const PartStore parts(local_);
  for (const std::string& hash : parts.hashes(*run.id)) {
    if (const auto part = parts.find(*run.id, hash)) history_.add_parts(to, {&*part, 1});
  }
  for (const ScenarioRecord& scenario : run.scenarios) {
    std::vector<TrialJournal> journals;
    for (const TrialRecord& trial : scenario.trials) {
      if (auto document = RunStore(local_).journal(*run.id, scenario.name, trial.number))
        journals.push_back({scenario.name, trial.number, *std::move(document)});
    }
    history_.add_journals(to, journals);
  }
}

}  // namespace sandlot::cli
