#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/jira/request.hpp"

/// Finding issues, and the only ways to write them.
namespace sandlot::jira {

/// By id, key or former key, in any case. Null if there is none.
Value find_issue(const World& world, const Value& id_or_key);
/// The name in `settings` under which an issue's id is kept for a key that it once had.
std::string former_key_setting(std::string_view key);
bool can_see(const Viewer& viewer, const Value& issue);
/// Refuses one that the viewer cannot see, as if there were none.
Value visible_issue(const Viewer& viewer, const Value& id_or_key);
/// Refuses the call unless the viewer has a permission in the issue's project.
void require_permission(const Viewer& viewer, const Value& issue, std::string_view permission, int status,
                        std::string_view message);

/// -1 for a sub-task, 1 for an epic, and otherwise 0.
std::int64_t level_of(const World& world, const Value& issue);
/// Its sub-tasks, or an epic's issues.
std::vector<Value> children_of(const World& world, const Value& issue);

/// A draft with the defaults, and no status yet.
Value new_issue(const Editor& editor, const Value& project, const Value& type_name);
/// Gives a draft its id, times and rank, and its key unless it has one.
Value add_issue(const Editor& editor, const Value& draft);

struct Revision {
  Authorship authorship = Authorship::direct;
  std::vector<Value> items;  ///< For the changelog, beside those of the fields that differ
  Value history_metadata;
  bool is_transition = false;  ///< It counts as a change even if the status stays
};
/// Stores a changed copy of an issue, with its readable fields, `updated`, and an entry in the changelog. It writes
/// nothing if nothing differs and there are no `items`.
Value change_issue(const Editor& editor, const Value& issue, Revision revision = {});
/// The same for what a change to one of its parts does to an issue. It always moves `updated`.
Value touch_issue(const Editor& editor, const Value& issue, std::vector<Value> items = {});
/// Brings its readable fields up to date, and nothing else.
void refresh_issue(Transaction& tx, const Value& issue);
/// With its sub-tasks and all its parts.
void remove_issue(const Editor& editor, const Value& issue);

/// One of a changelog entry's `items`.
Value change_item(std::string_view field, const Value& from, const Value& from_text, const Value& to,
                  const Value& to_text);
/// Those for the fields that differ.
std::vector<Value> changed_fields(const World& world, const Value& before, const Value& after);
Value show_history(const Viewer& viewer, const Value& entry);

/// What every new part of an issue starts as: its id, its issue, its author and `created`.
Value new_part(const Editor& editor, const Collection& collection, const Value& issue);
/// One of the issue's parts, or null.
Value find_part(const World& world, const Collection& collection, const Value& issue, const Value& id);
/// Refuses one more of something that Jira limits for each issue.
void check_room(std::size_t count, std::size_t limit, std::string_view what);

}  // namespace sandlot::jira
