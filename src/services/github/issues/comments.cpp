#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/reactions.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;
using expr::Shape;

std::vector<expr::Field> comment_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id", "issue_number"});
  declare(fields, Shape::string(), {"body", "all_text", "issue_title"});
  declare(fields, Shape::boolean(), {"is_on_pull_request"});
  declare(fields, login_shape(), {"user"});
  declare(fields, Shape::list(login_shape()), {"mentions"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
  return fields;
}

Value issue_under(const World& world, const Value& comment) {
  return find_issue(world, comment["repo_id"].integer(), comment["issue_number"].integer());
}

/// Gives a comment a new body.
Value write(Transaction& tx, const Value& comment, const Value& issue, std::string_view body, const std::string& at) {
  if (trim(body).empty()) throw validation_failed("IssueComment", "data", "unprocessable", "Body cannot be blank");
  check_body("IssueComment", "data", body);
  const Value text = body;
  return tx.put(comments(), id_key(comment["id"].integer()),
                comment.with(place_of(repository_of(tx.world(), issue)))
                    .with(Value::object({{"issue_title", issue["title"]},
                                         {"body", text},
                                         {"all_text", text},
                                         {"mentions", mentions_of(tx.world(), body)},
                                         {"updated_at", at}})));
}

void tell(Context& context, const Visit& at, std::string_view type, const Value& comment, const Value& members = {}) {
  announce_about(context.tx, at.issue, at.login, type, members, Value::object({{"comment", comment}}));
}

std::function<bool(const Value&)> updated_since(const Context& context) {
  const std::string since = time_argument(context, "since", "IssueComment");
  if (since.empty()) return {};
  return [since](const Value& comment) { return comment["updated_at"].text() >= since; };
}

Reply list_on_issue(Context& context) {
  const World& world = context.tx.world();
  const Value issue = visit(context).issue;
  const PageQuery query{.keys = KeyRange::starting_with(issue_key(issue)), .wanted = updated_since(context)};
  std::optional<std::size_t> total;
  if (!query.wanted) total = static_cast<std::size_t>(issue["comments"].integer());
  return paged(context, world.index(comments(), "issue"), query, total,
               [&](const Value& each) { return show_comment(world, each); });
}

Reply list_in_repository(Context& context) {
  require_raw_bodies(context);
  const World& world = context.tx.world();
  const Value& args = context.args;
  const Value repository = find_repo(context);
  const Show show = [&](const Value& each) { return show_comment(world, each); };
  const Records records = world.index(comments(), "repo");
  PageQuery query{.keys = KeyRange::starting_with(key_in(repository["id"].integer())),
                  .wanted = updated_since(context)};
  if (!is_listable(context.actor, repository, Value::object())) {
    query.wanted = [&, is_recent = std::move(query.wanted)](const Value& comment) {
      return (!is_recent || is_recent(comment)) && is_listable(context.actor, repository, issue_under(world, comment));
    };
  }
  // The direction counts only beside `sort`.
  const bool is_descending = args["sort"].is_string() && args["direction"] != "asc";
  if (is_descending) query.order = PageQuery::Order::descending;
  if (args["sort"] == "updated") {
    std::vector<Value> all = read_page(records, query).records;
    std::ranges::stable_sort(all, [&](const Value& left, const Value& right) {
      return (is_descending ? right : left)["updated_at"].text() < (is_descending ? left : right)["updated_at"].text();
    });
    return paged(context, all, show);
  }
  std::optional<std::size_t> total;
  if (!query.wanted) total = static_cast<std::size_t>(kept_count(world, repository["id"].integer(), comment_count));
  return paged(context, records, query, total, show);
}

Reply create(Context& context) {
  const Visit at = visit_to_change(context);
  require_unlocked(context.tx.world(), at.issue, at.login);
  const Value comment =
      add_comment(context.tx, at.issue, at.login, context.args["body"].text(), timestamp(context.tx.now()));
  tell(context, at, "issue_comment.created", comment);
  Reply reply = rest::reply(201, show_comment(context.tx.world(), comment));
  reply.headers.emplace_back("Location", reply.body["url"].string());
  return reply;
}

Reply get(Context& context) { return show_comment(context.tx.world(), visit_comment(context, false).second); }

/// Whoever may write to the repository may change anyone's.
std::pair<Visit, Value> visit_own(const Context& context) {
  auto found = visit_comment(context, true);
  if (found.second["user"] != found.first.login || found.first.issue["locked"].is_true())
    found.first.require(Role::write);
  return found;
}

Reply update(Context& context) {
  const auto [at, comment] = visit_own(context);
  const std::string_view body = context.args["body"].text();
  if (body == comment["body"].text()) return show_comment(context.tx.world(), comment);
  const Value edited = write(context.tx, comment, at.issue, body, timestamp(context.tx.now()));
  save_issue_at(context.tx, at.issue, edited["updated_at"].text(), Authorship::derived);
  note_references(context.tx, at.issue, at.login, body, comment["body"].text());
  tell(context, at, "issue_comment.edited", edited,
       Value::object({{"changes", Value::object({{"body", Value::object({{"from", comment["body"]}})}})}}));
  return show_comment(context.tx.world(), edited);
}

Reply remove(Context& context) {
  const auto [at, comment] = visit_own(context);
  Transaction& tx = context.tx;
  tx.erase(comments(), id_key(comment["id"].integer()));
  erase_reactions(tx, "comment", comment["id"].integer());
  add_to_count(tx, comment["repo_id"].integer(), comment_count, -1);
  save_issue(tx, at.issue.with("comments", at.issue["comments"].integer() - 1), Authorship::derived);
  if (comment["user"] != at.login) add_event(tx, at.issue, at.login, "comment_deleted");
  tell(context, at, "issue_comment.deleted", comment);
  return rest::no_content();
}

}  // namespace

const Collection& comments() {
  static const Collection collection{
      .name = "github.comments",
      .fields = comment_fields(),
      .indexes = {{"issue",
                   [](const Value& each) {
                     return issue_key(each["repo_id"].integer(), each["issue_number"].integer()) +
                            id_key(each["id"].integer());
                   }},
                  {"repo", [](const Value& each) { return key_in(each["repo_id"].integer(), each["id"].integer()); }}},
      .headline = {"repo", "issue_number", "body"}};
  return collection;
}

std::vector<Value> comments_on(const World& world, const Value& issue) {
  return records_under(world.index(comments(), "issue"), issue_key(issue));
}

std::pair<Visit, Value> visit_comment(const Context& context, bool to_change) {
  const Value comment = context.tx.find(comments(), id_key(context.args["comment_id"].integer()));
  if (comment["repo_id"] != find_repo(context)["id"]) throw not_found();
  const std::int64_t number = comment["issue_number"].integer();
  return {to_change ? visit_to_change(context, number) : visit(context, number), comment};
}

Value add_comment(Transaction& tx, const Value& issue, std::string_view author, std::string_view body,
                  const std::string& at) {
  const Value blank = Value::object({{"id", next_id(tx, "comment")},
                                     {"issue_number", issue["number"]},
                                     {"is_on_pull_request", is_pull(issue)},
                                     {"user", author},
                                     {"created_at", at}});
  Value comment = write(tx, blank, issue, body, at);
  add_to_count(tx, issue["repo_id"].integer(), comment_count, 1);
  save_issue_at(tx, issue.with("comments", issue["comments"].integer() + 1), at, Authorship::derived);
  const Value when = Value::object({{"created_at", at}});
  add_event(tx, issue, author, "commented", when.with("comment_id", comment["id"]));
  note_references(tx, issue, author, body, {}, when);
  return comment;
}

Value show_comment(const World& world, const Value& comment) {
  const Value repository = repository_of(world, comment);
  const std::int64_t id = comment["id"].integer();
  const std::string url = repo_url(repository, fmt::format("/issues/comments/{}", id));
  return Value::object(
      {{"id", id},
       {"node_id", node_id("IC", id)},
       {"url", url},
       {"html_url", fmt::format("{}#issuecomment-{}", issue_html_url(repository, issue_under(world, comment)), id)},
       {"issue_url", issue_url(repository, comment["issue_number"].integer())},
       {"user", show_user(world, comment["user"].text())},
       {"body", comment["body"]},
       {"created_at", comment["created_at"]},
       {"updated_at", comment["updated_at"]},
       {"author_association", author_association(world, repository, comment["user"].text())},
       {"reactions", show_reactions(world, "comment", id, url)},
       {"performed_via_github_app", nullptr}});
}

std::vector<rest::Endpoint> comment_endpoints() {
  return {
      {.name = "issues/list-comments",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/comments",
       .summary = "Lists the conversation of an issue or pull request, oldest first.",
       .query = with_paging({text("since")}),
       .scopes = reading_either(),
       .handle = list_on_issue},
      {.name = "issues/list-comments-for-repo",
       .route = "GET /repos/{owner}/{repo}/issues/comments",
       .summary = "Lists the comments in all of a repository's conversations.",
       .query =
           with_paging({text("sort").one_of("created updated"), text("direction").one_of("asc desc"), text("since")}),
       .scopes = reading_either(),
       .handle = list_in_repository},
      {.name = "issues/create-comment",
       .route = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments",
       .summary = "Comments on an issue or a pull request.",
       .body = {text("body").required()},
       .scopes = writing_either(),
       .handle = create},
      {.name = "issues/get-comment",
       .route = "GET /repos/{owner}/{repo}/issues/comments/{comment_id}",
       .summary = "Reads a comment.",
       .scopes = reading_either(),
       .handle = get},
      {.name = "issues/update-comment",
       .route = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}",
       .summary = "Replaces a comment's text.",
       .body = {text("body").required()},
       .scopes = writing_either(),
       .destroys = true,
       .handle = update},
      {.name = "issues/delete-comment",
       .route = "DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}",
       .summary = "Deletes a comment.",
       .scopes = writing_either(),
       .handle = remove},
  };
}

}  // namespace sandlot::github
