#include "services/github/pulls/reviews.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/places.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

/// Unlike most, these routes list their errors as plain strings.
Refusal unprocessable(std::string_view problem) {
  Refusal refused = refusal(422, "Unprocessable Entity", Value::object({{"errors", Value::list({problem})}}));
  refused.detail = problem;
  return refused;
}

std::string key_of(const Value& review) { return pull_prefix(review) + id_key(review["id"].integer()); }

Value store(Transaction& tx, const Value& review, Authorship authorship = Authorship::direct) {
  check_body("PullRequestReview", "body", review["body"].text());
  const Value whole = review.with(place_of(repository_of(tx.world(), review)))
                          .with("all_text", all_text_of({review["body"], review["dismissal_message"]}));
  return tx.put(reviews(), key_of(review), whole, authorship);
}

Value show_review(const World& world, const Value& review) {
  const Value repository = repository_of(world, review);
  const std::string page =
      pull_html_url(repository, review, fmt::format("#pullrequestreview-{}", review["id"].integer()));
  const Value links = Value::object({{"html", Value::object({{"href", page}})},
                                     {"pull_request", Value::object({{"href", pull_url(repository, review)}})}});
  std::vector<Member> members = {{"node_id", node_id("PRR", review["id"].integer())},
                                 {"user", show_user(world, review["user"].text())},
                                 {"html_url", page},
                                 {"pull_request_url", pull_url(repository, review)},
                                 {"author_association", author_association(world, repository, review["user"].text())},
                                 {"_links", links}};
  copy_members(members, review, {"id", "body", "state", "commit_id", "submitted_at"});
  return Value::object(std::move(members));
}

/// Webhooks and the timeline spell the state in lower case.
Value show_in_event(const World& world, const Value& review) {
  return show_review(world, review).with("state", to_lower(review["state"].text()));
}

void announce_review(Transaction& tx, const Value& review, std::string_view actor, std::string_view action,
                     const Value& members = Value::object()) {
  announce_about(tx, pull_of(tx.world(), review), actor, fmt::format("pull_request_review.{}", action),
                 members.with("review", show_in_event(tx.world(), review)));
}

Value dismiss(Transaction& tx, const Value& review, std::string_view actor, const Value& message,
              Authorship authorship) {
  Value dismissed = store(
      tx, review.with("state", "DISMISSED").with("dismissed_by", actor).with("dismissal_message", message), authorship);
  const Value details = Value::object(
      {{"state", to_lower(review["state"].text())}, {"review_id", review["id"]}, {"dismissal_message", message}});
  add_event(tx, pull_of(tx.world(), review), actor, "review_dismissed", Value::object({{"dismissed_review", details}}));
  announce_review(tx, dismissed, actor, "dismissed");
  return dismissed;
}

/// A reviewer has answered for themselves and for their teams.
void answer_requests(Transaction& tx, const PullVisit& visit) {
  const Value pull = pull_of(tx.world(), visit.pull);
  Value slugs = pull["requested_teams"];
  for (const Value& slug : pull["requested_teams"].items()) {
    const Value team = Value::object({{"teams", Value::list({slug})}});
    if (is_listed_in(tx.world(), visit.code.repository, team, visit.login)) slugs = without_item(slugs, slug);
  }
  const Value answered = Value::object({{"requested_reviewers", without_item(pull["requested_reviewers"], visit.login)},
                                        {"requested_teams", slugs},
                                        {"updated_at", timestamp(tx.now())}});
  save_issue(tx, pull.with(answered), Authorship::derived);
}

Value find_review(const Context& context, const PullVisit& visit) {
  Value review = context.tx.find(reviews(), pull_prefix(visit.pull) + id_key(context.args["review_id"].integer()));
  if (review.is_null() || !is_visible_to(review, visit.login)) throw not_found();
  return review;
}

void require_something_said(const Value& event, const Value& body, std::size_t comments) {
  if (event == "APPROVE" || comments > 0 || !trim(body.text()).empty()) return;
  throw unprocessable(event == "COMMENT" ? "Review body is required for a comment."
                                         : "You need to leave a comment indicating the requested changes.");
}

Reply create(Context& context) {
  Transaction& tx = context.tx;
  const Value& args = context.args;
  const PullVisit visit = visit_pull_to_change(context);
  const std::string commit = args["commit_id"].is_null() ? head_sha(visit.pull) : args["commit_id"].string();
  if (!is_part_of(visit.code, visit.pull, commit)) throw unprocessable("The commitOID is not part of the pull request");
  Value review = start_review(tx, visit, commit).with("body", args["body"].text());
  const bool is_submitted = !args["event"].is_null();
  if (is_submitted) require_something_said(args["event"], args["body"], args["comments"].size());
  review = is_submitted ? submit_review(tx, visit, review, args["event"].text()) : store(tx, review);
  PullDiff diff(visit.code, visit.pull, commit);
  for (const Value& comment : args["comments"].items()) {
    const auto place = diff.locate(comment);
    if (!place) throw unprocessable(place.error().in_review);
    add_review_comment(tx, visit, review, *place, comment["body"], is_submitted);
  }
  return show_review(tx.world(), review);
}

Reply submit(Context& context) {
  const PullVisit visit = visit_pull_to_change(context);
  Value review = find_review(context, visit);
  if (review["state"] != "PENDING") throw unprocessable("Can not submit a non-pending pull request review");
  if (context.args["body"].is_string()) review = review.with("body", context.args["body"]);
  const std::vector<Value> comments = comments_in(context.tx.world(), review);
  require_something_said(context.args["event"], review["body"], comments.size());
  review = submit_review(context.tx, visit, review, context.args["event"].text());
  for (const Value& comment : comments) publish_comment(context.tx, visit, comment);
  return show_review(context.tx.world(), review);
}

Reply list_reviews(Context& context) {
  const World& world = context.tx.world();
  const PullVisit visit = visit_pull(context);
  const PageQuery query{.keys = KeyRange::starting_with(pull_prefix(visit.pull)),
                        .wanted = [&](const Value& review) { return is_visible_to(review, visit.login); }};
  return paged(context, world.records(reviews()), query, std::nullopt,
               [&](const Value& review) { return show_review(world, review); });
}

Reply get(Context& context) { return show_review(context.tx.world(), find_review(context, visit_pull(context))); }

Reply update(Context& context) {
  const PullVisit visit = visit_pull_to_change(context);
  const Value review = find_review(context, visit);
  if (review["user"] != visit.login) require_role(context, visit.code.repository, Role::write);
  const Value edited = store(context.tx, review.with("body", context.args["body"]));
  if (review["state"] != "PENDING") {
    const Value changes = Value::object({{"body", Value::object({{"from", review["body"]}})}});
    announce_review(context.tx, edited, visit.login, "edited", Value::object({{"changes", changes}}));
  }
  return show_review(context.tx.world(), edited);
}

Reply delete_pending(Context& context) {
  const PullVisit visit = visit_pull_to_change(context);
  const Value review = find_review(context, visit);
  if (review["state"] != "PENDING") throw unprocessable("Can not delete a non-pending pull request review");
  for (const Value& comment : comments_in(context.tx.world(), review))
    erase_review_comment(context.tx, visit.pull, comment);
  context.tx.erase(reviews(), key_of(review));
  return show_review(context.tx.world(), review);
}

Reply dismiss_by_hand(Context& context) {
  const World& world = context.tx.world();
  const PullVisit visit = visit_pull_to_change(context);
  const Value& repository = visit.code.repository;
  require_role(context, repository, Role::write);
  const Value review = find_review(context, visit);
  const Value rule = find_protection(world, visit.code.id(), visit.pull["base"]["ref"].text());
  const Value& dismissers = rule["required_pull_request_reviews"]["dismissal_restrictions"];
  if (!dismissers.is_null() && role_of(context, repository) != Role::admin &&
      !is_listed_in(world, repository, dismissers, visit.login)) {
    throw unprocessable("User is not authorized to dismiss reviews on this branch");
  }
  if (!is_listed(review["state"].text(), "APPROVED CHANGES_REQUESTED")) {
    throw unprocessable(fmt::format("Can not dismiss a {} pull request review", to_lower(review["state"].text())));
  }
  const Value& message = context.args["message"];
  if (trim(message.text()).empty()) throw unprocessable("A message is required to dismiss a pull request review.");
  return show_review(world, dismiss(context.tx, review, visit.login, message, Authorship::direct));
}

Reply list_comments(Context& context) {
  const World& world = context.tx.world();
  const PullVisit visit = visit_pull(context);
  return paged(context, comments_in(world, find_review(context, visit)),
               [&](const Value& comment) { return show_review_comment(world, visit.code, comment); });
}

}  // namespace

const Collection& reviews() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, Shape::integer(), {"id", "number"});
    declare(fields, Shape::string(review_state_vocabulary), {"state"});
    declare(fields, Shape::string(), {"body", "commit_id", "dismissal_message", "all_text"});
    declare(fields, login_shape(), {"user", "pull_author", "dismissed_by"});
    declare(fields, Shape::timestamp(), {"submitted_at"});
    return Collection{.name = "github.reviews", .fields = std::move(fields), .headline = {"repo", "number", "state"}};
  }();
  return collection;
}

std::vector<Value> reviews_of(const World& world, const Value& pull) {
  return records_under(world.records(reviews()), pull_prefix(pull));
}

bool is_visible_to(const Value& review_or_comment, std::string_view login) {
  const bool is_pending = review_or_comment["state"] == "PENDING" || review_or_comment["pending"].is_true();
  return !is_pending || review_or_comment["user"] == login;
}

Value start_review(Transaction& tx, const PullVisit& visit, std::string_view commit) {
  require_unlocked(tx.world(), visit.pull, visit.login);
  const auto is_own_pending = [&](const Value& review) {
    return review["state"] == "PENDING" && review["user"] == visit.login;
  };
  if (std::ranges::any_of(reviews_of(tx.world(), visit.pull), is_own_pending)) {
    throw unprocessable("User can only have one pending review per pull request");
  }
  return Value::object({{"id", next_id(tx, "review")},
                        {"repo_id", visit.code.id()},
                        {"number", visit.pull["number"]},
                        {"user", visit.login},
                        {"pull_author", visit.pull["user"]},
                        {"state", "PENDING"},
                        {"body", ""},
                        {"commit_id", commit}});
}

Value submit_review(Transaction& tx, const PullVisit& visit, const Value& review, std::string_view event,
                    Authorship authorship) {
  require_unlocked(tx.world(), visit.pull, visit.login);
  if (event != "COMMENT" && visit.pull["user"] == visit.login) {
    throw unprocessable(event == "APPROVE" ? "Review Can not approve your own pull request"
                                           : "Review Can not request changes on your own pull request");
  }
  const std::string_view state = event == "APPROVE"   ? "APPROVED"
                                 : event == "COMMENT" ? "COMMENTED"
                                                      : "CHANGES_REQUESTED";
  const Value at = review["submitted_at"].is_null() ? Value(timestamp(tx.now())) : review["submitted_at"];
  Value submitted = store(tx, review.with("state", state).with("submitted_at", at), authorship);
  answer_requests(tx, visit);
  add_event(tx, visit.pull, visit.login, "reviewed", show_in_event(tx.world(), submitted));
  announce_review(tx, submitted, visit.login, "submitted");
  return submitted;
}

void dismiss_stale_reviews(Transaction& tx, const Code& code, const Value& before, const Value& after,
                           std::string_view actor) {
  const Value rule = find_protection(tx.world(), code.id(), after["base"]["ref"].text());
  if (!rule["required_pull_request_reviews"]["dismiss_stale_reviews"].is_true()) return;
  // Taking in the base, and nothing else, leaves what would be merged as it was approved.
  const auto outcome = [&](const Value& pull) { return code.objects.tree_of(pull["merge_commit_sha"].text()); };
  if (before["mergeable"].is_true() && after["mergeable"].is_true() && outcome(before) == outcome(after)) return;
  for (const Value& review : reviews_of(tx.world(), after)) {
    if (review["state"] == "APPROVED") dismiss(tx, review, actor, {}, Authorship::derived);
  }
}

std::vector<rest::Endpoint> review_endpoints() {
  using namespace rest::input;
  const rest::Input event = text("event").one_of("APPROVE REQUEST_CHANGES COMMENT");
  return {
      {.name = "pulls/list-reviews",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews",
       .summary = "Lists a pull request's reviews, oldest first.",
       .query = with_paging(),
       .scopes = {"pull_requests:read"},
       .handle = list_reviews},
      {.name = "pulls/create-review",
       .route = "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews",
       .summary = "Reviews a pull request. Without an event the review stays pending, and nobody else sees it.",
       .body = {text("commit_id"), text("body"), event,
                objects("comments").about("Each has path, body, and line (with side) or position.")},
       .scopes = {"pull_requests:write"},
       .handle = create},
      {.name = "pulls/get-review",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}",
       .summary = "Reads a review.",
       .scopes = {"pull_requests:read"},
       .handle = get},
      {.name = "pulls/update-review",
       .route = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}",
       .summary = "Edits a review's text.",
       .body = {text("body").required()},
       .scopes = {"pull_requests:write"},
       .destroys = true,
       .handle = update},
      {.name = "pulls/delete-pending-review",
       .route = "DELETE /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}",
       .summary = "Deletes a review that is still pending.",
       .scopes = {"pull_requests:write"},
       .handle = delete_pending},
      {.name = "pulls/submit-review",
       .route = "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/events",
       .summary = "Submits a pending review.",
       .body = {text("body"), event.required()},
       .scopes = {"pull_requests:write"},
       .handle = submit},
      {.name = "pulls/dismiss-review",
       .route = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/dismissals",
       .summary = "Dismisses an approval or a request for changes.",
       .body = {text("message").required(), text("event").one_of("DISMISS")},
       .scopes = {"pull_requests:write"},
       .destroys = true,
       .handle = dismiss_by_hand},
      {.name = "pulls/list-comments-for-review",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/comments",
       .summary = "Lists a review's comments.",
       .query = with_paging(),
       .scopes = {"pull_requests:read"},
       .handle = list_comments},
  };
}

}  // namespace sandlot::github
