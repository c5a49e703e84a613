#include "lifecycle/runner.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include "history/gate.hpp"
#include "lifecycle/phases.hpp"

namespace sandlot::lifecycle {

void run_cases(const Plan& plan, const process::Interrupt& interrupt, Transcript& preparation,
               const Observer& observer) {
  std::optional<PreparedTool> tool;
  std::string obstacle;
  try {
    if (plan.backend) {
      tool.emplace(plan.specs.tool, *plan.backend, interrupt, plan.repo, preparation);
    } else {
      obstacle = "nothing was run, because it cannot be isolated: " + plan.backend.error().message;
    }
  } catch (const SystemFailure& failure) {
    obstacle = std::string("the tool could not be prepared: ") + failure.what();
  } catch (const Interrupted&) {
    obstacle = "interrupted";
  }

  const Design design{.scenarios = plan.cases.size()};
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::map<std::size_t, std::pair<ScenarioRecord, Transcript>> waiting;
  std::size_t reported = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < plan.cases.size(); at = next++) {
      ScenarioRecord record = plan.cases[at].record;
      Transcript transcript;
      if (!record.skip && interrupt.signal() == 0) {
        auto trial = tool ? play(plan.cases[at], plan.specs, *tool, transcript) : TrialRecord{.problems = {obstacle}};
        if (trial) record.trials.push_back(*std::move(trial));
      }
      judge(record, design);
      const std::scoped_lock lock(mutex);
      waiting.emplace(at, std::pair(std::move(record), std::move(transcript)));
      for (; waiting.contains(reported); waiting.erase(reported++)) std::apply(observer, waiting.at(reported));
    }
  };
  std::vector<std::future<void>> workers(std::min(plan.jobs, plan.cases.size()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

}  // namespace sandlot::lifecycle
