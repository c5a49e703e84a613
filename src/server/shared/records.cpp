#include "server/shared/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/shared/stored.hpp"
#include "value/json.hpp"

namespace sandlot::server::shared {
namespace {

Value waits_value(const RetryWaits& waits) {
  std::vector<Member> members;
  for (const auto& [key, wait] : waits.all()) {
    const auto since = std::chrono::floor<Duration>(wait.since.time_since_epoch());
    members.push_back({key, Value::object({{"since", since.count()}, {"length", wait.length.count()}})});
  }
  return Value::object(std::move(members));
}

RetryWaits read_waits(const Value& stored) {
  RetryWaits::Waits waits;
  for (const auto& [key, wait] : stored.members())
    waits[key.string()] = {to_instant(from_unix_micros(wait["since"].integer())), Duration(wait["length"].integer())};
  return RetryWaits(std::move(waits));
}

Value listener_value(const Listener& listener) {
  return Value::object({{"began", listener.began},
                        {"era", listener.era},
                        {"seq", listener.seq},
                        {"target", listener.target},
                        {"url", listener.url},
                        {"authority", listener.authority},
                        {"verifies_now", listener.verifies_now},
                        {"reconnect", listener.reconnect}});
}

/// A null ends a service's listener.
void read_listeners(Listeners& listeners, const Value& stored) {
  for (const auto& [service, each] : stored.members()) {
    listeners.erase(service.string());
    if (each.is_null()) continue;
    listeners[service.string()] = {.began = each["began"].integer(),
                                   .era = static_cast<Standing::Era>(each["era"].integer()),
                                   .seq = each["seq"].integer(),
                                   .target = each["target"].integer(),
                                   .url = each["url"].string(),
                                   .authority = each["authority"].string(),
                                   .verifies_now = each["verifies_now"].is_true(),
                                   .reconnect = each["reconnect"].integer()};
  }
}

Value addresses_value(const std::vector<GivenAddress>& addresses) {
  std::vector<Value> values;
  values.reserve(addresses.size());
  for (const auto& [service, host, base, next] : addresses)
    values.push_back(Value::object({{"service", service}, {"host", host}, {"base", base}, {"next", next}}));
  return Value::list(std::move(values));
}

void read_addresses(std::vector<GivenAddress>& addresses, const Value& stored) {
  for (const Value& each : stored.items())
    addresses.push_back(
        {each["service"].string(), each["host"].string(), each["base"].string(), each["next"].string()});
}

Standing::Mark read_mark(const Standing& standing, const Value& stored) {
  const auto mark = static_cast<Standing::Mark>(stored.integer());
  if (!stored.is_integer() || mark >= standing.marks.size()) refuse_stored("a record names no snapshot");
  return mark;
}

/// As the entries that it has beyond the nearest of the first `count` marks.
void append_descendant(std::string& out, const World& world, const std::vector<World>& marks, std::size_t count) {
  Standing::Mark from = count - 1;
  while (from > 0 && !descends_from(world, marks[from])) --from;
  out += fmt::format(R"({{"from":{},"entries":)", from);
  append_entries(out, world, marks[from].last_seq());
  out += '}';
}

}  // namespace

RetryWaits::Instant to_instant(Time time) { return RetryWaits::Instant(time.time_since_epoch()); }

std::string entries_record(const Standing& standing, const World& next, const RetryWaits& waits) {
  std::string record = R"({"entries":)";
  record.reserve(2048);
  append_entries(record, next, standing.current.last_seq());
  if (waits.all() != standing.waits.all()) record.append(R"(,"waits":)").append(to_json(waits_value(waits)));
  record += '}';
  return record;
}

std::string snapshot_record() { return R"({"snapshot":true})"; }

std::string reset_record(Standing::Mark to, Time now) {
  return to_json(Value::object({{"reset", to}, {"at", unix_micros(now)}}));
}

std::string listener_record(std::string_view service, const std::optional<Listener>& listener) {
  const Value change = Value::object({{service, listener ? listener_value(*listener) : Value()}});
  return to_json(Value::object({{"listeners", change}}));
}

std::string addresses_record(const std::vector<GivenAddress>& addresses) {
  return to_json(Value::object({{"addresses", addresses_value(addresses)}}));
}

void apply_record(LogState& state, const EntryReader& reader, std::string_view record) {
  const Value stored = parse_stored(record);
  Standing& standing = state.standing;
  if (const Value* entries = stored.find("entries")) {
    standing.current = replay_entries(reader, standing.current, *entries);
    if (const Value* waits = stored.find("waits")) standing.waits = read_waits(*waits);
  } else if (stored.find("snapshot") != nullptr) {
    standing.take_snapshot();
  } else if (const Value* mark = stored.find("reset")) {
    standing.reset(read_mark(standing, *mark), to_instant(from_unix_micros(stored["at"].integer())));
  } else if (const Value* listeners = stored.find("listeners")) {
    read_listeners(state.listeners, *listeners);
  } else if (const Value* addresses = stored.find("addresses")) {
    read_addresses(state.addresses, *addresses);
  } else {
    refuse_stored("a record is of a kind that this Sandlot does not know");
  }
}

std::string write_checkpoint(const LogState& state) {
  const Standing& standing = state.standing;
  std::vector<Member> listeners;
  for (const auto& [service, listener] : state.listeners) listeners.push_back({service, listener_value(listener)});
  std::string json = to_json(Value::object({{"version", format_version},
                                            {"position", state.tip.position},
                                            {"tip", state.tip.id},
                                            {"era", standing.era},
                                            {"origin", standing.origin},
                                            {"latest", standing.latest},
                                            {"snapshot_bytes", standing.snapshot_bytes},
                                            {"waits", waits_value(standing.waits)},
                                            {"listeners", Value::object(std::move(listeners))},
                                            {"addresses", addresses_value(state.addresses)}}));
  json.back() = ',';
  json += R"("snapshots":[)";
  for (Standing::Mark mark = 1; mark < standing.marks.size(); ++mark) {
    if (mark > 1) json += ',';
    append_descendant(json, standing.marks[mark], standing.marks, mark);
  }
  json += R"(],"current":)";
  append_descendant(json, standing.current, standing.marks, standing.marks.size());
  json += '}';
  return json;
}

LogState read_checkpoint(LogState state, const EntryReader& reader, const Value& checkpoint) {
  Standing& standing = state.standing;
  const auto descendant = [&](const Value& stored) {
    return replay_entries(reader, standing.marks[read_mark(standing, stored["from"])], stored["entries"]);
  };
  for (const Value& snapshot : checkpoint["snapshots"].items()) standing.marks.push_back(descendant(snapshot));
  standing.current = descendant(checkpoint["current"]);
  standing.era = static_cast<Standing::Era>(checkpoint["era"].integer());
  standing.origin = read_mark(standing, checkpoint["origin"]);
  standing.latest = read_mark(standing, checkpoint["latest"]);
  standing.snapshot_bytes = static_cast<std::size_t>(checkpoint["snapshot_bytes"].integer());
  standing.waits = read_waits(checkpoint["waits"]);
  state.tip = {checkpoint["position"].integer(), checkpoint["tip"].string()};
  read_listeners(state.listeners, checkpoint["listeners"]);
  read_addresses(state.addresses, checkpoint["addresses"]);
  return state;
}

}  // namespace sandlot::server::shared
