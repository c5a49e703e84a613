#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/blueprint.hpp"
#include "world/call.hpp"
#include "world/journal.hpp"

/// `Entry::circumstances`: from a call to the journal, and back.
namespace sandlot {

/// The member of a call's notes for a credential that the service's `admit` checks by itself. It is never journaled.
inline constexpr std::string_view credential_note = "credential";

/// As they are stored, in the order of the enumeration.
const std::vector<std::string>& reason_names();

/// What the entry's other fields do not say of the call; null if nothing. `args` are the entry's.
Value circumstances_of(const Call& call, const Value& args);
/// With a refusal that the call is to meet again before anything else happens to it.
Value with_rejection(const Value& circumstances, const Refusal& refusal);

/// The call behind a `call` or `step` entry. Nothing if the world has no such service or operation.
std::optional<Call> call_behind(const Entry& entry, const Blueprint& blueprint);

/// The row of a service's table that the entry names; null if there is none.
const Operation* operation_of(const Entry& entry, const Blueprint& blueprint);

}  // namespace sandlot
