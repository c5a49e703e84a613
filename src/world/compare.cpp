#include "world/compare.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"
#include "world/minted_ids.hpp"
#include "world/polling.hpp"
#include "world/service.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

/// A minted id cannot be numbered inside a hash or a signature. Two things may hold one so, and both follow from the
/// rest of the world: the counts of polls, and the reply to a read that names such an id.
Entry without_hidden_ids(Entry entry, const Blueprint& blueprint) {
  std::erase_if(entry.changes, [](const Change& change) { return change.collection == &own::polls(); });
  const bool only_reads =
      std::ranges::all_of(entry.changes, [](const Change& each) { return each.collection->hidden; });
  if (only_reads && MintedIds(blueprint).numbered(to_json(entry.args))) entry.reply_hash = 0;
  return entry;
}

}  // namespace

std::vector<Change> diff(const World& from, const World& to) {
  std::vector<Change> changes;
  for (const Collection* collection : to.blueprint().visible_collections()) {
    const auto note = [&](const Value& key, const Value* before, const Value* after) {
      Change change{collection, key, before != nullptr ? *before : Value(), after != nullptr ? *after : Value()};
      if (change.before != change.after) changes.push_back(std::move(change));
    };
    from.records(*collection).for_each_unshared(to.records(*collection), note);
  }
  return changes;
}

Value diff_view(const World& from, const World& to) {
  const auto changes = diff(from, to);
  std::vector<Member> kinds;
  for (const std::string& kind : change_kind_names()) {
    const auto of_this_kind = [&](const Collection& collection) {
      std::vector<Value> elements;
      for (const Change& change : changes) {
        if (change.collection == &collection && kind_name(change) == kind) elements.push_back(change_element(change));
      }
      return elements;
    };
    kinds.push_back({kind, by_collection(to.blueprint(), of_this_kind)});
  }
  return Value::object(std::move(kinds));
}

std::string digest(const World& world) {
  DigestMemo memo;
  return digest(world, memo);
}

std::string digest(const World& world, DigestMemo& memo) {
  MintedIds minted(world.blueprint());
  std::string line;
  const auto add = [&](Sha256& hash, const Value& value) {
    line.clear();
    append_json(line, value);
    const auto numbered = minted.numbered(line.append("\n"));
    hash.update(numbered ? *numbered : line);
  };
  // The numbers of minted ids depend on the other collections, and on which services the world has.
  const bool can_remember = std::ranges::none_of(
      world.blueprint().services, [](const auto& service) { return static_cast<bool>(service->find_minted_id); });
  const auto hash_of = [&](const Collection& collection, const Records& records) {
    if (const std::string* known = can_remember ? memo.find(collection, records) : nullptr) return *known;
    Sha256 hash;
    records.for_each([&](const Value& key, const Value& record) { add(hash, Value::list({key, record})); });
    return can_remember ? memo.keep(collection, records, to_hex(hash.finish())) : to_hex(hash.finish());
  };

  Sha256 hash;
  add(hash, format_time(world.now()));
  for (const Collection* collection : world.blueprint().all_collections()) {
    const Records records = world.records(*collection);
    if (collection != &own::polls() && !records.empty())
      add(hash, Value::list({collection->name, hash_of(*collection, records)}));
  }
  world.for_each_entry_after(0, [&](const Entry& entry) {
    // How a client spelt its request is no part of what happened.
    const Value archived = archive_entry(without_hidden_ids(entry, world.blueprint()));
    add(hash, entry.circumstances.is_null() ? archived : archived.without("circumstances"));
  });
  return to_hex(hash.finish());
}

}  // namespace sandlot
