#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/openapi/infer/plan.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::openapi {

using namespace inferred;

namespace {

std::string_view action_name(Action action) {
  static constexpr std::array<std::string_view, 6> names{"none", "create", "list", "read", "update", "delete"};
  return names.at(static_cast<std::size_t>(action));
}

std::string_view presumption_name(Presumption presumption) {
  static constexpr std::array<std::string_view, 4> names{"never", "until one is created or seeded", "unless seeded",
                                                         "always"};
  return names.at(static_cast<std::size_t>(presumption));
}

Value spelt(const Envelope& envelope) {
  auto steps = envelope.steps;
  if (envelope.has_attributes) steps.emplace_back("attributes");
  return only_if(!steps.empty(), replace_all(join(steps, "."), ".[]", "[]"));
}

Value inspect_operation(const Endpoint& endpoint, const Role& role) {
  const Value head = Value::object({{"name", endpoint.name}, {"method", endpoint.method}, {"path", endpoint.path}});
  if (role.action == Action::none) {
    return head.with(
        compact({{"under", role.resource != nullptr ? Value(role.resource->name) : Value()}, {"reason", role.reason}}));
  }
  const Plan& plan = *role.plan;
  const Traits& traits = *role.resource->traits;
  const schema::Schema body = success_of(endpoint, role.action == Action::create).body();
  const bool is_list = role.action == Action::list;
  return head.with(
      compact({{"action", action_name(role.action)},
               {"replaces", only_if(plan.replaces, true)},
               {"newest_only", only_if(is_list && !page_envelope(traits, body).has_list(), true)},
               {"creates_if_missing", only_if(plan.upsert != Upsert::never && !role.resource->is_singleton, true)},
               {"request_envelope", spelt(plan.request)},
               {"reply_envelope", spelt(is_list ? page_envelope(traits, body) : item_envelope(traits, body))},
               {"list", is_list ? inspect(listing_of(endpoint, role)) : Value()}}));
}

Value inspect_resource(const Resource& resource, std::vector<Value> operations) {
  const Traits& traits = *resource.traits;
  std::vector<Value> fields;
  fields.reserve(resource.collection.fields.size());
  for (const expr::Field& field : resource.collection.fields) fields.emplace_back(field.name);
  std::vector<Value> scope;
  for (const Link& link : traits.scope()) scope.emplace_back(link.field);
  const bool has_parent = resource.parent != nullptr;
  return Value::object({{"name", resource.name},
                        {"kind", resource.is_singleton ? "singleton" : "collection"},
                        {"path", resource.path},
                        {"id", only_if(!resource.is_singleton, resource.id_field)},
                        {"id_reason", only_if(!resource.is_singleton, traits.id_reason)},
                        {"also_found_by", Value::list_of(traits.aliases)},
                        {"parent", has_parent ? Value(resource.parent->name) : Value()},
                        {"parent_field", only_if(has_parent, resource.parent_field)},
                        {"scope", Value::list(std::move(scope))},
                        {"any_id_as_parent", presumption_name(traits.presumption)},
                        {"fields", Value::list(std::move(fields))},
                        {"operations", Value::list(std::move(operations))}});
}

/// Anything, on one line.
std::string brief(const Value& value) {
  std::vector<std::string> parts;
  for (const Value& item : value.items()) parts.push_back(brief(item));
  for (const auto& [key, member] : value.members()) {
    const std::string text = brief(member);
    if (!text.empty()) parts.push_back(text == key.text() ? text : fmt::format("{} ({})", key.text(), text));
  }
  if (value.is_list() || value.is_object() || value.is_null()) return join(parts, ", ");
  return plain_text(value);
}

void add_line(std::string& out, const std::string& line) { out.append(printable(line)).append("\n"); }

std::string route_of(const Value& operation) {
  const std::string route = fmt::format("{} {}", operation["method"].text(), operation["path"].text());
  return route == operation["name"].text() ? route : fmt::format("{}  {}", route, operation["name"].text());
}

void add_operation(std::string& out, const Value& operation) {
  std::vector<std::string> notes;
  if (operation["replaces"].is_true()) notes.emplace_back("replaces");
  if (operation["newest_only"].is_true())
    notes.emplace_back("only the newest: the reply's schema has no list; see envelope.list");
  if (operation["creates_if_missing"].is_true()) notes.emplace_back("creates if missing");
  if (const Value& keys = operation["request_envelope"]; !keys.is_null()) notes.push_back("takes " + keys.string());
  if (const Value& keys = operation["reply_envelope"]; !keys.is_null()) notes.push_back("answers in " + keys.string());
  add_line(out, fmt::format("  {:<7} {}{}", operation["action"].text(), route_of(operation),
                            notes.empty() ? "" : "  (" + join(notes, "; ") + ")"));
  for (const auto& [aspect, detail] : operation["list"].members()) {
    if (const std::string text = brief(detail); !text.empty())
      add_line(out, fmt::format("          {}: {}", aspect.text(), text));
  }
}

void add_resource(std::string& out, const Value& resource) {
  add_line(out, "");
  add_line(out, fmt::format("{}  {} at {}", resource["name"].text(), resource["kind"].text(), resource["path"].text()));
  if (!resource["id"].is_null()) {
    const std::string others = brief(resource["also_found_by"]);
    add_line(out, fmt::format("  id      {}: {}{}", resource["id"].text(), resource["id_reason"].text(),
                              others.empty() ? "" : "; also found by " + others));
  }
  if (!resource["parent"].is_null()) {
    add_line(out, fmt::format("  parent  {}, in {}", resource["parent"].text(), resource["parent_field"].text()));
  }
  if (!resource["id"].is_null() && resource["any_id_as_parent"].text() != "never") {
    add_line(out, "  note    paths below it take any id, " + resource["any_id_as_parent"].string());
  }
  for (const Value& operation : resource["operations"].items()) add_operation(out, operation);
}

void add_others(std::string& out, const Value& operations, bool are_idle_writes, std::string_view heading) {
  std::string lines;
  for (const Value& operation : operations.items()) {
    if (operation["idle_write"].is_true() != are_idle_writes) continue;
    add_line(lines, "  " + route_of(operation) + (operation["has_behaviour"].is_true() ? "  (has a behaviour)" : ""));
    add_line(lines, "      " + operation["reason"].string());
  }
  if (!lines.empty()) out += fmt::format("\n{}\n{}", heading, lines);
}

}  // namespace

Value inspect(const Description& description, const Model& model) {
  std::map<const Resource*, std::vector<Value>> operations;
  for (std::size_t at = 0; at < model.roles.size(); ++at) {
    const Role& role = model.roles[at];
    operations[role.action != Action::none ? role.resource : nullptr].push_back(
        inspect_operation(description.endpoints[at], role));
  }
  std::vector<Value> resources;
  resources.reserve(model.resources.size());
  for (const Resource& resource : model.resources)
    resources.push_back(inspect_resource(resource, std::move(operations[&resource])));
  std::vector<Value> warnings;
  warnings.reserve(description.warnings.size());
  for (const Diagnostic& warning : description.warnings) {
    warnings.push_back(Value::object({{"location", to_string(warning.location)}, {"message", warning.message}}));
  }
  return Value::object({{"title", description.title},
                        {"api_version", description.version},
                        {"standard", description.standard},
                        {"operations", description.endpoints.size()},
                        {"resources", Value::list(std::move(resources))},
                        {"other_operations", Value::list(std::move(operations[nullptr]))},
                        {"warnings", Value::list(std::move(warnings))}});
}

std::string inspection_text(const Value& inspection) {
  std::string out;
  const Value& others = inspection["other_operations"];
  add_line(out, fmt::format("{} {} (OpenAPI {}): {}, {}", inspection["title"].text(), inspection["api_version"].text(),
                            inspection["standard"].text(),
                            count_of(static_cast<std::size_t>(inspection["operations"].integer()), "operation"),
                            count_of(inspection["resources"].size(), "resource")));
  for (const Value& resource : inspection["resources"].items()) add_resource(out, resource);
  add_others(out, others, false, "Not inferred. These are journaled, and answered from their schema or a behaviour:");
  add_others(out, others, true,
             "Not inferred, and these WRITES CHANGE NOTHING. They succeed, but a `never` on records cannot see them,\n"
             "nor can `allow_changes`. Give each a behaviour under `operations`, or check `calls`:");
  if (inspection["warnings"].size() > 0) out += "\nWarnings:\n";
  for (const Value& warning : inspection["warnings"].items()) {
    add_line(out, fmt::format("  {}: {}", warning["location"].text(), warning["message"].text()));
  }
  return out;
}

}  // namespace sandlot::openapi
