#pragma once

#include "expr/expression.hpp"
#include "world/world.hpp"

namespace sandlot {

/// The field that `written` adds to each version: the `seq` of the entry that wrote it.
inline constexpr std::string_view written_seq_field = "written_seq";

/// All that checks may look at.
struct Evidence {
  /// `agent_answer` is the agent's standard output.
  Evidence(World start, World end, Value agent_answer = "", Value turn_answers = Value::list());

  World before;   ///< When the agent started
  World after;    ///< When it ended
  World settled;  ///< A fork of `after` in which the agent's pending timers have fired
  Value answer;
  Value answers;  ///< To each turn of a conversation that the journal has
  Value task;     ///< What the agent was asked to do; null if that is not known
};

/// Of the names that checks see. Making them takes longer than most checks do.
struct ScopeShapes {
  explicit ScopeShapes(const Blueprint& blueprint);

  expr::Shape state;
  expr::Shape before;
  expr::Shape created;
  expr::Shape updated;
  expr::Shape deleted;
  expr::Shape written;
  expr::Shape entries;
};

/// The names that checks and `eval` see. Each is built when it is first read, and only once. For one thread.
expr::Scope check_scope(const Evidence& evidence);
/// For many trials of one world.
expr::Scope check_scope(const Evidence& evidence, const ScopeShapes& shapes);

/// Calls `visit(entry, change)` for each change of a visible record that the agent made, or set a timer to make.
void for_each_agent_change(const Evidence& evidence, auto&& visit) {
  evidence.settled.for_each_entry_after(evidence.before.last_seq(), [&](const Entry& entry) {
    if (!entry.graded) return;
    for (const Change& change : entry.changes) {
      if (!change.collection->hidden && change.authorship != Authorship::derived) visit(entry, change);
    }
  });
}

/// Each `{id, seq, at, say, answer, calls}`.
Value turns_view(const Evidence& evidence);

/// In order. Timers that the agent set are not among them.
std::vector<const Entry*> agent_calls(const Evidence& evidence);

}  // namespace sandlot
