#include "cli/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/world_text.hpp"
#include "world/service.hpp"
#include "world/toolset.hpp"
#include "world/view.hpp"

namespace sandlot::cli {
namespace {

Value fields_json(const expr::Shape& record) {
  std::vector<Member> fields;
  for (const auto& [name, shape] : record.fields()) fields.push_back({name, to_string(shape)});
  return Value::object(std::move(fields));
}

Value operation_json(const Operation& operation) {
  static constexpr std::array type_names{"string", "boolean", "integer", "json", "list", "any"};
  std::vector<Value> parameters;
  std::ranges::transform(operation.parameters, std::back_inserter(parameters), [](const Parameter& parameter) {
    return Value::object({{"name", parameter.name},
                          {"type", type_names.at(static_cast<std::size_t>(parameter.type))},
                          {"required", parameter.required},
                          {"supported", !parameter.unsupported}});
  });
  return Value::object({{"name", operation.name},
                        {"summary", operation.summary},
                        {"method", operation.method},
                        {"route", operation.route},
                        {"auxiliary", operation.is_auxiliary},
                        {"parameters", Value::list(std::move(parameters))},
                        {"scopes", Value::list_of(operation.scopes)},
                        {"tier", operation.tier},
                        {"gaps", operation.gaps}});
}

Value service_json(const Service& service) {
  std::vector<Member> collections;
  for (const Collection* collection : service.collections) {
    if (!collection->hidden) collections.push_back({collection->own_name(), fields_json(record_shape(*collection))});
  }
  std::vector<Value> operations;
  std::ranges::transform(service.operations, std::back_inserter(operations), operation_json);
  std::vector<Member> tools;
  for (const ToolEntry& tool : offered_tools(service)) tools.push_back({tool.name, tool.operation->name});
  return Value::object({{"title", service.title},
                        {"collections", Value::object(std::move(collections))},
                        {"operations", Value::list(std::move(operations))},
                        {"tools", Value::object(std::move(tools))},
                        {"missing_operations", Value::list_of(service.missing_operations)}});
}

std::string fields_text(std::string_view title, const Value& fields) {
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& [name, type] : fields.members()) text += fmt::format("  {:<23} {}\n", name.text(), type.text());
  return text;
}

std::string operation_text(std::string_view service, const Value& operation) {
  std::vector<std::string> parameters;
  for (const Value& parameter : operation["parameters"].items()) {
    if (parameter["supported"].is_true())
      parameters.push_back(parameter["name"].string() + (parameter["required"].is_true() ? "" : "?"));
  }
  return fmt::format("  {}.{}({})\n", service, operation["name"].text(), join(parameters, ", "));
}

}  // namespace

Value names_json(const std::vector<World>& worlds) {
  std::vector<Member> people;
  std::vector<Member> services;
  for (const World& world : worlds) {
    for (const Person& person : world.blueprint().people) {
      people.push_back(
          {person.handle, Value::object({{"name", person.name}, {"email", person.email}, {"title", person.title}})});
    }
    for (const auto& service : world.blueprint().services) services.push_back({service->name, service_json(*service)});
  }
  return Value::object({{"version", 1},
                        {"people", Value::object(std::move(people))},
                        {"call", fields_json(entry_shape(worlds.front().blueprint()))},
                        {"services", Value::object(std::move(services))}});
}

std::string names_text(const std::vector<World>& worlds) {
  const Value names = names_json(worlds);
  std::string text = "people\n";
  for (const auto& [handle, person] : names["people"].members()) {
    const std::string line =
        fmt::format("{:<12} {:<26} {}", handle.text(), person["email"].text(), person["title"].text());
    text += fmt::format("  {}\n", printable(trim(line)));
  }
  text += fields_text("calls, journal", names["call"]);
  for (const auto& [name, service] : names["services"].members()) {
    for (const auto& [collection, fields] : service["collections"].members()) {
      text += fields_text(fmt::format("{}.{}", name.text(), collection.text()), fields);
    }
    text += fmt::format("\n{} operations\n", name.text());
    for (const Value& operation : service["operations"].items()) text += operation_text(name.text(), operation);
    if (service["tools"].size() > 0) text += fmt::format("\n{} tools over MCP\n", name.text());
    for (const auto& [tool, operation] : service["tools"].members()) {
      text += fmt::format("  {:<27} {}.{}\n", tool.text(), name.text(), operation.text());
    }
  }
  return printable_lines(text);
}

}  // namespace sandlot::cli
