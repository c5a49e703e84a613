#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "world/service.hpp"

/// Issues, and what a pull request has in common with one. Here an "issue" is a record of either kind, a `repository`
/// is a record too, and people are logins.
namespace sandlot::github {

/// The fields of both kinds: id (as an issue), repo_id, repo (its full name), number, title, body, state, state_reason,
/// user, labels (names), assignees, milestone (its title), locked, comments, created_at, updated_at, closed_at,
/// closed_by, all_text and more.
std::vector<expr::Field> issue_fields();

/// Both are keyed by `issue_key`. Only a pull request's record has a `pull_id`.
const Collection& issues();
const Collection& pull_requests();

std::string issue_key(std::int64_t repo_id, std::int64_t number);
inline bool is_pull(const Value& issue) { return !issue["pull_id"].is_null(); }
/// Null if the repository has no such number.
Value find_issue(const World& world, std::int64_t repo_id, std::int64_t number);

/// Gives the repository's next number to a new record by `author`. `fields` has a title, perhaps a body, and for a pull
/// request `pull_id` and whatever else is its own. Refuses a bad title or body. Sends no webhook.
Value open_issue(Transaction& tx, const Value& repository, std::string_view author, const Value& fields);

/// Writes an edited record, and keeps `updated_at`, `all_text`, the lists and the milestone's counts in step.
Value save_issue(Transaction& tx, const Value& issue, Authorship authorship = Authorship::direct);

/// Takes `title` and `body` from `changes` if they are there, with the timeline's events and the webhook "edited".
Value edit_issue(Transaction& tx, const Value& issue, std::string_view actor, const Value& changes);

/// Each does nothing if the state is so already, and otherwise adds to the timeline and sends the webhook. `reason` is
/// "completed", "not_planned" or "duplicate", and counts only for an issue. To merge, set `merged` first.
Value close_issue(Transaction& tx, const Value& issue, std::string_view actor, std::string_view reason = "completed",
                  const Value& commit_id = {});
Value reopen_issue(Transaction& tx, const Value& issue, std::string_view actor);

/// Closes the issues that `text` names after a closing keyword ("Fixes #1"), where `actor` may. For a pull request's
/// body and for each commit's message, once they reach the default branch.
void close_fixed_issues(Transaction& tx, const Value& repository, std::string_view actor, std::string_view text,
                        const Value& commit_id);

/// Adds to the timeline: "merged", "review_requested", "head_ref_deleted" and so on. `details` may have `commit_id`,
/// `requested_reviewer` (a login), and anything else that is to be shown as it is. For "reviewed" and "committed" it is
/// the whole entry as the timeline shows it.
void add_event(Transaction& tx, const Value& issue, std::string_view actor, std::string_view event,
               const Value& details = {});

/// What the replies for both kinds share: number, state, locked, title, user, body, labels, milestone, assignee,
/// assignees, active_lock_reason, comments, created_at, updated_at, closed_at, author_association and html_url.
Value show_issue_basics(const World& world, const Value& issue);
Value show_issue(const World& world, const Value& issue);

/// Refuses a call that asks for `body_html` or `body_text` by its media type.
void require_raw_bodies(const Context& context);

/// Refuses a comment on a locked conversation from one who may not write to the repository.
void require_unlocked(const World& world, const Value& issue, std::string_view actor);

}  // namespace sandlot::github
