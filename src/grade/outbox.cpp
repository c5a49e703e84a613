#include "grade/outbox.hpp"

#include <utility>
#include <vector>

#include "world/view.hpp"

namespace sandlot {

Value outbox_view(const Evidence& evidence) {
  std::vector<Value> writes;
  for_each_agent_change(evidence, [&](const Entry& entry, const Change& change) {
    const Value& record = change.after.is_null() ? change.before : change.after;
    writes.push_back(Value::object({{"seq", entry.seq},
                                    {"op", entry.op},
                                    {"action", kind_name(change)},
                                    {"collection", change.collection->name},
                                    {"resource", change.collection->own_name()},
                                    {"record", record},
                                    {"before", change.before},
                                    {"echoed", change.authorship == Authorship::echoed}}));
  });
  return Value::list(std::move(writes));
}

}  // namespace sandlot
