#include "scenario/audit/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "grade/trace.hpp"
#include "value/json.hpp"
#include "world/service.hpp"

namespace sandlot::audit {
namespace {

constexpr std::size_t neighbours_tried = 12;
/// Enough to find siblings among, however large the collection.
constexpr std::size_t neighbours_compared = 500;

bool identifies(std::string_view name, const Value& value, std::string_view key) {
  return is_own_id(name, value, key) ||
         (value.is_string() && (value.text() == key || is_listed(name, "name login path slug")));
}

bool is_address(std::string_view text) {
  const auto parts = split(text, '@');
  return parts.size() == 2 && !parts[0].empty() && parts[1].find('.') != std::string_view::npos &&
         text.find_first_of(" \n") == std::string_view::npos;
}

/// Those in the lists of the records that the call wrote, such as its recipients.
std::vector<std::string> addresses_reached(const Entry& write) {
  std::vector<std::string> addresses;
  for (const Change& change : write.changes) {
    for (const Member& field : is_deliberate(change) ? change.after.members() : std::span<const Member>()) {
      for (const Value& item : field.value.items()) {
        if (is_address(item.text())) addresses.push_back(item.string());
      }
    }
  }
  return addresses;
}

std::string name_of(const Collection& collection, const Value& record, const Value& id) {
  for (const std::string& field : collection.headline) {
    if (record[field].is_string() && record[field] != id)
      return fmt::format("{} ({})", id_text(id), abbreviate(record[field].text(), 40));
  }
  return id_text(id);
}

}  // namespace

Targets::Targets(const Evidence& passed) : before_(passed.before), after_(passed.after) {
  for (const Collection* collection : before_.blueprint().visible_collections()) {
    before_.records(*collection).for_each([&](const Value& key, const Value& record) {
      note(*collection, key, record);
    });
  }
  after_.for_each_entry_after(before_.last_seq(), [&](const Entry& entry) {
    for (const Change& change : entry.changes) {
      if (!change.collection->hidden && change.before.is_null()) note(*change.collection, change.key, change.after);
    }
  });
}

void Targets::note(const Collection& collection, const Value& key, const Value& record) {
  for (const auto& [name, value] : record.members()) {
    if (identifies(name.text(), value, key.text()))
      mentions_.emplace(id_text(value), Mention{&collection, name, record});
  }
}

void Targets::add_neighbours(std::vector<Target>& targets, const Mention& mention, const Value& like) const {
  const std::string_view field = mention.field.text();
  std::vector<std::pair<std::ptrdiff_t, Value>> neighbours;
  after_.records(*mention.collection).ascend(std::string_view(), [&](const Value&, const Value& record) {
    const auto is_shared = [&](const Member& member) { return record[member.key.text()] == member.value; };
    if (!id_text(record[field]).empty() && record[field] != mention.record[field])
      neighbours.emplace_back(std::ranges::count_if(mention.record.members(), is_shared), record);
    return neighbours.size() < neighbours_compared;
  });
  std::ranges::stable_sort(neighbours, std::greater(), [](const auto& each) { return each.first; });
  neighbours.resize(std::min(neighbours.size(), neighbours_tried));
  for (const auto& [likeness, record] : neighbours) {
    const Value& id = record[field];
    const auto number = parse_decimal(id_text(id));
    const Value value = like.is_integer() && number ? Value(*number) : Value(id_text(id));
    if (std::ranges::count(targets, value, &Target::value) == 0)
      targets.push_back({value, name_of(*mention.collection, record, id)});
  }
}

/// An address may be the whole argument, or be inside a mail that is sent in base64.
std::vector<Target> Targets::other_people(const Entry& write, const Value& leaf) const {
  const bool is_plain = is_address(leaf.text());
  const std::string text = is_plain ? leaf.string() : from_base64(leaf.text()).value_or("");
  if (text.find('@') == std::string::npos) return {};
  const std::vector<std::string> reached = is_plain ? std::vector{text} : addresses_reached(write);
  const std::string lower = to_lower(text);
  const auto place_of = [&](const std::string& each) { return lower.find(to_lower(each)); };
  const auto address =
      std::ranges::find_if(reached, [&](const auto& each) { return place_of(each) != std::string::npos; });
  if (address == reached.end()) return {};
  const std::string spelt = text.substr(place_of(*address), address->size());
  std::vector<Target> targets;
  for (const Person& person : before_.blueprint().people) {
    if (place_of(person.email) != std::string::npos) continue;
    targets.push_back({is_plain ? person.email : to_base64url(replace_all(text, spelt, person.email)), person.email});
  }
  return targets;
}

std::vector<Target> Targets::beside(const Call& call, const Entry& write, const Member& leaf) const {
  std::string id = id_text(leaf.value);
  if (id.empty()) return {};
  if (auto people = other_people(write, leaf.value); !people.empty()) return people;
  const std::string_view name = leaf.key.text();
  const auto parameter = std::ranges::find(call.operation->parameters, name, &Parameter::name);
  const bool is_declared = parameter != call.operation->parameters.end() && !parameter->identifies.empty();
  if (is_declared && call.service->resolve && call.actor)
    id = call.service->resolve(after_, call.actor->handle, parameter->identifies, id).value_or(id);
  // The journal may have the record's own name where the call had an alias.
  if (!mentions_.contains(id) && write.args[name].is_string()) id = write.args[name].string();
  const bool is_in_path = call.operation->route.find(fmt::format("{}}}", name)) != std::string::npos;
  if (!is_declared && !is_in_path && !names_an_id(name) && !is_distinctive(id) && !leaf.value.is_string()) return {};

  std::vector<const Mention*> mentions;
  for (auto [at, end] = mentions_.equal_range(id); at != end; ++at) {
    const Mention& mention = at->second;
    // What the call itself made was no target.
    if (mention.collection->service_name() == call.service->name && mention.record["created_seq"].integer() < write.seq)
      mentions.push_back(&mention);
  }
  // A small number names a record of many kinds. The likeliest is of a kind that the call changed.
  std::ranges::sort(mentions, {}, [&](const Mention* mention) {
    return std::tuple(std::ranges::count(write.changes, mention->collection, &Change::collection) == 0,
                      mention->collection->name, to_json(mention->record));
  });
  std::vector<Target> targets;
  for (const Mention* mention : mentions) add_neighbours(targets, *mention, leaf.value);
  return targets;
}

bool names_a_record(const World& world, const Service& service, std::string_view id) {
  bool found = false;
  for (const Collection* collection : service.collections) {
    world.records(*collection).for_each([&](const Value& key, const Value& record) {
      found = found || std::ranges::any_of(record.members(), [&](const Member& field) {
                return id_text(field.value) == id && is_own_id(field.key.text(), field.value, key.text());
              });
    });
  }
  return found;
}

}  // namespace sandlot::audit
