#include <fmt/core.h>

#include <limits>

#include "base/text.hpp"
#include "catalog/starters.hpp"
#include "server/handlers.hpp"
#include "server/mirrors.hpp"
#include "server/problem.hpp"
#include "server/world_address.hpp"
#include "value/json.hpp"

namespace sandlot::server::handlers {
namespace {

std::string describe(const ControlRequest& request, const HostedWorld& world) {
  return to_json(describe_world(request.estate.site(), world, request.authority));
}

/// Names what stays, so that whatever is added to a world's description is withheld too.
Value without_credentials(const Value& world, const Identity& identity) {
  Value services = Value::object();
  for (const auto& [name, access] : world["services"].members()) {
    const std::string url = replace_all(access["url"].text(), address_segment(identity), identity.id);
    services = services.with(name.text(), Value::object({{"url", url}}));
  }
  return Value::object({{"id", world["id"]}, {"now", world["now"]}, {"services", services}});
}

Node world_reference(const Node& body) {
  const Node yaml = body["yaml"];
  if (!yaml) return body["world"] ? body["world"] : Node(default_starter, "body.world");
  if (body["world"]) body.fail("give `world` or `yaml`, not both");
  return parse_yaml_document(yaml.text(), "body.yaml");
}

World fork_point(const HostedWorld& parent, const Node& body) {
  const Node at_call = body["at_call"];
  if (const Node snapshot = body["snapshot"]) {
    if (at_call) body.fail("give `snapshot` or `at_call`, not both");
    return snapshot_or_start(parent, snapshot);
  }
  World latest = parent.current();
  if (!at_call) return latest;
  const std::int64_t seq = at_call.integer(0, std::numeric_limits<std::int64_t>::max());
  if (seq > latest.last_seq()) {
    at_call.fail(fmt::format("this world's journal has no entry {}", seq),
                 fmt::format("the last is {}, and 0 is before the first", latest.last_seq()));
  }
  if (seq == latest.last_seq()) return latest;
  return rebuild(seq < parent.start().last_seq() ? parent.seeded() : parent.start(), latest, seq);
}

const Service& parse_service(const Node& node, const Blueprint& blueprint) {
  return *blueprint.services[node.choice("service", blueprint.service_names())];
}

/// Null if the node is absent.
Value parse_scopes(const Node& node, const Service& service) {
  if (!node) return {};
  if (!node.value().is_list()) node.fail("`scopes` takes a list", "leave it out for the default scopes");
  Value scopes = Value::list();
  for (const Node& item : node.items()) {
    const Value scope = service.scopes[item.choice("scope", service.scopes)];
    if (!scopes.contains(scope)) scopes = scopes.appended(scope);
  }
  return scopes;
}

}  // namespace

World snapshot_or_start(const HostedWorld& world, const Node& id) {
  if (!id) return world.start();
  if (auto snapshot = world.find_snapshot(id.text())) return std::move(*snapshot);
  throw Problem(404, id.diagnostic(fmt::format("this world has no snapshot \"{}\"", abbreviate(id.text(), 60))));
}

std::string create_world(ControlRequest& request) {
  const Node& body = request.body;
  const std::string_view project = request.caller.project;
  Recipe recipe{request.estate.definition(project, world_reference(body))};
  if (const Node seed = body["seed"]) recipe.seed = seed.integer(0, std::numeric_limits<std::int64_t>::max());
  const auto name = body["name"] ? std::optional(parse_world_name(body["name"])) : std::nullopt;
  return describe(request, *request.estate.create(project, recipe, name));
}

std::string list_worlds(ControlRequest& request) {
  std::vector<Value> summaries;
  for (const WorldSummary& world : request.estate.list(request.caller.project)) {
    summaries.push_back(Value::object({{"id", world.id},
                                       {"now", format_time(world.now)},
                                       {"seed", world.seed},
                                       {"services", Value::list_of(world.services)},
                                       {"calls", world.calls}}));
    if (is_attached(world.id)) summaries.back() = summaries.back().with("attached", true);
  }
  return to_json(Value::object({{"worlds", Value::list(std::move(summaries))}}));
}

std::string get_world(ControlRequest& request) {
  if (is_attached(request.world->identity().id)) return to_json(describe_mirror(*request.world));
  const Value world = describe_world(request.estate.site(), *request.world, request.authority);
  return to_json(request.caller.role == Role::read_only ? without_credentials(world, request.world->identity())
                                                        : world);
}

std::string delete_world(ControlRequest& request) {
  // Whoever lets go of the world last has to free it, and that should not be this request.
  const std::string id = std::exchange(request.world, nullptr)->identity().id;
  request.estate.remove(id);
  return {};
}

std::string take_snapshot(ControlRequest& request) {
  return to_json(Value::object({{"id", request.world->take_snapshot()}}));
}

std::string reset_world(ControlRequest& request) {
  const Node snapshot = request.body["snapshot"];
  const World to = snapshot_or_start(*request.world, snapshot);
  request.estate.reset(*request.world, snapshot ? *parse_snapshot_id(snapshot.text()) : 0);
  return to_json(Value::object({{"now", format_time(to.now())}}));
}

std::string fork_world(ControlRequest& request) {
  return describe(request, *request.estate.fork(*request.world, fork_point(*request.world, request.body)));
}

std::string create_token(ControlRequest& request) {
  const Blueprint& blueprint = request.world->blueprint();
  const Service& service = parse_service(request.body["service"], blueprint);
  const Node as = request.body["as"];
  Actor actor{.handle = as.text_or(agent_handle), .scopes = parse_scopes(request.body["scopes"], service)};
  actor.graded = actor.handle == agent_handle;
  if (auto own = service.token_actor ? service.token_actor(request.world->current(), actor) : std::nullopt) {
    actor = std::move(*own);
  } else if (as) {
    as.choice(service.token_actor ? "person or agent" : "person", blueprint.actor_handles());
  }
  const Node lifetime = request.body["expires_in"];
  const std::string token = issue_token(request.estate.site(), request.world->identity().id, service, std::move(actor),
                                        lifetime ? std::optional(wall_clock() + lifetime.duration()) : std::nullopt);
  return to_json(Value::object({{"token", token}}));
}

}  // namespace sandlot::server::handlers
