#pragma once

#include <string>
#include <string_view>

#include "services/google/drive/access.hpp"

/// Records as the API shows them to the caller, whole.
namespace sandlot::google::drive {

Value render_user(const Session& session, std::string_view email);
Value render_permission(const World& world, const Grant& grant);
/// A list whose mask would drop `permissions` and `permissionIds` need not have them made.
Value render_file(const Session& session, const Value& file, bool with_permissions = true);

/// Where a person would open it.
std::string view_link(const Value& file);
/// The formats that Sandlot exports a type to; empty for any but an editor's.
Value export_formats(std::string_view type);
/// The permission that names the caller; null if they own the file or have only a link.
Value shared_with_me(const Session& session, const Value& file);

}  // namespace sandlot::google::drive
