#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/reactions.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/places.hpp"
#include "services/github/pulls/reviews.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

constexpr std::string_view resource = "PullRequestReviewComment";

Value store(Transaction& tx, const Value& comment) {
  if (trim(comment["body"].text()).empty()) throw validation_failed(resource, "body", "missing_field");
  check_body(resource, "body", comment["body"].text());
  const Value following = Value::object({{"updated_at", timestamp(tx.now())}, {"all_text", comment["body"]}});
  return tx.put(review_comments(), id_key(comment["id"].integer()),
                comment.with(place_of(repository_of(tx.world(), comment))).with(following));
}

void count(Transaction& tx, const Value& pull, std::int64_t amount) {
  add_to_count(tx, pull["pull_id"].integer(), comments_on_pull, amount);
  add_to_count(tx, pull["repo_id"].integer(), comments_in_repository, amount);
}

void announce_comment(Transaction& tx, const PullVisit& visit, const Value& comment, std::string_view action,
                      const Value& members = Value::object()) {
  if (comment["pending"].is_true()) return;
  announce_about(tx, pull_of(tx.world(), comment), visit.login, fmt::format("pull_request_review_comment.{}", action),
                 members.with("comment", show_review_comment(tx.world(), visit.code, comment)));
}

Value find_comment(const Context& context, const Code& code, const Value& id) {
  Value comment = context.tx.find(review_comments(), id_key(id.integer()));
  return comment["repo_id"] == code.id() && is_visible_to(comment, login_of(context)) ? comment : Value();
}

/// By the argument `comment_id`.
std::pair<PullVisit, Value> visit_review_comment(const Context& context) {
  require_raw_bodies(context);
  Code code = find_code(context);
  Value comment = find_comment(context, code, context.args["comment_id"]);
  if (comment.is_null()) throw not_found();
  PullVisit visit{std::move(code), pull_of(context.tx.world(), comment), login_of(context)};
  return {std::move(visit), std::move(comment)};
}

void require_author_or_writer(const Context& context, const PullVisit& visit, const Value& comment) {
  require_unarchived(visit.code.repository);
  if (comment["user"] != visit.login) require_role(context, visit.code.repository, Role::write);
}

/// A comment by itself comes with a review that says nothing.
Reply post(Context& context, const PullVisit& visit, const Value& place) {
  Transaction& tx = context.tx;
  const Value review =
      submit_review(tx, visit, start_review(tx, visit, head_sha(visit.pull)), "COMMENT", Authorship::echoed);
  const Value comment = add_review_comment(tx, visit, review, place, context.args["body"], true);
  return rest::reply(201, show_review_comment(tx.world(), visit.code, comment));
}

/// Null if the pull request has no such comment. A thread is one level deep.
Value place_of_reply(const Context& context, const PullVisit& visit, const Value& id) {
  const Value parent = find_comment(context, visit.code, id);
  if (parent["number"] != visit.pull["number"]) return {};
  return parent["in_reply_to_id"].is_null() ? parent.with("in_reply_to_id", id) : parent;
}

Reply create(Context& context) {
  const Value& args = context.args;
  const PullVisit visit = visit_pull_to_change(context);
  if (!args["in_reply_to"].is_null()) {
    const Value place = place_of_reply(context, visit, args["in_reply_to"]);
    if (place.is_null()) throw validation_failed(resource, "in_reply_to", "invalid");
    return post(context, visit, place);
  }
  const bool has_line = !args["position"].is_null() || equals_ignoring_case(args["subject_type"].text(), "file");
  for (const std::string_view name : {"commit_id", "path", has_line ? "body" : "line"}) {
    if (args[name].is_null()) throw invalid_request(fmt::format("\"{}\" wasn't supplied.", name));
  }
  if (!is_part_of(visit.code, visit.pull, args["commit_id"].text())) {
    throw validation_failed(resource, "commit_id", "custom", "commit_id is not part of the pull request");
  }
  const auto place = PullDiff(visit.code, visit.pull, args["commit_id"].string()).locate(args);
  if (!place) throw validation_failed(resource, place.error().field, "custom", place.error().message);
  return post(context, visit, *place);
}

Reply reply_to(Context& context) {
  const PullVisit visit = visit_pull_to_change(context);
  const Value place = place_of_reply(context, visit, context.args["comment_id"]);
  if (place.is_null()) throw not_found("Parent comment not found");
  return post(context, visit, place);
}

Reply list_under(const Context& context, const Code& code, std::string_view index, const std::string& prefix,
                 std::int64_t total) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const std::string since = time_argument(context, "since", resource);
  // A direction counts only beside a sort.
  const bool descends = !args["sort"].is_null() && args["direction"] == "desc";
  PageQuery query{.keys = KeyRange::starting_with(prefix), .wanted = [&](const Value& comment) {
                    return !comment["pending"].is_true() && comment["updated_at"].text() >= since;
                  }};
  const Records records = world.index(review_comments(), index);
  const auto show = [&](const Value& comment) { return show_review_comment(world, code, comment); };
  if (args["sort"] == "updated") {
    std::vector<Value> all = read_page(records, query).records;
    std::ranges::stable_sort(all, {}, [](const Value& comment) { return comment["updated_at"].text(); });
    if (descends) std::ranges::reverse(all);
    return paged(context, all, show);
  }
  if (descends) query.order = PageQuery::Order::descending;
  return paged(context, records, query, since.empty() ? std::optional<std::size_t>(total) : std::nullopt, show);
}

Reply list_on_pull(Context& context) {
  const PullVisit visit = visit_pull(context);
  return list_under(context, visit.code, "pull", pull_prefix(visit.pull),
                    kept_count(context.tx.world(), visit.pull["pull_id"].integer(), comments_on_pull));
}

Reply list_in_repository(Context& context) {
  require_raw_bodies(context);
  const Code code = find_code(context);
  return list_under(context, code, "repo", key_in(code.id()),
                    kept_count(context.tx.world(), code.id(), comments_in_repository));
}

Reply get(Context& context) {
  const auto [visit, comment] = visit_review_comment(context);
  return show_review_comment(context.tx.world(), visit.code, comment);
}

Reply update(Context& context) {
  const auto [visit, comment] = visit_review_comment(context);
  require_author_or_writer(context, visit, comment);
  const Value edited = store(context.tx, comment.with("body", context.args["body"]));
  const Value changes = Value::object({{"body", Value::object({{"from", comment["body"]}})}});
  announce_comment(context.tx, visit, edited, "edited", Value::object({{"changes", changes}}));
  return show_review_comment(context.tx.world(), visit.code, edited);
}

Reply erase(Context& context) {
  const auto [visit, comment] = visit_review_comment(context);
  require_author_or_writer(context, visit, comment);
  announce_comment(context.tx, visit, comment, "deleted");
  erase_review_comment(context.tx, visit.pull, comment);
  return rest::no_content();
}

}  // namespace

const Collection& review_comments() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, Shape::integer(),
            {"id", "number", "pull_request_review_id", "in_reply_to_id", "line", "start_line", "position"});
    declare(fields, Shape::string(),
            {"body", "all_text", "path", "commit_id", "blob", "diff_hunk", "side", "start_side", "subject_type"});
    declare(fields, login_shape(), {"user"});
    declare(fields, Shape::boolean(), {"pending"});
    declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
    const auto by_pull = [](const Value& comment) { return pull_prefix(comment) + id_key(comment["id"].integer()); };
    const auto by_repository = [](const Value& comment) {
      return comment["pending"].is_true() ? "" : key_in(comment["repo_id"].integer(), comment["id"].integer());
    };
    return Collection{.name = "github.review_comments",
                      .fields = std::move(fields),
                      .indexes = {{"pull", by_pull}, {"repo", by_repository}},
                      .headline = {"repo", "number", "path", "body"}};
  }();
  return collection;
}

std::vector<Value> comments_in(const World& world, const Value& review) {
  const PageQuery query{.keys = KeyRange::starting_with(pull_prefix(review)), .wanted = [&](const Value& comment) {
                          return comment["pull_request_review_id"] == review["id"];
                        }};
  return read_page(world.index(review_comments(), "pull"), query).records;
}

Value add_review_comment(Transaction& tx, const PullVisit& visit, const Value& review, const Value& place,
                         const Value& body, bool is_submitted) {
  std::vector<Member> members = {{"id", next_id(tx, "review_comment")},
                                 {"repo_id", visit.code.id()},
                                 {"number", visit.pull["number"]},
                                 {"pull_request_review_id", review["id"]},
                                 {"user", visit.login},
                                 {"body", body},
                                 {"pending", true},
                                 {"created_at", timestamp(tx.now())}};
  copy_members(members, place,
               {"path", "commit_id", "blob", "diff_hunk", "subject_type", "side", "line", "position", "start_side",
                "start_line", "in_reply_to_id"});
  const Value comment = store(tx, Value::object(std::move(members)));
  if (is_submitted) publish_comment(tx, visit, comment);
  return tx.find(review_comments(), id_key(comment["id"].integer()));
}

void publish_comment(Transaction& tx, const PullVisit& visit, const Value& comment) {
  count(tx, visit.pull, 1);
  announce_comment(tx, visit, store(tx, comment.with("pending", false)), "created");
}

void erase_review_comment(Transaction& tx, const Value& pull, const Value& comment) {
  if (!comment["pending"].is_true()) count(tx, pull, -1);
  erase_reactions(tx, "review_comment", comment["id"].integer());
  tx.erase(review_comments(), id_key(comment["id"].integer()));
}

Value show_review_comment(const World& world, const Code& code, const Value& comment) {
  const Value& repository = code.repository;
  const Value pull = pull_of(world, comment);
  const std::int64_t id = comment["id"].integer();
  const Value now =
      comment["commit_id"] == head_sha(pull) ? comment : PullDiff(code, pull, head_sha(pull)).follow(comment);
  const std::string url = repo_url(repository, fmt::format("/pulls/comments/{}", id));
  const std::string page = pull_html_url(repository, pull, fmt::format("#discussion_r{}", id));
  const auto link = [](const std::string& href) { return Value::object({{"href", href}}); };
  std::vector<Member> members = {
      {"url", url},
      {"node_id", node_id("PRRC", id)},
      {"html_url", page},
      {"pull_request_url", pull_url(repository, pull)},
      {"user", show_user(world, comment["user"].text())},
      {"author_association", author_association(world, repository, comment["user"].text())},
      {"commit_id", now.is_null() ? comment["commit_id"] : pull["head"]["sha"]},
      {"original_commit_id", comment["commit_id"]},
      {"start_side", comment["start_side"]},
      {"reactions", show_reactions(world, "review_comment", id, url)},
      {"_links",
       Value::object({{"self", link(url)}, {"html", link(page)}, {"pull_request", link(pull_url(repository, pull))}})}};
  for (const std::string_view key : {"position", "line", "start_line"}) {
    members.push_back({key, now[key]});
    members.push_back({fmt::format("original_{}", key), comment[key]});
  }
  copy_members(members, comment,
               {"id", "pull_request_review_id", "in_reply_to_id", "body", "path", "diff_hunk", "side", "subject_type",
                "created_at", "updated_at"});
  return Value::object(std::move(members));
}

std::vector<rest::Endpoint> review_comment_endpoints() {
  using namespace rest::input;
  const rest::Input direction = text("direction").one_of("asc desc");
  return {
      {.name = "pulls/list-review-comments",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/comments",
       .summary = "Lists the comments on a pull request's diff. Those of its conversation are an issue's.",
       .query = with_paging({text("sort").one_of("created updated"), direction, text("since")}),
       .scopes = {"pull_requests:read"},
       .handle = list_on_pull},
      {.name = "pulls/list-review-comments-for-repo",
       .route = "GET /repos/{owner}/{repo}/pulls/comments",
       .summary = "Lists the comments on the diffs of a repository's pull requests.",
       .query = with_paging({text("sort").one_of("created updated created_at"), direction, text("since")}),
       .scopes = {"pull_requests:read"},
       .handle = list_in_repository},
      {.name = "pulls/create-review-comment",
       .route = "POST /repos/{owner}/{repo}/pulls/{pull_number}/comments",
       .summary =
           "Comments on a line of a pull request's diff. It needs commit_id, path and line, unless it is a reply.",
       .body = {text("body").required(), text("commit_id"), text("path"), integer("position"),
                text("side").one_of("LEFT RIGHT"), integer("line"), integer("start_line"),
                text("start_side").one_of("LEFT RIGHT side"), integer("in_reply_to"),
                text("subject_type").one_of("line file LINE FILE")},
       .scopes = {"pull_requests:write"},
       .handle = create},
      {.name = "pulls/create-reply-for-review-comment",
       .route = "POST /repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies",
       .summary = "Replies to a comment on a diff.",
       .body = {text("body").required()},
       .scopes = {"pull_requests:write"},
       .handle = reply_to},
      {.name = "pulls/get-review-comment",
       .route = "GET /repos/{owner}/{repo}/pulls/comments/{comment_id}",
       .summary = "Reads a comment on a diff.",
       .scopes = {"pull_requests:read"},
       .handle = get},
      {.name = "pulls/update-review-comment",
       .route = "PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}",
       .summary = "Edits a comment on a diff.",
       .body = {text("body").required()},
       .scopes = {"pull_requests:write"},
       .destroys = true,
       .handle = update},
      {.name = "pulls/delete-review-comment",
       .route = "DELETE /repos/{owner}/{repo}/pulls/comments/{comment_id}",
       .summary = "Deletes a comment on a diff.",
       .scopes = {"pull_requests:write"},
       .handle = erase},
  };
}

}  // namespace sandlot::github
