#include "server/estate.hpp"

#include <fmt/core.h>

#include "server/credential_files.hpp"
#include "server/delivery/receivers.hpp"
#include "server/mcp/access.hpp"
#include "server/memory_worlds.hpp"
#include "server/problem.hpp"
#include "server/shared/shared_worlds.hpp"

namespace sandlot::server {
namespace {

BuiltWorld build(const Recipe& recipe) {
  refuse_workspace(recipe.definition.services);
  BuiltWorld built = build_world(recipe.definition, recipe.seed, wall_clock());
  if (built.refusal) throw InvalidInput(*built.refusal);
  return built;
}

NewWorld new_world(std::string id, std::string_view project, BuiltWorld built) {
  return {std::move(id), std::string(project), std::move(built.seeded), std::move(built.ready)};
}

NewWorld named_world(const std::string& id, BuiltWorld built) {
  NewWorld world = new_world(id, project_of_named_world(id), std::move(built));
  world.expires = false;
  return world;
}

}  // namespace

Estate::Estate(const Site& site, DataFolder data, Database database, const Options& options)
    : site_(site),
      data_(std::move(data)),
      database_(std::move(database)),
      definitions_([this](std::string_view project) { return specs(project); }),
      worlds_(options.redis.url.empty() ? std::make_unique<MemoryWorlds>(site, options.limits)
                                        : share_worlds(site, options.limits, options.redis)) {}

std::vector<Diagnostic> Estate::restore() {
  std::vector<Diagnostic> warnings;
  const std::scoped_lock lock(names_mutex_);
  for (const std::string& id : data_.world_names()) {
    try {
      if (worlds_->are_shared()) throw InvalidInput("it is in the data folder, and this server's worlds are in Redis");
      const auto load = [&](const Node& document) { return definition(project_of_named_world(id), document); };
      NewWorld world = named_world(id, build(data_.read_world(id, load)));
      check_declared_receivers(site_, world.start);
      world.is_restored = true;
      add(std::move(world));
    } catch (const InvalidInput& damage) {
      Diagnostic& warning = warnings.emplace_back(damage.diagnostics().front());
      warning.severity = Diagnostic::Severity::warning;
      warning.message = fmt::format("the world \"{}\" is not served: {}", id, warning.message);
    }
  }
  return warnings;
}

Worlds::Handle Estate::create(std::string_view project, const Recipe& recipe, const std::optional<std::string>& name) {
  BuiltWorld built = build(recipe);
  if (!name) return host(project, std::move(built));
  check_declared_receivers(site_, built.ready);
  const std::string id = named_world_id(project, *name);
  const auto taken = [&] {
    return Problem(409, fmt::format("there is already a world named \"{}\"", *name), "delete it, or use another name");
  };
  if (worlds_->are_shared()) {
    if (Worlds::Handle world = add(named_world(id, std::move(built)))) return world;
    throw taken();
  }
  const std::scoped_lock lock(names_mutex_);
  if (worlds_->find(id)) throw taken();
  if (!data_.keep_world(id, recipe)) {
    throw Problem(409, fmt::format("the name \"{}\" belongs to {}", *name, data_.world_file(id).string()),
                  "that file is damaged or was made by another server; remove it, or use another name");
  }
  try {
    return add(named_world(id, std::move(built)));
  } catch (const Problem&) {
    data_.remove_world(id);
    throw;
  }
}

Worlds::Handle Estate::host(std::string_view project, BuiltWorld built) {
  check_declared_receivers(site_, built.ready);
  return add(new_world(new_world_id(site_), project, std::move(built)));
}

Worlds::Handle Estate::adopt(std::string_view project, std::string id, BuiltWorld built) {
  NewWorld world = new_world(std::move(id), project, std::move(built));
  world.delivers = false;
  return worlds_->add(std::move(world));
}

Worlds::Handle Estate::fork(const HostedWorld& parent, World start) {
  return worlds_->add({new_world_id(site_), parent.project(), parent.seeded(), std::move(start)});
}

Worlds::Handle Estate::add(NewWorld world) {
  Worlds::Handle hosted = worlds_->add(std::move(world));
  if (hosted) use_declared_receivers(*hosted);
  return hosted;
}

Worlds::Handle Estate::find(std::string_view project, std::string_view id) const {
  const auto own = [&](std::string_view whole_id) {
    Worlds::Handle world = worlds_->find_with_notes(whole_id);
    return world && world->project() == project ? world : nullptr;
  };
  // Looking for a world counts as using it, so a name is tried first.
  if (project != default_project && is_named_world(id) && project_of_named_world(id) == default_project) {
    if (Worlds::Handle named = own(named_world_id(project, id))) return named;
  }
  return own(id);
}

void Estate::reset(HostedWorld& world, Standing::Mark to) { reclaimer_.drop(std::make_shared<World>(world.reset(to))); }

void Estate::remove(const std::string& id) {
  std::unique_lock lock(names_mutex_, std::defer_lock);
  if (!worlds_->are_shared()) {
    lock.lock();
    data_.remove_world(id);
  }
  if (Worlds::Handle world = worlds_->remove(id)) end(std::move(world));
}

void Estate::expire_idle() {
  for (Worlds::Handle& world : worlds_->remove_idle()) end(std::move(world));
}

void Estate::end(Worlds::Handle world) {
  world->close();
  reclaimer_.drop(std::move(world));
}

Value describe_world(const Site& site, const HostedWorld& world, std::string_view authority) {
  const World now = world.current();
  std::vector<Member> services;
  for (const auto& service : world.blueprint().services) {
    const Access access = agent_access(site, authority, world.identity(), *service, now);
    services.push_back(
        {service->name, Value::object({{"url", access.root_url + service->api_path}, {"token", access.token({})}})});
  }
  const auto as_object = [](const Variables& variables) {
    std::vector<Member> members;
    members.reserve(variables.size());
    for (const auto& [name, value] : variables) members.push_back({name, value});
    return Value::object(std::move(members));
  };
  const Value environment = as_object(agent_environment(site, authority, world.identity(), world.start(), now));
  const Value endpoint =
      Value::object({{"url", environment[mcp::url_variable]}, {"token", environment[mcp::token_variable]}});
  return Value::object({{"id", world.identity().id},
                        {"now", format_time(now.now())},
                        {"services", Value::object(std::move(services))},
                        {"mcp", endpoint},
                        {"env", environment},
                        {"files", as_object(credential_files(site, authority, world.identity(), world.start()))}});
}

}  // namespace sandlot::server
