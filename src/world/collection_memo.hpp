#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "world/collection.hpp"

namespace sandlot {

/// Whether the two have the same keys, and records under them that are `alike`. Quick if they share their nodes.
bool records_match(const Records& left, const Records& right, auto alike) {
  bool same = left.size() == right.size();
  if (!same) return false;
  left.for_each_unshared(right, [&](const Value&, const Value* mine, const Value* theirs) {
    same = same && mine != nullptr && theirs != nullptr && std::invoke(alike, *mine, *theirs);
  });
  return same;
}

/// What was last worked out from each collection's records. The trials of a run share most of theirs. For one thread.
template <typename Outcome>
class CollectionMemo {
 public:
  /// Null unless something was kept for these very records.
  const Outcome* find(const Collection& collection, const Records& records) const {
    const auto found = kept_.find(collection.name);
    if (found == kept_.end() || !records_match(found->second.first, records, &Value::shares)) return nullptr;
    return &found->second.second;
  }

  const Outcome& keep(const Collection& collection, Records records, Outcome outcome) {
    return kept_.insert_or_assign(collection.name, std::pair(std::move(records), std::move(outcome)))
        .first->second.second;
  }

 private:
  std::map<std::string, std::pair<Records, Outcome>> kept_;
};

}  // namespace sandlot
