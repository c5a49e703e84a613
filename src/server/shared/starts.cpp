#include "server/shared/starts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "catalog/provenance.hpp"
#include "server/shared/stored.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"

namespace sandlot::server::shared {
namespace {

constexpr std::size_t hash_bytes = 18;
constexpr std::size_t max_unused = 8;

/// With its entries, as a script is read against the world that set-up leaves.
std::string write_start(const NewWorld& world) {
  return pack(to_json(Value::object({{"version", format_version},
                                     {"services", services_document(world.start.blueprint())},
                                     {"world", archive_world(world.seeded, world.start)}})));
}

World read_start(std::string_view packed) {
  const Node stored(unpack(packed), "start");
  try {
    const WorldDefinition definition = load_world(stored.require("services"), std::nullopt);
    return restore_world(stored.require("world"),
                         [&](std::string_view name) -> std::shared_ptr<const Service> {
                           for (const ServiceDefinition& each : definition.services) {
                             if (each.service->name == name) return each.service;
                           }
                           return nullptr;
                         })
        .seeded;
  } catch (const InvalidInput& damage) {
    refuse_stored(damage.what());
  }
}

/// Each reading of a definition gives its services owners of their own, even the built-in ones.
bool have_one_definition(const Blueprint& left, const Blueprint& right) {
  return left.start == right.start &&
         std::ranges::equal(left.services, right.services, [](const auto& one, const auto& other) {
           return !one.owner_before(other) && !other.owner_before(one);
         });
}

}  // namespace

Start::Start(World first, std::string packed_form)
    : seeded(std::move(first)),
      reader(seeded.blueprint()),
      packed(std::move(packed_form)),
      hash(to_base64url(sha256(packed).substr(0, hash_bytes))) {}

std::string write_birth(const Start& start, const Birth& birth) {
  const NewWorld& world = birth.world;
  const Blueprint& blueprint = world.seeded.blueprint();
  std::vector<Member> collections;
  for (const Collection* collection : blueprint.all_collections()) {
    std::vector<Member> records;
    start.seeded.records(*collection)
        .for_each_unshared(world.seeded.records(*collection), [&](const Value& key, const Value* was, const Value* is) {
          // As text, in which the order of keys and the spelling of numbers count.
          if (was != nullptr && is != nullptr && (was->shares(*is) || to_json(*was) == to_json(*is))) return;
          records.push_back({key, is != nullptr ? *is : Value()});
        });
    if (!records.empty()) collections.push_back({collection->name, Value::object(std::move(records))});
  }
  std::string json = fmt::format(R"({{"version":{},"at":{},"seed":{},"delivers":{},"records":{},"entries":)",
                                 format_version, unix_micros(birth.at), blueprint.seed, world.delivers,
                                 to_json(Value::object(std::move(collections))));
  append_entries(json, world.start, 0);
  return pack(json + "}");
}

Birth read_birth(const Start& start, std::string_view birth) {
  const Value stored = unpack(birth);
  const auto blueprint = std::make_shared<Blueprint>(start.seeded.blueprint());
  blueprint->seed = stored["seed"].integer();
  const std::vector<const Collection*> collections = blueprint->all_collections();
  std::vector<Change> changes;
  for (const auto& [name, records] : stored["records"].members()) {
    const auto collection = std::ranges::find(collections, name.text(), &Collection::name);
    if (collection == collections.end()) refuse_stored("this Sandlot has no collection " + name.string());
    for (const auto& [key, record] : records.members())
      changes.push_back({*collection, key, start.seeded.find(**collection, key.text()), record});
  }
  const World seeded = start.seeded.with_blueprint(blueprint).with_records(changes);
  return {{.seeded = seeded,
           .start = replay_entries(start.reader, seeded, stored["entries"]),
           .delivers = stored["delivers"].is_true()},
          from_unix_micros(stored["at"].integer())};
}

Starts::Handle Starts::for_world(const NewWorld& world) {
  return find_or_make(
      [&](const Start& start) { return have_one_definition(start.seeded.blueprint(), world.seeded.blueprint()); },
      [&] { return std::make_shared<const Start>(world.seeded, write_start(world)); });
}

Starts::Handle Starts::with_hash(std::string_view hash, const std::function<std::string()>& fetch) {
  return find_or_make([&](const Start& start) { return start.hash == hash; },
                      [&] {
                        std::string packed = fetch();
                        if (packed.empty()) refuse_stored("its start is missing");
                        World seeded = read_start(packed);
                        return std::make_shared<const Start>(std::move(seeded), std::move(packed));
                      });
}

Starts::Handle Starts::find_or_make(const std::function<bool(const Start&)>& fits,
                                    const std::function<Handle()>& make) {
  const auto recall = [&]() -> Handle {
    const auto found = std::ranges::find_if(known_, [&](const Handle& each) { return fits(*each); });
    if (found == known_.end()) return nullptr;
    known_.splice(known_.begin(), known_, found);
    return *found;
  };
  std::unique_lock lock(mutex_);
  if (Handle known = recall()) return known;
  lock.unlock();
  Handle made = make();
  lock.lock();
  if (Handle meanwhile = recall()) return meanwhile;
  std::size_t unused = 0;
  known_.remove_if([&](const Handle& each) { return each.use_count() == 1 && ++unused > max_unused; });
  known_.push_front(made);
  return made;
}

}  // namespace sandlot::server::shared
