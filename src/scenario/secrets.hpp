#pragma once

#include "grade/record.hpp"
#include "scenario/runner.hpp"
#include "value/mask.hpp"

/// Keeps the caller's secrets, and whatever looks like a token, out of what a run stores and prints.
namespace sandlot {

/// Those of the plan's environment, but for a value that a scenario itself holds, such as PROJECT_KEY=incidents-eu.
/// That is part of the test, and masking it would break the agent's calls.
Variables secrets_of(const RunPlan& plan);

/// These mask prose. Names and digests stay, as baselines are found by them.
void mask_texts(TrialRecord& trial, const Mask& mask);
void mask_texts(Fingerprint& fingerprint, const Mask& mask);

}  // namespace sandlot
