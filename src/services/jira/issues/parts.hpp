#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/jira/request.hpp"

/// What belongs to an issue. The functions that write check permissions and input, and throw Jira's refusals.
namespace sandlot::jira {

/// The comments or worklogs of an issue that the viewer may see.
std::vector<Value> visible_parts(const Viewer& viewer, const Collection& collection, const Value& issue);
/// One of them, or null. The issue may be null too.
Value find_visible_part(const Viewer& viewer, const Collection& collection, const Value& issue, const Value& id);
/// Refuses the call unless the viewer has VERB_ALL_THINGS, or is the part's author and has VERB_OWN_THINGS.
void require_own_or_all(const Viewer& viewer, const Value& issue, const Value& part, std::string_view verb,
                        std::string_view things, int status);
/// A comment or a worklog with the `visibility` that was sent, if any, its audience, and who last wrote it when.
Value as_written_now(const Editor& editor, const Value& issue, const Value& part, const Value& sent);

/// `sent` has `body`, and may have `visibility` and `properties`.
Value add_comment(const Editor& editor, const Value& issue, const Value& sent);
/// `sent` also has the `id`.
Value edit_comment(const Editor& editor, const Value& issue, const Value& sent);
void delete_comment(const Editor& editor, const Value& issue, const Value& id);
Value show_comment(const Viewer& viewer, const Value& comment, const Value& expand = {});

/// `sent` is the body of addWorklog, with its query.
Value add_worklog(const Editor& editor, const Value& issue, const Value& sent);
Value show_worklog(const Viewer& viewer, const Value& worklog, const Value& expand = {});
/// The seconds in "1w 2d 3h 4m", with days of 8 hours and weeks of 5 days. A bare number is of minutes.
std::optional<std::int64_t> parse_work(std::string_view text);
std::string format_work(std::int64_t seconds);

Value add_attachment(const Editor& editor, const Value& issue, std::string_view filename, std::string_view media_type,
                     std::string_view bytes);
Value show_attachment(const Viewer& viewer, const Value& attachment);

/// `sent` is the body of linkIssues. The link reads "INWARD_ISSUE blocks OUTWARD_ISSUE", as Jira has it.
Value add_link(const Editor& editor, const Value& sent);
void remove_link(const Editor& editor, const Value& link, Authorship authorship = Authorship::direct);
/// In both directions, whoever may see them.
std::vector<Value> links_of(const World& world, const Value& issue);
/// The field `issuelinks`.
Value show_links(const Viewer& viewer, const Value& issue);

/// `collection` is `watchers()` or `votes()`, whose records have the user's `account_id`.
Value find_follower(const World& world, const Collection& collection, const Value& issue, const Value& user);
void add_follower(const Editor& editor, const Collection& collection, const Value& issue, const Value& user,
                  Authorship authorship = Authorship::direct);
/// The fields `watches` and `votes`.
Value show_watches(const Viewer& viewer, const Value& issue);
Value show_votes(const Viewer& viewer, const Value& issue);

}  // namespace sandlot::jira
