#include "services/openapi/load/grammar.hpp"

#include "services/openapi/infer/words.hpp"

namespace sandlot::openapi::load {
namespace {

using enum Holding::Form;
using inferred::words::among;

Holding in_schema(std::string_view key) {
  if (among(key, {"type", "description", "example", "format"})) return {};
  if (among(key, {"properties", "patternProperties", "$defs", "definitions", "dependentSchemas"})) {
    return {Part::schema, map};
  }
  if (among(key, {"allOf", "oneOf", "anyOf", "prefixItems"})) return {Part::schema, list};
  if (among(key, {"items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames",
                  "additionalItems", "unevaluatedItems", "unevaluatedProperties", "contentSchema"})) {
    return {Part::schema};
  }
  return {};
}

/// Swagger has these at the root.
Holding in_components(std::string_view key) {
  if (among(key, {"schemas", "definitions"})) return {Part::schema, map};
  if (among(key, {"parameters", "headers"})) return {Part::parameter, map};
  if (among(key, {"responses", "requestBodies"})) return {Part::message, map};
  if (among(key, {"examples", "links", "securitySchemes", "securityDefinitions"})) return {Part::leaf, map};
  if (among(key, {"paths", "x-ms-paths", "webhooks", "pathItems"})) return {Part::path_item, map};
  if (key == "mediaTypes") return {Part::media_type, map};
  if (key == "callbacks") return {Part::callback, map};
  if (key == "components") return {Part::components};
  if (key == "info") return {Part::leaf};
  return {};
}

Holding in_operation(std::string_view key) {
  if (key == "parameters") return {Part::parameter, list};
  if (key == "requestBody") return {Part::message};
  if (key == "responses") return {Part::message, map};
  if (key == "callbacks") return {Part::callback, map};
  return {};
}

Holding in_payload(Part parent, std::string_view key) {
  if (among(key, {"schema", "itemSchema", "items"})) return {Part::schema};
  if (key == "content") return {Part::media_type, map};
  if (key == "headers") return {Part::parameter, map};
  if (key == "encoding") return {Part::encoding, map};
  // Swagger's examples of a response are the data itself.
  if (key == (parent == Part::message ? "links" : "examples")) return {Part::leaf, map};
  return {};
}

}  // namespace

Holding holding_of(Part parent, std::string_view key) {
  switch (parent) {
    case Part::schema:
      return in_schema(key);
    case Part::root:
    case Part::components:
      return in_components(key);
    case Part::path_item:
      if (key == "additionalOperations") return {Part::operation, map};
      return is_method(key) ? Holding{Part::operation} : in_operation(key);
    case Part::operation:
      return in_operation(key);
    case Part::callback:
      return {key.starts_with("x-") || key == "$ref" ? Part::data : Part::path_item};
    case Part::parameter:
    case Part::message:
    case Part::media_type:
    case Part::encoding:
      return in_payload(parent, key);
    case Part::data:
    case Part::leaf:
      break;
  }
  return {};
}

bool is_method(std::string_view key) {
  return among(key, {"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"});
}

}  // namespace sandlot::openapi::load
