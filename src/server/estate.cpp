#include "server/estate.hpp"

#include <fmt/core.h>

#include "server/credential_files.hpp"
#include "server/delivery/receivers.hpp"
#include "server/mcp/access.hpp"
#include "server/problem.hpp"

namespace sandlot::server {
namespace {

BuiltWorld build(const Recipe& recipe) {
  refuse_workspace(recipe.definition.services);
  BuiltWorld built = build_world(recipe.definition, recipe.seed, wall_clock());
  if (built.refusal) throw InvalidInput(*built.refusal);
  return built;
}

}  // namespace

Estate::Estate(const Site& site, DataFolder data)
    : site_(site),
      data_(std::move(data)),
      specs_(Database(data_.path())),
      descriptions_([this](const std::string& id) { return specs_.document(id); }) {}

std::vector<Diagnostic> Estate::restore() {
  std::vector<Diagnostic> warnings;
  const std::scoped_lock lock(names_mutex_);
  for (const std::string& name : data_.world_names()) {
    try {
      BuiltWorld built = build(data_.read_world(name, descriptions_));
      check_declared_receivers(site_, built.ready);
      add(name, std::move(built));
    } catch (const InvalidInput& damage) {
      Diagnostic& warning = warnings.emplace_back(damage.diagnostics().front());
      warning.severity = Diagnostic::Severity::warning;
      warning.message = fmt::format("the world \"{}\" is not served: {}", name, warning.message);
    }
  }
  return warnings;
}

Worlds::Handle Estate::create(const Recipe& recipe, const std::optional<std::string>& name) {
  BuiltWorld built = build(recipe);
  if (!name) return host(std::move(built));
  check_declared_receivers(site_, built.ready);
  const std::scoped_lock lock(names_mutex_);
  if (worlds_.find(*name)) {
    throw Problem(409, fmt::format("there is already a world named \"{}\"", *name), "delete it, or use another name");
  }
  if (!data_.keep_world(*name, recipe)) {
    throw Problem(409, fmt::format("the name \"{}\" belongs to {}", *name, data_.world_file(*name).string()),
                  "that file is damaged or was made by another server; remove it, or use another name");
  }
  return add(*name, std::move(built));
}

Worlds::Handle Estate::host(BuiltWorld built) {
  check_declared_receivers(site_, built.ready);
  return add(new_world_id(site_), std::move(built));
}

Worlds::Handle Estate::fork(const HostedWorld& parent, World start) {
  return worlds_.add(site_, new_world_id(site_), parent.seeded(), std::move(start));
}

Worlds::Handle Estate::add(std::string id, BuiltWorld built) {
  Worlds::Handle world = worlds_.add(site_, std::move(id), std::move(built.seeded), std::move(built.ready));
  use_declared_receivers(*world);
  return world;
}

void Estate::reset(HostedWorld& world, World to) {
  reclaimer_.drop(std::make_shared<World>(world.reset(std::move(to))));
}

void Estate::remove(const std::string& id) {
  const std::scoped_lock lock(names_mutex_);
  data_.remove_world(id);
  if (Worlds::Handle world = worlds_.remove(id)) {
    world->close();
    reclaimer_.drop(std::move(world));
  }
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
