#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "value/document.hpp"
#include "world/world.hpp"

namespace sandlot {

/// All that an entry holds, but for the `before` of its changes, which replay finds again.
Value archive_entry(const Entry& entry);

/// A world as `{seed, start, people, services, records, journal}`: the records that it was seeded with, and all that
/// happened since. `seeded` is the same world before its first entry.
Value archive_world(const World& seeded, const World& latest);

/// The parts of that: all but `records` and `journal`; one collection of `records`; and `journal`.
Value archive_blueprint(const Blueprint& blueprint);
Value archive_records(const Records& records);
Value archive_journal(const World& world);

struct RestoredWorld {
  World seeded;
  World latest;
  std::vector<World> milestones;  ///< The world after every thousandth entry
};

using ServiceFinder = std::function<std::shared_ptr<const Service>(std::string_view name)>;

/// Reads what `archive_world` wrote, running no handler. Throws InvalidInput.
RestoredWorld restore_world(const Node& archive, const ServiceFinder& find_service);

}  // namespace sandlot
