#include "cli/html_report.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "cli/html_page.hpp"
#include "grade/record_json.hpp"
#include "history/runs.hpp"
#include "history/trial_document.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

constexpr std::size_t most_trials = 200;
/// No trial is added once the file's trials take this much.
constexpr std::size_t trial_bytes = 16UL << 20U;
constexpr DocumentBudget failure_replies{.calls = 1000, .bytes = 2UL << 20U};
constexpr DocumentBudget pass_replies{.calls = 200, .bytes = 200'000};

/// Finds journals and their parts. What is not there, or cannot be reached, is null.
class Finder {
 public:
  explicit Finder(const Whereabouts& whereabouts) : whereabouts_(whereabouts) {}

  Value journal(const std::string& scenario, std::int64_t trial) {
    for (const std::int64_t run : whereabouts_.runs) {
      run_ = run;
      Value found = attempt([&] { return whereabouts_.history->journal(run, scenario, trial); });
      if (!found.is_null() && (found["omitted"].is_null() || whereabouts_.folders.empty())) return found;
    }
    for (const std::filesystem::path& folder : whereabouts_.folders) {
      Value found = attempt([&] { return pack(load_trial(folder, {scenario, trial})); });
      if (!found.is_null()) return found;
    }
    return {};
  }

  /// Of the journal that was found last.
  Value part(const std::string& hash) {
    if (const auto own = parts_.find(hash); own != parts_.end()) return own->second;
    return whereabouts_.history ? attempt([&] { return whereabouts_.history->part(run_, hash); }) : Value();
  }

 private:
  static Value attempt(const std::function<Value()>& find) {
    try {
      return find();
    } catch (const InvalidInput&) {
      return {};
    } catch (const SystemFailure&) {
      return {};
    }
  }

  Value pack(const StoredTrial& trial) {
    const PackedTrial packed = packer_.pack(trial);
    for (const std::string& part : packed.parts)
      parts_[part_hash(part)] = parse_json(part, journal_nesting).value_or(Value());
    return packed.journal;
  }

  const Whereabouts& whereabouts_;
  std::int64_t run_ = 0;
  Mask mask_;  ///< A recording is masked already
  TrialPacker packer_{mask_};
  std::map<std::string, Value> parts_;
};

struct Candidate {
  const ScenarioRecord* scenario = nullptr;
  TrialRecord* trial = nullptr;
  std::size_t place = 0;  ///< Among its scenario's trials that ended alike
};

/// Each scenario's first failure, then each one's first pass, then their second failures and so on.
std::vector<Candidate> by_interest(RunRecord& run) {
  std::vector<Candidate> candidates;
  for (ScenarioRecord& scenario : run.scenarios) {
    std::map<std::pair<Status, bool>, std::size_t> seen;
    for (TrialRecord& trial : scenario.trials)
      candidates.push_back({&scenario, &trial, seen[{trial.status, trial.unsafe}]++});
  }
  std::ranges::stable_sort(candidates, {}, [](const Candidate& each) {
    return std::tuple(each.place > 0, each.trial->status == Status::pass, each.place, !each.trial->unsafe);
  });
  return candidates;
}

/// Leaves its checks and its problems.
void abridge(TrialRecord& trial) {
  trial.trace.clear();
  trial.effects.clear();
  trial.turns.clear();
  trial.answer.clear();
  trial.agent_errors.clear();
  trial.diff.clear();
}

}  // namespace

std::string html_report(const RunRecord& run, const Whereabouts& whereabouts) {
  Finder finder(whereabouts);
  TrialUnpacker unpacker([&](const std::string& hash) { return finder.part(hash); });
  RunRecord shown = run;
  std::vector<Value> documents;
  Value records = Value::object();
  std::size_t bytes = 0;
  for (const auto& [scenario, trial, place] : by_interest(shown)) {
    if (documents.size() == most_trials || bytes >= trial_bytes) {
      abridge(*trial);
      continue;
    }
    const Value document = trial_document(*scenario, *trial, finder.journal(scenario->name, trial->number), unpacker,
                                          trial->status == Status::pass ? pass_replies : failure_replies);
    for (const auto& [hash, part] : document["records"].members()) {
      if (records.find(hash.text()) != nullptr) continue;
      records = records.with(hash.text(), part);
      bytes += to_json(part).size();
    }
    bytes += to_json(documents.emplace_back(document.without("records"))).size();
  }
  return html_page(Value::object({{"version", 1},
                                  {"report", record_value(shown)},
                                  {"trials", Value::list(std::move(documents))},
                                  {"records", records}}));
}

}  // namespace sandlot::cli
