#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/github/pulls/pulls.hpp"

/// Reviews, their comments, and requests for them.
namespace sandlot::github {

inline constexpr const char* review_state_vocabulary = "state of a review";
/// Kept counts of the comments that are not pending, by a pull request's `pull_id` and by a repository's id.
inline constexpr std::string_view comments_on_pull = "review_comments_on_pull";
inline constexpr std::string_view comments_in_repository = "review_comments";

/// Oldest first, pending ones too.
std::vector<Value> reviews_of(const World& world, const Value& pull);
std::vector<Value> comments_in(const World& world, const Value& review);
/// What is pending is its author's alone.
bool is_visible_to(const Value& review_or_comment, std::string_view login);

/// A review that is not stored yet. Refuses if the reviewer has a pending one.
Value start_review(Transaction& tx, const PullVisit& visit, std::string_view commit);
/// Stores it as submitted with "APPROVE", "REQUEST_CHANGES" or "COMMENT", or refuses as GitHub would.
Value submit_review(Transaction& tx, const PullVisit& visit, const Value& review, std::string_view event,
                    Authorship authorship = Authorship::direct);
/// Dismisses the approvals, if the base's protection asks for that and the pull request's diff has changed.
void dismiss_stale_reviews(Transaction& tx, const Code& code, const Value& before, const Value& after,
                           std::string_view actor);

/// `place` is from `locate`, or the comment that this answers. It stays pending unless `is_submitted`.
Value add_review_comment(Transaction& tx, const PullVisit& visit, const Value& review, const Value& place,
                         const Value& body, bool is_submitted);
void publish_comment(Transaction& tx, const PullVisit& visit, const Value& comment);
void erase_review_comment(Transaction& tx, const Value& pull, const Value& comment);
Value show_review_comment(const World& world, const Code& code, const Value& comment);

/// Adds those who are not asked yet, with events and webhooks. `logins` and `slugs` are lists.
Value request_reviews(Transaction& tx, const Value& pull, std::string_view actor, const Value& logins,
                      const Value& slugs, Authorship authorship = Authorship::direct);
Value request_code_owners(Transaction& tx, const Code& code, const Value& pull);
Value show_requested_teams(const World& world, const Value& repository, const Value& pull);

}  // namespace sandlot::github
