#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "world/world.hpp"

/// Runs a journal again. Its causes (calls, steps, moves of the clock) are made anew; what they set off (timers,
/// events) has to follow by itself.
namespace sandlot {

/// Whether a timer or an event made this entry of the world's journal.
bool is_consequence(const World& recorded, const Entry& entry);

struct Reenactment {
  World world;
  std::string reply;  ///< The body, if the cause was a call
};

/// Brings a cause about in this world. What came from outside without a call, such as a failed delivery, is journaled
/// as it was. The world stays as it is if it has no such operation.
Reenactment reenact(const World& world, const Entry& cause);

/// The first entry that came out otherwise.
struct Discrepancy {
  std::shared_ptr<const Entry> recorded;
  std::shared_ptr<const Entry> replayed;  ///< Null if nothing happened
  std::string aspect;                     ///< "the reply", "slack.messages \"C1 17\": text" and so on
  Value was;
  Value is;  ///< For the reply, of which a journal has only a hash, its new body alone
};

struct ReplayTerms {
  std::int64_t until = 0;  ///< The last entry to compare; at most the recording's last
  /// Secrets were masked after the replies were hashed, so a reply that holds a mask cannot be compared.
  bool is_masked = false;
  /// Earlier states of the recorded world, in order. The stretches between them run side by side.
  std::span<const World> milestones;
};

/// `seeded` is the recorded world before its first entry. Nothing if all came out the same.
std::optional<Discrepancy> replay(const World& seeded, const World& recorded, const ReplayTerms& terms);

}  // namespace sandlot
