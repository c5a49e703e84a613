#include "catalog/definition.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "catalog/first_records.hpp"
#include "catalog/policies.hpp"
#include "catalog/provenance.hpp"
#include "catalog/starters.hpp"
#include "catalog/tool_choice.hpp"
#include "services/openapi/openapi.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;

/// `chain` holds the files that are being extended, to catch a circle.
WorldDefinition load(const Node& reference, const Home& home, std::vector<fs::path> chain, ServiceSections& sections);

WorldDefinition fold(const Node& document, const Home& home, std::vector<fs::path> chain, ServiceSections& sections) {
  if (!document.value().is_object()) {
    document.fail(fmt::format("a world must be a map, but this is {}", describe(document.value().kind())),
                  "the smallest one is `extends: acme`");
  }
  if (is_description(document.value())) {
    document.fail("this is an API description, not a world",
                  "name it in a world, `services: {NAME: {openapi: FILE}}`, or use `sandlot serve --spec FILE`");
  }
  if (document.value().find("checks") != nullptr) {
    document["checks"].key().fail(
        "`checks` belongs to a scenario, and this is read as a world",
        "in a scenario, indent it as far as `world`; to use that world elsewhere, give it a file");
  }
  require_version_1(document);
  document.allow_keys(world_keys());
  WorldDefinition definition{document};
  if (const Node base = document["extends"]) {
    if (!base.value().is_string()) base.fail("`extends` takes the name of a starter or the path of a world file");
    definition = load(base, home, std::move(chain), sections);
    definition.document = overlay(definition.document, document);
  }
  definition.document = with_policy_of(definition.document, document, home);
  sections.add(document["services"], home);
  std::ranges::copy(document.warnings(), std::back_inserter(definition.warnings));
  std::ranges::copy(steps_with_policies(document["setup"], home), std::back_inserter(definition.setup));
  std::ranges::copy(document["faults"].items(), std::back_inserter(definition.faults));
  std::ranges::copy(steps_with_policies(document["events"], home), std::back_inserter(definition.events));
  return definition;
}

WorldDefinition load(const Node& reference, const Home& home, std::vector<fs::path> chain, ServiceSections& sections) {
  if (!reference.value().is_string()) return fold(reference, home, std::move(chain), sections);
  const std::string name = reference.text();
  if (const auto starter = starter_world(name)) {
    return fold(parse_yaml_document(std::string(*starter), std::string(starter_prefix) + name), {.is_starter = true},
                {}, sections);
  }
  if (home.is_starter) {
    auto [file, text] = read_embedded(reference);
    return fold(parse_yaml_document(std::move(text), file), home, {}, sections);
  }
  if (!home.folder) reference.fail(fmt::format("unknown starter \"{}\"", name), suggest(name, starter_names()));

  const fs::path path = (*home.folder / name).lexically_normal();
  std::error_code error;
  const fs::path identity = fs::canonical(path, error);
  if (error) {
    const bool looks_like_file = path.has_extension() || name.find('/') != std::string::npos;
    reference.fail(fmt::format("there is no starter \"{}\" and no file {}", name, path.string()),
                   looks_like_file ? "a path is relative to the file that names it" : suggest(name, starter_names()));
  }
  if (std::ranges::find(chain, identity) != chain.end())
    reference.fail(fmt::format("{} extends itself", path.string()));
  chain.push_back(identity);
  return fold(load_document(path), {path.parent_path()}, std::move(chain), sections);
}

Value values_of(const std::vector<Node>& nodes) {
  std::vector<Value> values;
  std::ranges::transform(nodes, std::back_inserter(values), &Node::value);
  return Value::list(std::move(values));
}

}  // namespace

const std::vector<std::string>& world_keys() {
  static const std::vector<std::string> keys{"version",   "description", "extends",  "start",  "tick",
                                             "max_bytes", "people",      "services", "setup",  "faults",
                                             "events",    "rate_limits", "mcp",      "secrets"};
  return keys;
}

WorldDefinition load_world(const Node& reference, const std::optional<fs::path>& folder, Descriptions& descriptions) {
  ServiceSections sections;
  WorldDefinition definition = load(reference, {folder}, {}, sections);
  definition.services = sections.define(definition.document["services"], descriptions);
  for (const ServiceDefinition& service : definition.services) {
    if (!service.description) continue;
    std::ranges::copy(summarize_warnings(*service.description), std::back_inserter(definition.warnings));
    std::ranges::copy(openapi::warnings_of(*service.service), std::back_inserter(definition.warnings));
  }
  // Late, as it puts copies in place of the services, which `warnings_of` cannot take.
  choose_tools(definition.services, definition.document["mcp"]);
  note_provenance(definition);
  definition.first_records = std::make_shared<FirstRecords>();
  return definition;
}

WorldDefinition load_world(const Node& reference, const std::optional<fs::path>& folder) {
  Descriptions descriptions;
  return load_world(reference, folder, descriptions);
}

Value flatten(const WorldDefinition& definition) {
  Value services = definition.document.value()["services"];
  for (const ServiceDefinition& each : definition.services) {
    if (each.description)
      services = services.with(each.service->name, section_settings(each).with("openapi", each.description->bundle));
  }
  return Value::object({{"version", 1}})
      .with(definition.document.value().without("extends").with("services", services))
      .with(Value::object({{"setup", values_of(definition.setup)},
                           {"faults", values_of(definition.faults)},
                           {"events", values_of(definition.events)}}));
}

}  // namespace sandlot
