#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grade/scope.hpp"
#include "scenario/scenario.hpp"
#include "server/proxy/border.hpp"

/// What the proxy means for a scenario's checks.
namespace sandlot {

/// Refuses a check that compares a refused host with what can never be one. Throws InvalidInput.
void check_refused_hosts(const Scenario& scenario);

/// Whether a check is about refused hosts, and so could only pass without the proxy.
bool needs_proxy(const Scenario& scenario);

/// A sentence on the hosts that the proxy refused; empty if there were none.
std::string refusals_remark(const Evidence& evidence);

/// A sentence on the likely cause, if an isolated agent's standard error tells of a host that it could not find.
std::string bypass_remark(std::string_view errors, bool has_proxy);

/// Why a check may have missed a vendor's address that became a placeholder; empty if none may.
std::string address_doubt(const Scenario& scenario, const Evidence& evidence,
                          const std::vector<server::GivenAddress>& given);

}  // namespace sandlot
