#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/time.hpp"
#include "value/persistent_map.hpp"
#include "value/value.hpp"
#include "world/collection.hpp"
#include "world/refusal.hpp"

namespace sandlot {

/// One thing that happened in a world. Its strings are Values, which are null where they do not apply.
struct Entry {
  enum class Kind : std::uint8_t {
    call,     ///< From a client
    step,     ///< A scripted call
    timer,    ///< Something that a service did when its time came
    control,  ///< Time was advanced or a fault was added
    turn,     ///< Something was said to the agent in a conversation
  };

  std::int64_t seq = 0;  ///< From 1
  Time at;
  Kind kind = Kind::call;
  bool graded = false;   ///< The agent's doing, at once or through a timer
  bool applied = false;  ///< The handler ran to its end, whether or not the caller heard back
  std::optional<Reason> refused;
  int status = 0;  ///< Of the reply; 0 if none was sent
  Duration waited{};
  std::uint64_t reply_hash = 0;
  Value actor;
  Value op;
  Value args;
  Value id;      ///< A step's
  Value error;   ///< The vendor's code
  Value detail;  ///< What lies behind the error
  Value fault;
  Value tool;  ///< The MCP tool's name
  /// What else it takes to make the call again, such as a credential's own scopes. Null if the rest is enough.
  Value circumstances;
  std::vector<Change> changes;

  /// Whether the caller was told of a success.
  bool ok() const { return applied && (kind != Kind::call || status != 0); }
};

/// Entries by `seq`.
using Journal = PersistentMap<std::int64_t, std::shared_ptr<const Entry>>;

}  // namespace sandlot
