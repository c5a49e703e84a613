#pragma once

#include <vector>

#include "services/jira/fields.hpp"

/// Which fields a call may set, and how it sets them.
namespace sandlot::jira {

struct Screen {
  std::vector<Field> fields;
  Value required = Value::list();  ///< Their ids
};

/// These take an issue or its draft, with `project_id` and `issuetype`. What the viewer may not set is left out.
Screen create_screen(const Viewer& viewer, const Value& issue);
Screen edit_screen(const Viewer& viewer, const Value& issue);
Screen transition_screen(const Viewer& viewer, const Value& issue, const Value& transition);

/// Each field's metadata, by id.
Value show_screen(const Viewer& viewer, const Value& issue, const Screen& screen);

/// A copy of the issue with a call's `fields` and `update` applied, and not yet stored. It refuses with all the fields
/// that are wrong, or required and empty. An issue that exists need not have the required fields that are not sent,
/// unless `needs_all`.
Value fill_in(const Editor& editor, const Value& issue, const Screen& screen, const Value& sent, bool needs_all);
/// Applies the rest of the call, once the issue is stored: comments, links, worklogs and properties.
void apply_parts(const Editor& editor, const Value& issue, const Value& sent);

/// The issue with one field set to what was sent for it.
Value set_field(const Editor& editor, const Value& issue, const Field& field, const Value& sent);
/// The issue after one `add`, `remove`, `set` or `edit`.
Value apply_verb(const Editor& editor, const Value& issue, const Field& field, std::string_view verb,
                 const Value& sent);
/// The account that gets an issue for which no assignee is named, or "-1" is; null if none does.
Value automatic_assignee(const World& world, const Value& issue);
/// Those that a field takes, with spaces between.
std::string_view verbs_of(const Field& field);
/// Refuses an issue whose parent, or lack of one, does not suit its type.
void check_hierarchy(const World& world, const Value& issue);

}  // namespace sandlot::jira
