#include "world/transaction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "base/hash.hpp"

namespace sandlot {
namespace {

/// So many are searched faster than they are indexed.
constexpr std::size_t few_changes = 32;

/// A field that is written but not declared could never be named by a check.
bool is_declared(const Collection& collection, const Value& record) {
  return std::ranges::all_of(record.members(), [&](const Member& member) {
    const std::string_view name = member.key.text();
    const auto is_named = [&](const expr::Field& field) {
      return field.name.size() == name.size() && field.name.front() == name.front() && field.name == name;
    };
    return name == "created_seq" || std::ranges::any_of(collection.fields, is_named);
  });
}

/// A record that the service makes by itself is not the caller's creation, but what the caller then does to it is an
/// edit or a deletion. Their net change would hide that.
bool follows_services_creation(const Change& earlier, const Change& later) {
  return earlier.before.is_null() && earlier.authorship == Authorship::derived &&
         later.authorship == Authorship::direct;
}

}  // namespace

Transaction Transaction::seeding(World world) {
  Transaction tx(std::move(world));
  tx.seeding_ = true;
  return tx;
}

Value Transaction::put(const Collection& collection, const Value& key, const Value& record, Authorship authorship) {
  return store({&collection, key, {}, record, authorship}, seeding_ ? 0 : world_.last_seq() + 1);
}

void Transaction::put_implied(const Collection& collection, const Value& key, const Value& record,
                              const Value& implied_by) {
  store({&collection, key, {}, record, Authorship::derived}, implied_by["created_seq"]);
}

Value Transaction::store(Change change, const Value& created_seq) {
  const Collection& collection = *change.collection;
  assert(change.key.is_string() && !change.after.is_null());
  change.before = find(collection, change.key.text());
  if (!collection.hidden) {
    assert(change.after.is_object() && (collection.open || is_declared(collection, change.after)));
    change.after =
        change.after.with("created_seq", change.before.is_null() ? created_seq : change.before["created_seq"]);
  }
  if (change.after == change.before) return std::move(change.before);
  Value stored = change.after;
  write(std::move(change));
  return stored;
}

void Transaction::erase(const Collection& collection, std::string_view key, Authorship authorship) {
  Value before = find(collection, key);
  if (!before.is_null()) write({&collection, key, std::move(before), {}, authorship});
}

std::vector<Change>::iterator Transaction::find_earlier(const Change& change) {
  std::size_t end = changes_.size();
  if (positions_.empty() && end > few_changes) {
    for (std::size_t at = 0; at < end; ++at) positions_[{changes_[at].collection, changes_[at].key.string()}] = at;
  }
  if (!positions_.empty()) {
    const auto known = positions_.find({change.collection, change.key.string()});
    end = known == positions_.end() ? 0 : std::min(end, known->second + 1);
  }
  while (end-- > 0) {
    if (changes_[end].collection == change.collection && changes_[end].key == change.key)
      return changes_.begin() + static_cast<std::ptrdiff_t>(end);
  }
  return changes_.end();
}

void Transaction::write(Change change) {
  world_.apply(change);
  if (seeding_) return;
  // No one can see a record between two writes of one call, so the journal gets their net change.
  const auto earlier = find_earlier(change);
  if (earlier == changes_.end() || follows_services_creation(*earlier, change)) {
    if (!positions_.empty()) positions_[{change.collection, change.key.string()}] = changes_.size();
    changes_.push_back(std::move(change));
  } else if (earlier->before.is_null() && change.after.is_null()) {
    changes_.erase(earlier);
  } else {
    earlier->after = std::move(change.after);
    earlier->authorship = std::min(earlier->authorship, change.authorship);
  }
}

std::int64_t Transaction::next(std::string_view sequence) {
  return put(own::counters(), sequence, find(own::counters(), sequence).integer() + 1).integer();
}

std::uint64_t Transaction::draw(std::string_view stream) {
  return stable_hash(fmt::format("{} {} {}", world_.blueprint().seed, stream, next(stream)));
}

void Transaction::move_clock(Time to) {
  if (to > now()) put(own::clock(), "now", unix_micros(std::min(to, latest_time)));
}

bool Transaction::wrote() const {
  return std::ranges::any_of(changes_, [](const Change& change) { return !change.collection->hidden; });
}

World Transaction::commit(Entry entry) && {
  assert(!seeding_);
  entry.seq = world_.last_seq() + 1;
  entry.changes = std::move(changes_);
  entry.changes.shrink_to_fit();
  world_.append(std::make_shared<const Entry>(std::move(entry)));
  return std::move(world_);
}

}  // namespace sandlot
