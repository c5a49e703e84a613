#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "catalog/build.hpp"
#include "history/database.hpp"
#include "history/specs.hpp"
#include "server/data_folder.hpp"
#include "server/definitions.hpp"
#include "server/reclaimer.hpp"
#include "server/shared/options.hpp"
#include "server/worlds.hpp"

namespace sandlot::server {

/// The worlds of a standing server from birth to deletion, each in one project. Without Redis, the named ones are kept
/// in step with their files. Safe to use from several threads. What it refuses, it throws as a Problem or as
/// InvalidInput; while a store is away, it throws Unavailable.
class Estate {
 public:
  struct Options {
    WorldLimits limits;
    RedisOptions redis;
  };

  /// The site must outlive it.
  Estate(const Site& site, DataFolder data, Database database, const Options& options);

  const Site& site() const { return site_; }
  const Worlds& worlds() const { return *worlds_; }
  const DataFolder& data() const { return data_; }
  Database database(std::string_view project) const { return database_.in_project(project); }
  SpecStore specs(std::string_view project) const { return SpecStore(database(project)); }
  Descriptions& descriptions(std::string_view project) { return definitions_.descriptions(project); }
  /// Of a starter's name or a world's document.
  WorldDefinition definition(std::string_view project, const Node& world) { return definitions_.load(project, world); }

  /// Seeds each named world anew. Returns a warning for each file that is of no use, which is left as it is.
  std::vector<Diagnostic> restore();

  /// With a name, the world's id is its `named_world_id`, and it never expires.
  Worlds::Handle create(std::string_view project, const Recipe& recipe, const std::optional<std::string>& name);
  /// With a new id.
  Worlds::Handle host(std::string_view project, BuiltWorld built);
  /// A world that delivers nothing. Null if the id is taken.
  Worlds::Handle adopt(std::string_view project, std::string id, BuiltWorld built);
  /// A world that starts at `start`, a state of `parent`, in its project, with a new id and no receiver.
  Worlds::Handle fork(const HostedWorld& parent, World start);

  /// By its id or its name. Null if the project has no such world.
  Worlds::Handle find(std::string_view project, std::string_view id) const;
  std::vector<WorldSummary> list(std::string_view project) const { return worlds_->list(project); }
  /// Across replicas, the bytes may lag by a second.
  Usage usage(std::string_view project) const { return worlds_->usage(project); }

  void reset(HostedWorld& world, Standing::Mark to);
  void remove(const std::string& id);
  /// Ends the worlds that have passed the idle limit. Redis needs no such call.
  void expire_idle();

  void ping() const { worlds_->ping(); }
  void stop_deliveries() { worlds_->stop_deliveries(); }

 private:
  /// With the receivers that its file declares.
  Worlds::Handle add(NewWorld world);
  void end(Worlds::Handle world);

  const Site& site_;
  DataFolder data_;
  const Database database_;
  Definitions definitions_;
  std::unique_ptr<Worlds> worlds_;
  std::mutex names_mutex_;
  Reclaimer reclaimer_;
};

/// What the control API tells of a new world: `{id, now, services, env}`, with URLs at `authority`.
Value describe_world(const Site& site, const HostedWorld& world, std::string_view authority);

}  // namespace sandlot::server
