#include "history/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "base/text.hpp"

namespace sandlot {
namespace {

/// Why a report is not of the same run as the first; empty if it is.
std::string misfit(const RunRecord& first, const RunRecord& other) {
  if (!other.shard) return "it was not run with --shard";
  if (other.shard->count != first.shard->count)
    return fmt::format("it is one of {} shards, not of {}", other.shard->count, first.shard->count);
  if (other.source.commit != first.source.commit) return "it is of another commit";
  if (other.source.proposed != first.source.proposed || other.source.branch != first.source.branch)
    return "it is of another branch";
  if (other.shard->digest != first.shard->digest) return "it had other scenarios or options";
  return {};
}

void absorb(RunRecord& whole, RunRecord part) {
  for (ScenarioRecord& scenario : part.scenarios) {
    if (std::ranges::find(whole.scenarios, scenario.name, &ScenarioRecord::name) == whole.scenarios.end())
      whole.scenarios.push_back(std::move(scenario));
  }
  whole.signal = std::max(whole.signal, part.signal);
  whole.elapsed = std::max(whole.elapsed, part.elapsed);
  whole.started_at = std::min(whole.started_at, part.started_at);
  whole.fail_on = std::min(whole.fail_on, part.fail_on);
  whole.proxied = whole.proxied && part.proxied;
  whole.isolated = whole.isolated && part.isolated;
  whole.invocations.insert(whole.invocations.end(), part.invocations.begin(), part.invocations.end());
  whole.gaps.insert(whole.gaps.end(), part.gaps.begin(), part.gaps.end());
  if (whole.comparison.missing.empty()) whole.comparison.missing = part.comparison.missing;
  if (whole.unstored.empty()) whole.unstored = part.unstored;
  std::vector<TestChange>& changes = whole.comparison.changes;
  for (const TestChange& change : part.comparison.changes) {
    if (std::ranges::find(changes, change.sentence(), &TestChange::sentence) == changes.end())
      changes.push_back(change);
  }
  std::ranges::stable_sort(changes, {}, &TestChange::kind);
}

/// Puts the scenarios in the suite's order, and tells which are not there.
void settle(RunRecord& whole, const Shard& shard) {
  std::vector<ScenarioRecord> ordered;
  std::map<std::int64_t, std::vector<std::string>> absent;
  for (std::size_t at = 0; at < shard.scenarios.size(); ++at) {
    const std::string& name = shard.scenarios[at];
    const auto found = std::ranges::find(whole.scenarios, name, &ScenarioRecord::name);
    if (found == whole.scenarios.end()) {
      absent[static_cast<std::int64_t>(at) % shard.count + 1].push_back(name);
      continue;
    }
    if (found->baseline)
      std::erase_if(whole.comparison.others, [&](const Baseline& other) { return other.scenario == name; });
    ordered.push_back(std::move(*found));
    whole.scenarios.erase(found);
  }
  whole.scenarios.insert(whole.scenarios.begin(), ordered.begin(), ordered.end());
  for (const auto& [index, names] : absent) {
    whole.gaps.push_back(
        fmt::format("shard {}/{} is missing, with {}", index, shard.count, abbreviate(join(names, ", "), 300)));
  }
}

}  // namespace

RunRecord merge_shards(std::vector<NamedReport> reports) {
  std::ranges::stable_partition(reports, [](const NamedReport& report) { return report.run.shard.has_value(); });
  const NamedReport& first = reports.front();
  RunRecord whole = first.run;
  std::map<std::int64_t, std::string> seen;
  if (first.run.shard) seen.emplace(first.run.shard->index, first.name);
  for (std::size_t at = 1; at < reports.size(); ++at) {
    auto& [name, run] = reports[at];
    if (const std::string why = misfit(first.run, run); !why.empty()) {
      whole.gaps.push_back(fmt::format("{} does not belong with {}: {}", name, first.name, why));
    } else if (const auto [twin, is_new] = seen.emplace(run.shard->index, name); !is_new) {
      whole.gaps.push_back(fmt::format("{} and {} are both shard {}", twin->second, name, twin->first));
    } else {
      absorb(whole, std::move(run));
    }
  }
  if (reports.size() > 1) whole.id.reset();
  if (first.run.shard) settle(whole, *first.run.shard);
  whole.shard.reset();
  return whole;
}

}  // namespace sandlot
