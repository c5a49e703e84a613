#include "history/stored_forms.hpp"

#include <algorithm>

#include "world/service.hpp"

namespace sandlot {

Value with_descriptions(const Value& document, const std::function<Value(const Value&)>& change) {
  Value services = document["services"];
  for (const auto& [name, section] : document["services"].members()) {
    if (const Value* description = section.find("openapi"))
      services = services.with(name.text(), section.with("openapi", change(*description)));
  }
  return document.with("services", services);
}

ServiceFinder service_finder(const WorldDefinition& definition) {
  return [&definition](std::string_view name) {
    const auto found =
        std::ranges::find(definition.services, name, [](const auto& each) { return each.service->name; });
    return found != definition.services.end() ? found->service : nullptr;
  };
}

Value definitions_value(const std::vector<expr::Definition>& definitions) {
  std::vector<Member> members;
  members.reserve(definitions.size());
  for (const auto& [name, expression] : definitions) members.push_back({name, expression.source()});
  return Value::object(std::move(members));
}

std::vector<expr::Definition> read_definitions(const Node& stored) {
  std::vector<expr::Definition> definitions;
  for (const Node& definition : stored.members()) {
    const auto expression = expr::Expression::parse(definition.text());
    if (!expression) definition.fail(expression.error().message);
    definitions.push_back({definition.key().text(), *expression});
  }
  return definitions;
}

}  // namespace sandlot
