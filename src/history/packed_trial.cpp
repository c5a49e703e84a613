#include "history/packed_trial.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "catalog/provenance.hpp"
#include "history/stored_forms.hpp"
#include "value/json.hpp"
#include "world/archive.hpp"
#include "world/service.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

/// Enough for the services of the few worlds whose trials run side by side.
constexpr std::size_t remembered_records = 64;

/// What `archive_entry` has and `entry_view` lacks. A change that the view has is only its authorship here.
Value remainder_of(const Entry& entry) {
  const Value archived = archive_entry(entry);
  std::vector<Value> changes;
  changes.reserve(entry.changes.size());
  for (const Value& change : archived["changes"].items())
    changes.push_back(entry.changes[changes.size()].collection->hidden ? change : change["authorship"]);
  std::vector<Member> members{{"changes", Value::list(std::move(changes))}};
  for (const char* name : {"reply_hash", "refused", "circumstances"}) {
    if (!archived[name].is_null()) members.push_back({name, archived[name]});
  }
  return Value::object(std::move(members));
}

Value archived_entry(const Value& view, const Value& remainder) {
  std::vector<Value> changes;
  auto visible = view["changes"].items();
  for (const Value& change : remainder["changes"].items()) {
    if (!change.is_string()) {
      changes.push_back(change);
    } else if (!visible.empty()) {
      changes.push_back(visible.front().with("authorship", change));
      visible = visible.subspan(1);
    }
  }
  return view.with(Value::object({{"graded", view["by_agent"]},
                                  {"reply_hash", remainder["reply_hash"]},
                                  {"refused", remainder["refused"]},
                                  {"circumstances", remainder["circumstances"]},
                                  {"changes", Value::list(std::move(changes))}}));
}

}  // namespace

std::string part_hash(std::string_view part) { return to_hex(sha256(part)); }

std::string TrialPacker::add_part(std::string_view kind, const Value& content, PackedTrial& packed) {
  std::string text = to_json(Value::object({{"version", 1}, {kind, mask_.value(content)}}));
  const auto [hash, is_new] = hashes_.insert(part_hash(text));
  if (is_new) packed.parts.push_back(std::move(text));
  return *hash;
}

std::string TrialPacker::keep_records(Tables tables, PackedTrial& packed) {
  const auto known = std::ranges::find_if(recent_records_, [&](const auto& each) {
    return std::ranges::equal(each.first, tables, [](const auto& left, const auto& right) {
      // Equal is enough, as each scenario has its own copy of a starter.
      return left.first == right.first && records_match(left.second, right.second, std::equal_to());
    });
  });
  if (known != recent_records_.end()) {
    // The next trial is likelier to share these very trees than those that are only equal to them.
    known->first = std::move(tables);
    std::rotate(recent_records_.begin(), known, known + 1);
    return recent_records_.front().second;
  }
  std::vector<Member> collections;
  collections.reserve(tables.size());
  for (const auto& [name, table] : tables) collections.push_back({name, archive_records(table)});
  std::string hash = add_part("records", Value::object(std::move(collections)), packed);
  if (recent_records_.size() == remembered_records) recent_records_.pop_back();
  recent_records_.emplace(recent_records_.begin(), std::move(tables), hash);
  return hash;
}

std::string TrialPacker::keep_description(const Value& description, PackedTrial& packed) {
  const auto known =
      std::ranges::find_if(descriptions_, [&](const auto& each) { return each.first.shares(description); });
  if (known != descriptions_.end()) return known->second;
  return descriptions_.emplace_back(description, add_part("description", description, packed)).second;
}

PackedTrial TrialPacker::pack(const StoredTrial& trial) {
  const Evidence& evidence = trial.evidence;
  PackedTrial packed;
  std::map<std::string_view, Tables> by_service;
  for (const Collection* collection : trial.seeded.blueprint().all_collections()) {
    if (Records records = trial.seeded.records(*collection); !records.empty())
      by_service[collection->service_name()].emplace_back(collection->name, std::move(records));
  }
  std::vector<Value> first_records;
  first_records.reserve(by_service.size());
  for (auto& [service, tables] : by_service) first_records.emplace_back(keep_records(std::move(tables), packed));

  const Value services =
      with_descriptions(services_document(evidence.after.blueprint()),
                        [&](const Value& description) { return Value(keep_description(description, packed)); });
  std::vector<Value> views;
  std::vector<Value> remainders;
  evidence.settled.for_each_entry_after(0, [&](const Entry& entry) {
    views.push_back(entry_view(entry));
    if (entry.seq <= evidence.after.last_seq()) remainders.push_back(remainder_of(entry));
  });
  const Value world =
      Value::object({{"definition", services},
                     {"blueprint", archive_blueprint(trial.seeded.blueprint())},
                     {"first_records", Value::list(std::move(first_records))},
                     {"entries", Value::list(std::move(remainders))},
                     {"agent_started_after", std::min(evidence.before.last_seq(), evidence.after.last_seq())},
                     {"task", evidence.task},
                     {"let", definitions_value(trial.definitions)}});
  packed.journal = mask_.value(Value::object({{"version", 1},
                                              {"answer", evidence.answer},
                                              {"turn_answers", evidence.answers},
                                              {"journal", Value::list(std::move(views))},
                                              {"world", world}}));
  return packed;
}

const Value& TrialUnpacker::part(const std::string& hash) {
  if (const auto known = parts_.find(hash); known != parts_.end()) return known->second;
  Value found = find_(hash);
  if (found["version"] != 1) throw InvalidInput("its first records or an API description were not stored");
  return parts_.emplace(hash, std::move(found)).first->second;
}

const WorldDefinition& TrialUnpacker::definition_of(const Value& world) {
  const Value& source = world["definition"];
  if (!last_definition_ || last_definition_->first != source) {
    const Value document =
        with_descriptions(source, [&](const Value& hash) { return part(hash.string())["description"]; });
    last_definition_.emplace(source, load_world(Node(document, "definition"), std::nullopt));
  }
  return last_definition_->second;
}

StoredTrial TrialUnpacker::unpack(const Value& journal) {
  const Node world(journal["world"], "world");
  const auto views = journal["journal"].items();
  const auto remainders = journal["world"]["entries"].items();
  if (remainders.size() > views.size()) world.fail("it has more entries than the journal");
  std::vector<Value> entries;
  entries.reserve(remainders.size());
  for (const Value& remainder : remainders) entries.push_back(archived_entry(views[entries.size()], remainder));
  Value records = Value::object();
  for (const Node& hash : world.require("first_records").items()) records = records.with(part(hash.text())["records"]);

  const Value archive =
      world.require("blueprint").value().with("records", records).with("journal", Value::list(std::move(entries)));
  const auto [seeded, latest, milestones] =
      restore_world(Node(archive, "world"), service_finder(definition_of(world.value())));
  const World before = rebuild(seeded, latest, world.require("agent_started_after").integer(0, latest.last_seq()));
  StoredTrial trial{.seeded = seeded, .evidence = {before, latest, journal["answer"], journal["turn_answers"]}};
  trial.evidence.task = world["task"].value();
  trial.definitions = read_definitions(world["let"]);
  return trial;
}

}  // namespace sandlot
