#include "server/routes.hpp"

#include <fmt/core.h>

#include "catalog/starters.hpp"
#include "server/handlers.hpp"
#include "server/mirrors.hpp"
#include "server/routes_overview.hpp"
#include "server/routes_runs.hpp"

namespace sandlot::server {
namespace {

Key now_key() { return {"now", "string", "The world's time, in RFC 3339"}; }

std::vector<Key> world_reply() {
  return {{"id", "string", "The world's name, if it has one"},
          now_key(),
          {"services", "object", "The agent's `url` and `token` for each service"},
          {"mcp", "object", "The `url` and `token` of its MCP endpoint"},
          {"env", "object", "The variables that point an agent at this world"},
          {"files", "object", "For each further variable that must name a file, that file's text"}};
}

std::vector<Key> recording_reply() {
  return {{"version", "integer", "1"},
          {"format", "string", "sandlot-recording"},
          {"trial", "object null", "Null for a served world"},
          {"agent_started_after", "integer", "The last entry of the set-up"},
          {"services", "object", "A world document with the services alone, and their descriptions inside"},
          {"world", "object", "The seed, the first records and the journal"},
          {"masked", "boolean", "Whether anything that looks like a secret was masked"},
          {"records_hash", "string", "Of the first records"},
          {"seal", "string", "A hash of all the rest"}};
}

std::vector<Route> world_routes() {
  return {
      {.method = "POST",
       .path = "/worlds",
       .name = "createWorld",
       .summary = "Make a world",
       .body = {{"world", "string object",
                 fmt::format("A starter or a world document; {} by default", default_starter)},
                {"yaml", "string", "In place of `world`, a world document as text"},
                {"seed", "integer", "1 by default"},
                {"name", "string", "Becomes the id, and keeps the world's definition across restarts"}},
       .status = 201,
       .reply = world_reply(),
       .handle = handlers::create_world},
      {.method = "GET",
       .path = "/worlds",
       .name = "listWorlds",
       .summary = "List the worlds",
       .reply = {{"worlds", "array", "Each is {id, now, seed, services, calls}, and a mirror has `attached` too"}},
       .handle = handlers::list_worlds},
      {.method = "GET",
       .path = "/worlds/{id}",
       .name = "getWorld",
       .summary = "Get a world's time, URLs and tokens. A read-only key gets `id`, `now` and the URLs alone.",
       .reply = world_reply(),
       .handle = handlers::get_world},
      {.method = "DELETE",
       .path = "/worlds/{id}",
       .name = "deleteWorld",
       .summary = "Delete a world, and its file if it has a name",
       .status = 204,
       .handle = handlers::delete_world},
      {.method = "POST",
       .path = "/worlds/{id}/tokens",
       .name = "createToken",
       .summary = "Issue a token",
       .body = {{"service", "string", "The service that takes it", true},
                {"as", "string", "A person's handle, a ledger's agent, or `agent`, which is the default"},
                {"scopes", "array", "By default, those that the service grants this actor"},
                {"expires_in", "string",
                 "A duration in real time, such as 1h. By default it lasts as long as the world"}},
       .status = 201,
       .reply = {{"token", "string", "Good for this world and service alone"}},
       .handle = handlers::create_token},
  };
}

std::vector<Route> history_routes() {
  return {
      {.method = "POST",
       .path = "/worlds/{id}/snapshots",
       .name = "takeSnapshot",
       .summary = "Remember the world as it is",
       .status = 201,
       .reply = {{"id", "string", "For reset, fork and diff"}},
       .handle = handlers::take_snapshot},
      {.method = "POST",
       .path = "/worlds/{id}/reset",
       .name = "resetWorld",
       .summary = "Go back to a snapshot or to the start. Tokens and URLs stay valid.",
       .body = {{"snapshot", "string", "The start by default"}},
       .reply = {now_key()},
       .handle = handlers::reset_world},
      {.method = "POST",
       .path = "/worlds/{id}/fork",
       .name = "forkWorld",
       .summary = "Make an independent copy, by default of the world as it is",
       .body = {{"snapshot", "string", "Copy this snapshot"},
                {"at_call", "integer", "Copy the world as it was just after the entry with this `seq`"}},
       .status = 201,
       .reply = world_reply(),
       .handle = handlers::fork_world},
  };
}

std::vector<Route> step_routes() {
  return {
      {.method = "POST",
       .path = "/worlds/{id}/advance",
       .name = "advanceClock",
       .summary = "Move the clock forwards, firing the timers on the way",
       .body = {{"by", "string", "A duration, such as 90s or 7d"}, {"to", "string", "A time in RFC 3339"}},
       .reply = {now_key()},
       .handle = handlers::advance_clock},
      {.method = "POST",
       .path = "/worlds/{id}/faults",
       .name = "armFault",
       .summary = "Make some of the agent's calls fail",
       .document = "A fault, as in a world file",
       .status = 201,
       .reply = {now_key(), {"warnings", "array", "Each is {detail, place, hint}"}},
       .handle = handlers::arm_fault},
      {.method = "POST",
       .path = "/worlds/{id}/inject",
       .name = "injectStep",
       .summary = "Run a step. The reply is the service's for a call, and otherwise {now, warnings}.",
       .document = "A step, as in a world file: {as, call, args}, {advance} or {fault}",
       .handle = handlers::inject_step},
      {.method = "POST",
       .path = "/worlds/{id}/records",
       .name = "createRecord",
       .summary = "Add a record to a described service, as its `records` would",
       .body = {{"collection", "string", "SERVICE.RESOURCE", true},
                {"fields", "object", "Required ones that are left out are filled in"}},
       .status = 201,
       .reply = {{"record", "object", "As checks see it"}},
       .handle = handlers::create_record},
  };
}

std::vector<Route> receiver_routes() {
  const Key service{"service", "string", "Needed only if several of the world's services send events"};
  const std::vector<Key> receiver{{"service", "string", "The service that sends"},
                                  {"url", "string null", "Where the app takes requests"},
                                  {"verified", "boolean", "Whether it has answered the challenge there"},
                                  {"problem", "string null", "Why it has not"},
                                  {"sockets", "integer", "The app's open connections"},
                                  {"unacknowledged", "integer", "Deliveries that are queued or under way"},
                                  {"retries", "integer", "Deliveries that wait for the world's clock"}};
  return {
      {.method = "POST",
       .path = "/worlds/{id}/receiver",
       .name = "setReceiver",
       .summary = "Send events, commands and interactions to a URL. The reply does not wait for its verification.",
       .body = {{"url", "string", "On loopback, unless the server allows remote receivers", true}, service},
       .reply = receiver,
       .handle = handlers::set_receiver},
      {.method = "GET",
       .path = "/worlds/{id}/receiver",
       .name = "getReceiver",
       .summary = "Tell how the app is connected, and what it has yet to acknowledge",
       .query = {service},
       .reply = receiver,
       .handle = handlers::get_receiver},
      {.method = "DELETE",
       .path = "/worlds/{id}/receiver",
       .name = "deleteReceiver",
       .summary = "Forget the URL and, unless a socket is open, all that is pending",
       .query = {service},
       .status = 204,
       .handle = handlers::delete_receiver},
      {.method = "POST",
       .path = "/worlds/{id}/disconnect",
       .name = "disconnectSockets",
       .summary = "Tell the app to replace its sockets",
       .body = {service},
       .reply = {{"sockets", "integer", "How many were told"}},
       .handle = handlers::disconnect_sockets},
  };
}

std::vector<Route> read_routes() {
  const Key strict{"strict", "string",
                   "`true` refuses, as evaluate does, once a limit or an outage has kept a call from its service"};
  const Key allow_unsupported{
      "allow_unsupported", "string",
      "As evaluate's, and implies `strict`. Repeat it for each operation, or leave it empty for none"};
  return {
      {.method = "GET",
       .path = "/worlds/{id}/state",
       .name = "getState",
       .summary = "Get every record",
       .query = {strict, allow_unsupported},
       .reply = {{"digest", "string", "A hash of the records and the journal"},
                 {"state", "object", "Lists of records by service and collection"}},
       .handle = handlers::get_state},
      {.method = "GET",
       .path = "/worlds/{id}/calls",
       .name = "listCalls",
       .summary = "Page through the journal",
       .query = {{"after", "integer", "Only entries with a higher `seq`"},
                 {"limit", "integer",
                  fmt::format("{} by default, and at most {}", handlers::default_page_size, handlers::max_page_size)},
                 strict,
                 allow_unsupported},
       .reply = {{"calls", "array", "Entries in order"},
                 {"next", "integer null", "The `after` of the next page; null at the end"}},
       .handle = handlers::list_calls},
      {.method = "GET",
       .path = "/worlds/{id}/diff",
       .name = "getDiff",
       .summary = "Get the net changes of records",
       .query = {{"from", "string", "A snapshot; the start by default"}, strict, allow_unsupported},
       .reply = {{"created", "object", "Records by service and collection"},
                 {"updated", "object", "Each is {before, after}"},
                 {"deleted", "object", "Records as they were"}},
       .handle = handlers::get_diff},
      {.method = "GET",
       .path = "/worlds/{id}/recording",
       .name = "getRecording",
       .summary = "Get the world and all that happened in it, as a file for `sandlot replay`",
       .reply = recording_reply(),
       .handle = handlers::get_recording},
      {.method = "GET",
       .path = "/worlds/{id}/outbox",
       .name = "getOutbox",
       .summary = "List the agent's writes, with those that it has scheduled",
       .query = {allow_unsupported},
       .reply = {{"writes", "array", "Each is {seq, op, action, collection, resource, record, before, echoed}"}},
       .handle = handlers::get_outbox},
      {.method = "POST",
       .path = "/worlds/{id}/eval",
       .name = "evaluate",
       .summary = "Evaluate an expression over what a check would see",
       .role = Role::read_only,
       .body =
           {{"expr", "string", "CEL", true},
            {"strict", "boolean", "Refuse what would draw a warning in a scenario, such as a near miss of a name"},
            {"allow_unsupported", "array",
             "If given, refuse once the agent was answered `sandlot_unsupported` for an operation that is not listed"}},
       .reply = {{"value", "", "The result"}},
       .handle = handlers::evaluate_expression},
      {.method = "GET",
       .path = "/worlds/{id}/reports/{name}",
       .name = "getReport",
       .summary = "Get a report. `activity` counts calls and changes since the start; services may have more.",
       .query = {strict, allow_unsupported},
       .reply = {{"text", "string", "For people"}, {"data", "object", "For programs"}},
       .handle = handlers::get_report},
  };
}

std::vector<Route> spec_routes() {
  const std::vector<Key> entry{{"spec_id", "string", "Follows from the description's contents"},
                               {"title", "string", "The API's"},
                               {"api_version", "string", "The API's"},
                               {"standard", "string", "The version of OpenAPI or Swagger"},
                               {"operations", "integer", "How many it has"},
                               {"resources", "array", "The names of those that are inferred"},
                               {"registered_at", "string", "When it was first registered, in RFC 3339"}};
  std::vector<Key> registered = entry;
  registered.push_back({"warnings", "array", "The first few of its flaws, each {detail, place, hint}"});
  const std::string upload = "An OpenAPI or Swagger description in one file, in JSON or YAML";
  return {
      {.method = "POST",
       .path = "/specs",
       .name = "createSpec",
       .summary = "Register an API description, for worlds to name by `spec_id`",
       .upload = upload,
       .status = 201,
       .reply = registered,
       .handle = handlers::register_spec},
      {.method = "POST",
       .root = "",
       .path = "/byo/register",
       .name = "registerSpec",
       .summary = "The same as createSpec",
       .upload = upload,
       .reply = registered,
       .handle = handlers::register_spec},
      {.method = "GET",
       .path = "/specs",
       .name = "listSpecs",
       .summary = "List the registered descriptions",
       .reply = {{"specs", "array", "Each is as getSpec gives it"}},
       .handle = handlers::list_specs},
      {.method = "GET",
       .path = "/specs/{spec_id}",
       .name = "getSpec",
       .summary = "Get what is known of a registered description",
       .reply = entry,
       .handle = handlers::get_spec},
      {.method = "GET",
       .path = "/specs/{spec_id}/document",
       .name = "getSpecDocument",
       .summary = "Get the description itself, as JSON",
       .handle = handlers::get_spec_document},
      {.method = "DELETE",
       .path = "/specs/{spec_id}",
       .name = "deleteSpec",
       .summary = "Delete a registered description. Worlds that were made from it keep their copy.",
       .status = 204,
       .handle = handlers::delete_spec},
  };
}

}  // namespace

const std::vector<Route>& control_routes() {
  static const std::vector<Route> routes = [] {
    std::vector<Route> all;
    for (const auto group :
         {world_routes, history_routes, step_routes, receiver_routes, read_routes, watch_routes, mirror_routes,
          spec_routes, run_routes, trial_routes, baseline_routes, overview_routes, access_routes}) {
      for (Route& route : group()) all.push_back(std::move(route));
    }
    return all;
  }();
  return routes;
}

}  // namespace sandlot::server
