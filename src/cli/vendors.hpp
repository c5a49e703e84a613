#pragma once

#include <optional>
#include <string>
#include <vector>

#include "integrations/anthropic.hpp"
#include "process/interrupt.hpp"
#include "scenario/scenario.hpp"
#include "value/mask.hpp"

/// The settings of the real services that Sandlot calls.
namespace sandlot::cli {

/// SANDLOT_ and this name, or else the name alone. Only for a feature that is on: the common name may be the user's
/// own.
std::optional<std::string> vendor_setting(const std::string& common_name);

/// Nothing if it is unset. Throws InvalidInput for anything but true, false, 1 or 0.
std::optional<bool> switch_setting(const char* name);

/// With SANDLOT_HTTP_TIMEOUT in place of `timeout`, if it is set. Throws InvalidInput.
net::OutboundTerms outbound_terms(Duration timeout, const process::Interrupt& interrupt);

/// Nothing without a key. Throws InvalidInput.
std::optional<integrations::Model> configured_model(const process::Interrupt& interrupt);

/// Gives each scenario that has a `judge` check a model to ask, if there is one. `interrupt` must outlive the trials.
void appoint_judges(std::vector<Scenario>& scenarios, const Mask& mask, const process::Interrupt& interrupt);

}  // namespace sandlot::cli
