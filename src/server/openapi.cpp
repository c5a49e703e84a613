#include <algorithm>

#include "base/text.hpp"
#include "server/routes.hpp"

namespace sandlot::server {
namespace {

Value single(std::string_view key, Value value) { return Value::object({{key, std::move(value)}}); }

Value schema_of(const Key& key) {
  Value schema = single("description", key.description);
  if (key.type.empty()) return schema;
  const auto types = split(key.type, ' ');
  return schema.with("type", types.size() == 1 ? Value(key.type) : Value::list({types.begin(), types.end()}));
}

Value object_schema(const std::vector<Key>& keys, bool all_required) {
  Value properties = Value::object();
  Value required = Value::list();
  for (const Key& key : keys) {
    properties = properties.with(key.name, schema_of(key));
    if (all_required || key.required) required = required.appended(key.name);
  }
  return Value::object({{"type", "object"}, {"properties", properties}, {"required", required}});
}

Value content(std::string_view media_type, Value schema) {
  return single("content", single(media_type, single("schema", std::move(schema))));
}

Value parameters_of(const Route& route) {
  std::vector<Value> parameters;
  for (const std::string_view segment : split(route.path, '/')) {
    if (!segment.starts_with('{')) continue;
    parameters.push_back(Value::object({{"name", segment.substr(1, segment.size() - 2)},
                                        {"in", "path"},
                                        {"required", true},
                                        {"schema", single("type", "string")}}));
  }
  for (const Key& key : route.query) {
    parameters.push_back(
        Value::object({{"name", key.name}, {"in", "query"}, {"required", key.required}, {"schema", schema_of(key)}}));
  }
  return Value::list(std::move(parameters));
}

Value upload_body(const std::string& description) {
  const Value file = object_schema({{"file", "string", description, true}}, true);
  return Value::object(
      {{"description", description},
       {"required", true},
       {"content", Value::object({{"multipart/form-data", single("schema", file)},
                                  {"application/json", single("schema", single("type", "object"))},
                                  {"application/yaml", single("schema", single("type", "object"))}})}});
}

Value request_body_of(const Route& route) {
  if (!route.upload.empty()) return upload_body(route.upload);
  const Value schema = route.document.empty() ? object_schema(route.body, false).with("additionalProperties", false)
                                              : Value::object({{"type", "object"}, {"description", route.document}});
  return content("application/json", schema)
      .with("required", !route.document.empty() || std::ranges::any_of(route.body, &Key::required));
}

Value operation_of(const Route& route) {
  Value success = single("description", "Done");
  if (route.status != 204) success = success.with(content("application/json", object_schema(route.reply, true)));
  const Value responses = Value::object(
      {{std::to_string(route.status), success}, {"default", single("$ref", "#/components/responses/Problem")}});
  Value operation = Value::object({{"operationId", route.name},
                                   {"summary", route.summary},
                                   {"x-sandlot-role", role_name(route.least_role())},
                                   {"parameters", parameters_of(route)}});
  if (route.method == "POST" || route.method == "PUT")
    operation = operation.with("requestBody", request_body_of(route));
  return operation.with("responses", responses);
}

Value components() {
  const Value problem = object_schema({{"type", "string", "about:blank", true},
                                       {"title", "string", "The status in words", true},
                                       {"status", "integer", "The HTTP status", true},
                                       {"detail", "string", "What is wrong", true},
                                       {"place", "string", "Where in the request"},
                                       {"hint", "string", "What to do instead"},
                                       {"error", "string", "The vendor's code, if a service refused a step"},
                                       {"quota", "string", "worlds, memory or rate, if that quota refused the request"},
                                       {"seq", "integer", "That step's place in the journal"}},
                                      false);
  return Value::object(
      {{"securitySchemes", single("key", Value::object({{"type", "http"}, {"scheme", "bearer"}}))},
       {"responses", single("Problem", content("application/problem+json", problem).with("description", "Refused"))}});
}

}  // namespace

Value describe_routes(const std::vector<Route>& routes) {
  Value paths = Value::object();
  for (const Route& route : routes) {
    const std::string path = std::string(route.root) + route.path;
    paths = paths.with(path, Value::object().with(paths[path]).with(to_lower(route.method), operation_of(route)));
  }
  return Value::object({{"openapi", "3.1.0"},
                        {"info", Value::object({{"title", "Sandlot control API"}, {"version", "1"}})},
                        {"security", Value::list({single("key", Value::list())})},
                        {"paths", paths},
                        {"components", components()}});
}

}  // namespace sandlot::server
