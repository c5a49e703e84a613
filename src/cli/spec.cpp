#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "catalog/definition.hpp"
#include "cli/console.hpp"
#include "cli/database.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "cli/world_client.hpp"
#include "cli/world_text.hpp"
#include "history/specs.hpp"
#include "net/form.hpp"
#include "services/openapi/model.hpp"
#include "services/openapi/openapi.hpp"
#include "world/service.hpp"

namespace sandlot::cli {
namespace {

bool uses_server() { return setting("SANDLOT_URL").has_value(); }

Output inspection(const SharedDescription& description, const std::string& service, const Node& section) {
  print_diagnostics(summarize_warnings(*description));
  const Value found = openapi::inspect_section(service, description, section);
  return {found, printable_lines(openapi::inspection_text(found))};
}

Output inspect_world(const Arguments& arguments, Descriptions& descriptions) {
  auto services = load_world(arguments.node("--world"), std::filesystem::path(), descriptions).services;
  std::erase_if(services, [](const ServiceDefinition& each) { return !each.description; });
  if (services.empty()) throw InvalidInput("this world has no service with `openapi` or `spec_id`");
  std::vector<std::string> names;
  std::ranges::transform(services, std::back_inserter(names), [](const auto& each) { return each.service->name; });
  const Node wanted = arguments.node("--service");
  if (!wanted && names.size() > 1)
    throw InvalidInput("this world has several described services", "choose one with --service: " + join(names, ", "));
  const ServiceDefinition& chosen = services[wanted ? wanted.choice("described service", names) : 0];
  return inspection(chosen.description, chosen.service->name, chosen.section);
}

bool is_world(const Node& word, Descriptions& descriptions) {
  try {
    load_world(word, std::filesystem::path(), descriptions);
    return true;
  } catch (const InvalidInput&) {
    return false;
  }
}

Output inspect(const Arguments& arguments) {
  if (arguments.has("SPEC") == arguments.has("--world"))
    throw InvalidInput("give either a description's file or id, or --world", "see `sandlot spec inspect --help`");
  Descriptions descriptions(spec_finder(arguments));
  if (arguments.has("--world")) return inspect_world(arguments, descriptions);
  if (arguments.has("--service")) throw InvalidInput("--service needs --world");
  const Node word = arguments.node("SPEC");
  try {
    return inspection(named_description(word, descriptions), service_name_for(word.text()), {});
  } catch (const InvalidInput&) {
    if (!is_world(word, descriptions)) throw;
    word.fail("this is a world, not an API description", "use `sandlot spec inspect --world WORLD`");
  }
}

Value store(const Arguments& arguments, const openapi::Description& description) {
  if (uses_server()) return ControlClient(arguments).call("POST", "/specs", description.bundle).without("warnings");
  const Database database = database_of(arguments);
  if (!database.is_postgresql()) create_data_folder(data_folder(arguments));
  return SpecStore(database).add(description, wall_clock());
}

Output register_spec(const Arguments& arguments) {
  Descriptions descriptions(spec_finder(arguments));
  const SharedDescription description = named_description(arguments.node("FILE"), descriptions);
  print_diagnostics(summarize_warnings(*description));
  return member_of(store(arguments, *description), "spec_id");
}

std::string list_text(const Value& entries) {
  if (entries.size() == 0) return "No descriptions. Add one with `sandlot spec register FILE`.\n";
  const auto line = [](const auto&... cells) { return fmt::format("{:<29}  {:<20}  {:>10}  {:>9}  {}\n", cells...); };
  std::string text = line("ID", "REGISTERED", "OPERATIONS", "RESOURCES", "TITLE");
  for (const Value& entry : entries.items()) {
    const std::string title = fmt::format("{} {}", entry["title"].text(), entry["api_version"].text());
    text += line(printable(entry["spec_id"].text()), printable(entry["registered_at"].text()),
                 entry["operations"].integer(), entry["resources"].size(), printable(abbreviate(trim(title), 80)));
  }
  return text;
}

Value stored_specs(const Arguments& arguments) {
  // Kept out of the braces below: g++ 12 unwinds wrongly when part of a braced list in a `?:` throws.
  const Value entries = Value::list(SpecStore(database_of(arguments)).entries());
  return Value::object({{"specs", entries}});
}

Output list(const Arguments& arguments) {
  const Value reply = uses_server() ? ControlClient(arguments).call("GET", "/specs") : stored_specs(arguments);
  return {reply, list_text(reply["specs"])};
}

Output remove_spec(const Arguments& arguments) {
  const std::string id = arguments.node("ID").text();
  if (uses_server() && !id.empty()) {
    ControlClient(arguments).call("DELETE", "/specs/" + net::percent_encode(id));
  } else if (!SpecStore(database_of(arguments)).remove(id)) {
    throw InvalidInput(fmt::format("no description is registered as \"{}\"", id), "`sandlot spec list` shows the ids");
  }
  return {Value::object({{"spec_id", id}, {"removed", true}}), ""};
}

}  // namespace

Command spec_command() {
  return {.name = "spec",
          .summary = "Inspect API descriptions, and register them for worlds to name by id",
          .subcommands = {
              subcommand("inspect", "Show what is inferred from a description, what is not, and why",
                         {{"SPEC", "", "A description's file or id"},
                          {"--world", "WORLD", "Instead, the description in this world, with the world's overrides"},
                          {"--service", "NAME", "Which of that world's services, if several are described"}},
                         inspect, {"sandlot spec inspect billing.yaml"}),
              subcommand("register", "Store a description, with the files that it refers to, and print its id",
                         {{"FILE", "", "OpenAPI or Swagger, in YAML or JSON", true}}, register_spec,
                         {"sandlot spec register billing.yaml"}),
              subcommand("list", "List the registered descriptions", {}, list, {"sandlot spec list --json"}),
              subcommand("rm", "Delete a registered description", {{"ID", "", "Its id", true}}, remove_spec,
                         {R"(sandlot spec rm "$SPEC_ID")"}),
          }};
}

}  // namespace sandlot::cli
