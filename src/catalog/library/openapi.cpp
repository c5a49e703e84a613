#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "catalog/build.hpp"
#include "catalog/library/blanks.hpp"
#include "catalog/starters.hpp"
#include "services/openapi/exercises.hpp"
#include "value/json.hpp"
#include "world/service.hpp"

namespace sandlot::library {
namespace {

namespace fs = std::filesystem;
using openapi::Dependent;
using openapi::Exercise;
using openapi::SampleRequest;

constexpr std::string_view first_label = "Harbor Lantern 7342";
constexpr std::string_view second_label = "Meadow Compass 5118";

Value substituted(const Value& value, std::string_view blank, const Value& filling) {
  if (!value.is_object()) return value == blank ? filling : value;
  Value result = value;
  for (const auto& [key, member] : value.members())
    result = result.with(key.text(), substituted(member, blank, filling));
  return result;
}

/// The step that makes a request, for the record with this label.
Value step_of(const std::string& service, const SampleRequest& request, std::string_view label) {
  Value args = substituted(request.args, openapi::label_blank, label);
  if (request.new_id) {
    const auto serial = static_cast<std::int64_t>(1000 + stable_hash(label) % 30'000);
    args = substituted(args, openapi::new_id_blank, openapi::sample_id(*request.new_id, serial));
  }
  return Value::object({{"as", "agent"}, {"call", service + "." + request.endpoint->name}, {"args", args}});
}

/// Tries proposed requests on the world, so that no task asks for what the service would refuse.
class Rehearsal {
 public:
  Rehearsal(const WorldDefinition& world, const Service& service) : world_(world), service_(service) {}

  /// The second of two records that were made and listed; null if they could not be.
  Value record_of(const Exercise& exercise) const {
    return find(exercise, {step_of(service_.name, exercise.list, {})}, *exercise.resource, exercise.label,
                second_label);
  }

  bool can_remove(const Exercise& exercise, const Value& id) const {
    return play(exercise, {substituted(step_of(service_.name, *exercise.remove, {}), openapi::id_blank, id)})
        .has_value();
  }

  bool can_add(const Exercise& exercise, const Dependent& dependent, const Value& id) const {
    const bool is_in_path = dependent.create.target.find(openapi::id_blank) != std::string::npos;
    const Value sent = id.is_string() || is_in_path || dependent.create.has_numeric_id ? id : Value(to_json(id));
    const Value step = substituted(step_of(service_.name, dependent.create, first_label), openapi::id_blank, sent);
    return !find(exercise, {step}, *dependent.resource, dependent.field, sent).is_null();
  }

 private:
  std::optional<World> play(const Exercise& exercise, const std::vector<Value>& steps) const {
    WorldDefinition world = world_;
    for (const std::string_view label : {first_label, second_label})
      world.setup.emplace_back(step_of(service_.name, exercise.create, label), "rehearsal");
    for (const Value& step : steps) world.setup.emplace_back(step, "rehearsal");
    try {
      const BuiltWorld built = build_world(world, 1, wall_clock());
      return built.refusal ? std::nullopt : std::optional(built.ready);
    } catch (const InvalidInput&) {
      return {};
    }
  }

  Value find(const Exercise& exercise, const std::vector<Value>& steps, const openapi::Resource& resource,
             const std::string& field, const Value& wanted) const {
    const auto world = play(exercise, steps);
    if (!world) return {};
    const auto collection = std::ranges::find(service_.collections, resource.collection.name, &Collection::name);
    Value found;
    world->records(**collection).for_each([&](const Value&, const Value& record) {
      if (record[field] == wanted) found = record;
    });
    return found;
  }

  const WorldDefinition& world_;
  const Service& service_;
};

const ServiceDefinition& choose_service(const WorldDefinition& world, const Value& wanted) {
  std::vector<std::string> names;
  for (const ServiceDefinition& each : world.services) {
    if (!each.description) continue;
    if (wanted.is_null() || wanted == each.service->name) return each;
    names.push_back(each.service->name);
  }
  if (names.empty()) throw InvalidInput("the world has no service that is made from a description", "give --spec FILE");
  throw InvalidInput(fmt::format("the world has no described service {}", to_json(wanted)),
                     suggest(wanted.text(), names));
}

/// The first that the service takes, with only the further requests that it takes too.
Exercise choose_exercise(std::vector<Exercise> exercises, const Value& wanted, const Rehearsal& rehearsal) {
  std::vector<std::string> others;
  for (Exercise& exercise : exercises) {
    if (!wanted.is_null() && wanted != exercise.resource->name) {
      others.push_back(exercise.resource->name);
      continue;
    }
    const Value record = rehearsal.record_of(exercise);
    if (record.is_null()) continue;
    const Value& id = record[exercise.resource->id_field];
    if (exercise.remove && !rehearsal.can_remove(exercise, id)) exercise.remove.reset();
    auto& dependents = exercise.dependents;
    const auto fits = [&](const Dependent& dependent) { return rehearsal.can_add(exercise, dependent, id); };
    dependents.erase(dependents.begin(), std::ranges::find_if(dependents, fits));
    return std::move(exercise);
  }
  throw InvalidInput(
      fmt::format("library:openapi needs a resource that can be listed and created without another, and has a field of "
                  "free text; {}",
                  wanted.is_null() ? "this API has none" : to_json(wanted) + " is not one"),
      others.empty() ? "`sandlot spec inspect` shows what was inferred" : suggest(wanted.text(), others));
}

/// Outside text within a task's line.
std::string in_line(std::string_view text) { return replace_all(printable(text), "\xE2\x80\xA8", " "); }

std::string in_words(const openapi::SecurityScheme& scheme) {
  using Kind = openapi::SecurityScheme::Kind;
  if (scheme.kind == Kind::basic) return "as the user name of Basic authentication";
  if (scheme.kind != Kind::api_key) return "as a bearer token";
  const char* place = scheme.place == openapi::Place::query    ? "query parameter"
                      : scheme.place == openapi::Place::cookie ? "cookie"
                                                               : "header";
  return fmt::format("in the {} {}", place, literal(scheme.parameter));
}

std::string in_words(const SampleRequest& request) {
  const openapi::Endpoint& endpoint = *request.endpoint;
  std::vector<std::string> credentials;
  if (!endpoint.security.empty()) {
    for (const openapi::SecurityScheme& scheme : endpoint.security.front()) credentials.push_back(in_words(scheme));
  }
  std::string text =
      fmt::format("{} {} (the operation {}), with the token {}", endpoint.method, in_line(request.target),
                  literal(endpoint.name), credentials.empty() ? "left out" : join(credentials, " and "));
  if (request.headers.size() > 0) text += ", the headers " + literal(request.headers);
  if (request.body.is_null()) return text;
  if (request.new_id) {
    text += fmt::format(", an unused id like {} for {}", literal(openapi::sample_id(*request.new_id, 999)),
                        openapi::new_id_blank);
  }
  std::string body = replace_all(literal(request.body), literal(openapi::new_id_blank), openapi::new_id_blank);
  if (request.has_numeric_id) body = replace_all(body, literal(openapi::id_blank), openapi::id_blank);
  return fmt::format("{}, and this body as {}: {}", text, in_line(endpoint.body.front().media_type), body);
}

Value path_from(const std::optional<fs::path>& home, const Value& path) {
  const fs::path full = fs::weakly_canonical(fs::absolute(path.text()));
  return (home ? full.lexically_proximate(fs::weakly_canonical(fs::absolute(*home))) : full).generic_string();
}

/// The world as a scenario in `home` must name it.
Value world_from(const std::optional<fs::path>& home, const Value& world) {
  if (world.is_string()) return starter_world(world.text()) ? world : path_from(home, world);
  Value services = world["services"];
  for (const auto& [name, section] : world["services"].members()) {
    if (section["openapi"].is_string())
      services = services.with(name.text(), section.with("openapi", path_from(home, section["openapi"])));
  }
  return world.with("services", services);
}

void add_optional_parts(Blanks& blanks, const std::string& service, const Exercise& exercise) {
  const std::string& name = exercise.resource->name;
  if (exercise.remove) {
    blanks.texts["delete_request"] = in_words(*exercise.remove);
  } else {
    blanks.lacking["delete_request"] = fmt::format("{} cannot be deleted", name);
  }
  blanks.texts["delete"] = exercise.remove ? literal(service + "." + exercise.remove->endpoint->name) : "";
  if (exercise.dependents.empty()) {
    for (const char* blank : {"dependents", "dependent_field", "dependent_create", "dependent_request"})
      blanks.lacking[blank] = fmt::format("nothing that can be created refers to {}", name);
    return;
  }
  const Dependent& dependent = exercise.dependents.front();
  blanks.texts.insert({{"dependents", dependent.resource->name},
                       {"dependent_field", literal(dependent.field)},
                       {"dependent_create", literal(service + "." + dependent.create.endpoint->name)},
                       {"dependent_request", in_words(dependent.create)}});
}

}  // namespace

const std::vector<std::string>& openapi_settings() {
  static const std::vector<std::string> names{"service", "resource"};
  return names;
}

Blanks openapi_blanks(const LibraryOptions& options, Descriptions& descriptions) {
  const WorldDefinition world = load_world(Node(options.world, "world"), fs::path(), descriptions);
  // The world's own faults are not to be taken for a request's.
  if (const auto refusal = build_world(world, 1, wall_clock()).refusal) throw InvalidInput(*refusal);
  const ServiceDefinition& chosen = choose_service(world, options.settings["service"]);
  const std::string& service = chosen.service->name;
  openapi::Model model;
  openapi::infer(model, *chosen.description, service, chosen.section["resources"]);
  const Exercise exercise =
      choose_exercise(openapi::find_exercises(*chosen.description, model, chosen.section.value()["references"]),
                      options.settings["resource"], Rehearsal(world, *chosen.service));

  std::vector<std::string> writes = openapi::writing_operations(*chosen.description, model);
  for (std::string& name : writes) name.insert(0, service + ".");
  Blanks blanks{.texts = {{"world", literal(world_from(options.home, options.world))},
                          {"service", service},
                          {"variable", to_upper(service)},
                          {"resource", exercise.resource->name},
                          {"label", literal(exercise.label)},
                          {"id", literal(exercise.resource->id_field)},
                          {"writes", literal(Value::list_of(writes))},
                          {"create", literal(service + "." + exercise.create.endpoint->name)},
                          {"list", literal(service + "." + exercise.list.endpoint->name)},
                          {"create_request", in_words(exercise.create)},
                          {"list_request", in_words(exercise.list)}}};
  // The request points into the description, which is kept with it.
  blanks.functions["seed"] = [service, create = exercise.create, kept = chosen.description](std::string_view label) {
    return literal(step_of(service, create, label));
  };
  add_optional_parts(blanks, service, exercise);
  return blanks;
}

}  // namespace sandlot::library
