#pragma once

#include <string_view>

#include "services/jira/request.hpp"

/// What comments and worklogs share: each is someone's text on an issue, which may be restricted and have properties.
/// `collection` is `comments()` or `worklogs()`.
namespace sandlot::jira {

/// Refuses one that the viewer cannot see, as if there were none.
Value visible_remark(const Viewer& viewer, const Collection& collection, const Value& issue, const Value& id);
/// Also refuses one that they may not "EDIT" or "DELETE".
Value remark_to_change(const Viewer& viewer, const Collection& collection, const Value& issue, const Value& id,
                       std::string_view verb);

/// With what checks read of its text, and the `visibility` and `properties` that were sent.
Value store_remark(const Editor& editor, const Collection& collection, const Value& issue, const Value& remark,
                   const Value& sent);
/// Returns what it was. Refuses as `remark_to_change` does.
Value delete_remark(const Editor& editor, const Collection& collection, const Value& issue, const Value& id);

}  // namespace sandlot::jira
