#include "world/world.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <mutex>

namespace sandlot {
namespace {

/// What an entry and a change cost beside their values. Fixed, so that every machine fills a world at the same call.
constexpr std::size_t entry_overhead_bytes = 256;
constexpr std::size_t change_overhead_bytes = 128;

/// A table's name, with a hash that spares reading the bytes of the names that it is compared with.
struct TableName {
  TableName() = default;
  explicit TableName(std::string_view name) : text(name) {
    constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15;
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    if (name.size() >= sizeof head) {
      std::memcpy(&head, name.data(), sizeof head);
      std::memcpy(&tail, name.data() + name.size() - sizeof tail, sizeof tail);
    }
    hash = (((head + name.size()) * mixer) ^ tail) * mixer;
  }

  std::string_view text;
  std::uint64_t hash = 0;
};

/// Any order will do for tables.
struct NameOrder {
  int operator()(const TableName& left, const TableName& right) const {
    if (left.hash != right.hash) return left.hash < right.hash ? -1 : 1;
    const bool is_same_string = left.text.data() == right.text.data() && left.text.size() == right.text.size();
    return is_same_string ? 0 : left.text.compare(right.text);
  }
};

/// The object, copied first if another pointer shares it.
template <typename T>
T& unshared(std::shared_ptr<T>& pointer) {
  if (pointer.use_count() > 1) pointer = std::make_shared<T>(*pointer);
  // What another thread read before it let go must not meet the writes that follow.
  std::atomic_thread_fence(std::memory_order_acquire);
  return *pointer;
}

}  // namespace

/// A collection's records and indexes. The last write reaches the trees only when they are next needed. By then the
/// world that it was made from is usually gone, so no node is shared, and the trees change in place instead of copying
/// a path.
struct World::Table {
  Table() = default;
  Table(const Table& other) : records_{other.records()} {
    indexes_.reserve(other.indexes_.size());
    for (const Tree& index : other.indexes_) indexes_.push_back({index.map});
  }
  Table& operator=(const Table&) = delete;
  ~Table() = default;

  const Records& records() const {
    settle();
    return records_.map;
  }

  const Records& index(std::size_t position) const {
    settle();
    return indexes_[position].map;
  }

  const Value* find(std::string_view key) const {
    return records_.added.is_string() && records_.added.text() == key ? &written_ : records().find(key);
  }

  /// Only while nothing else shares the table.
  void write(const Change& change) {
    settle();
    const bool erases = change.after.is_null();
    written_ = change.after;
    records_.erased = erases ? change.key : Value();
    records_.added = erases ? Value() : change.key;
    const std::vector<Index>& declared = change.collection->indexes;
    indexes_.resize(declared.size());
    for (std::size_t position = 0; position < declared.size(); ++position) {
      const auto key_of = [&](const Value& record) {
        const std::string key = record.is_null() ? std::string() : declared[position].key(record);
        return key.empty() ? Value() : Value(key);
      };
      Tree& index = indexes_[position];
      index.added = key_of(change.after);
      index.erased = key_of(change.before);
    }
    is_settled_.store(false, std::memory_order_relaxed);
  }

 private:
  /// A map, and the keys that the last write takes from it and sets in it. Either may be null.
  struct Tree {
    mutable Records map;
    Value erased;
    Value added;

    void catch_up(const Value& record) const {
      if (!erased.is_null() && erased != added) map = map.erase(erased);
      if (!added.is_null()) map.assign(added, record);
    }
  };

  void settle() const {
    if (is_settled_.load(std::memory_order_acquire)) return;
    const std::scoped_lock lock(mutex_);
    if (is_settled_.load(std::memory_order_relaxed)) return;
    records_.catch_up(written_);
    for (const Tree& index : indexes_) index.catch_up(written_);
    is_settled_.store(true, std::memory_order_release);
  }

  Tree records_;
  std::vector<Tree> indexes_;
  Value written_;
  mutable std::atomic<bool> is_settled_ = true;
  mutable std::mutex mutex_;
};

/// Tables by name. A run of calls writes to the same few of a world's hundred, so those stand apart from the rest,
/// where they are found at once and replaced without copying a path.
class World::Tables {
 public:
  const Table* find(const TableName& name) const {
    for (const Named& each : recent_) {
      if (NameOrder()(each.name, name) == 0) return each.table.get();
    }
    const auto* table = (*rest_)[shelf_of(name)].find(name);
    return table != nullptr ? table->get() : nullptr;
  }

  /// A table that nothing else shares, to write to.
  Table& own(const TableName& name) {
    auto* slot = std::ranges::find_if(recent_, [&](const Named& each) { return NameOrder()(each.name, name) == 0; });
    if (slot == recent_.end()) {
      slot = &recent_.at(next_to_leave_++ % recent_.size());
      if (slot->table) {
        Shelf& shelf = unshared(rest_)[shelf_of(slot->name)];
        shelf = shelf.set(slot->name, slot->table);
      }
      const auto* table = (*rest_)[shelf_of(name)].find(name);
      *slot = {name, table != nullptr ? *table : std::make_shared<Table>()};
    }
    return unshared(slot->table);
  }

 private:
  struct Named {
    TableName name;
    std::shared_ptr<Table> table;
  };
  using Shelf = PersistentMap<TableName, std::shared_ptr<Table>, NameOrder>;
  static constexpr unsigned shelf_bits = 4;
  using Shelves = std::array<Shelf, 1U << shelf_bits>;

  static std::size_t shelf_of(const TableName& name) { return name.hash >> (64U - shelf_bits); }

  std::array<Named, 4> recent_;  ///< These are newer than their namesakes in `rest_`
  std::size_t next_to_leave_ = 0;
  std::shared_ptr<Shelves> rest_ = std::make_shared<Shelves>();
};

const World::Table* World::find_table(const Collection& collection) const {
  return tables_ ? tables_->find(TableName(collection.name)) : nullptr;
}

Time World::now() const {
  const Value micros = find(own::clock(), "now");
  return micros.is_null() ? blueprint_->start : from_unix_micros(micros.integer());
}

Value World::find(const Collection& collection, std::string_view key) const {
  const Table* table = find_table(collection);
  const Value* record = table != nullptr ? table->find(key) : nullptr;
  return record != nullptr ? *record : Value();
}

Records World::records(const Collection& collection) const {
  const Table* table = find_table(collection);
  return table != nullptr ? table->records() : Records();
}

Records World::index(const Collection& collection, std::string_view index_name) const {
  const auto declared = std::ranges::find(collection.indexes, index_name, &Index::name);
  assert(declared != collection.indexes.end());
  const Table* table = find_table(collection);
  if (table == nullptr) return {};
  return table->index(static_cast<std::size_t>(declared - collection.indexes.begin()));
}

void World::apply(const Change& change) {
  if (!tables_) tables_ = std::make_shared<Tables>();
  unshared(tables_).own(TableName(change.collection->name)).write(change);
}

void World::append(std::shared_ptr<const Entry> entry) {
  const std::int64_t seq = entry->seq;
  assert(seq == last_seq() + 1);
  bytes_ += entry_overhead_bytes + entry->op.footprint() + entry->args.footprint() + entry->error.footprint() +
            entry->detail.footprint() + (entry->circumstances.is_null() ? 0 : entry->circumstances.footprint());
  for (const Change& change : entry->changes) bytes_ += change_overhead_bytes + change.after.footprint();
  journal_.assign(seq, std::move(entry));
}

World World::with_records(const std::vector<Change>& changes) const {
  World next = *this;
  for (const Change& change : changes) next.apply(change);
  return next;
}

World World::replay(std::shared_ptr<const Entry> entry) const& { return World(*this).replay(std::move(entry)); }

World World::replay(std::shared_ptr<const Entry> entry) && {
  for (const Change& change : entry->changes) apply(change);
  append(std::move(entry));
  return std::move(*this);
}

World World::with_blueprint(std::shared_ptr<const Blueprint> blueprint) const {
  World next = *this;
  next.blueprint_ = std::move(blueprint);
  return next;
}

World rebuild(World earlier, const World& later, std::int64_t seq) {
  assert(earlier.last_seq() <= seq && seq <= later.last_seq());
  later.journal().ascend(earlier.last_seq() + 1, [&](std::int64_t at, const std::shared_ptr<const Entry>& entry) {
    if (at <= seq) earlier = std::move(earlier).replay(entry);
    return at < seq;
  });
  return earlier;
}

}  // namespace sandlot
