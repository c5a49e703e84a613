#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grade/record.hpp"
#include "lifecycle/spec.hpp"

namespace sandlot::lifecycle {

/// Every scenario of a lifecycle run has this tag.
inline constexpr const char* lifecycle_tag = "lifecycle";

/// One scenario of a run. It points into the specs.
struct Case {
  enum class Kind : std::uint8_t { installation, universal_uninstall, catalog };

  Kind kind = Kind::installation;
  Scope scope = Scope::user;
  std::vector<const Installation*> own;     ///< One, but for a universal uninstall
  std::vector<const Installation*> others;  ///< The same targets in the other scope
  ScenarioRecord record;                    ///< Without a trial, a `path` or a baseline
};

/// Each target in each scope and variant, a universal uninstall for each scope, and the catalog check.
std::vector<Case> all_cases(const Specs& specs);

/// Whether a run of these targets, or of all if there are none, and of these scopes has the case.
bool is_selected(const Case& each, const std::vector<std::string>& targets, const std::vector<Scope>& scopes);

/// What a case will run and expect.
std::string plan_text(const Case& each, const Specs& specs);
Value plan_value(const Case& each, const Specs& specs);

}  // namespace sandlot::lifecycle
