#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "catalog/build.hpp"
#include "catalog/library/blanks.hpp"
#include "catalog/library/wording.hpp"
#include "catalog/starters.hpp"
#include "services/openapi/exercises.hpp"
#include "value/json.hpp"
#include "world/service.hpp"
#include "world/step.hpp"

namespace sandlot::library {
namespace {

namespace fs = std::filesystem;
using openapi::Dependent;
using openapi::Exercise;
using openapi::SampleRequest;

constexpr std::size_t max_corrections = 8;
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

Value label_of(const Value& record, const Exercise& exercise) {
  return (exercise.label_map.empty() ? record : record[exercise.label_map])[exercise.label];
}

/// The same in CEL, of the record `r`.
std::string label_of_r(const Exercise& exercise) {
  if (exercise.label_map.empty()) return fmt::format("r[{}]", literal(exercise.label));
  return fmt::format(R"((r[{0}] == null ? "" : r[{0}][?{1}].orValue("")))", literal(exercise.label_map),
                     literal(exercise.label));
}

/// The items of a reply that have the label, wherever they lie in it.
void gather_items(const Value& reply, const Exercise& exercise, std::vector<Value>& items) {
  if (label_of(reply, exercise).is_string() || label_of(reply["attributes"], exercise).is_string()) {
    items.push_back(reply["attributes"].is_object() ? reply.with(reply["attributes"]) : reply);
    return;
  }
  for (const Value& item : reply.items()) gather_items(item, exercise, items);
  for (const Member& member : reply.members()) gather_items(member.value, exercise, items);
}

/// Tries proposed requests on the world, so that no task asks for what the service would refuse or does not show.
class Rehearsal {
 public:
  Rehearsal(World world, const Service& service) : world_(std::move(world)), service_(service) {}

  /// With only the further requests that work. Nothing unless two records can be made and then seen in the list.
  std::optional<Exercise> tried(Exercise exercise) const {
    std::optional<StepOutcome> stocked = play(world_, step_of(service_.name, exercise.create, first_label));
    if (stocked) stocked = play(stocked->world, step_of(service_.name, exercise.create, second_label));
    if (stocked) stocked = play(stocked->world, step_of(service_.name, exercise.list, {}));
    if (!stocked) return {};
    const World& world = stocked->world;
    const Value record =
        find(world, *exercise.resource, [&](const Value& each) { return label_of(each, exercise) == second_label; });
    std::vector<Value> listed;
    gather_items(stocked->reply, exercise, listed);
    if (record.is_null() || listed.size() < 2) return {};

    const Value& id = record[exercise.resource->id_field];
    const bool shows_id = !listed.front()[exercise.resource->id_field].is_null();
    if (exercise.remove && !(shows_id && play(world, step_with_id(*exercise.remove, id)))) exercise.remove.reset();
    auto& dependents = exercise.dependents;
    const auto works = [&](const Dependent& dependent) { return shows_id && can_add(world, dependent, id); };
    dependents.erase(dependents.begin(), std::ranges::find_if(dependents, works));
    return exercise;
  }

 private:
  static std::optional<StepOutcome> play(const World& world, const Value& step) {
    try {
      std::vector<Diagnostic> warnings;
      StepOutcome outcome = run_step(world, parse_step(Node(step, "rehearsal"), world, warnings));
      if (outcome.refusal) return {};
      return outcome;
    } catch (const InvalidInput&) {
      return {};
    }
  }

  Value step_with_id(const SampleRequest& request, const Value& id) const {
    return substituted(step_of(service_.name, request, first_label), openapi::id_blank, id);
  }

  bool can_add(const World& world, const Dependent& dependent, const Value& id) const {
    const bool is_in_path = dependent.create.target.find(openapi::id_blank) != std::string::npos;
    const Value sent = id.is_string() || is_in_path || dependent.create.has_numeric_id ? id : Value(to_json(id));
    const auto outcome = play(world, step_with_id(dependent.create, sent));
    const auto refers = [&](const Value& record) { return record[dependent.field] == sent; };
    return outcome && !find(outcome->world, *dependent.resource, refers).is_null();
  }

  Value find(const World& world, const openapi::Resource& resource,
             const std::function<bool(const Value&)>& is_wanted) const {
    const auto collection = std::ranges::find(service_.collections, resource.collection.name, &Collection::name);
    Value found;
    world.records(**collection).for_each([&](const Value&, const Value& record) {
      if (is_wanted(record)) found = record;
    });
    return found;
  }

  World world_;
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

/// The first of those that allow the most scenarios.
Exercise choose_exercise(const std::vector<Exercise>& exercises, const Value& wanted, const Rehearsal& rehearsal) {
  const auto reach = [](const Exercise& each) { return (each.remove ? 1 : 0) + (each.dependents.empty() ? 0 : 1); };
  std::optional<Exercise> best;
  std::vector<std::string> others;
  for (const Exercise& proposed : exercises) {
    if (best && reach(proposed) <= reach(*best)) continue;
    auto exercise = rehearsal.tried(proposed);
    if (!exercise) continue;
    if (!wanted.is_null() && wanted != proposed.resource->name) {
      others.push_back(proposed.resource->name);
    } else if (!best || reach(*exercise) > reach(*best)) {
      best = std::move(exercise);
    }
  }
  if (best) return *std::move(best);
  throw InvalidInput(
      fmt::format("library:openapi needs a resource that can be listed and created without another, and has a field of "
                  "free text; {}",
                  wanted.is_null() ? "this API has none" : to_json(wanted) + " is not one"),
      others.empty() ? "`sandlot spec inspect` shows what was inferred" : suggest(wanted.text(), others));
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

/// Some descriptions give every list as one item. Each of these worlds says of one resource that it answers with a
/// list.
std::vector<Value> with_bare_lists(const Value& world, const std::string& service,
                                   const std::vector<Exercise>& proposed) {
  const Value& section = world["services"][service];
  std::vector<Value> worlds;
  if (!section.is_object() || !section["resources"].is_null()) return worlds;
  const Value bare_list = Value::object({{"envelope", Value::object({{"list", false}})}});
  for (const Exercise& each : proposed) {
    if (worlds.size() == max_corrections) break;
    const Value corrected = section.with("resources", Value::object({{each.resource->name, bare_list}}));
    worlds.push_back(world.with("services", world["services"].with(service, corrected)));
  }
  return worlds;
}

/// If no resource will do, `corrections` gets worlds in which one might.
Blanks blanks_for(const LibraryOptions& options, Descriptions& descriptions, std::vector<Value>& corrections) {
  const WorldDefinition world = load_world(Node(options.world, "world"), fs::path(), descriptions);
  const BuiltWorld built = build_world(world, 1, wall_clock());
  if (built.refusal) throw InvalidInput(*built.refusal);
  const ServiceDefinition& chosen = choose_service(world, options.settings["service"]);
  const std::string& service = chosen.service->name;
  openapi::Model model;
  openapi::infer(model, *chosen.description, service, chosen.section["resources"]);
  const std::vector<Exercise> proposed =
      openapi::find_exercises(*chosen.description, model, chosen.section.value()["references"]);
  corrections = with_bare_lists(options.world, service, proposed);
  const Exercise exercise =
      choose_exercise(proposed, options.settings["resource"], Rehearsal(built.ready, *chosen.service));

  std::vector<std::string> writes = openapi::writing_operations(*chosen.description, model);
  for (std::string& name : writes) name.insert(0, service + ".");
  Blanks blanks{.texts = {{"world", literal(world_from(options.home, options.world))},
                          {"service", service},
                          {"variable", to_upper(service)},
                          {"resource", exercise.resource->name},
                          {"label", literal(exercise.label)},
                          {"label_of_r", label_of_r(exercise)},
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

}  // namespace

const std::vector<std::string>& openapi_settings() {
  static const std::vector<std::string> names{"service", "resource"};
  return names;
}

Blanks openapi_blanks(const LibraryOptions& options, Descriptions& descriptions) {
  std::vector<Value> corrections;
  try {
    return blanks_for(options, descriptions, corrections);
  } catch (const InvalidInput&) {
    LibraryOptions corrected = options;
    for (const Value& world : corrections) {
      corrected.world = world;
      std::vector<Value> further;
      try {
        return blanks_for(corrected, descriptions, further);
      } catch (const InvalidInput&) {
        continue;
      }
    }
    throw;
  }
}

}  // namespace sandlot::library
