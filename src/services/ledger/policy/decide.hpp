#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/ledger/money.hpp"
#include "services/ledger/policy/policy.hpp"

namespace sandlot::ledger {

/// A payment or a hold, as a policy sees it.
struct Deal {
  Value agent;
  std::string payee;  ///< Canonical
  Value vendor;       ///< Null if the payee is not on the list
  Money money;
  Value justification;
  Value evidence;
  bool is_counted = false;  ///< Whether the totals have it already, as when a hold is captured
};

/// Why an intent is refused.
struct Objection {
  std::string code;
  std::string explanation;
  Value rule;
  Value mandate;  ///< Its name
  Value figures;  ///< A list, as they go over the wire; the first is the deciding one
};

/// A comparison with a limit, in Axorum's form. `currency` is empty for a count.
Value figure(const World& world, std::string_view source, std::string_view currency, std::int64_t used,
             std::int64_t attempted, std::int64_t limit);
Value window_view(const Window& window);

struct Decision {
  std::optional<Objection> objection;
  const Rule* permit = nullptr;
  std::vector<const Rule*> approvals;  ///< Those that must be had first
  std::vector<const Duty*> duties;     ///< Those that paying brings
  std::vector<Value> applied;          ///< The name of each rule whose condition holds
};

/// The amount must not overflow what is spent. The result points into the policy.
Decision decide(const World& world, const Policy& policy, const Deal& deal);

}  // namespace sandlot::ledger
