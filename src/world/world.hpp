#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "world/blueprint.hpp"
#include "world/collection.hpp"
#include "world/journal.hpp"

namespace sandlot {

/// Every service's records, the clock, timers, faults and the journal, as one immutable value. A copy is a snapshot or
/// a fork, costs three pointers, and may be read on any thread. New worlds come from a Transaction.
class World {
 public:
  /// A world with no records, at the blueprint's start.
  explicit World(std::shared_ptr<const Blueprint> blueprint) : blueprint_(std::move(blueprint)) {}

  const Blueprint& blueprint() const { return *blueprint_; }
  Time now() const;

  /// Null if there is no such record.
  Value find(const Collection& collection, std::string_view key) const;
  Records records(const Collection& collection) const;
  /// The same records under the keys of one of the collection's indexes.
  Records index(const Collection& collection, std::string_view index_name) const;

  const Journal& journal() const { return journal_; }
  std::int64_t last_seq() const { return static_cast<std::int64_t>(journal_.size()); }
  /// Calls `visit(entry)` for each entry after `seq`, in order.
  void for_each_entry_after(std::int64_t seq, auto&& visit) const {
    journal_.ascend(seq + 1, [&](std::int64_t, const std::shared_ptr<const Entry>& entry) {
      visit(*entry);
      return true;
    });
  }

  /// About how much memory the journal and its records take. It is held against the blueprint's `max_bytes`.
  std::size_t bytes() const { return bytes_; }

  /// This world with records put in place as they are, and nothing journaled.
  [[nodiscard]] World with_records(const std::vector<Change>& changes) const;
  /// This world after an entry that was made from it: the changes are applied, and no handler runs.
  [[nodiscard]] World replay(std::shared_ptr<const Entry> entry) const&;
  [[nodiscard]] World replay(std::shared_ptr<const Entry> entry) &&;
  /// The same records and journal under another blueprint, which must have all of this one's services.
  [[nodiscard]] World with_blueprint(std::shared_ptr<const Blueprint> blueprint) const;

 private:
  friend class Transaction;

  struct Table;
  class Tables;

  const Table* find_table(const Collection& collection) const;
  void apply(const Change& change);
  void append(std::shared_ptr<const Entry> entry);

  std::shared_ptr<const Blueprint> blueprint_;
  std::shared_ptr<Tables> tables_;  ///< Changed in place only while no other world shares it
  Journal journal_;
  std::size_t bytes_ = 0;
};

/// `later` as it was just after entry `seq`, rebuilt from an earlier state of the same world. `seq` must lie between
/// the two.
World rebuild(World earlier, const World& later, std::int64_t seq);

}  // namespace sandlot
