#pragma once

#include <string>
#include <string_view>

#include "scenario/generate/spelling.hpp"
#include "world/collection.hpp"

/// Pieces of the checks that a sweep and an audit write.
namespace sandlot {

/// `created.slack.messages`
inline std::string cel_collection(std::string_view variable, const Collection& collection) {
  return generate::cel_field(generate::cel_field(variable, collection.service_name()), collection.own_name());
}

/// The agent's calls of an operation that were carried out, and that meet any further condition on `c`.
inline std::string cel_applied_calls(const Value& op, const std::string& condition = {}) {
  return "calls.filter(c, c.op == " + generate::in_cel(op) + " && c.applied" +
         (condition.empty() ? "" : " && " + condition) + ")";
}

}  // namespace sandlot
