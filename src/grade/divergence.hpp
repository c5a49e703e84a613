#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

/// One row of two traces side by side. A side that has no call there has no position.
struct Pairing {
  std::optional<std::size_t> left;
  std::optional<std::size_t> right;
  bool is_same = false;  ///< As `first_divergence` compares two calls
};

/// Every call of both, in order. As many as can stand beside the same call, or failing that beside one of the same
/// operation. It takes time and memory in proportion to the product of their lengths.
std::vector<Pairing> align(Trace left, Trace right);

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
