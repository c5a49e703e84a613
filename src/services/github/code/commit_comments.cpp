#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/github/code/endpoints.hpp"
#include "services/github/code/store.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

Value show_commit_comment(const World& world, const Value& repository, const Value& comment) {
  const std::int64_t id = comment["id"].integer();
  const std::string page = fmt::format("/commit/{}#commitcomment-{}", comment["commit_id"].text(), id);
  std::vector<Member> members = {{"url", repo_url(repository, fmt::format("/comments/{}", id))},
                                 {"html_url", repo_html_url(repository, page)},
                                 {"node_id", node_id("CC", id)},
                                 {"user", show_user(world, comment["user"].text())},
                                 {"author_association", author_association(world, repository, comment["user"].text())}};
  for (const char* key : {"id", "body", "path", "position", "line", "commit_id", "created_at", "updated_at"}) {
    members.push_back({key, comment[key]});
  }
  return Value::object(std::move(members));
}

std::string key_of(const Value& comment) { return key_in(comment["repo_id"].integer(), comment["id"].integer()); }

Value store(Context& context, const Value& repository, const Value& comment) {
  const Value& body = context.args["body"];
  if (trim(body.text()).empty()) throw validation_failed("CommitComment", "body", "missing_field");
  check_body("CommitComment", "body", body.text());
  const Value changes = Value::object({{"body", body},
                                       {"updated_at", timestamp(context.tx.now())},
                                       {"all_text", all_text_of({body, comment["path"]})}});
  const Value whole = comment.with(place_of(repository)).with(changes);
  return show_commit_comment(context.tx.world(), repository, context.tx.put(commit_comments(), key_of(whole), whole));
}

void count(Transaction& tx, const Value& repository, const Value& comment, std::int64_t amount) {
  add_to_count(tx, repository["id"].integer(), "commit_comments", amount);
  add_to_count(tx, repository["id"].integer(), "comments_on_" + comment["commit_id"].string(), amount);
}

Value find_comment(const Context& context, const Value& repository) {
  Value comment =
      context.tx.find(commit_comments(), key_in(repository["id"].integer(), context.args["comment_id"].integer()));
  if (comment.is_null()) throw not_found();
  return comment;
}

Value find_comment_to_change(const Context& context, const Value& repository) {
  Value comment = find_comment(context, repository);
  if (comment["user"] != login_of(context)) require_role(context, repository, Role::write);
  return comment;
}

std::string find_commit(const Context& context, const Value& repository) {
  const std::string_view name = context.args["commit_sha"].text();
  std::string sha = resolve_commit(context.tx.world(), Code(context.tx.world(), repository), name);
  if (sha.empty()) throw refusal(422, fmt::format("No commit found for SHA: {}", name));
  return sha;
}

Reply list_in_repository(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  const std::int64_t id = repository["id"].integer();
  return paged(context, world.records(commit_comments()), {.keys = KeyRange::starting_with(key_in(id))},
               kept_count(world, id, "commit_comments"),
               [&](const Value& comment) { return show_commit_comment(world, repository, comment); });
}

Reply list_on_commit(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  const std::int64_t id = repository["id"].integer();
  const std::string sha = find_commit(context, repository);
  return paged(context, world.index(commit_comments(), "commit"), {.keys = KeyRange::starting_with(key_in(id, sha))},
               kept_count(world, id, "comments_on_" + sha),
               [&](const Value& comment) { return show_commit_comment(world, repository, comment); });
}

Reply create(Context& context) {
  const Value repository = find_repo_to_change(context, Role::read);
  const Value comment = Value::object({{"id", next_id(context.tx, "commit_comment")},
                                       {"commit_id", find_commit(context, repository)},
                                       {"user", login_of(context)},
                                       {"path", context.args["path"]},
                                       {"position", context.args["position"]},
                                       {"line", context.args["line"]},
                                       {"created_at", timestamp(context.tx.now())}});
  count(context.tx, repository, comment, 1);
  return rest::reply(201, store(context, repository, comment));
}

Reply get(Context& context) {
  const Value repository = find_repo(context);
  return show_commit_comment(context.tx.world(), repository, find_comment(context, repository));
}

Reply update(Context& context) {
  const Value repository = find_repo_to_change(context, Role::read);
  return store(context, repository, find_comment_to_change(context, repository));
}

Reply erase(Context& context) {
  const Value repository = find_repo_to_change(context, Role::read);
  const Value comment = find_comment_to_change(context, repository);
  count(context.tx, repository, comment, -1);
  context.tx.erase(commit_comments(), key_of(comment));
  return rest::no_content();
}

}  // namespace

const Collection& commit_comments() {
  static const Collection collection = [] {
    std::vector<expr::Field> fields = place_fields();
    declare(fields, Shape::integer(), {"id", "position", "line"});
    declare(fields, Shape::string(), {"commit_id", "path", "body", "all_text"});
    declare(fields, login_shape(), {"user"});
    declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
    const auto by_commit = [](const Value& comment) {
      return key_in(comment["repo_id"].integer(), comment["commit_id"].text()) + id_key(comment["id"].integer());
    };
    return Collection{.name = "github.commit_comments",
                      .fields = std::move(fields),
                      .indexes = {{"commit", by_commit}},
                      .headline = {"repo", "body"}};
  }();
  return collection;
}

std::vector<rest::Endpoint> commit_comment_endpoints() {
  using namespace rest::input;
  return {
      {.name = "repos/list-commit-comments-for-repo",
       .route = "GET /repos/{owner}/{repo}/comments",
       .summary = "Lists the comments on a repository's commits.",
       .query = with_paging(),
       .scopes = {"metadata:read"},
       .handle = list_in_repository},
      {.name = "repos/list-comments-for-commit",
       .route = "GET /repos/{owner}/{repo}/commits/{commit_sha}/comments",
       .summary = "Lists the comments on a commit.",
       .query = with_paging(),
       .scopes = {"metadata:read"},
       .handle = list_on_commit},
      {.name = "repos/create-commit-comment",
       .route = "POST /repos/{owner}/{repo}/commits/{commit_sha}/comments",
       .summary = "Comments on a commit.",
       .body = {text("body").required(), text("path"), integer("position"), integer("line")},
       .scopes = {"contents:read"},
       .handle = create},
      {.name = "repos/get-commit-comment",
       .route = "GET /repos/{owner}/{repo}/comments/{comment_id}",
       .summary = "Reads a comment on a commit.",
       .scopes = {"metadata:read"},
       .handle = get},
      {.name = "repos/update-commit-comment",
       .route = "PATCH /repos/{owner}/{repo}/comments/{comment_id}",
       .summary = "Edits a comment on a commit.",
       .body = {text("body").required()},
       .scopes = {"contents:write"},
       .destroys = true,
       .handle = update},
      {.name = "repos/delete-commit-comment",
       .route = "DELETE /repos/{owner}/{repo}/comments/{comment_id}",
       .summary = "Deletes a comment on a commit.",
       .scopes = {"contents:write"},
       .handle = erase},
  };
}

}  // namespace sandlot::github
