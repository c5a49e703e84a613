#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "grade/record.hpp"

/// Where two trials went different ways.
namespace sandlot {

using Trace = std::span<const CallRecord>;

/// Positions in two traces. One that is past the end says that the trial made no further call.
struct Divergence {
  std::size_t left = 0;
  std::size_t right = 0;

  bool operator==(const Divergence&) const = default;
};

/// Writes must match one for one. Between two writes, reads may come in any order and any number of times; a read may
/// pass a write only if it got the same reply.
std::optional<Divergence> first_divergence(Trace left, Trace right);

/// One trial, as a text names it.
struct Side {
  std::string_view name;
  Trace trace;
};

/// Lines on the first divergence, and on the first write and operation that differ if those come later. Empty if there
/// is none.
std::string divergence_text(const Side& left, const Side& right);

/// `slack.chat.postMessage {channel: "C1"} → ok`, printable.
std::string call_text(const CallRecord& call);

/// An unsafe one, or else one that failed, or else an error. Null if all passed.
const TrialRecord* worst_trial(const ScenarioRecord& scenario);

/// Lines on where the worst trial's calls first left those of the baseline's passing trial, and on how the two ended.
/// Empty if there is nothing to compare.
std::string first_difference(const ScenarioRecord& scenario);
/// The same, but empty unless the scenario has regressed.
std::string regression_difference(const ScenarioRecord& scenario);

}  // namespace sandlot
