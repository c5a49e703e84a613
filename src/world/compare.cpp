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
    return numbered.has_value();
  };
  // What is kept holds no minted id, but a world with other services may take some of its text for one.
  std::string minters;
  for (const auto& service : world.blueprint().services) {
    if (service->find_minted_id) minters.append(service->name).append(" ");
  }
  const auto hash_of = [&](const Collection& collection, const Records& records) {
    const Collection filed{.name = minters + collection.name};
    if (const std::string* known = memo.find(filed, records)) return *known;
    Sha256 hash;
    bool has_minted_id = false;
    records.for_each([&](const Value& key, const Value& record) {
      if (add(hash, Value::list({key, record}))) has_minted_id = true;
    });
    // The number of such an id depends on the other collections.
    return has_minted_id ? to_hex(hash.finish()) : memo.keep(filed, records, to_hex(hash.finish()));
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
