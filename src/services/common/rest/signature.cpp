#include "services/common/rest/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/common/objects.hpp"

namespace sandlot::rest {
namespace {

using Type = Input::Type;

Value type_name(Type type) {
  static constexpr std::array<std::string_view, 7> names{"string", "integer", "number", "boolean",
                                                         "array",  "object",  ""};
  return only_if(type != Type::any, names.at(static_cast<std::size_t>(type)));
}

Value choices_of(const Input& input) {
  const auto words = split(input.choices, ' ');
  return only_if(!input.choices.empty(), Value::list({words.begin(), words.end()}));
}

const Input* find_input(const std::vector<Input>& inputs, std::string_view name) {
  const auto found = std::ranges::find(inputs, name, &Input::name);
  return found != inputs.end() ? &*found : nullptr;
}

bool has_type(const Value& value, Type type) {
  switch (type) {
    case Type::string:
      return value.is_string();
    case Type::integer:
      return value.is_integer();
    case Type::number:
      return value.is_number();
    case Type::boolean:
      return value.is_bool();
    case Type::list:
      return value.is_list();
    case Type::object:
      return value.is_object();
    case Type::any:
      break;
  }
  return true;
}

/// What the pipeline makes of the text in a path or a query.
Parameter::Type type_from_text(Type type) {
  switch (type) {
    case Type::string:
      return Parameter::Type::string;
    case Type::integer:
      return Parameter::Type::integer;
    case Type::boolean:
      return Parameter::Type::boolean;
    case Type::list:
      return Parameter::Type::list;
    case Type::number:
    case Type::object:
      return Parameter::Type::json;
    case Type::any:
      break;
  }
  return Parameter::Type::any;
}

void check_choice(const Input& input, const Value& value) {
  if (input.choices.empty()) return;
  for (const Value& item : value.items()) check_choice(input, item);
  if (!value.is_string() || is_listed(value.text(), input.choices)) return;
  throw Refusal(Reason::invalid_argument, std::string(input.name),
                Value::object({{"choices", choices_of(input)}, {"found", value}}));
}

void check_member(const Input& input, const Value& value) {
  if (value.is_null() && (input.is_nullable || input.is_unsupported)) return;
  const auto require = [&](const Value& found, Type type) {
    if (has_type(found, type)) return;
    throw Refusal(Reason::invalid_argument, std::string(input.name),
                  Value::object({{"expected", type_name(type)}, {"found", found}}));
  };
  require(value, input.type);
  for (const Value& item : value.items()) require(item, input.items);
  check_choice(input, value);
}

Value schema_of(const Input& input) {
  const bool is_list = input.type == Type::list;
  const Value items = compact({{"type", type_name(input.items)}, {"enum", choices_of(input)}});
  return compact({{"type", type_name(input.type)},
                  {"items", only_if(is_list, items)},
                  {"enum", only_if(!is_list, choices_of(input))},
                  {"description", only_if(!input.help.empty(), input.help)}});
}

}  // namespace

Signature::Signature(Endpoint row, const Api& api)
    : endpoint(std::move(row)),
      method(endpoint.route.substr(0, endpoint.route.find(' '))),
      path(endpoint.route.substr(method.size() + 1)) {
  for (std::size_t open = path.find('{'); open != std::string_view::npos; open = path.find('{', open + 1)) {
    const std::size_t start = open + (path[open + 1] == '+' ? 2 : 1);
    const std::string_view name = path.substr(start, path.find('}', open) - start);
    variables.push_back((api.path_input != nullptr ? api.path_input(name) : input::text(name)).required());
  }
}

std::string_view Signature::place_of(std::string_view name) const {
  if (find_input(variables, name) != nullptr) return "path";
  if (find_input(endpoint.body, name) != nullptr) return "body";
  return find_input(endpoint.query, name) != nullptr ? "query" : "";
}

std::vector<Parameter> Signature::parameters() const {
  std::vector<Parameter> all;
  all.reserve(variables.size() + endpoint.body.size() + endpoint.query.size());
  for (const std::vector<Input>* inputs : {&variables, &endpoint.body, &endpoint.query}) {
    for (const Input& input : *inputs) {
      if (std::ranges::find(all, input.name, &Parameter::name) != all.end()) continue;
      const bool is_member = inputs == &endpoint.body;
      all.push_back({.name = std::string(input.name),
                     .type = is_member ? Parameter::Type::any : type_from_text(input.type),
                     .required = input.is_required,
                     .identifies = std::string(input.kind),
                     .unsupported = input.is_unsupported});
    }
  }
  return all;
}

Value Signature::input_schema() const {
  std::vector<Member> properties;
  std::vector<Value> required;
  for (const std::vector<Input>* inputs : {&variables, &endpoint.body, &endpoint.query}) {
    for (const Input& input : *inputs) {
      if (input.is_unsupported || std::ranges::find(properties, Value(input.name), &Member::key) != properties.end()) {
        continue;
      }
      properties.push_back({input.name, schema_of(input)});
      if (input.is_required) required.emplace_back(input.name);
    }
  }
  return object_schema(std::move(properties), std::move(required));
}

void Signature::check(const Value& args) const {
  for (const Input& input : endpoint.body) {
    const Value* value = args.find(input.name);
    if (value != nullptr && place_of(input.name) == "body") check_member(input, *value);
  }
  for (const std::vector<Input>* inputs : {&variables, &endpoint.query}) {
    for (const Input& input : *inputs) check_choice(input, args[input.name]);
  }
}

Refusal Signature::explain(Refusal refusal) const {
  for (const std::vector<Input>* inputs : {&variables, &endpoint.body, &endpoint.query}) {
    if (const Input* input = find_input(*inputs, refusal.detail)) {
      refusal.data =
          compact({{"place", place_of(input->name)}, {"expected", type_name(input->type)}}).with(refusal.data);
      break;
    }
  }
  return refusal;
}

}  // namespace sandlot::rest
