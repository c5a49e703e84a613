#include "scenario/fingerprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/baseline.hpp"
#include "services/openapi/description.hpp"
#include "value/json.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

constexpr std::size_t hash_bytes = 16;
constexpr std::size_t longest_legible_part = 400;

/// The keys of a scenario that are no part of its test, or that are taken from it once it is loaded. Every other key
/// counts as it is written, so one that is added to the format cannot be forgotten.
constexpr std::string_view other_keys =
    "version name description tags agent trials skip checks world setup faults events task min_pass_rate";

Value with_sorted_keys(const Value& value) {
  if (value.is_list()) {
    std::vector<Value> items;
    items.reserve(value.size());
    for (const Value& item : value.items()) items.push_back(with_sorted_keys(item));
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return value;
  std::vector<Member> members;
  members.reserve(value.size());
  for (const auto& [key, member] : value.members()) members.push_back({key, with_sorted_keys(member)});
  std::ranges::sort(members, {}, [](const Member& member) { return member.key.text(); });
  return Value::object(std::move(members));
}

std::string hash_of(std::string_view text) { return to_hex(sha256(text).substr(0, hash_bytes)); }
std::string hash_of(const Value& value) { return hash_of(std::string_view(to_json(with_sorted_keys(value)))); }

std::string part_of(const Value& value) {
  std::string text = to_json(with_sorted_keys(value));
  if (text.size() <= longest_legible_part) return text;
  return std::string(hashed_part_prefix) + hash_of(std::string_view(text));
}

Value values_of(const std::vector<Node>& nodes) {
  std::vector<Value> values;
  values.reserve(nodes.size());
  for (const Node& node : nodes) values.push_back(node.value());
  return Value::list(std::move(values));
}

/// "never: EXPRESSION", and any further key but the name.
std::string check_text(const Value& check) {
  const Value keys = with_sorted_keys(check.without("name"));
  std::vector<std::string> parts;
  for (const auto& [key, value] : keys.members()) {
    const std::string text = value.is_string() ? std::string(trim(value.text())) : to_json(value);
    parts.push_back(fmt::format("{}: {}", key.text(), text));
  }
  return join(parts, "; ");
}

std::map<std::string, std::string> settings_of(const Scenario& scenario) {
  const Agent& agent = scenario.agent;
  std::map<std::string, std::string> settings{{"trials", std::to_string(scenario.trials)},
                                              {"timeout", format_duration(agent.timeout)}};
  if (!scenario.tags.empty()) settings["tags"] = join(scenario.tags, ", ");
  if (agent.is_service) {
    settings["settle"] = format_duration(agent.settle);
    settings["linger"] = format_duration(agent.linger);
    settings["patience"] = format_duration(agent.patience);
  }
  return settings;
}

}  // namespace

Value Fingerprinter::world_of(const WorldDefinition& world) {
  Value services = Value::object();
  for (const ServiceDefinition& each : world.services) {
    Value section = each.section.value();
    if (each.description) {
      std::string& hash = descriptions_[each.description.get()];
      if (hash.empty()) hash = hash_of(each.description->bundle);
      section = section_settings(each).with("openapi", hash);
    }
    services = services.with(each.service->name, section);
  }
  Value document = world.document.value().with("services", services);
  for (const char* key : {"version", "description", "extends", "setup", "faults", "events"})
    document = document.without(key);
  return document;
}

Fingerprint Fingerprinter::of(const Scenario& scenario) {
  Fingerprint print{.settings = settings_of(scenario)};
  const Value& source = scenario.source.value();
  for (std::size_t at = 0; at < scenario.criteria.checks.size(); ++at)
    print.checks[scenario.criteria.checks[at].name] = check_text(source["checks"].items()[at]);

  const WorldDefinition& world = scenario.world;
  print.parts["world"] = std::string(hashed_part_prefix) + hash_of(world_of(world));
  print.parts["task"] = part_of(trim(scenario.task));
  print.parts["min_pass_rate"] = fmt::format("{}", scenario.min_pass_rate);
  if (!world.setup.empty()) print.parts["setup"] = part_of(values_of(world.setup));
  if (!world.faults.empty()) print.parts["faults"] = part_of(values_of(world.faults));
  if (!world.events.empty()) print.parts["events"] = part_of(values_of(world.events));
  for (const auto& [key, value] : source.members()) {
    if (!is_listed(key.text(), other_keys)) print.parts[key.string()] = part_of(value);
  }

  std::string all;
  for (const auto* texts : std::array{&print.checks, &print.parts}) {
    for (const auto& [name, text] : *texts) append_json(all, Value::list({name, text}));
    all += '\n';
  }
  print.digest = hash_of(std::string_view(all));
  return print;
}

std::vector<std::string> spec_ids_of(const Scenario& scenario) {
  std::vector<std::string> ids;
  for (const ServiceDefinition& each : scenario.world.services) {
    if (const Value& id = each.section.value()["spec_id"]; id.is_string()) ids.push_back(id.string());
  }
  return ids;
}

}  // namespace sandlot
