#include "server/mirrors.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/run_store.hpp"
#include "history/seal.hpp"
#include "server/upload.hpp"
#include "value/json.hpp"
#include "world/entry_reader.hpp"
#include "world/pipeline.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view harmless_routes =
    "getWorld deleteWorld getState listCalls getDiff getRecording getOutline searchRecords searchCalls extendMirror";
constexpr std::size_t id_hash_bytes = 8;

BuiltWorld uploaded_world(const ControlRequest& request) {
  StoredTrial trial = parse_recording(read_upload(request.http).value, "the upload");
  return {std::move(trial.seeded), std::move(trial.evidence.after)};
}

std::string mirror_id(const ControlRequest& request) {
  const Node name = request.query["name"];
  const std::string hash = sha256(fmt::format("{} {}", request.caller.project, request.query["source"].text()));
  return fmt::format("{}{}{}", attached_id_prefix, name ? parse_world_name(name) + "_" : "",
                     to_hex(hash.substr(0, id_hash_bytes)));
}

std::string create_mirror(ControlRequest& request) {
  const std::string id = mirror_id(request);
  BuiltWorld built = uploaded_world(request);
  if (request.estate.find(request.caller.project, id)) request.estate.remove(id);
  const Worlds::Handle mirror = request.estate.adopt(request.caller.project, id, std::move(built));
  if (!mirror) throw Problem(409, fmt::format("another request has just made the world \"{}\"", id));
  return to_json(describe_mirror(*mirror));
}

Node uploaded_entries(const ControlRequest& request) {
  const auto json = parse_json(read_upload(request.http).value, journal_nesting);
  if (!json) throw Problem(400, "the body is not JSON: " + json.error().message);
  Node body(*json, "body");
  body.allow_keys({"version", "after", "reset", "entries"});
  require_version_1(body);
  if (!body.require("entries").value().is_list()) body["entries"].fail("`entries` takes a list");
  return body;
}

std::string extend_mirror(ControlRequest& request) {
  HostedWorld& mirror = *request.world;
  if (!is_attached(mirror.identity().id)) throw Problem(409, "only a mirror takes entries", "this world runs here");
  const Node body = uploaded_entries(request);
  const std::int64_t after = body.require("after").integer(0, std::numeric_limits<std::int64_t>::max());
  if (body["reset"].boolean_or(false)) request.estate.reset(mirror, 0);

  const EntryReader reader(mirror.blueprint());
  const auto extend = [&](World world) {
    if (world.last_seq() != after)
      throw Problem(409, fmt::format("the mirror's last entry is {}, and not {}", world.last_seq(), after));
    if (body["entries"].value().size() > 0 && is_full(world)) throw Problem(413, "the mirror has reached `max_bytes`");
    for (const Value& entry : body["entries"].value().items()) {
      const std::int64_t seq = world.last_seq() + 1;
      auto next = reader.replay(std::move(world), entry);
      if (!next) body["entries"].fail(fmt::format("entry {}: {}", seq, next.error().message));
      world = *std::move(next);
    }
    return StepOutcome{.world = std::move(world)};
  };
  return to_json(Value::object({{"calls", mirror.apply(extend).world.last_seq()}}));
}

std::string import_recording(ControlRequest& request) {
  if (!request.caller.owns_server || request.estate.site().is_shared) {
    throw Problem(409, "a shared server runs no world that was uploaded as a recording",
                  "use a server of your own, with the key that it printed");
  }
  const Worlds::Handle world = request.estate.host(request.caller.project, uploaded_world(request));
  return to_json(describe_world(request.estate.site(), *world, request.authority));
}

}  // namespace

Problem mirror_refusal(std::string_view id) {
  return Problem(409, fmt::format("\"{}\" only mirrors a world that runs on another server", id),
                 fmt::format("`sandlot world pull {}` makes a copy that you can use", id));
}

void guard_mirror(const Route& route, const ControlRequest& request) {
  if (!request.world || !is_attached(request.world->identity().id)) return;
  if (is_listed(route.name, harmless_routes) || (route.name == "getReport" && request.name == "activity")) return;
  throw mirror_refusal(request.world->identity().id);
}

Value describe_mirror(const HostedWorld& mirror) {
  Value services = Value::object();
  for (const std::string& name : mirror.blueprint().service_names()) services = services.with(name, Value::object());
  return Value::object({{"id", mirror.identity().id},
                        {"now", format_time(mirror.current().now())},
                        {"attached", true},
                        {"services", services}});
}

std::vector<Route> mirror_routes() {
  const std::string recording = "A recording, as getRecording gives it";
  const Key id{"id", "string", "The world's"};
  return {
      {.method = "POST",
       .path = "/mirrors",
       .name = "createMirror",
       .summary = "Show a world that runs elsewhere, in place of any earlier mirror of it",
       .query = {{"source", "string", "Tells that world from all others", true},
                 {"name", "string", "Becomes a part of the id"}},
       .upload = recording,
       .status = 201,
       .reply = {id, {"attached", "boolean", "True"}},
       .handle = create_mirror},
      {.method = "POST",
       .path = "/worlds/{id}/entries",
       .name = "extendMirror",
       .summary = "Add to a mirror's journal, if it ends where the sender thinks",
       .upload = "{version, after, reset, entries}: a recording's entries, to follow entry `after`, from the start if "
                 "`reset` is true",
       .reply = {{"calls", "integer", "The length of its journal"}},
       .handle = extend_mirror},
      {.method = "POST",
       .path = "/recordings",
       .name = "importRecording",
       .summary = "Make a world that starts where a recording ends, unless the server is shared",
       .role = Role::admin,
       .upload = recording,
       .status = 201,
       .reply = {id, {"env", "object", "And the rest of what createWorld gives"}},
       .handle = import_recording}};
}

}  // namespace sandlot::server
