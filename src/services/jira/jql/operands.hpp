#pragma once

#include <string>
#include <string_view>

#include "services/jira/jql/plan.hpp"

namespace sandlot::jira::jql {

/// Turns what a clause compares its field with into values like those of `Subject::read`, with null for EMPTY. What is
/// wrong is noted in the plan, and gives no value.
struct OperandReader {
  const Scope& scope;
  Plan& plan;
  const Subject& subject;
  std::string_view field;  ///< As it was written

  Values read(const Operand& operand) const;
};

/// Whether it is a list, or a function that gives one.
bool is_list(const Operand& operand);

}  // namespace sandlot::jira::jql
