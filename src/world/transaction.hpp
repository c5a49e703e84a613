#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "world/world.hpp"

namespace sandlot {

/// The only way to write. It reads its own writes, and records each of them for the journal. Dropping it undoes them.
class Transaction {
 public:
  explicit Transaction(World world) : world_(std::move(world)) {}

  /// For filling a new world. Its writes are the starting point, so they are not journaled and have a `created_seq` of
  /// 0.
  static Transaction seeding(World world);

  const World& world() const { return world_; }
  Time now() const { return world_.now(); }
  Value find(const Collection& collection, std::string_view key) const { return world_.find(collection, key); }

  /// Creates or replaces a record, and returns it as stored: with its `created_seq`, unless the collection is hidden.
  Value put(const Collection& collection, const Value& key, const Value& record,
            Authorship authorship = Authorship::direct);
  /// Stores a record that another has implied until now, as a series does its occurrences. It is the service's own
  /// doing, and as old as that other one.
  void put_implied(const Collection& collection, const Value& key, const Value& record, const Value& implied_by);
  void erase(const Collection& collection, std::string_view key, Authorship authorship = Authorship::direct);

  /// The next number of a named sequence, from 1.
  std::int64_t next(std::string_view sequence);
  /// The next bits of a named stream that depends on the world's seed alone. For ids that should look random.
  std::uint64_t draw(std::string_view stream);

  /// Moves the clock forwards, and never back. It fires no timer.
  void move_clock(Time to);

  /// The net changes so far; none while seeding.
  const std::vector<Change>& changes() const { return changes_; }
  /// Whether a record that checks can see has changed.
  bool wrote() const;

  /// The next world, with the entry in its journal. The entry's `seq` and `changes` are filled in here.
  [[nodiscard]] World commit(Entry entry) &&;

 private:
  /// `created_seq` is for a record that is new.
  Value store(Change change, const Value& created_seq);
  void write(Change change);
  /// The last change to the same record, or the end.
  std::vector<Change>::iterator find_earlier(const Change& change);

  World world_;
  std::vector<Change> changes_;
  /// For each changed record, a position in `changes_` at or after its last change. Empty while there are few.
  std::map<std::pair<const Collection*, std::string>, std::size_t> positions_;
  bool seeding_ = false;
};

}  // namespace sandlot
