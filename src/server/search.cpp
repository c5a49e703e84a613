#include "server/search.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/text.hpp"
#include "value/plain_text.hpp"
#include "world/view.hpp"

namespace sandlot::server {
namespace {

constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t brief_length = 120;
constexpr std::size_t brief_arguments = 6;

/// Words that must each occur somewhere in the strings and numbers of a value, in any ASCII case.
class Words {
 public:
  explicit Words(const Node& node) {
    const std::string text = to_lower(node.text_or(""));
    for (const std::string_view word : split(text, ' ')) {
      if (!word.empty()) words_.emplace_back(word);
    }
  }

  bool occur_in(std::initializer_list<const Value*> values) const {
    return std::ranges::all_of(words_, [&](const std::string& word) {
      return std::ranges::any_of(values, [&](const Value* value) { return holds(*value, word); });
    });
  }

 private:
  static bool holds(const Value& value, std::string_view word) {
    const auto lower = [](char byte) { return is_ascii_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte; };
    if (value.is_string()) return !std::ranges::search(value.text(), word, {}, lower).empty();
    if (value.is_number()) return value.number_text().find(word) != std::string::npos;
    return std::ranges::any_of(value.items(), [&](const Value& item) { return holds(item, word); }) ||
           std::ranges::any_of(value.members(), [&](const Member& member) { return holds(member.value, word); });
  }

  std::vector<std::string> words_;
};

std::string parse_field(const Node& name, const Collection& collection) {
  if (collection.open) return name.text();
  std::vector<std::string> names{"created_seq"};
  std::ranges::transform(collection.fields, std::back_inserter(names), &expr::Field::name);
  return names[name.choice("field", names)];
}

/// A field has one of some values, or is a list that holds one.
class Condition {
 public:
  Condition(const Node& member, const Collection& collection) : field_(parse_field(member.key(), collection)) {
    if (!member.value().is_list()) member.fail("a field takes a list of the values that it may have");
    for (const Value& value : member.value().items()) {
      if (value.is_string()) {
        texts_.insert(value.text());
      } else {
        others_.push_back(value);
      }
    }
    source_ = member.value();
  }

  bool holds_for(const Value& record) const {
    const Value& value = record[field_];
    return allows(value) || std::ranges::any_of(value.items(), [&](const Value& item) { return allows(item); });
  }

 private:
  bool allows(const Value& value) const {
    return value.is_string() ? texts_.contains(value.text()) : std::ranges::find(others_, value) != others_.end();
  }

  std::string field_;
  Value source_;  ///< Owns what `texts_` views
  std::unordered_set<std::string_view> texts_;
  std::vector<Value> others_;
};

using Alternative = std::vector<Condition>;

std::vector<Alternative> parse_alternatives(const Node& where, const Collection& collection) {
  if (!where) return {Alternative()};
  std::vector<Alternative> alternatives;
  for (const Node& map : where.items()) {
    Alternative& conditions = alternatives.emplace_back();
    for (const Node& member : map.members()) conditions.emplace_back(member, collection);
  }
  return alternatives;
}

const Collection& parse_collection(const Node& name, const Blueprint& blueprint) {
  const auto collections = blueprint.visible_collections();
  std::vector<std::string> names;
  std::ranges::transform(collections, std::back_inserter(names), &Collection::name);
  return *collections[name.choice("collection", names)];
}

std::size_t parse_limit(const Node& limit) {
  return static_cast<std::size_t>(limit ? limit.integer(1, max_search_limit) : default_search_limit);
}

Value only_fields(const Value& record, const std::vector<std::string>& fields) {
  if (fields.empty()) return record;
  std::vector<Member> members;
  for (const std::string& field : fields) {
    if (const Value* value = record.find(field)) members.push_back({field, *value});
  }
  return Value::object(std::move(members));
}

Value brief_view(const Entry& entry) {
  std::vector<Member> args;
  for (const auto& [name, value] : entry.args.members()) {
    if (args.size() == brief_arguments) break;
    args.push_back({name, abbreviate(plain_text(value), brief_length)});
  }
  const Value view = entry_view(entry);
  return view.with("args", Value::object(std::move(args))).with("changes", view["changes"].size());
}

std::optional<bool> parse_flag(const Node& node) { return node ? std::optional(node.boolean()) : std::nullopt; }

}  // namespace

Value search_records(const World& world, const Node& query) {
  const Collection& collection = parse_collection(query["collection"], world.blueprint());
  const auto alternatives = parse_alternatives(query["where"], collection);
  const Words words(query["text"]);
  std::vector<std::string> fields;
  for (const Node& field : query["fields"].items()) fields.push_back(parse_field(field, collection));
  const auto skip = static_cast<std::size_t>(query["skip"] ? query["skip"].integer(0, highest) : 0);
  const std::size_t limit = parse_limit(query["limit"]);

  struct Found {
    std::pair<std::int64_t, std::size_t> age;  ///< In the order of `state`
    const Value* record;
  };
  std::vector<Found> found;
  const Records records = world.records(collection);
  records.for_each([&](const Value&, const Value& record) {
    const auto fits = [&](const Alternative& conditions) {
      return std::ranges::all_of(conditions, [&](const Condition& each) { return each.holds_for(record); });
    };
    if (!std::ranges::any_of(alternatives, fits) || !words.occur_in({&record})) return;
    found.push_back({{record["created_seq"].integer(), found.size()}, &record});
  });

  std::ranges::sort(found, std::greater(), &Found::age);
  std::vector<Value> page;
  for (std::size_t at = skip; at < found.size() && page.size() < limit; ++at)
    page.push_back(only_fields(*found[at].record, fields));
  return Value::object({{"total", found.size()}, {"records", Value::list(std::move(page))}});
}

Value search_calls(const World& world, const Node& query) {
  const Words words(query["text"]);
  const std::optional<bool> by_agent = parse_flag(query["by_agent"]);
  const std::optional<bool> ok = parse_flag(query["ok"]);
  const std::int64_t before = query["before"] ? query["before"].integer(1, highest) : highest;
  const std::size_t limit = parse_limit(query["limit"]);

  std::vector<Value> calls;
  bool more = false;
  world.journal().descend(before - 1, [&](std::int64_t, const std::shared_ptr<const Entry>& entry) {
    if (by_agent.value_or(entry->graded) != entry->graded || ok.value_or(entry->ok()) != entry->ok()) return true;
    if (!words.occur_in({&entry->op, &entry->actor, &entry->error, &entry->fault, &entry->tool, &entry->args}))
      return true;
    more = calls.size() == limit;
    if (!more) calls.push_back(brief_view(*entry));
    return !more;
  });
  return Value::object({{"calls", Value::list(std::move(calls))}, {"more", more}});
}

}  // namespace sandlot::server
