#pragma once

#include <string_view>

#include "services/jira/request.hpp"
#include "value/document.hpp"

/// Saved queries. One is its owner's alone until it is shared.
namespace sandlot::jira {

/// By `id_key`.
const Collection& filters();

/// The filter may be null.
bool may_use(const World& world, const Value& filter, const Value& user);
/// By id or name, among those that the viewer may use. Null if there is none.
Value find_filter(const Viewer& viewer, std::string_view id_or_name);
/// The addresses of those who may use it.
Value audience_of_filter(const World& world, const Value& filter);

/// One that whoever can browse the project may use, or everyone if that is null. `jql` is a node of a world's file.
Value seed_filter(Transaction& tx, std::string_view name, const Node& jql, const Value& owner, const Value& project);
void seed_filters(Transaction& tx, const Node& section);

}  // namespace sandlot::jira
