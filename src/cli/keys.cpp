#include "cli/keys.hpp"

#include <fmt/core.h>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/database.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "cli/world_client.hpp"
#include "history/keys.hpp"

namespace sandlot::cli {
namespace {

bool uses_server() { return setting("SANDLOT_URL").has_value(); }

Output create(const Arguments& arguments) {
  const std::string name = parse_key_name(arguments.node("NAME"));
  const Role role = arguments.has("--role") ? parse_role(arguments.node("--role")) : Role::ci;
  Value entry;
  std::string place;
  if (uses_server()) {
    entry = ControlClient(arguments).call("POST", "/keys", Value::object({{"name", name}, {"role", role_name(role)}}));
    place = *setting("SANDLOT_URL");
  } else {
    const Database database = servers_database(arguments);
    if (!database.is_postgresql()) create_data_folder(data_folder(arguments));
    entry = KeyStore(database).create(name, role, wall_clock());
    place = database.name();
  }
  if (!arguments.has("--json")) {
    print_error(printable(fmt::format("Made the {} key {} of the project {} in {}. It is shown only this once.",
                                      role_name(role), entry["id"].text(), entry["project"].text(), place)) +
                "\n");
  }
  return member_of(entry, "key");
}

Output list(const Arguments& arguments) {
  const Value entries = uses_server() ? ControlClient(arguments).call("GET", "/keys")["keys"]
                                      : Value::list(KeyStore(servers_database(arguments)).entries());
  const auto line = [](const auto&... cells) {
    return printable(fmt::format("{:<16}  {:<12}  {:<9}  {:<20}  {:<20}  {}", cells...)) + "\n";
  };
  std::string text = line("ID", "PROJECT", "ROLE", "CREATED", "REVOKED", "NAME");
  for (const Value& key : entries.items()) {
    text += line(key["id"].text(), key["project"].text(), key["role"].text(), key["created_at"].text(),
                 key["revoked_at"].text(), key["name"].text());
  }
  if (entries.size() == 0) text = "This project has no keys. `sandlot keys create NAME` makes one.\n";
  return {Value::object({{"keys", entries}}), text};
}

Output revoke(const Arguments& arguments) {
  const std::string id = *arguments.text("ID");
  // A key that is given by mistake must not end up in a URL, and so in logs.
  if (!id.starts_with("key_")) throw InvalidInput("a key's id starts with key_", "`sandlot keys list` shows the ids");
  if (uses_server()) {
    ControlClient(arguments).call("DELETE", "/keys/" + percent_encode(id));
  } else if (const Database database = servers_database(arguments); !KeyStore(database).revoke(id, wall_clock())) {
    throw InvalidInput(fmt::format("the project \"{}\" has no key with that id", database.project()),
                       "`sandlot keys list` shows the ids");
  }
  return {Value::object({{"id", id}, {"revoked", true}}), fmt::format("Revoked {}\n", printable(id))};
}

}  // namespace

Command keys_command() {
  const Option project{"--project", "PROJECT", "By default SANDLOT_PROJECT, that of SANDLOT_TOKEN, or `default`"};
  const Option role{
      .name = "--role", .value = "ROLE", .help = "admin, ci (default) or read-only", .choices = role_names()};
  return {.name = "keys",
          .summary = "Make and revoke the keys of a server's projects",
          .subcommands = {
              subcommand("create", "Make a key, and print it this once",
                         {{"NAME", "", "Who or what will use it", true}, role, project}, create,
                         {"sandlot keys create github-actions --project payments --role ci"}),
              subcommand("list", "List a project's keys", {project}, list, {"sandlot keys list --project payments"}),
              subcommand("revoke", "End a key and its sessions, on every replica at once",
                         {{"ID", "", "As `sandlot keys list` shows it", true}, project}, revoke,
                         {"sandlot keys revoke key_3f9a1c07b2e4 --project payments"}),
          }};
}

}  // namespace sandlot::cli
