#include <fmt/core.h>

#include <limits>
#include <thread>

#include "base/files.hpp"
#include "base/spellings.hpp"
#include "base/text.hpp"
#include "catalog/starters.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "cli/world_client.hpp"
#include "cli/world_requests.hpp"
#include "cli/world_source.hpp"
#include "cli/world_text.hpp"
#include "net/form.hpp"
#include "net/server.hpp"
#include "server/credential_files.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();

/// The server's complaints about the body point at what the user wrote: a place in the document, or nowhere.
Value post(const Arguments& arguments, const std::string& path, const Value& body, const Node& document = {}) {
  const ControlClient client(arguments);
  try {
    return client.call("POST", path, body);
  } catch (const InvalidInput& refusal) {
    const Diagnostic& cause = refusal.diagnostics().front();
    if (const Node node = find_place(document, "body", cause.location.file)) {
      // A key and its value have one place.
      (cause.message.starts_with("unknown key") ? node.key() : node).fail(cause.message, cause.hint);
    }
    throw InvalidInput(cause.message, cause.hint);
  }
}

Value with_option(const Value& body, std::string_view key, const auto& given) {
  return given ? body.with(key, *given) : body;
}

Output create(const Arguments& arguments) {
  const Node reference = arguments.has("WORLD") ? arguments.node("WORLD") : Node(default_starter, "WORLD");
  if (const Node name = arguments.node("--name")) server::parse_world_name(name);
  Descriptions descriptions(spec_finder(arguments));
  const auto [definition, seed] =
      build_local_world(reference, arguments.integer("--seed", 0, largest).value_or(1), descriptions).recipe;
  const Value body = Value::object({{"world", flatten(definition)}, {"seed", seed}});
  return member_of(post(arguments, "/worlds", with_option(body, "name", arguments.text("--name"))), "id");
}

Output list(const Arguments& arguments) {
  const Value reply = ControlClient(arguments).call("GET", "/worlds");
  return {reply, world_list_text(reply["worlds"])};
}

Output environment(const Arguments& arguments) {
  const Value world = ControlClient(arguments).call("GET", world_path(arguments));
  Value variables = world["env"];
  if (variables.is_null())
    throw InvalidInput("the server gave no tokens for this world", "a read-only key gets none; use a ci key");
  if (const auto folder = arguments.text("--credentials")) {
    Variables files;
    for (const auto& [name, text] : world["files"].members()) files.emplace(name.text(), text.text());
    for (const auto& [name, path] : server::write_credential_files(files, *folder)) {
      variables = variables.with(name, path);
    }
  }
  return {variables, shell_exports(variables)};
}

std::string only_service(const Arguments& arguments) {
  const Value services = ControlClient(arguments).call("GET", world_path(arguments))["services"];
  if (services.size() != 1) throw InvalidInput("this world has several services", "choose one with --service");
  return services.members().front().key.string();
}

Output token(const Arguments& arguments) {
  const auto service = arguments.text("--service");
  Value body = with_option(Value::object({{"service", service ? *service : only_service(arguments)}}), "as",
                           arguments.text("--as"));
  body = with_option(body, "expires_in", arguments.text("--expires-in"));
  if (const auto text = arguments.text("--scopes")) {
    std::vector<Value> scopes;
    for (const std::string_view scope : split(*text, ',')) {
      if (!trim(scope).empty()) scopes.emplace_back(trim(scope));
    }
    body = body.with("scopes", Value::list(std::move(scopes)));
  }
  return member_of(post(arguments, world_path(arguments, "/tokens"), body), "token");
}

Output advance_clock(const Arguments& arguments) {
  const Node when = arguments.node("WHEN");
  const bool is_duration = static_cast<bool>(spellings::read_duration(when.text()));
  if (!is_duration && !spellings::respell_time(when.text())) {
    when.fail(fmt::format("\"{}\" is neither a duration nor a time", when.text()),
              "write something like 90s, 7d or 2026-01-12T09:00:00Z");
  }
  const Value body = Value::object({{is_duration ? "by" : "to", when.value()}});
  return member_of(post(arguments, world_path(arguments, "/advance"), body), "now");
}

Node read_step(const std::string& text) {
  std::error_code error;
  const bool looks_inline = text.find_first_of("{:\n") != std::string::npos;
  return looks_inline && !std::filesystem::exists(text, error) ? parse_yaml_document(text, "STEP")
                                                               : load_document(text);
}

Output inject(const Arguments& arguments) {
  const Node step = read_step(arguments.node("STEP").text());
  print_diagnostics(step.warnings());
  const Value reply = post(arguments, world_path(arguments, "/inject"), step.value(), step);
  if (step["call"]) return {reply, printable_lines(to_pretty_json(reply))};

  std::vector<Diagnostic> warnings;
  for (const Value& warning : reply["warnings"].items()) {
    warnings.push_back({.message = warning["detail"].string(),
                        .hint = warning["hint"].string(),
                        .severity = Diagnostic::Severity::warning});
  }
  print_diagnostics(warnings);
  return step["advance"] ? member_of(reply, "now") : Output{reply};
}

Output snapshot(const Arguments& arguments) {
  return member_of(post(arguments, world_path(arguments, "/snapshots"), Value::object()), "id");
}

Output reset(const Arguments& arguments) {
  const Value body = with_option(Value::object(), "snapshot", arguments.text("--snapshot"));
  return member_of(post(arguments, world_path(arguments, "/reset"), body), "now");
}

Output fork_world(const Arguments& arguments) {
  if (arguments.has("--snapshot") && arguments.has("--at-call")) {
    throw InvalidInput("give --snapshot or --at-call, not both");
  }
  Value body = with_option(Value::object(), "snapshot", arguments.text("--snapshot"));
  body = with_option(body, "at_call", arguments.integer("--at-call", 0, largest));
  return member_of(post(arguments, world_path(arguments, "/fork"), body), "id");
}

Output difference(const Arguments& arguments) {
  const auto from = arguments.text("--from");
  const std::string query = from ? "?from=" + net::percent_encode(*from) : "";
  const Value reply = ControlClient(arguments).call("GET", world_path(arguments, "/diff" + query));
  return {reply, diff_text(reply)};
}

Output report(const Arguments& arguments) {
  const std::string name = net::percent_encode(arguments.text("NAME").value_or("activity"));
  const Value reply = ControlClient(arguments).call("GET", world_path(arguments, "/reports/" + name));
  return {reply, printable_lines(reply["text"].text())};
}

std::string receiver_text(const Value& receiver) {
  std::string text = "no URL";
  if (!receiver["url"].is_null()) {
    const std::string_view problem = receiver["problem"].text();
    text = fmt::format("{} is {}verified{}{}", receiver["url"].text(), receiver["verified"].is_true() ? "" : "not ",
                       problem.empty() ? "" : ": ", problem);
  }
  return fmt::format("{}\n{}, {} unacknowledged, {} to be retried\n", printable(text),
                     count_of(static_cast<std::size_t>(receiver["sockets"].integer()), "socket"),
                     receiver["unacknowledged"].integer(), receiver["retries"].integer());
}

/// A new URL is shown once its first verification has ended, either way.
Output receiver(const Arguments& arguments) {
  if (arguments.has("URL") && arguments.has("--remove")) throw InvalidInput("give a URL or --remove, not both");
  const auto service = arguments.text("--service");
  const std::string path = world_path(arguments, "/receiver");
  const std::string target = service ? path + "?service=" + net::percent_encode(*service) : path;
  const ControlClient client(arguments);
  if (arguments.has("--remove")) client.call("DELETE", target);
  const auto url = arguments.text("URL");
  Value reply = url ? post(arguments, path, with_option(Value::object({{"url", *url}}), "service", service))
                    : client.call("GET", target);
  while (url && reply["url"] == *url && !reply["verified"].is_true() && reply["problem"].is_null()) {
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
    reply = client.call("GET", target);
  }
  return {reply, receiver_text(reply)};
}

int save(const Arguments& arguments) {
  const std::string text = to_json(ControlClient(arguments).call("GET", world_path(arguments, "/recording"))) + "\n";
  write_file(arguments.node("FILE").text(), text);
  return exit_with(Exit::passed);
}

Output pull(const Arguments& arguments) {
  const auto file = arguments.text("FILE");
  if (!setting("SANDLOT_URL")) throw InvalidInput("SANDLOT_URL is not set", "it names the server to pull from");
  const Value recording = ControlClient(arguments).call("GET", world_path(arguments, "/recording"));
  if (recording["masked"].is_true())
    print_error("warning: what looked like a secret was masked, so the copy's digest is not the original's\n");
  if (file) {
    write_file(*file, to_json(recording) + "\n");
    return {Value::object({{"file", *file}})};
  }
  constexpr std::string_view instead = "give a FILE to write it to, for `sandlot replay FILE --serve`";
  if (!server::DataFolder(data_folder(arguments)).find_server())
    throw SystemFailure(fmt::format("there is no local server; start one with `sandlot serve`, or {}", instead));
  std::string text = to_json(recording);
  if (text.size() > net::max_body_bytes)
    throw InvalidInput("the world is too large for a request", std::string(instead));
  return member_of(ControlClient::local(arguments).send("POST", "/recordings", std::move(text)), "id");
}

int remove_world(const Arguments& arguments) {
  ControlClient(arguments).call("DELETE", world_path(arguments));
  return exit_with(Exit::passed);
}

}  // namespace

Command world_command() {
  const Option id{"ID", "", "The world's id or name", true};
  return {
      .name = "world",
      .summary = "Make, drive and inspect the worlds of a running server",
      .subcommands = {
          subcommand("new", "Make a world and print its id",
                     {{"WORLD", "", fmt::format("A starter or a world file (default {})", default_starter)},
                      {"--name", "NAME", "Use this as the id, and keep the world's definition across restarts"},
                      {"--seed", "N", "The world's seed (default 1)"}},
                     create, {"sandlot world new acme --name demo"}),
          subcommand("list", "List the worlds", {}, list, {"sandlot world list"}),
          subcommand(
              "env", "Print the exports that point an agent at a world",
              {id, {"--credentials", "DIR", "Write credential files, such as Google's, there and export their paths"}},
              environment, {"sandlot world env demo"}),
          subcommand("token", "Print a token",
                     {id,
                      {"--service", "NAME", "The service that takes it (default: the only one)"},
                      {"--as", "PERSON", "Whose it is (default agent)"},
                      {"--scopes", "A,B", "Its scopes (default: the service's own choice)"},
                      {"--expires-in", "DURATION", "In real time (default: it lasts as long as the world)"}},
                     token, {"sandlot world token demo --service slack --as priya"}),
          subcommand("advance", "Move the clock and print the new time",
                     {id, {"WHEN", "", "A duration such as 7d, or a time", true}}, advance_clock,
                     {"sandlot world advance demo 7d"}),
          subcommand(
              "inject", "Run a step: a person's call, an advance or a fault",
              {id, {"STEP", "", "YAML or JSON, or a file that holds it", true}}, inject,
              {R"(sandlot world inject demo '{as: priya, call: slack.chat.postMessage, args: {channel: "#general", text: Hi}}')"}),
          subcommand("receiver", "Show, set or remove the URL to which a world sends its events",
                     {id,
                      {"URL", "", "Where the app takes them"},
                      {"--remove", "", "Send them nowhere"},
                      {"--service", "NAME", "Whose events (default: the only service that has any)"}},
                     receiver, {"sandlot world receiver demo http://127.0.0.1:3000/slack/events --service slack"}),
          subcommand("snapshot", "Remember a world as it is and print the snapshot's id", {id}, snapshot,
                     {"sandlot world snapshot demo"}),
          subcommand("reset", "Take a world back and print its time",
                     {id, {"--snapshot", "ID", "To this snapshot (default: the start)"}}, reset,
                     {"sandlot world reset demo"}),
          subcommand("fork", "Copy a world and print the copy's id",
                     {id,
                      {"--snapshot", "ID", "As it was at this snapshot"},
                      {"--at-call", "N", "As it was just after this entry of its journal"}},
                     fork_world, {"sandlot world fork demo --at-call 3"}),
          subcommand("diff", "Show the records that were created, updated and deleted",
                     {id, {"--from", "ID", "Since this snapshot (default: the start)"}}, difference,
                     {"sandlot world diff demo"}),
          subcommand(
              "report", "Print a report",
              {id, {"NAME", "", "activity (the default), or a ledger's exceptions, balances, spend or obligations"}},
              report, {"sandlot world report demo activity"}),
          {.name = "save",
           .summary = "Write a world and all that happened in it to one file, for `sandlot replay`",
           .options = {id, {"FILE", "", "Where to write it", true}, data_option()},
           .run = save,
           .examples = {"sandlot world save demo outage.json"}},
          subcommand("pull", "Copy a world from the server at SANDLOT_URL to the local one, and print the copy's id",
                     {id, {"FILE", "", "Write its recording to this file instead"}}, pull,
                     {"sandlot world pull staging"}),
          {.name = "rm",
           .summary = "Delete a world",
           .options = {id, data_option()},
           .run = remove_world,
           .examples = {"sandlot world rm demo"}},
      }};
}

}  // namespace sandlot::cli
