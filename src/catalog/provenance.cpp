#include "catalog/provenance.hpp"

#include "services/openapi/description.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

/// The deleter of a second pointer to a service, which is where a shared pointer can carry more than it points to.
struct Provenance {
  std::shared_ptr<const Service> owner;
  Value section;
  Value world_tools;

  void operator()(const Service*) { owner.reset(); }
};

}  // namespace

void note_provenance(WorldDefinition& definition) {
  const Value& document = definition.document.value();
  for (ServiceDefinition& each : definition.services) {
    Value section = Value::object();
    if (each.description) {
      section = section_settings(each).with("openapi", each.description->bundle);
    } else if (const Value& tools = document["services"][each.service->name]["mcp"]; !tools.is_null()) {
      section = section.with("mcp", tools);
    }
    each.service = {each.service.get(), Provenance{each.service, std::move(section), document["mcp"]}};
  }
}

Value services_document(const Blueprint& blueprint) {
  std::vector<Member> sections;
  Value tools;
  for (const auto& service : blueprint.services) {
    const auto* provenance = std::get_deleter<Provenance>(service);
    sections.push_back({service->name, provenance != nullptr ? provenance->section : Value::object()});
    if (provenance != nullptr) tools = provenance->world_tools;
  }
  const Value document = Value::object({{"services", Value::object(std::move(sections))}});
  return tools.is_null() ? document : document.with("mcp", tools);
}

}  // namespace sandlot
