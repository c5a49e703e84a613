#pragma once

#include <string_view>

#include "services/jira/request.hpp"

/// Where search, boards and webhooks meet the records.
namespace sandlot::jira {

/// Called after each write of an issue, a comment, a worklog, an attachment, a link, a version or a project, but not
/// for the parts that go with a deleted issue. `before` is null for a new record, and `after` for a deleted one.
/// `history` is the changelog's entry, if there is one. An issue that only a part has touched has none.
void on_write(const Editor& editor, const Collection& collection, const Value& before, const Value& after,
              const Value& history = {});

/// The `rank` of a new issue, which comes after all others.
Value rank_of_new_issue(Transaction& tx);
/// An issue's `sprint_ids` once a call has set its Sprint field to `sent`, an id or null. Throws a `field_problem`.
Value sprints_after_edit(const Editor& editor, const Value& issue, const Value& sent);
/// One item of the Sprint field, with at least a `name`.
Value show_sprint_of_issue(const World& world, const Value& sprint_id);

}  // namespace sandlot::jira
