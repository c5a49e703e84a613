#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grade/aliases.hpp"
#include "grade/record.hpp"

/// What a trial did and what came of it, in terms that can be held against another trial's.
namespace sandlot {

/// How many calls, and how many effects, a trial's record has at most.
inline constexpr std::size_t traced_calls = 200;

/// The agent's first calls, in brief.
std::vector<CallRecord> trace_of(const Evidence& evidence, const Aliases& aliases, std::size_t limit);

/// Whether the change is one that its caller asked for, of a record that checks see.
inline bool is_deliberate(const Change& change) {
  return !change.collection->hidden && change.authorship == Authorship::direct;
}

/// How one record ended up otherwise than it began.
struct NetChange {
  Change change;
  std::string label;  ///< Empty for a new record
  Value content;      ///< Free of ids: all of a new record, and the fields that an edit changed

  /// `created slack.messages {channel_name: "incidents", text: "Hi"}`
  std::string line() const;
  bool operator==(const NetChange& other) const;
};

/// In the order of their first changes. What services derive by themselves is left out.
std::vector<NetChange> net_changes(const Evidence& evidence, const Aliases& aliases);

/// Fills in the record's `trace` and `effects`.
void add_trace(TrialRecord& trial, const Evidence& evidence, const Aliases& aliases);

/// What is left of `these` once each of `those` has taken one that is equal.
std::vector<NetChange> surplus(std::vector<NetChange> these, const std::vector<NetChange>& those);
std::vector<std::string> surplus(std::vector<std::string> these, const std::vector<std::string>& those);

}  // namespace sandlot
