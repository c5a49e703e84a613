#include "services/zendesk/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>

#include "base/text.hpp"
#include "services/zendesk/errors.hpp"
#include "value/json.hpp"

namespace sandlot::zendesk {
namespace {

constexpr std::size_t max_tags = 2500;

std::set<std::string> tag_set(const Value& value) {
  std::set<std::string> tags;
  const std::span<const Value> items = value.is_list() ? value.items() : std::span(&value, 1);
  for (const Value& item : items) {
    std::string words = to_lower(as_text(item, "tags").text());
    for (char& byte : words) byte = byte == ',' || byte == '\n' || byte == '\t' || byte == '\r' ? ' ' : byte;
    for (const std::string_view word : split(words, ' ')) {
      if (!word.empty()) tags.emplace(word);
    }
    if (tags.size() > max_tags) throw invalid_record("tags", "Tags: there are too many");
  }
  return tags;
}

Value list_from(const std::set<std::string>& tags) { return Value::list({tags.begin(), tags.end()}); }

}  // namespace

Value as_text(const Value& value, std::string_view name) {
  if (value.is_list() || value.is_object()) throw invalid_attribute(name, "a string");
  return value.is_null() || value.is_string() ? value : Value(to_json(value));
}

Value as_flag(const Value& value, std::string_view name) {
  if (value.is_null() || value.is_bool()) return value;
  if (value == "true" || value == "1" || value == 1) return true;
  if (value == "false" || value == "0" || value == 0) return false;
  throw invalid_attribute(name, "a boolean");
}

Value as_integer(const Value& value, std::string_view name) {
  if (value.is_null() || value == "") return {};
  if (value.is_integer()) return value;
  if (const auto number = parse_decimal(value.text())) return *number;
  throw invalid_attribute(name, "an integer");
}

Value as_time(const Value& value, std::string_view name) {
  if (value.is_null() || value == "") return {};
  auto time = parse_time(value.text());
  if (!time) time = parse_time(value.string() + "Z");
  if (!time) throw invalid_attribute(name, "a date and time in ISO 8601");
  return stamp(*time);
}

Value as_id(const Session& session, const Value& value, std::string_view name, std::string_view kind) {
  if (!session.takes_names || value.text().empty() || parse_decimal(value.text())) return as_integer(value, name);
  const Value found = find_named(session.world(), kind, value.text());
  if (found.is_null()) throw invalid_record(name, fmt::format("there is no {} \"{}\"", kind, value.text()));
  return found["id"];
}

Value as_object(const Value& value, std::string_view name) {
  if (!value.is_null() && !value.is_object()) throw invalid_attribute(name, "a hash");
  return value;
}

std::span<const Value> as_list(const Value& value, std::string_view name) {
  constexpr std::size_t max_items = 2000;
  if (!value.is_null() && !value.is_list()) throw invalid_attribute(name, "an array");
  if (value.size() > max_items) throw invalid_attribute(name, "an array of at most 2000 items");
  return value.items();
}

Value with_texts(Value record, const Value& input, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    if (const Value* value = input.find(name)) record = record.with(name, as_text(*value, name));
  }
  return record;
}

Value with_flags(Value record, const Value& input, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    if (!input[name].is_null()) record = record.with(name, as_flag(input[name], name));
  }
  return record;
}

void require_text(const Value& record, std::string_view field, std::string_view label) {
  if (!trim(record[field].text()).empty()) return;
  throw invalid_record(field, fmt::format("{}: cannot be blank", label), "BlankValue");
}

void require_unique(const Session& session, const Collection& collection, const Value& record, std::string_view field,
                    std::string_view label) {
  if (record[field].text().empty()) return;
  const Value other = first_with(session.world(), collection, field, record[field]);
  if (other.is_null() || other["id"] == record["id"]) return;
  throw invalid_record(field, fmt::format("{}: has already been taken", label), "DuplicateValue");
}

void refuse_unsupported(const Value& input, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    const Value& value = input[name];
    if (value.size() > 0 || value.is_number() || value.is_true() || !value.text().empty()) {
      throw unsupported(fmt::format("Zendesk's `{}`", name));
    }
  }
}

Value as_tags(const Value& value) { return list_from(tag_set(value)); }

Value tags_with(const Value& tags, const Value& more) {
  auto all = tag_set(tags);
  all.merge(tag_set(more));
  return list_from(all);
}

Value tags_without(const Value& tags, const Value& fewer) {
  auto rest = tag_set(tags);
  for (const std::string& tag : tag_set(fewer)) rest.erase(tag);
  return list_from(rest);
}

void require_at_most_100(const Value& list) {
  if (list.size() > 100) throw failure(400, "TooManyValues", "A maximum of 100 values is allowed");
}

std::vector<Value> ids_of(const Value& list) {
  require_at_most_100(list);
  std::vector<Value> ids;
  for (const Value& item : list.items()) {
    const Value id = as_integer(item, "ids");
    if (!id.is_null() && std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
  }
  return ids;
}

}  // namespace sandlot::zendesk
