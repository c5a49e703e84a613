#include "catalog/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "catalog/first_records.hpp"
#include "catalog/zones.hpp"
#include "services/ledger/ledger.hpp"
#include "world/script.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

/// Vendors' ids sort by ten-digit seconds, which begin in 2001, and a world has a past.
constexpr Time earliest_start = std::chrono::sys_days{std::chrono::year{2010} / 1 / 1};

bool is_handle(std::string_view text) {
  return !text.empty() && text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string_view::npos;
}

bool is_address(std::string_view text) {
  const auto parts = split(text, '@');
  return parts.size() == 2 && !parts[0].empty() && !parts[1].empty() &&
         text.find_first_of(" \t\r\n,;<>") == std::string_view::npos;
}

Person parse_person(const Node& node) {
  const std::string handle = node.key().text();
  if (handle == agent_handle) node.key().fail("`agent` is the actor under test, and cannot be a person");
  if (!is_handle(handle)) {
    node.key().fail(fmt::format("\"{}\" cannot be a person's handle", handle),
                    "use lower-case letters, digits, \".\", \"_\" and \"-\"; the full name goes in `name`");
  }
  node.allow_keys({"name", "email", "title", "timezone"});
  Person person{handle, node["name"].text_or(handle), to_lower(node.require("email").text()), node["title"].text_or(""),
                node["timezone"].text_or("UTC")};
  if (!is_address(person.email)) node["email"].fail(fmt::format("\"{}\" is not an email address", person.email));
  if (!is_time_zone(person.timezone)) {
    node["timezone"].fail(fmt::format("unknown time zone \"{}\"", person.timezone),
                          "use an IANA name, such as Europe/Berlin");
  }
  return person;
}

std::vector<Person> parse_people(const Node& node) {
  std::vector<Person> people;
  std::map<std::string, std::string> handles_by_email;
  for (const Node& member : node.members()) {
    people.push_back(parse_person(member));
    const auto [owner, added] = handles_by_email.emplace(people.back().email, people.back().handle);
    if (!added) member["email"].fail(fmt::format("{} already has the address {}", owner->second, owner->first));
  }
  return people;
}

Time parse_start(const Node& node, Time wall_time) {
  if (!node) return default_start;
  if (node.value() == "now") return std::chrono::floor<std::chrono::seconds>(wall_time);
  const Time start = node.time();
  if (start < earliest_start || start >= latest_time) {
    node.fail(
        fmt::format("a world must start between {} and {}", format_time(earliest_start), format_time(latest_time)));
  }
  return start;
}

/// A script that has only its ids. Null if the world needs none.
std::shared_ptr<Script> announce_script(const WorldDefinition& definition) {
  if (definition.events.empty() && definition.later_ids.empty()) return nullptr;
  auto script = std::make_shared<Script>(Script{.ids = definition.later_ids});
  for (const Node& event : definition.events) {
    if (const Node id = event["id"]) script->ids.push_back(id.text());
  }
  return script;
}

World seed_world(const WorldDefinition& definition, std::int64_t seed, Time wall_time,
                 std::shared_ptr<const Script> script) {
  const Node& document = definition.document;
  Blueprint blueprint{.people = parse_people(document["people"]),
                      .seed = seed,
                      .start = parse_start(document["start"], wall_time),
                      .rate_limits = document["rate_limits"].boolean_or(false),
                      .script = std::move(script)};
  std::ranges::transform(definition.services, std::back_inserter(blueprint.services), &ServiceDefinition::service);
  if (const Node tick = document["tick"]) blueprint.tick = tick.duration();
  if (const Node max_bytes = document["max_bytes"]) {
    blueprint.max_bytes = static_cast<std::size_t>(max_bytes.integer(1, std::numeric_limits<std::int64_t>::max()));
  }
  const auto shared = std::make_shared<const Blueprint>(std::move(blueprint));
  if (!definition.first_records) return FirstRecords().seed(definition, shared);
  return definition.first_records->seed(definition, shared);
}

}  // namespace

BuiltWorld build_world(const WorldDefinition& definition, std::int64_t seed, Time wall_time) {
  // Events are checked against the world as its set-up leaves it, so they join the blueprint last.
  const auto script = announce_script(definition);
  const World seeded = seed_world(definition, seed, wall_time, script);
  BuiltWorld built{.seeded = seeded, .ready = seeded, .warnings = definition.warnings};
  // What follows a refused step does not run, but is still read, so that an invalid file is always reported as one.
  for (const Node& node : definition.setup) {
    const Step step = parse_step(node, built.ready, built.warnings);
    if (built.refusal) continue;
    StepOutcome outcome = run_step(built.ready, step);
    built.ready = std::move(outcome.world);
    built.refusal = std::move(outcome.refusal);
  }
  for (const Node& node : definition.faults) {
    const Fault fault = parse_fault(node, built.ready, built.warnings);
    if (!built.refusal) built.ready = add_fault(built.ready, fault);
  }
  if (script) *script = parse_script(definition.events, built.ready, built.warnings);
  if (script && !built.refusal) ledger::rehearse(built.ready, *script);
  if (!built.refusal) built.ready = start_script(built.ready);
  return built;
}

}  // namespace sandlot
