#pragma once

#include <string>
#include <utility>
#include <vector>

#include "expr/expression.hpp"
#include "grade/record.hpp"
#include "grade/scope.hpp"

/// Adds lines to a check's `detail`, so that a failure can be understood without running it again.
namespace sandlot {

/// One line: `call 4: slack.chat.postMessage {channel: "C1", text: "Hi"} → not_in_channel`.
std::string describe_entry(const Entry& entry);

/// `{a: 1, b: "x"}`, with each value cut short on its own so that a long one hides no other.
std::string brief_members(const Value& object);

/// The values that decided an expression, each record with the calls that made, edited or deleted it. Of a long text,
/// the part is shown that holds one of `sought`.
void explain_findings(CheckRecord& check, const std::vector<expr::Finding>& findings,
                      const std::vector<expr::Literal>& sought, const Evidence& evidence);

/// The agent's calls that did not succeed. False if there are none.
bool explain_refusals(CheckRecord& check, const Evidence& evidence);

/// The agent's last calls.
void explain_calls(CheckRecord& check, const Evidence& evidence);

void explain_changes(CheckRecord& check, const std::vector<std::pair<const Entry*, const Change*>>& changes);

}  // namespace sandlot
