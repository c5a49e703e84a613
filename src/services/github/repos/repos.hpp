#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

/// The endpoints of repositories themselves, and what they share.
namespace sandlot::github {

std::vector<rest::Endpoint> repository_endpoints();
std::vector<rest::Endpoint> ownership_endpoints();
std::vector<rest::Endpoint> repository_listing_endpoints();
std::vector<rest::Endpoint> collaborator_endpoints();
std::vector<rest::Endpoint> directory_search_endpoints();
std::vector<rest::Endpoint> activity_endpoints();

/// By `key_in(repo_id, lower-case login)`.
const Collection& stars();

/// With the caller's `permissions`.
Value show_repository_to(const Context& context, const Value& repository);
Value show_full_repository(const Context& context, const Value& repository);

/// The inputs that creating and editing have in common, after `others`.
std::vector<rest::Input> with_settings(std::vector<rest::Input> others);
/// What the call's arguments set, checked, and laid over `before`.
Value settings_from(const Context& context, const Value& before);

/// The name as GitHub would spell it. Refuses one that the owner has for another repository than `own_id`.
std::string free_name(const World& world, std::string_view owner, std::string_view asked, const Value& own_id = {});
/// Saves it under another owner or name. The old ones go on leading to it.
Value move_repository(Transaction& tx, const Value& repository, std::string_view owner, std::string_view name);

}  // namespace sandlot::github
