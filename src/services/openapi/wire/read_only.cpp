#include "services/openapi/wire/read_only.hpp"

#include <algorithm>
#include <optional>

#include "services/openapi/wire/typing.hpp"

namespace sandlot::openapi::wire {
namespace {

using schema::Outline;
using schema::Schema;
using Outlines = std::vector<const Outline*>;

/// Whether the value has a tag, such as a discriminator, that names another variant.
bool is_ruled_out(const Outline& variant, const Value& value) {
  return std::ranges::any_of(variant.properties, [&](const schema::Property& property) {
    const Value* tag = value.find(property.name);
    if (tag == nullptr || !tag->is_string()) return false;
    const Outline& outline = property.schema.outline();
    return !outline.read_only && !outline.choices.empty() &&
           std::ranges::find(outline.choices, *tag) == outline.choices.end();
  });
}

/// Adds what a list or a map may be under this schema.
void add_readings(Outlines& readings, const Schema& schema, const Value& value) {
  const auto add = [&](const Outline* outline) {
    if (std::ranges::find(readings, outline) == readings.end()) readings.push_back(outline);
  };
  const Outline& own = schema.outline();
  if (own.variants.empty()) {
    add(&own);
    return;
  }
  for (const Outline* outline : outlines_of(schema)) {
    if (outline->variants.empty() && !is_ruled_out(*outline, value)) add(outline);
  }
}

std::optional<Value> without_read_only(const Outlines& readings, const Value& value);

std::optional<Value> items_without_read_only(const Outlines& readings, const Value& list) {
  std::optional<std::vector<Value>> kept;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const Value& item = list.items()[at];
    if (item.size() == 0) continue;
    Outlines inner;
    for (const Outline* reading : readings) add_readings(inner, reading->items, item);
    if (auto changed = without_read_only(inner, item)) {
      if (!kept) kept.emplace(list.items().begin(), list.items().end());
      (*kept)[at] = *std::move(changed);
    }
  }
  return kept ? std::optional(Value::list(*std::move(kept))) : std::nullopt;
}

/// Nothing if there is nothing to drop. A property goes if every reading that has it makes it read-only.
std::optional<Value> without_read_only(const Outlines& readings, const Value& value) {
  if (value.is_list()) return items_without_read_only(readings, value);
  std::optional<std::vector<Member>> kept;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const auto& [key, member] = value.members()[at];
    bool is_read_only = false;
    bool is_writable = false;
    Outlines inner;
    for (const Outline* reading : readings) {
      const schema::Property* property = reading->property(key.text());
      if (property != nullptr) (property->schema.outline().read_only ? is_read_only : is_writable) = true;
      if (member.size() > 0)
        add_readings(inner, property != nullptr ? property->schema : reading->other_properties, member);
    }
    const bool is_dropped = is_read_only && !is_writable;
    const std::optional<Value> changed = is_dropped || inner.empty() ? std::nullopt : without_read_only(inner, member);
    if (!kept && (is_dropped || changed)) kept.emplace(value.members().data(), &value.members()[at]);
    if (kept && !is_dropped) kept->push_back({key, changed.value_or(member)});
  }
  return kept ? std::optional(Value::object(*std::move(kept))) : std::nullopt;
}

Value without_path(const Value& value, std::span<const std::string> path) {
  if (value.is_list()) {
    std::vector<Value> items(value.items().begin(), value.items().end());
    for (std::size_t at = 0; path.size() > 1 && at < items.size(); ++at) {
      if (std::to_string(at) == path.front()) items[at] = without_path(items[at], path.subspan(1));
    }
    return Value::list(std::move(items));
  }
  const Value* member = value.find(path.front());
  if (member == nullptr) return value;
  return path.size() == 1 ? value.without(path.front())
                          : value.with(path.front(), without_path(*member, path.subspan(1)));
}

/// Puts back the ids and types of nested objects, which say what is referred to: `{"owner": {"id": 7}}`.
Value with_nested_ids(const Value& kept, const Value& sent, bool is_nested) {
  if (kept.shares(sent)) return kept;
  if (kept.is_list() && kept.size() == sent.size()) {
    std::vector<Value> items;
    for (const Value& item : kept.items())
      items.push_back(with_nested_ids(item, sent.items()[items.size()], is_nested));
    return Value::list(std::move(items));
  }
  if (!kept.is_object()) return kept;
  const bool is_reference = is_nested && (sent.find("id") != nullptr || sent.find("gid") != nullptr);
  std::vector<Member> members;
  for (const auto& [key, value] : sent.members()) {
    if (const Value* inner = kept.find(key.text())) {
      members.push_back({key, with_nested_ids(*inner, value, true)});
    } else if (is_reference && (key == "id" || key == "gid" || key == "type") &&
               (value.is_string() || value.is_number())) {
      members.push_back({key, value});
    }
  }
  return Value::object(std::move(members));
}

}  // namespace

std::vector<schema::Violation> drop_read_only_and_validate(const Schema& schema, Value& body) {
  const Value sent = body;
  Outlines readings;
  add_readings(readings, schema, body);
  if (auto changed = without_read_only(readings, body)) body = *std::move(changed);
  // An outline does not show all that applies, such as `then` or the variant that was meant. Validation does.
  constexpr int max_rounds = 8;
  for (int round = 0;; ++round) {
    std::vector<schema::Violation> violations = schema::validate(schema, body, schema::Direction::request);
    const Value before = body;
    for (const schema::Violation& violation : violations) {
      if (violation.keyword == "readOnly" && !violation.path.empty()) body = without_path(body, violation.path);
    }
    if (!body.shares(before) && round < max_rounds) continue;
    body = with_nested_ids(body, sent, false);
    return violations;
  }
}

}  // namespace sandlot::openapi::wire
