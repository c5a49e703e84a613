#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "lifecycle/cases.hpp"
#include "lifecycle/machine.hpp"

namespace sandlot::lifecycle {

struct Plan {
  const Specs& specs;
  std::vector<Case> cases;
  Result<process::Backend> backend;  ///< Without one, no case reaches a verdict
  std::optional<std::filesystem::path> repo;
  std::size_t jobs = 1;
};

/// Hears of each case in the plan's order, even of one that a signal cut short, and never from two threads at once.
using Observer = std::function<void(const ScenarioRecord&, const Transcript&)>;

/// Prepares the tool, of which `preparation` gets the log, and plays every case.
void run_cases(const Plan& plan, const process::Interrupt& interrupt, Transcript& preparation,
               const Observer& observer);

}  // namespace sandlot::lifecycle
