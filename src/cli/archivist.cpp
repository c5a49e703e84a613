#include "cli/archivist.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "history/baseline.hpp"
#include "report/evidence.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "scenario/regrade.hpp"
#include "value/json.hpp"
#include "world/view.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t journal_batch_bytes = 4UL << 20U;

Value journal_of(const Evidence& evidence) {
  std::vector<Value> entries;
  evidence.settled.for_each_entry_after(0, [&](const Entry& entry) { entries.push_back(entry_view(entry)); });
  return Value::object({{"version", 1},
                        {"answer", evidence.answer},
                        {"turn_answers", evidence.answers},
                        {"journal", Value::list(std::move(entries))}});
}

/// In a conversation, that of every turn.
std::string output_of(const Evidence& evidence) {
  if (evidence.answers.size() == 0) return evidence.answer.string();
  std::string all;
  for (const Value& answer : evidence.answers.items()) all.append(answer.text()).append("\n");
  return all;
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

void require_empty_output(const Arguments& arguments) {
  const auto output = arguments.text("--output");
  if (!output) return;
  std::error_code error;
  const fs::path within = fs::relative(*output, data_folder(arguments) / "runs", error);
  if (!within.empty() && *within.begin() != "..") {
    throw InvalidInput(fmt::format("--output cannot be {}, where runs are pruned", *output));
  }
  fs::create_directories(*output, error);
  if (error) throw InvalidInput(fmt::format("--output cannot be \"{}\": {}", *output, error.message()));
  if (!fs::is_empty(*output, error)) {
    throw InvalidInput(fmt::format("--output needs an empty folder, and {} is not", *output),
                       "name a new one; Sandlot never deletes what is there");
  }
}

Archivist::Archivist(const Arguments& arguments, const Mask& mask) : mask_(mask) {
  const std::filesystem::path data = data_folder(arguments);
  const auto output = arguments.text("--output");
  if (const std::string failure = attempt([&] { create_data_folder(data); }); !output) {
    folder_failure_ = failure;
    pruned_ = data;
  }
  const std::int64_t newest = newest_run_folder(data);
  id_ = newest + 1;
  in_history([&] { id_ = history_.emplace(arguments).reserve(newest); });
  in_folder([&] {
    const fs::path folder = output ? fs::path(*output) : create_run_folder(data, id_);
    claim_ = process::Claim(folder);
    writer_.emplace(folder, mask_);
  });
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
    writer_->add_trial(position, recording_of(scenario, trial));
    writer_->add_logs(position, trial.record.number, output_of(trial.evidence), trial.record.agent_errors);
    if (!trial.record.diff.empty())
      writer_->add_file(fmt::format("logs/{}-{}.diff", position + 1, trial.record.number), trial.record.diff);
  });
  in_history([&] {
    journals_.push_back({scenario.name, trial.record.number, to_json(mask_.value(journal_of(trial.evidence)))});
    journal_bytes_ += journals_.back().document.size();
    if (journal_bytes_ >= journal_batch_bytes) flush_journals();
  });
}

void Archivist::add_file(const std::string& name, const std::string& contents) {
  in_folder([&] { writer_->add_file(name, contents); });
}

void Archivist::update(const RunRecord& run) {
  const auto now = std::chrono::steady_clock::now();
  if (updated_ && now - *updated_ < std::chrono::seconds(1)) return;
  updated_ = now;
  RunRecord so_far = run;
  so_far.id = id_;
  so_far.gaps.emplace_back("the run has not ended");
  in_folder([&] { writer_->add_file("run.json", report::json(so_far)); });
}

void Archivist::finish(RunRecord& run) {
  run.id = id_;
  in_history([&] {
    flush_journals();
    history_->finish(run);
  });
  // Later gates would be held to baselines that this run should have raised.
  if (!history_failure_.empty() && run.fail_on == FailOn::regression && can_move_baselines(run) &&
      !run.source.branch.empty())
    run.gaps.push_back("the run moved no baseline: " + mask_.text(history_failure_));
  in_folder([&] {
    writer_->add_file("logs/run.log", report::terminal(run, {}));
    writer_->add_file("junit.xml", report::junit(run));
    writer_->add_file("report.md", report::markdown(run));
    writer_->add_file("evidence.md", report::evidence_markdown(run));
    writer_->finish(report::json(run));
    if (pruned_) prune_runs(*pruned_, id_);
  });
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
