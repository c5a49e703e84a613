#include "world/toolset.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace sandlot {
namespace {

constexpr std::size_t max_name_length = 64;

bool is_name_character(char character) {
  return is_ascii_digit(character) || is_ascii_letter(character) || character == '_';
}

/// One "_" takes the place of each run of other characters, but for those at the ends.
std::string plain_name(std::string_view text) {
  std::string name;
  bool has_gap = false;
  for (const char character : text) {
    if (is_name_character(character)) {
      if (has_gap && !name.empty()) name += '_';
      name += character;
    }
    has_gap = !is_name_character(character);
  }
  return name.empty() || is_ascii_digit(name.front()) ? "_" + name : name;
}

bool is_tool(const Service& service, const Operation& operation) {
  if (service.toolset && std::ranges::count(service.toolset->withheld, operation.name) > 0) return false;
  return !operation.route.empty() && !operation.is_auxiliary;
}

std::vector<ToolEntry> own_tools(const Service& service) {
  std::vector<ToolEntry> entries;
  if (!service.toolset) return entries;
  for (const Tool& tool : service.toolset->tools) {
    entries.push_back({tool.name, tool.stand_in ? tool.stand_in.get() : service.find_operation(tool.operation), &tool});
  }
  return entries;
}

}  // namespace

std::string ToolNames::claim(std::string_view text) {
  const std::string plain = plain_name(text);
  std::string name = plain;
  // The text's hash tells two apart, so that a name does not change when others come and go.
  for (std::uint64_t hash = stable_hash(text) >> 40U; name.size() > max_name_length || taken_.contains(name); ++hash) {
    const std::string suffix = fmt::format("_{:06x}", hash);
    name = plain.substr(0, max_name_length - suffix.size()) + suffix;
  }
  taken_.insert(name);
  return name;
}

std::vector<ToolEntry> all_tools(const Service& service) {
  std::vector<ToolEntry> entries = own_tools(service);
  ToolNames names;
  names.claim(wait_tool);
  for (const ToolEntry& entry : entries) {
    if (entry.name != plain_name(entry.operation->name)) names.claim(entry.name);
  }
  for (const Operation& operation : service.operations) {
    if (is_tool(service, operation)) entries.push_back({names.claim(operation.name), &operation});
  }
  return entries;
}

std::vector<ToolEntry> offered_tools(const Service& service) {
  const Toolset* toolset = service.toolset.get();
  if (toolset == nullptr) return all_tools(service);
  if (!toolset->chosen) return toolset->tools.empty() ? all_tools(service) : own_tools(service);
  std::vector<ToolEntry> entries = all_tools(service);
  std::erase_if(entries, [&](const ToolEntry& entry) {
    const bool is_shadowed = entry.name != entry.key() && toolset->chosen->contains(entry.name) &&
                             std::ranges::find(toolset->tools, entry.name, &Tool::name) != toolset->tools.end();
    return is_shadowed || !toolset->chosen->contains(entry.key());
  });
  return entries;
}

std::vector<std::string> tool_names(const Blueprint& blueprint) {
  std::vector<std::string> names;
  for (const auto& service : blueprint.services) {
    std::ranges::transform(all_tools(*service), std::back_inserter(names), &ToolEntry::name);
  }
  names.emplace_back(wait_tool);
  return names;
}

void prepare_call(Call& call) {
  const Toolset* toolset = call.service->toolset.get();
  if (toolset != nullptr && toolset->prepare && call.operation != nullptr) toolset->prepare(call);
}

Value schema_of(Parameter::Type type) {
  switch (type) {
    case Parameter::Type::string:
      return Value::object({{"type", "string"}});
    case Parameter::Type::boolean:
      return Value::object({{"type", "boolean"}});
    case Parameter::Type::integer:
      return Value::object({{"type", "integer"}});
    case Parameter::Type::list:
      return Value::object({{"type", "array"}, {"items", schema_of(Parameter::Type::string)}});
    case Parameter::Type::json:
    case Parameter::Type::any:
      break;
  }
  return Value::object();
}

Value object_schema(std::vector<Member> properties, std::vector<Value> required) {
  const Value schema = Value::object({{"type", "object"}, {"properties", Value::object(std::move(properties))}});
  return required.empty() ? schema : schema.with("required", Value::list(std::move(required)));
}

Value table_schema(const Operation& operation) {
  std::vector<Member> properties;
  std::vector<Value> required;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.unsupported) continue;
    Value schema = schema_of(parameter.type);
    if (!parameter.identifies.empty()) {
      const bool is_list = parameter.type == Parameter::Type::list;
      schema = schema.with("description", fmt::format("The {} id{}.", parameter.identifies, is_list ? "s" : ""));
    }
    properties.push_back({parameter.name, schema});
    if (parameter.required) required.emplace_back(parameter.name);
  }
  return object_schema(std::move(properties), std::move(required));
}

}  // namespace sandlot
