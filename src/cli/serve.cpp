#include "cli/serve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <limits>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "catalog/dashboard.hpp"
#include "cli/attachment.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/network_options.hpp"
#include "cli/sample_request.hpp"
#include "cli/server_settings.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "cli/world_source.hpp"
#include "cli/world_text.hpp"
#include "process/cores.hpp"
#include "process/input.hpp"
#include "process/interrupt.hpp"
#include "server/estate.hpp"
#include "server/proxy/kit.hpp"
#include "server/standing_server.hpp"
#include "value/json.hpp"
#include "world/service.hpp"

namespace sandlot::cli {
namespace {

constexpr std::int64_t default_port = 8000;
/// Each waits for a store in turn, and Redis writes to its disk once for all that wait together.
constexpr unsigned min_waiting_threads = 16;
constexpr std::size_t admin_key_bytes = 24;

net::ServerOptions listen_options(const Arguments& arguments) {
  net::ServerOptions options{.threads = process::usable_cores()};
  options.port = static_cast<std::uint16_t>(
      arguments.integer("--port", 0, std::numeric_limits<std::uint16_t>::max()).value_or(default_port));
  if (const Node host = arguments.node("--host")) {
    if (host.text().empty()) host.fail("the host is empty", "0.0.0.0 stands for every interface");
    options.host = host.text();
  }
  return options;
}

std::string admin_key() {
  const auto given = setting("SANDLOT_ADMIN_TOKEN");
  if (!given) return "sandlot_admin_" + to_hex(random_bytes(admin_key_bytes));
  if (!std::ranges::all_of(*given, [](char character) { return character > ' ' && character <= '~'; })) {
    throw InvalidInput("SANDLOT_ADMIN_TOKEN cannot be sent in a header", "use printable ASCII without spaces");
  }
  return *given;
}

/// The world of --world, with a service for each --spec.
std::optional<LocalWorld> first_world(const Arguments& arguments) {
  if (!arguments.has("--world") && !arguments.has("--spec")) return {};
  Descriptions descriptions(spec_finder(arguments));
  if (!arguments.has("--spec")) return build_local_world(arguments.node("--world"), 1, descriptions);

  Value services = Value::object();
  std::vector<SharedDescription> loaded;  // Here, so that an error names the option and not a made-up world
  for (const std::string& text : arguments.all("--spec")) {
    const Member named = world_of_spec(text)["services"].members().front();
    const std::string_view name = named.key.text();
    if (services.find(name) != nullptr)
      throw InvalidInput(fmt::format("two descriptions would be served as \"{}\"", name),
                         "name each: --spec NAME=FILE");
    loaded.push_back(named_description(Node(named.value.members().front().value, "--spec"), descriptions));
    services = services.with(name, named.value);
  }
  Value world = Value::object({{"services", services}});
  if (const auto base = arguments.text("--world")) world = world.with("extends", *base);
  return build_local_world(Node(world, "--world"), 1, descriptions);
}

std::string requests_to_try(const WorldDefinition& definition, const Value& world) {
  std::string text;
  for (const ServiceDefinition& each : definition.services) {
    if (!each.description) continue;
    const Value& access = world["services"][each.service->name];
    const std::string request = sample_request(*each.description, access["url"].text(), access["token"].text());
    text += fmt::format("\n# {} is at {}\n", each.service->name, access["url"].text());
    if (!request.empty()) text += request + "\n";
  }
  return text;
}

/// A browser sends no fragment, and the page takes the key out of it at once.
std::string dashboard_lines(const server::Contact& contact) {
  if (!has_dashboard()) return fmt::format("# Note: {}; {}.\n\n", no_dashboard_reason, no_dashboard_hint);
  if (setting("SANDLOT_ADMIN_TOKEN"))
    return fmt::format("# The dashboard, which asks for a key:\n# {}/\n\n", contact.url);
  return fmt::format("# To open the dashboard:\n# {}/#key={}\n\n", contact.url, contact.token);
}

/// A key that the user chose may outlive this server, so it stays out of logs.
std::string greeting(const server::Contact& contact, const Value& world) {
  std::string text = fmt::format("Sandlot is listening on {}. Ctrl-C stops it.\n\n", contact.url);
  text += dashboard_lines(contact);
  text += "# To use its worlds from another folder or machine:\n";
  text += shell_exports(Value::object({{"SANDLOT_URL", contact.url}}));
  text += setting("SANDLOT_ADMIN_TOKEN") ? "export SANDLOT_TOKEN=\"$SANDLOT_ADMIN_TOKEN\"\n"
                                         : shell_exports(Value::object({{"SANDLOT_TOKEN", contact.token}}));
  if (world.is_null()) {
    return text +
           "\n# To make a world and point an agent at it:\neval \"$(sandlot world env \"$(sandlot world new)\")\"\n";
  }
  return text +
         fmt::format("\n# To point an agent at the world {}:\n{}", world["id"].text(), shell_exports(world["env"]));
}

std::string announcement(const server::Contact& contact, const Value& world) {
  const Value line = Value::object({{"url", contact.url}, {"token", contact.token}});
  return to_json(world.is_null() ? line : line.with("world", world)) + "\n";
}

/// Serving needs no record, so a data folder that cannot be written does not stop it.
void record(const server::DataFolder& data, const std::filesystem::path& folder, const server::Contact& contact) {
  try {
    create_data_folder(folder);
    data.record_server(contact);
  } catch (const SystemFailure& failure) {
    const Diagnostic warning{.message = failure.what(),
                             .hint = "`sandlot world` will need SANDLOT_URL and SANDLOT_TOKEN",
                             .severity = Diagnostic::Severity::warning};
    warn_operator({&warning, 1});
  }
}

std::shared_ptr<const server::ProxyKit> proxy_kit(const Arguments& arguments, const server::Settings& settings,
                                                  const std::optional<LocalWorld>& first) {
  server::AllowedHosts allowed = allowed_hosts(arguments, first ? first->built.ready.blueprint() : Blueprint());
  if (!wants_proxy(arguments)) return nullptr;
  Variables environment = process::current_environment();
  // The server's are not its agents'.
  environment.erase("NODE_OPTIONS");
  const std::string of_replicas = settings.redis_url.empty() ? "" : setting("SANDLOT_TOKEN_SECRET").value_or("");
  return std::make_shared<const server::ProxyKit>(environment, std::move(allowed), of_replicas);
}

}  // namespace

void warn_operator(std::span<const Diagnostic> warnings) {
  if (!server::is_logged(server::LogLevel::error)) print_diagnostics(warnings);
  for (const Diagnostic& each : warnings)
    server::log_event(server::LogLevel::warn, "warning", {{"cause", each.message}, {"hint", each.hint}});
}

int serve(const Arguments& arguments, const std::optional<LocalWorld>& first) {
  net::ServerOptions listen = listen_options(arguments);
  const std::string key = admin_key();
  const server::Settings settings = read_server_settings(arguments);
  if (!settings.redis_url.empty() || !settings.database_url.empty())
    listen.threads = std::max(min_waiting_threads, 4 * listen.threads);
  if (wants_proxy(arguments) && !settings.public_url.empty())
    throw InvalidInput("--proxy does not work behind SANDLOT_PUBLIC_URL", "its agents must be on the server's machine");
  if (arguments.has("--attach") && (settings.is_team || !settings.redis_url.empty() || !settings.database_url.empty()))
    throw InvalidInput("--attach is for a server of your own",
                       "leave out --team, and the URLs of PostgreSQL and Redis");
  const server::Log log(settings.log_level, environment_mask());

  const process::Interrupt interrupt;
  const auto proxy = proxy_kit(arguments, settings, first);
  const std::filesystem::path folder = data_folder(arguments);
  const server::DataFolder data(folder);
  const auto given_secret = setting("SANDLOT_TOKEN_SECRET");
  if (!given_secret) create_data_folder(folder);
  server::StandingServer server({listen, key, given_secret ? *given_secret : data.token_secret(), data,
                                 arguments.has("--allow-remote-receivers"), proxy, settings});
  warn_operator(server.warnings());

  const server::Contact contact{server.url(), key};
  const Value world = first ? server.host(first->built) : Value();
  std::optional<Attachment> attachment;
  if (arguments.has("--attach")) {
    create_data_folder(folder);
    attachment.emplace(arguments, server.estate().worlds());
  }
  record(data, folder, contact);
  const std::string requests = first ? requests_to_try(first->recipe.definition, world) : "";
  if (arguments.has("--json")) {
    print(announcement(contact, world));
  } else if (!settings.is_team || first || !setting("SANDLOT_ADMIN_TOKEN")) {
    print(greeting({settings.public_url.empty() ? contact.url : settings.public_url, key}, world) + requests);
  }
  server::log_event(server::LogLevel::info, "listening",
                    {{"url", contact.url}, {"public_url", settings.public_url}, {"version", SANDLOT_VERSION}});
  if (!given_secret) data.flush_token_secret();

  if (arguments.has("--until-stdin-closes")) {
    process::wait_for_end_of_input(interrupt);
  } else {
    interrupt.wait();
  }
  if (interrupt.signal() == SIGTERM) server.drain();
  data.forget_server(contact);
  server::log_event(server::LogLevel::info, "stopping");
  return exit_with(Exit::passed);
}

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Serve worlds and the control API over HTTP until stopped",
      .options = {{"--host", "HOST", "The address to listen on (default 127.0.0.1)"},
                  {"--port", "PORT", fmt::format("The port (default {}; 0 picks a free one)", default_port)},
                  {"--world", "WORLD", "Start with a world: a starter or a world file"},
                  {.name = "--spec",
                   .value = "[NAME=]FILE",
                   .help = "Serve an API description, or a registered one by its id, in that world; may be repeated",
                   .repeats = true},
                  team_option(),
                  {"--attach", "", "Report worlds and runs to the team's server at SANDLOT_URL"},
                  {"--allow-remote-receivers", "",
                   "Let worlds deliver events to any host; a shared server otherwise calls none"},
                  proxy_option(),
                  allow_host_option(),
                  {"--until-stdin-closes", "", "Stop when standard input ends, as a pipe does when its writer dies"},
                  data_option(),
                  {"--json", "", "Print one line of JSON once requests are accepted"}},
      .run = [](const Arguments& arguments) { return serve(arguments, first_world(arguments)); },
      .examples = {"sandlot serve --world acme", "sandlot serve --spec billing=billing.yaml --port 0 --json"}};
}

}  // namespace sandlot::cli
