#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "services/common/rest/api.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/issues/issues.hpp"

/// What the files of this folder, search and webhooks need of one another.
namespace sandlot::github {

/// Hidden, by `issue_key`: the `repo_id`, `number`, `id` and `state` of each issue and pull request, which are listed
/// together. Indexes: "id", and "state" (see `state_prefix`).
const Collection& issue_roll();
std::string state_prefix(std::int64_t repo_id, std::string_view state);
/// By `id_key`. Indexes: "issue" (from `issue_key`) and "repo".
const Collection& comments();
/// By `id_key`. Index: "name", by `key_in(the repository's id, lower-case name)`.
const Collection& labels();
/// By `key_in(the repository's id, number)`.
const Collection& milestones();
const Collection& reactions();
/// Hidden, from `issue_key`: all that timelines show.
const Collection& timeline();

inline constexpr const char* state_vocabulary = "issue state";
inline constexpr const char* reason_vocabulary = "reason for an issue's state";
inline constexpr const char* reaction_vocabulary = "GitHub reaction";
inline constexpr const char* label_vocabulary = "GitHub label";
inline constexpr std::string_view reaction_names = "+1 -1 laugh hooray confused heart rocket eyes";

/// The kept count that is also the latest number.
inline constexpr std::string_view issue_count = "issues";
/// How many of those numbers are of issues that a world's file says were deleted or transferred.
inline constexpr std::string_view gone_count = "gone_issues";
inline constexpr std::string_view comment_count = "issue_comments";
inline constexpr std::string_view event_count = "issue_events";

std::string issue_key(const Value& issue);
/// In `bookkeeping`, for a number that is gone: the `repo_id` and `number` that it was transferred to, or neither.
std::string tombstone_key(std::int64_t repo_id, std::int64_t number);
/// The record for an entry of the roll, or for anything else with its `repo_id` and `number`.
Value issue_of(const World& world, const Value& entry);
Value issue_by_id(const World& world, std::int64_t id);
/// With a timestamp of the caller's for `updated_at`.
Value save_issue_at(Transaction& tx, const Value& issue, std::string_view at, Authorship authorship);
Value repository_of(const World& world, const Value& record);
std::vector<Value> comments_on(const World& world, const Value& issue);
std::string issue_url(const Value& repository, std::int64_t number, std::string_view rest = {});
std::string issue_html_url(const Value& repository, const Value& issue);

/// What an endpoint's token needs: `issues` alone, or that or `pull_requests` where it serves both.
inline std::vector<std::string> reading_either() { return {"issues:read", "pull_requests:read"}; }
inline std::vector<std::string> writing_either() { return {"issues:write", "pull_requests:write"}; }

/// The issue that a call is about, and who calls.
struct Visit {
  Value repository;
  Value issue;
  std::string login;
  Role role = Role::none;

  /// Refuses with 403.
  void require(Role needed) const;
};
/// By the argument `issue_number`, or by `number`. Refuses with 404, with 410 where issues are turned off, and with 403
/// for a token that reaches only pull requests.
Visit visit(const Context& context, std::optional<std::int64_t> number = {});
Visit visit_to_change(const Context& context, std::optional<std::int64_t> number = {});
/// Whether a list that is not about one issue may show this one to the caller, who can see its repository.
bool is_listable(const Actor& actor, const Value& repository, const Value& issue);

/// An optional argument that is a time, as records spell it; empty if it is absent. Refuses any other text.
std::string time_argument(const Context& context, std::string_view name, std::string_view resource);
/// Refuses what is longer than GitHub stores.
void check_body(std::string_view resource, std::string_view field, std::string_view body);
/// Whether a list has this label or login, in any case.
bool has_name(const Value& names, std::string_view name);
/// The names in a list of strings, or of objects that have one under `key`. Refuses anything else.
std::vector<std::string> names_in(const Value& list, std::string_view argument, std::string_view key);

/// The logins and teams that the text mentions, as far as they exist.
Value mentions_of(const World& world, std::string_view text);
/// Whether the issue's body or a comment on it mentions this login or team.
bool is_mentioned(const World& world, const Value& issue, std::string_view name);
/// Adds the events that a text on this issue causes, here and on the issues that it names. `former` is what it
/// replaces.
void note_references(Transaction& tx, const Value& issue, std::string_view actor, std::string_view text,
                     std::string_view former = {}, const Value& details = {});

/// "issues.ACTION" or "pull_request.ACTION".
std::string event_type(const Value& issue, std::string_view action);

/// `at` is a timestamp. It sends no webhook.
Value add_comment(Transaction& tx, const Value& issue, std::string_view author, std::string_view body,
                  const std::string& at);
Value show_comment(const World& world, const Value& comment);
/// By the argument `comment_id`.
std::pair<Visit, Value> visit_comment(const Context& context, bool to_change);

Value find_label(const World& world, std::int64_t repo_id, std::string_view name);
/// `fields` has a name, and perhaps a color and a description. Refuses what GitHub would.
Value add_label(Transaction& tx, const Value& repository, const Value& fields,
                Authorship authorship = Authorship::direct);
void add_default_labels(Transaction& tx, const Value& repository);
Value show_label(const World& world, const Value& label);
Value show_labels(const World& world, const Value& issue);
/// These three save the issue, with events and webhooks for the difference. An unknown label is created.
Value set_labels(Transaction& tx, const Value& issue, std::string_view actor, const std::vector<std::string>& names);
Value set_assignees(Transaction& tx, const Value& issue, std::string_view actor,
                    const std::vector<std::string>& logins);
/// Null takes it off.
Value set_milestone(Transaction& tx, const Value& issue, std::string_view actor, const Value& milestone);

/// The login in its own case, if this user can be assigned in the repository; otherwise empty.
std::string assignable(const World& world, const Value& repository, std::string_view login);

/// `fields` has a title, and perhaps a state, a description and `due_on`. Refuses what GitHub would.
Value add_milestone(Transaction& tx, const Value& repository, std::string_view creator, const Value& fields);
Value show_milestone(const World& world, const Value& milestone);
/// Null if it has none.
Value milestone_of(const World& world, const Value& issue);
/// The name of a milestone's kept count of issues in a state.
std::string milestone_count(std::string_view state);

/// Puts the issue last among the sub-issues of the one with this id, and returns it. Refuses what GitHub would.
Value adopt(Context& context, std::int64_t parent_id, const Value& issue);

void seed_issues(Transaction& tx, const Value& repository, const Node& entry);

std::vector<rest::Endpoint> issue_endpoints();
std::vector<rest::Endpoint> issue_list_endpoints();
std::vector<rest::Endpoint> comment_endpoints();
std::vector<rest::Endpoint> label_endpoints();
std::vector<rest::Endpoint> milestone_endpoints();
std::vector<rest::Endpoint> assignee_endpoints();
std::vector<rest::Endpoint> reaction_endpoints();
std::vector<rest::Endpoint> timeline_endpoints();
std::vector<rest::Endpoint> relation_endpoints();
std::vector<rest::Endpoint> issue_search_endpoints();

}  // namespace sandlot::github
