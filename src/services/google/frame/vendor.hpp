#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The names in Google's discovery documents.
namespace sandlot::google {

/// Sorted lines of "ID METHOD PATH RESPONSE MEDIA SCOPE…". MEDIA has "u" for uploads and "d" for downloads.
std::span<const std::string_view> vendor_routes();
/// Sorted lines of "API.SCHEMA FIELD:TYPE…". A type is a schema of that API, or the first letter of "string",
/// "integer", "number", "boolean" or "any". "[" before it makes a list of it, and "{" a map.
std::span<const std::string_view> vendor_schemas();

struct VendorMethod {
  std::string_view response;  ///< A schema, or "-"
  bool has_upload = false;
  bool has_download = false;
  std::vector<std::string> scopes;
};
std::optional<VendorMethod> find_method(std::string_view id);

/// Empty if the schema has no such field.
std::string_view field_type(std::string_view api, std::string_view schema, std::string_view field);

/// "gmail" for "gmail.users.getProfile".
inline std::string_view api_of(std::string_view id) { return id.substr(0, id.find('.')); }

/// Sheets and Docs, which refuse names that they do not know, and whose errors have no `errors`.
inline bool is_modern(std::string_view api) { return api == "sheets" || api == "docs"; }

/// "sheetId" for "sheet_id", which the APIs that are built on protocol buffers also take.
std::string camel_case(std::string_view name);

}  // namespace sandlot::google
