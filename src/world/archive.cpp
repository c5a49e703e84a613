#include "world/archive.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include "expr/expression.hpp"
#include "world/circumstances.hpp"
#include "world/entry_reader.hpp"
#include "world/reactions.hpp"
#include "world/service.hpp"
#include "world/view.hpp"

// Enumerations are stored by name, so that their order is free to change.

namespace sandlot {
namespace {

constexpr std::int64_t min_integer = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t max_integer = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t entries_between_milestones = 1000;

const std::vector<std::string>& authorship_names() {
  static const std::vector<std::string> names{"direct", "echoed", "derived"};
  return names;
}

Value archive_people(const Blueprint& blueprint) {
  std::vector<Member> people;
  people.reserve(blueprint.people.size());
  for (const auto& [handle, name, email, title, timezone] : blueprint.people) {
    people.push_back(
        {handle, Value::object({{"name", name}, {"email", email}, {"title", title}, {"timezone", timezone}})});
  }
  return Value::object(std::move(people));
}

Value archive_script(const Script* script) {
  if (script == nullptr) return {};
  std::vector<Value> events;
  events.reserve(script->events.size());
  for (const Event& event : script->events) events.push_back(event.step.source.value());
  return Value::object({{"ids", Value::list_of(script->ids)}, {"events", Value::list(std::move(events))}});
}

/// With only its ids, as events are checked against a world. Null if there is none.
std::shared_ptr<Script> announce_script(const Node& stored) {
  if (stored.value().is_null()) return nullptr;
  auto script = std::make_shared<Script>();
  for (const Node& id : stored.require("ids").items()) script->ids.push_back(id.text());
  return script;
}

std::shared_ptr<const Blueprint> restore_blueprint(const Node& archive, const ServiceFinder& find_service,
                                                   std::shared_ptr<const Script> script) {
  Blueprint blueprint{.seed = archive.require("seed").integer(min_integer, max_integer),
                      .start = archive.require("start").time(),
                      .tick = archive.require("tick").duration(),
                      .max_bytes = static_cast<std::size_t>(archive.require("max_bytes").integer(1, max_integer)),
                      .rate_limits = archive.require("rate_limits").boolean(),
                      .script = std::move(script)};
  for (const Node& name : archive.require("services").items()) {
    blueprint.services.push_back(find_service(name.text()));
    if (!blueprint.services.back()) name.fail("this Sandlot has no service " + name.text());
  }
  for (const Node& person : archive.require("people").members()) {
    blueprint.people.push_back({person.key().text(), person["name"].text(), person["email"].text(),
                                person["title"].text(), person["timezone"].text()});
  }
  return std::make_shared<const Blueprint>(std::move(blueprint));
}

/// Reads records and entries. Nodes are slow, so a part gets one only to say what is wrong with it.
class Reader {
 public:
  Reader(const Blueprint& blueprint, std::size_t events) : blueprint_(blueprint), events_(events) {
    for (const Collection* collection : blueprint.all_collections()) collections_.emplace(collection->name, collection);
  }

  std::vector<Change> read_records(const Node& stored) const {
    std::vector<Change> records;
    for (const Node& of_one_kind : stored.members()) {
      const Collection* collection = find_collection(of_one_kind.key().text());
      if (collection == nullptr) of_one_kind.key().fail("this Sandlot has no collection " + of_one_kind.key().text());
      for (const auto& [key, record] : of_one_kind.value().members()) {
        if (record.is_null() || !is_sound(*collection, record)) of_one_kind[key.text()].fail("this is no such record");
        records.push_back({collection, key, {}, record});
      }
    }
    return records;
  }

  /// The entry that follows the world's last, or what is wrong with it.
  Result<Entry> read_entry(const Value& stored, const World& world) const {
    const auto at = parse_time(stored["at"].text());
    const auto waited = parse_duration(stored["waited"].text());
    const auto kind = position_in(entry_kind_names(), stored["kind"]);
    const auto refused = position_in(reason_names(), stored["refused"]);
    if (stored["seq"] != world.last_seq() + 1) return Error{"its `seq` is not the next"};
    if (!at || !waited) return Error{"its `at` or `waited` is no time"};
    if (!kind || !stored["op"].is_string()) return Error{"its `kind` or `op` is missing or unknown"};
    if (!refused && !stored["refused"].is_null()) return Error{"its `refused` is unknown"};
    if (!stored["changes"].is_list() || !stored["reply_hash"].is_integer())
      return Error{"its `changes` or `reply_hash` is missing"};
    Entry entry{.seq = world.last_seq() + 1,
                .at = *at,
                .kind = static_cast<Entry::Kind>(*kind),
                .graded = stored["graded"].is_true(),
                .applied = stored["applied"].is_true(),
                .refused = refused ? std::optional(static_cast<Reason>(*refused)) : std::nullopt,
                .status = static_cast<int>(stored["status"].integer()),
                .waited = *waited,
                .reply_hash = static_cast<std::uint64_t>(stored["reply_hash"].integer()),
                .actor = stored["actor"],
                .op = stored["op"],
                .args = stored["args"],
                .id = stored["id"],
                .error = stored["error"],
                .detail = stored["detail"],
                .fault = stored["fault"],
                .tool = stored["tool"],
                .circumstances = stored["circumstances"]};
    entry.changes.reserve(stored["changes"].size());
    for (const Value& each : stored["changes"].items()) {
      auto change = read_change(each, world, entry.changes);
      if (!change) return change.error();
      entry.changes.push_back(*std::move(change));
    }
    return entry;
  }

 private:
  static std::optional<std::size_t> position_in(const std::vector<std::string>& names, const Value& name) {
    const auto found = std::ranges::find(names, name.text());
    return found != names.end() ? std::optional(static_cast<std::size_t>(found - names.begin())) : std::nullopt;
  }

  const Collection* find_collection(std::string_view name) const {
    const auto found = collections_.find(name);
    return found != collections_.end() ? found->second : nullptr;
  }

  /// The clock and the pipeline trust their own records.
  bool is_sound(const Collection& collection, const Value& record) const {
    if (&collection == &own::faults()) {
      return position_in(failure_names(), record["fail"]) &&
             (record["when"].text().empty() || expr::Expression::parse(record["when"].string()));
    }
    if (&collection != &own::timers()) return collection.hidden || record.is_object();
    if (is_event(record)) return record["event"].integer() >= 0 && std::cmp_less(record["event"].integer(), events_);
    const Service* service = blueprint_.find_service(record["service"].text());
    return service != nullptr &&
           std::ranges::count(service->timer_actions, record["action"].text(), &TimerAction::name) > 0;
  }

  Result<Change> read_change(const Value& stored, const World& world, const std::vector<Change>& earlier_ones) const {
    const Collection* collection = find_collection(stored["collection"].text());
    if (collection == nullptr) return Error{"this Sandlot has no collection " + stored["collection"].string()};
    const auto authorship = position_in(authorship_names(), stored["authorship"]);
    const Value& key = stored["key"];
    const Value& after = stored["after"];
    Value before = world.find(*collection, key.text());
    // Only a record that the entry creates can be in it twice.
    for (const Change& earlier : before.is_null() ? std::span(earlier_ones) : std::span<const Change>()) {
      if (earlier.collection == collection && earlier.key == key) before = earlier.after;
    }
    if (!authorship || !key.is_string() || (after.is_null() ? before.is_null() : !is_sound(*collection, after)))
      return Error{"its change to " + collection->name + " cannot be made"};
    return Change{collection, key, std::move(before), after, static_cast<Authorship>(*authorship)};
  }

  const Blueprint& blueprint_;
  std::size_t events_;
  std::unordered_map<std::string_view, const Collection*> collections_;
};

}  // namespace

struct EntryReader::Parts : Reader {
  using Reader::Reader;
};

EntryReader::EntryReader(const Blueprint& blueprint)
    : parts_(std::make_shared<const Parts>(blueprint, blueprint.script ? blueprint.script->events.size() : 0)) {}

Result<World> EntryReader::replay(World world, const Value& archived) const {
  auto entry = parts_->read_entry(archived, world);
  if (!entry) return Error{"entry " + std::to_string(world.last_seq() + 1) + ": " + entry.error().message};
  return std::move(world).replay(std::make_shared<const Entry>(*std::move(entry)));
}

Value archive_entry(const Entry& entry) {
  std::vector<Value> changes;
  changes.reserve(entry.changes.size());
  for (const Change& change : entry.changes) {
    changes.push_back(Value::object({{"collection", change.collection->name},
                                     {"key", change.key},
                                     {"after", change.after},
                                     {"authorship", authorship_names()[static_cast<std::size_t>(change.authorship)]}}));
  }
  const Value refused = entry.refused ? Value(reason_names()[static_cast<std::size_t>(*entry.refused)]) : Value();
  const Value archived = Value::object({{"seq", entry.seq},
                                        {"at", format_time(entry.at)},
                                        {"kind", entry_kind_names()[static_cast<std::size_t>(entry.kind)]},
                                        {"actor", entry.actor},
                                        {"graded", entry.graded},
                                        {"op", entry.op},
                                        {"args", entry.args},
                                        {"id", entry.id},
                                        {"waited", format_duration(entry.waited)},
                                        {"applied", entry.applied},
                                        {"status", entry.status},
                                        {"refused", refused},
                                        {"error", entry.error},
                                        {"detail", entry.detail},
                                        {"fault", entry.fault},
                                        {"tool", entry.tool},
                                        {"reply_hash", static_cast<std::int64_t>(entry.reply_hash)},
                                        {"changes", Value::list(std::move(changes))}});
  return entry.circumstances.is_null() ? archived : archived.with("circumstances", entry.circumstances);
}

Value archive_blueprint(const Blueprint& blueprint) {
  return Value::object({{"seed", blueprint.seed},
                        {"start", format_time(blueprint.start)},
                        {"tick", format_duration(blueprint.tick)},
                        {"max_bytes", blueprint.max_bytes},
                        {"rate_limits", blueprint.rate_limits},
                        {"script", archive_script(blueprint.script.get())},
                        {"people", archive_people(blueprint)},
                        {"services", Value::list_of(blueprint.service_names())}});
}

Value archive_records(const Records& records) {
  std::vector<Member> members;
  members.reserve(records.size());
  records.for_each([&](const Value& key, const Value& record) { members.push_back({key, record}); });
  return Value::object(std::move(members));
}

Value archive_journal(const World& world) {
  std::vector<Value> journal;
  world.for_each_entry_after(0, [&](const Entry& entry) { journal.push_back(archive_entry(entry)); });
  return Value::list(std::move(journal));
}

Value archive_world(const World& seeded, const World& latest) {
  std::vector<Member> collections;
  for (const Collection* collection : seeded.blueprint().all_collections()) {
    if (const Records records = seeded.records(*collection); !records.empty())
      collections.push_back({collection->name, archive_records(records)});
  }
  return archive_blueprint(seeded.blueprint())
      .with(Value::object({{"records", Value::object(std::move(collections))}, {"journal", archive_journal(latest)}}));
}

RestoredWorld restore_world(const Node& archive, const ServiceFinder& find_service) {
  const auto script = announce_script(archive["script"]);
  const std::vector<Node> events = script ? archive["script"].require("events").items() : std::vector<Node>();
  const World empty(restore_blueprint(archive, find_service, script));
  const Reader reader(empty.blueprint(), events.size());
  World seeded = empty.with_records(reader.read_records(archive.require("records")));
  World latest = seeded;
  std::vector<World> milestones;
  std::optional<World> at_start_of_script;
  const Node journal = archive.require("journal");
  if (!journal.value().is_list()) journal.fail("the journal must be a list");
  for (const Value& stored : journal.value().items()) {
    auto entry = reader.read_entry(stored, latest);
    if (!entry) journal.fail("entry " + std::to_string(latest.last_seq() + 1) + ": " + entry.error().message);
    if (!at_start_of_script && entry->op == script_operation) at_start_of_script = latest;
    latest = std::move(latest).replay(std::make_shared<const Entry>(*std::move(entry)));
    if (latest.last_seq() % entries_between_milestones == 0) milestones.push_back(latest);
  }
  std::vector<Diagnostic> warnings;
  if (script) *script = parse_script(events, at_start_of_script.value_or(latest), warnings);
  return {std::move(seeded), std::move(latest), std::move(milestones)};
}

}  // namespace sandlot
