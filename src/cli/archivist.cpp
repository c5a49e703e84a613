#include "cli/archivist.hpp"

#include <fmt/core.h>

#include <utility>

#include "catalog/dashboard.hpp"
#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "cli/warning.hpp"
#include "history/baseline.hpp"
#include "report/evidence.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "scenario/regrade.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t journal_batch_bytes = 4UL << 20U;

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

Archivist::Archivist(const Arguments& arguments, const Mask& mask, Folder folder)
    : mask_(mask), has_folder_(folder == Folder::written) {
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
    folder_ = output ? fs::path(*output) : create_run_folder(data, id_);
    claim_ = process::Claim(folder_);
    writer_.emplace(folder_, mask_);
  });
}

void Archivist::in_history(const std::function<void()>& action) {
  if (history_failure_.empty()) history_failure_ = attempt(action);
}

void Archivist::in_folder(const std::function<void()>& action) {
  if (has_folder_ && folder_failure_.empty()) folder_failure_ = attempt(action);
}

void Archivist::flush_journals() {
  if (!parts_.empty()) history_->add_parts(id_, std::exchange(parts_, {}));
  if (!journals_.empty()) history_->add_journals(id_, std::exchange(journals_, {}));
  journal_bytes_ = 0;
}

void Archivist::add(std::size_t position, const Scenario& scenario, const FinishedTrial& trial) {
  const StoredTrial recording = recording_of(scenario, trial);
  in_folder([&] {
    writer_->add_trial(position, recording);
    writer_->add_logs(position, trial.record.number, output_of(trial.evidence), trial.record.agent_errors);
    if (!trial.record.diff.empty())
      writer_->add_file(fmt::format("logs/{}-{}.diff", position + 1, trial.record.number), trial.record.diff);
  });
  add_trial(scenario.name, recording);
}

void Archivist::add_trial(const std::string& scenario, const StoredTrial& trial) {
  if (!history_failure_.empty()) return;
  PackedTrial packed = packer_.pack(trial);
  for (std::string& part : packed.parts) journal_bytes_ += parts_.emplace_back(std::move(part)).size();
  add_journal(scenario, trial.number, packed.journal);
}

void Archivist::add_journal(const std::string& scenario, std::int64_t trial, const Value& journal) {
  in_history([&] {
    journals_.push_back({scenario, trial, to_json(journal)});
    journal_bytes_ += journals_.back().document.size();
    if (journal_bytes_ >= journal_batch_bytes) flush_journals();
  });
}

void Archivist::add_file(const std::string& name, const std::string& contents) {
  in_folder([&] { writer_->add_file(name, contents); });
}

void Archivist::update(const RunRecord& run) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_update_) return;
  RunRecord so_far = run;
  so_far.id = id_;
  so_far.gaps.emplace_back("the run has not ended");
  in_folder([&] { writer_->add_file("run.json", report::json(so_far)); });
  // The report grows with the run, and must not come to take most of its time.
  const auto taken = std::chrono::steady_clock::now() - now;
  next_update_ = now + std::max<std::chrono::steady_clock::duration>(std::chrono::seconds(1), 20 * taken);
}

void Archivist::finish(RunRecord& run) {
  run.id = id_;
  run.unstored.clear();
  in_history([&] {
    flush_journals();
    history_->finish(run);
  });
  if (!history_failure_.empty())
    run.unstored = "The run was not stored in the history, and moved no baseline: " + mask_.text(history_failure_);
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
    if (pruned_) {
      prune_runs(*pruned_, id_);
    } else if (has_dashboard()) {
      writer_->add_file("report.html", html_report(run, whereabouts()));
    }
  });
  if (!history_failure_.empty() && (!has_folder_ || !folder_failure_.empty())) {
    run.id.reset();
    warn("the run was not stored: " + (has_folder_ ? folder_failure_ : history_failure_));
  } else if (!history_failure_.empty()) {
    warn("the run was not stored in the history, and moved no baseline: " + history_failure_);
  } else if (has_folder_ && !folder_failure_.empty()) {
    warn("the run's folder was not written: " + folder_failure_);
  }
}

Whereabouts Archivist::whereabouts() const {
  Whereabouts places;
  if (history_failure_.empty()) places = {history_, {id_}};
  if (writer_) places.folders = {folder_};
  return places;
}

}  // namespace sandlot::cli
