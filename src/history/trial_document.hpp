#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "grade/record.hpp"
#include "history/packed_trial.hpp"

/// What the dashboard and an HTML report show of a trial beside its record. docs/dashboard.md lists its members. All
/// that a journal lacks is worked out here, when someone asks.
namespace sandlot {

/// How much a document brings along, of what can also be asked for by itself.
struct DocumentBudget {
  /// Of the first replies. Those that checks cite come beside them.
  std::size_t calls = 0;
  std::size_t bytes = 0;
  /// A longer journal has null for its leaks, which take several times as long to find as all the rest.
  std::int64_t entries_for_leaks = std::numeric_limits<std::int64_t>::max();
};

/// `journal` is null if none was stored. One that cannot be unpacked costs only what needs its world.
Value trial_document(const ScenarioRecord& scenario, const TrialRecord& trial, const Value& journal,
                     TrialUnpacker& unpacker, DocumentBudget budget);

/// The reply to an entry of `recorded`: `{text, bytes}`, or `{missing}` with a sentence. `earlier` is that world at any
/// moment before the entry.
Value reply_at(const World& earlier, const World& recorded, std::int64_t seq);

/// The same, as one of a document's `replies`. Throws InvalidInput if the journal cannot be unpacked.
Value trial_reply(const Value& journal, TrialUnpacker& unpacker, std::int64_t seq);

/// A document's `leaks`. Throws likewise.
Value trial_leaks(const Value& journal, TrialUnpacker& unpacker);

}  // namespace sandlot
