#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "catalog/build.hpp"
#include "history/specs.hpp"
#include "server/data_folder.hpp"
#include "server/reclaimer.hpp"
#include "server/worlds.hpp"

namespace sandlot::server {

/// The worlds of a standing server from birth to deletion, with the named ones kept in step with their files. Safe to
/// use from several threads. What it refuses, it throws as a Problem or as InvalidInput.
class Estate {
 public:
  /// The site must outlive it.
  Estate(const Site& site, DataFolder data);

  const Site& site() const { return site_; }
  const Worlds& worlds() const { return worlds_; }
  const DataFolder& data() const { return data_; }
  const SpecStore& specs() const { return specs_; }
  Descriptions& descriptions() { return descriptions_; }

  /// Seeds each named world anew. Returns a warning for each file that is of no use, which is left as it is.
  std::vector<Diagnostic> restore();

  /// With a name, the world has that as its id and is kept in the data folder.
  Worlds::Handle create(const Recipe& recipe, const std::optional<std::string>& name);
  /// With a new id.
  Worlds::Handle host(BuiltWorld built);
  /// A world that starts at `start`, a state of `parent`, with a new id and no receiver.
  Worlds::Handle fork(const HostedWorld& parent, World start);

  void reset(HostedWorld& world, World to);
  void remove(const std::string& id);
  void stop_deliveries() { worlds_.stop_deliveries(); }

 private:
  Worlds::Handle add(std::string id, BuiltWorld built);

  const Site& site_;
  DataFolder data_;
  SpecStore specs_;
  Descriptions descriptions_;
  Worlds worlds_;
  std::mutex names_mutex_;
  Reclaimer reclaimer_;
};

/// What the control API tells of a new world: `{id, now, services, env}`, with URLs at `authority`.
Value describe_world(const Site& site, const HostedWorld& world, std::string_view authority);

}  // namespace sandlot::server
