#include "inventor.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "value/json.hpp"

namespace sandlot::fuzz {
namespace {

constexpr int max_depth = 4;

/// "comments" for `id` in "/comments/{id}".
std::string_view segment_before(std::string_view route, std::string_view variable) {
  const std::size_t at = route.find(fmt::format("/{{{}}}", variable));
  if (at == std::string_view::npos) return {};
  route = route.substr(0, at);
  return route.substr(route.rfind('/') + 1);
}

/// Null if it cannot be one.
Value as_type(const Value& value, std::string_view type) {
  if (type == "string" && value.is_number()) return to_json(value);
  if (type == "integer" && value.is_string()) {
    const auto number = parse_decimal(value.text());
    return number ? Value(*number) : Value();
  }
  const bool fits = type.empty() || (type == "string" && value.is_string()) || (type == "boolean" && value.is_bool()) ||
                    (is_listed(type, "integer number") && value.is_number()) || (type == "array" && value.is_list()) ||
                    (type == "object" && value.is_object());
  return fits ? value : Value();
}

}  // namespace

Value Inventor::call(const Operation& operation) {
  const Toolset* toolset = service_.toolset.get();
  const bool has_schema = toolset != nullptr && toolset->input_schema && !operation.route.empty();
  const Value schema = has_schema ? toolset->input_schema(operation) : table_schema(operation);
  const std::size_t optional_percent = dice_.pick(std::array{0U, 15U, 30U, 70U});
  std::vector<Member> args;
  for (const Parameter& parameter : operation.parameters) {
    if (!parameter.required && (parameter.unsupported || !dice_.percent(optional_percent))) continue;
    const std::string_view segment = segment_before(operation.route, parameter.name);
    const std::string words = fmt::format("{} {} {}", parameter.name, parameter.identifies, segment);
    args.push_back({parameter.name, argument(parameter.name, words, schema["properties"][parameter.name])});
  }
  return Value::object({{"call", service_.name + "." + operation.name}, {"args", Value::object(std::move(args))}});
}

Value Inventor::tool(const Tool& own) {
  std::vector<Member> args;
  for (const ToolParameter& parameter : own.parameters) {
    if (!parameter.required && dice_.percent(60)) continue;
    const Value schema = schema_of(parameter.type).with("enum", Value::list_of(parameter.choices));
    args.push_back({parameter.name, argument(parameter.name, parameter.name, schema)});
  }
  return Value::object({{"tool", service_.name + "." + own.name}, {"args", Value::object(std::move(args))}});
}

Value Inventor::argument(std::string_view name, const std::string& words, const Value& schema, int depth) {
  if (schema["enum"].is_list() && schema["enum"].size() > 0) return dice_.pick(schema["enum"].items());
  if (schema["anyOf"].is_list() && schema["anyOf"].size() > 0)
    return argument(name, words, dice_.pick(schema["anyOf"].items()), depth);
  const Value known = dice_.percent(90) ? remembered(name, words, schema["type"].text()) : Value();
  return known.is_null() ? made_up(name, words, schema, depth) : known;
}

Value Inventor::remembered(std::string_view name, const std::string& words, std::string_view type) {
  for (int attempt = 0; attempt < 6; ++attempt) {
    const Memory& memory = attempt < 3 && dice_.percent(75) ? recent_ : known_;
    Value value = memory.value_named(name, dice_);
    if (value.is_null() || dice_.percent(name == "id" ? 70 : 10)) value = memory.identifier(words, dice_);
    value = as_type(value, type);
    if (!value.is_null()) return value;
  }
  return {};
}

Value Inventor::made_up(std::string_view name, const std::string& words, const Value& schema, int depth) {
  const Value& type =
      schema["type"].is_list() && schema["type"].size() > 0 ? schema["type"].items()[0] : schema["type"];
  if (type == "boolean") return dice_.percent(60);
  if (type == "integer" || type == "number")
    return dice_.percent(50) ? Value(dice_.below(5)) : Value::from_number_text(odd_number(dice_));
  if (type == "array") {
    std::vector<Value> items(depth < max_depth ? dice_.below(3) : 0);
    for (Value& item : items) item = argument(name, words, schema["items"], depth + 1);
    return Value::list(std::move(items));
  }
  if (type != "object") return dice_.percent(50) ? fmt::format("word{}", dice_.below(3)) : odd_text(dice_);
  std::vector<Member> members;
  for (const auto& [key, property] : schema["properties"].members()) {
    if (depth < max_depth && (schema["required"].contains(key) || dice_.percent(40)))
      members.push_back({key, argument(key.text(), key.string(), property, depth + 1)});
  }
  return Value::object(std::move(members));
}

void learn_records(Memory& memory, const World& world, const Service& service, Dice& dice) {
  for (const Collection* collection : service.collections) {
    world.records(*collection).for_each([&](const Value&, const Value& record) {
      memory.learn(record, collection->own_name(), dice);
    });
  }
}

}  // namespace sandlot::fuzz
