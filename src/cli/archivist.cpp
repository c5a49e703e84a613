#include "cli/archivist.hpp"

#include <utility>

#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "report/json.hpp"
#include "value/json.hpp"
#include "world/view.hpp"

namespace sandlot::cli {
namespace {

constexpr std::size_t journal_batch_bytes = 4UL << 20U;

Value journal_of(const Evidence& evidence) {
  std::vector<Value> entries;
  evidence.settled.for_each_entry_after(0, [&](const Entry& entry) { entries.push_back(entry_view(entry)); });
  return Value::object({{"version", 1},
                        {"answer", evidence.answer},
                        {"turn_answers", evidence.answers},
                        {"journal", Value::list(std::move(entries))}});
}

/// Why it failed; empty if it did not.
std::string attempt(const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (const SystemFailure& failure) {
    return failure.what();
  } catch (const InvalidInput& refusal) {
    return refusal.what();
  }
}

void warn(const std::string& message) {
  print_error(render({.message = message, .severity = Diagnostic::Severity::warning}, error_style()));
}

}  // namespace

Archivist::Archivist(const Arguments& arguments) {
  const std::filesystem::path data = data_folder(arguments);
  in_folder([&] { create_data_folder(data); });
  const std::int64_t newest = newest_run_folder(data);
  id_ = newest + 1;
  in_history([&] { id_ = history_.emplace(arguments).reserve(newest); });
  in_folder([&] { writer_.emplace(data, id_); });
}

void Archivist::in_history(const std::function<void()>& action) {
  if (history_failure_.empty()) history_failure_ = attempt(action);
}

void Archivist::in_folder(const std::function<void()>& action) {
  if (folder_failure_.empty()) folder_failure_ = attempt(action);
}

void Archivist::flush_journals() {
  if (!journals_.empty()) history_->add_journals(id_, std::exchange(journals_, {}));
  journal_bytes_ = 0;
}

void Archivist::add(std::size_t position, const Scenario& scenario, const FinishedTrial& trial) {
  in_folder([&] {
    writer_->add_trial(position, trial.record.number, {trial.seeded, trial.evidence, scenario.criteria.definitions},
                       scenario.world.services);
  });
  in_history([&] {
    journals_.push_back({scenario.name, trial.record.number, to_json(journal_of(trial.evidence))});
    journal_bytes_ += journals_.back().document.size();
    if (journal_bytes_ >= journal_batch_bytes) flush_journals();
  });
}

void Archivist::finish(RunRecord& run) {
  run.id = id_;
  in_history([&] {
    flush_journals();
    history_->finish(run);
  });
  in_folder([&] { writer_->finish(report::json(run)); });
  if (!history_failure_.empty() && !folder_failure_.empty()) {
    run.id.reset();
    warn("the run was not stored: " + folder_failure_);
  } else if (!history_failure_.empty()) {
    warn("the run was not stored in the history, and moved no baseline: " + history_failure_);
  } else if (!folder_failure_.empty()) {
    warn("the run's folder was not written: " + folder_failure_);
  }
}

}  // namespace sandlot::cli
