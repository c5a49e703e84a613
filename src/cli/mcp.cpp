#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/mcp_relay.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "cli/warning.hpp"
#include "cli/world_client.hpp"
#include "cli/world_source.hpp"
#include "net/form.hpp"
#include "process/lineage.hpp"
#include "server/mcp/access.hpp"
#include "server/stage.hpp"

namespace sandlot::cli {
namespace {

using server::mcp::token_variable;
using server::mcp::url_variable;

std::optional<McpAddress> address_in_environment() {
  const auto url = setting(url_variable);
  const auto token = setting(token_variable);
  if (url && token) return McpAddress{*url, *token};
  if (!url && !token) return {};
  throw InvalidInput(
      fmt::format("{} is set, but {} is not", url ? url_variable : token_variable, url ? token_variable : url_variable),
      "`sandlot world env` prints both");
}

/// Nothing outside a trial. Inside one no other world will do, as what the agent did there would go ungraded.
std::optional<McpAddress> trial_address() {
  const std::vector<std::string> names{url_variable, token_variable};
  const auto given = process::variables_of_supervised_command(names);
  if (!given && !setting("SANDLOT_TRIAL")) return {};
  if (given && !given->empty()) return McpAddress{given->at(url_variable), given->at(token_variable)};
  if (auto address = address_in_environment()) return address;
  throw InvalidInput(fmt::format("this is a trial, but {} and {} were not passed on", url_variable, token_variable),
                     "start the server as the file in SANDLOT_MCP_CONFIG says, with its `env`");
}

int relay(McpAddress address, const Arguments& arguments) {
  if (const auto service = arguments.text("--service")) address.url += "/" + net::percent_encode(*service);
  check_endpoint(address);
  relay_standard_streams(address);
  return exit_with(Exit::passed);
}

int serve_private_world(const Arguments& arguments) {
  const Node reference = arguments.has("--world") ? arguments.node("--world") : Node("acme", "--world");
  Descriptions descriptions(spec_finder(arguments));
  const LocalWorld world = build_local_world(reference, 1, descriptions);
  Stage stage({});
  const Variables variables = stage.open(world.built.ready).environment;
  print_error("Serving a private world over MCP. Nothing in it is graded or kept.\n");
  return relay({variables.at(url_variable), variables.at(token_variable)}, arguments);
}

int serve_mcp(const Arguments& arguments) {
  const auto world = arguments.text("--world");
  if (const auto address = trial_address()) {
    if (world) warn("--world is passed over inside a trial", "the tools act on the trial's own world");
    return relay(*address, arguments);
  }
  if (!world) {
    if (const auto address = address_in_environment()) return relay(*address, arguments);
  }
  if (!setting("SANDLOT_URL")) return serve_private_world(arguments);
  if (!world)
    throw InvalidInput("SANDLOT_URL is set, so --world must name one of that server's worlds",
                       "see `sandlot world list`");
  const Value endpoint = ControlClient(arguments).call("GET", "/worlds/" + net::percent_encode(*world))["mcp"];
  return relay({endpoint["url"].string(), endpoint["token"].string()}, arguments);
}

}  // namespace

Command mcp_command() {
  return {.name = "mcp",
          .summary = "Serve a world's tools over MCP on standard input and output; inside a trial, that trial's",
          .options = {{"--world", "WORLD", "A starter or a world file (default acme); with SANDLOT_URL, a world's id"},
                      {"--service", "NAME", "Offer only this service's tools, without its prefix"},
                      data_option()},
          .run = serve_mcp,
          .examples = {"sandlot mcp --world acme --service slack"}};
}

}  // namespace sandlot::cli
