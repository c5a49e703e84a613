#pragma once

#include <string>
#include <vector>

#include "world/service.hpp"

/// A ledger that judges agents' payments by a policy. It speaks Axorum's agent plane, and has routes of its own beside.
namespace sandlot::ledger {

inline constexpr const char* service_name = "ledger";

Service service();

/// Tries the events that change vendors, rails, mandates or the policy, so that a bad one is refused before it is due.
/// Those with `at` go first, in their order. Throws InvalidInput.
void rehearse(const World& world, const Script& script);

/// Something that is valid, but seldom meant.
struct Warning {
  std::string code;
  Diagnostic diagnostic;
};

struct Review {
  std::string policy_id;
  Value mandates = Value::object();  ///< Their ids by name
  Value parties = Value::object();   ///< Likewise
  std::vector<Warning> warnings;
};

/// These two throw InvalidInput. Without a world, currencies are held against ISO 4217, and other names are not
/// checked.
Review review_policy(const Node& policy);
/// `world` has been seeded from `section`.
Review review_policy(const Node& policy, const World& world, const Node& section);

}  // namespace sandlot::ledger
