#include "world/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "value/json.hpp"
#include "value/lenient.hpp"

namespace sandlot {
namespace {

using Type = Parameter::Type;

std::optional<Value> as_string(const Value& value) {
  if (value.is_list() || value.is_object()) return {};
  return value.is_string() ? value : Value(to_json(value));
}

std::optional<Value> as_boolean(const Value& value) {
  const std::string word = to_lower(as_string(value).value_or(Value()).text());
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  return {};
}

std::optional<Value> as_json(const Value& value) {
  if (!value.is_string()) return value;
  auto parsed = parse_json(value.text());
  return parsed ? std::optional(*std::move(parsed)) : std::nullopt;
}

std::optional<Value> as_integer(const Value& value) {
  constexpr double exactly_representable = 9e15;
  Value number = as_json(value).value_or(Value());
  if (number.is_integer()) return number;
  if (!number.is_number() || number.number() > exactly_representable || number.number() < -exactly_representable)
    return {};
  const Value whole = static_cast<std::int64_t>(number.number());
  return whole == number ? std::optional(whole) : std::nullopt;
}

std::optional<Value> as_list(const Value& value) {
  const Value parsed = value.text().starts_with('[') ? as_json(value).value_or(value) : value;
  if (parsed.is_list()) {
    return std::ranges::all_of(parsed.items(), &Value::is_string) ? std::optional(parsed) : std::nullopt;
  }
  const auto text = as_string(parsed);
  if (!text) return {};
  std::vector<Value> items;
  for (const std::string_view piece : split(text->text(), ',')) {
    if (!trim(piece).empty()) items.emplace_back(trim(piece));
  }
  return Value::list(std::move(items));
}

std::optional<Value> convert(const Value& value, Type type) {
  switch (type) {
    case Type::string:
      return as_string(value);
    case Type::boolean:
      return as_boolean(value);
    case Type::integer:
      return as_integer(value);
    case Type::json:
      return as_json(value);
    case Type::list:
      return as_list(value);
    case Type::any:
      return value;
  }
  return {};
}

/// A form has no null, so clients send an empty string for one.
bool is_absent(const Value& value, Type type) {
  return value.is_null() || (value == "" && type != Type::string && type != Type::list);
}

Refusal wrong_type(const Parameter& parameter, const Value& value) {
  if (const auto parsed = parse_json(value.text()); !parsed && parsed.error().message.starts_with(too_deep_message))
    return Refusal(Reason::body_too_large, fmt::format("in `{}`, {}", parameter.name, parsed.error().message));
  if (parameter.invalid_code.empty()) return Refusal(Reason::invalid_argument, parameter.name);
  return Refusal(parameter.invalid_code, fmt::format("`{}` is not valid", parameter.name));
}

}  // namespace

Arguments normalize(const Operation& operation, const Value& sent) {
  Arguments arguments;
  const auto complain = [&](Refusal refusal) {
    if (!arguments.problem) arguments.problem = std::move(refusal);
  };
  std::vector<Member> members;
  members.reserve(sent.size());
  std::vector<const Value*> declared;
  declared.reserve(sent.size());
  for (const Parameter& parameter : operation.parameters) {
    // Most of a long list of parameters come after the last one that was sent.
    const Value* value = declared.size() < sent.size() ? sent.find(parameter.name) : nullptr;
    if (value != nullptr && std::ranges::count(declared, value) == 0) declared.push_back(value);
    if (value == nullptr || (parameter.type != Type::any && is_absent(*value, parameter.type))) {
      if (parameter.required) complain(Refusal(Reason::missing_argument, parameter.name));
      continue;
    }
    const auto converted = convert(*value, parameter.type);
    members.push_back({parameter.name, converted.value_or(*value)});
    if (!converted) {
      complain(wrong_type(parameter, *value));
    } else if (parameter.unsupported && *converted != false && !converted->is_null()) {
      complain(Refusal(Reason::unsupported, fmt::format("Sandlot does not emulate the parameter `{}` of {}",
                                                        parameter.name, operation.name)));
    }
  }
  for (const Member& member : sent.members()) {
    if (std::ranges::count(declared, &member.value) == 0) members.push_back(member);
  }
  const auto is_same = [](const Member& one, const Member& other) {
    return one.key == other.key && one.value.shares(other.value);
  };
  const bool is_as_sent = sent.is_object() && std::ranges::equal(members, sent.members(), is_same);
  arguments.values = is_as_sent ? sent : Value::object(std::move(members));
  return arguments;
}

}  // namespace sandlot
