#include "services/github/issues/reactions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/reviews.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;
using expr::Shape;

std::vector<expr::Field> reaction_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id", "subject_id", "issue_number"});
  declare(fields, Shape::string(), {"subject"});
  declare(fields, Shape::string(reaction_vocabulary), {"content"});
  declare(fields, login_shape(), {"user"});
  declare(fields, Shape::timestamp(), {"created_at"});
  return fields;
}

std::string prefix_of(std::string_view subject, std::int64_t id) { return fmt::format("{} {}", subject, id_key(id)); }

/// What a call reacts to.
struct Subject {
  Visit at;
  std::string_view kind;
  std::int64_t id = 0;

  std::string prefix() const { return prefix_of(kind, id); }
};
using Finder = Subject (*)(const Context&, bool to_change);

Subject an_issue(const Context& context, bool to_change) {
  Visit at = to_change ? visit_to_change(context) : visit(context);
  const std::int64_t id = at.issue["id"].integer();
  return {std::move(at), "issue", id};
}

Subject a_comment(const Context& context, bool to_change) {
  auto [at, comment] = visit_comment(context, to_change);
  return {std::move(at), "comment", comment["id"].integer()};
}

Subject a_review_comment(const Context& context, bool to_change) {
  const Value comment = context.tx.find(review_comments(), id_key(context.args["comment_id"].integer()));
  if (comment["repo_id"] != find_repo(context)["id"] || !is_visible_to(comment, login_of(context))) throw not_found();
  const std::int64_t number = comment["number"].integer();
  return {to_change ? visit_to_change(context, number) : visit(context, number), "review_comment",
          comment["id"].integer()};
}

Value show(const World& world, const Value& reaction) {
  return Value::object({{"id", reaction["id"]},
                        {"node_id", node_id("REA", reaction["id"].integer())},
                        {"user", show_user(world, reaction["user"].text())},
                        {"content", reaction["content"]},
                        {"created_at", reaction["created_at"]}});
}

template <Finder find>
Reply list_on(Context& context) {
  const World& world = context.tx.world();
  const Value& content = context.args["content"];
  std::vector<Value> all = records_under(world.records(reactions()), find(context, false).prefix());
  std::erase_if(all, [&](const Value& each) { return !content.is_null() && each["content"] != content; });
  return paged(context, all, [&](const Value& each) { return show(world, each); });
}

/// One that is there already is answered with 200.
template <Finder find>
Reply add_to(Context& context) {
  Transaction& tx = context.tx;
  const Subject subject = find(context, true);
  const Visit& at = subject.at;
  if (at.issue["locked"].is_true() && at.role < Role::write) throw forbidden("Issue is locked");
  for (const Value& each : records_under(tx.world().records(reactions()), subject.prefix())) {
    if (each["user"] == at.login && each["content"] == context.args["content"]) return show(tx.world(), each);
  }
  const std::int64_t id = next_id(tx, "reaction");
  const Value reaction = tx.put(reactions(), subject.prefix() + id_key(id),
                                place_of(at.repository)
                                    .with(Value::object({{"id", id},
                                                         {"subject", subject.kind},
                                                         {"subject_id", subject.id},
                                                         {"issue_number", at.issue["number"]},
                                                         {"user", at.login},
                                                         {"content", context.args["content"]},
                                                         {"created_at", timestamp(tx.now())}})));
  return rest::reply(201, show(tx.world(), reaction));
}

template <Finder find>
Reply remove_from(Context& context) {
  const Subject subject = find(context, true);
  const std::string key = subject.prefix() + id_key(context.args["reaction_id"].integer());
  const Value reaction = context.tx.find(reactions(), key);
  if (reaction.is_null()) throw not_found();
  if (reaction["user"] != subject.at.login) subject.at.require(Role::admin);
  context.tx.erase(reactions(), key);
  return rest::no_content();
}

}  // namespace

const Collection& reactions() {
  static const Collection collection{
      .name = "github.reactions", .fields = reaction_fields(), .headline = {"repo", "issue_number", "content"}};
  return collection;
}

Value show_reactions(const World& world, std::string_view subject, std::int64_t id, std::string_view url) {
  const std::vector<Value> all = records_under(world.records(reactions()), prefix_of(subject, id));
  std::vector<Member> members{{"url", fmt::format("{}/reactions", url)}, {"total_count", all.size()}};
  for (const std::string_view name : split(reaction_names, ' ')) {
    members.push_back({name, std::ranges::count(all, name, [](const Value& each) { return each["content"].text(); })});
  }
  return Value::object(std::move(members));
}

void erase_reactions(Transaction& tx, std::string_view subject, std::int64_t id) {
  erase_under(tx, reactions(), prefix_of(subject, id), Authorship::derived);
}

std::vector<rest::Endpoint> reaction_endpoints() {
  const rest::Input content = text("content").one_of(reaction_names);
  return {
      {.name = "reactions/list-for-issue",
       .route = "GET /repos/{owner}/{repo}/issues/{issue_number}/reactions",
       .summary = "Lists the reactions to an issue.",
       .query = with_paging({content}),
       .scopes = reading_either(),
       .handle = list_on<an_issue>},
      {.name = "reactions/create-for-issue",
       .route = "POST /repos/{owner}/{repo}/issues/{issue_number}/reactions",
       .summary = "Reacts to an issue.",
       .body = {content.required()},
       .scopes = writing_either(),
       .handle = add_to<an_issue>},
      {.name = "reactions/delete-for-issue",
       .route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/reactions/{reaction_id}",
       .summary = "Takes back a reaction to an issue.",
       .scopes = writing_either(),
       .handle = remove_from<an_issue>},
      {.name = "reactions/list-for-issue-comment",
       .route = "GET /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions",
       .summary = "Lists the reactions to a comment.",
       .query = with_paging({content}),
       .scopes = reading_either(),
       .handle = list_on<a_comment>},
      {.name = "reactions/create-for-issue-comment",
       .route = "POST /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions",
       .summary = "Reacts to a comment.",
       .body = {content.required()},
       .scopes = writing_either(),
       .handle = add_to<a_comment>},
      {.name = "reactions/delete-for-issue-comment",
       .route = "DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions/{reaction_id}",
       .summary = "Takes back a reaction to a comment.",
       .scopes = writing_either(),
       .handle = remove_from<a_comment>},
      {.name = "reactions/list-for-pull-request-review-comment",
       .route = "GET /repos/{owner}/{repo}/pulls/comments/{comment_id}/reactions",
       .summary = "Lists the reactions to a review comment.",
       .query = with_paging({content}),
       .scopes = {"pull_requests:read"},
       .handle = list_on<a_review_comment>},
      {.name = "reactions/create-for-pull-request-review-comment",
       .route = "POST /repos/{owner}/{repo}/pulls/comments/{comment_id}/reactions",
       .summary = "Reacts to a review comment.",
       .body = {content.required()},
       .scopes = {"pull_requests:write"},
       .handle = add_to<a_review_comment>},
      {.name = "reactions/delete-for-pull-request-comment",
       .route = "DELETE /repos/{owner}/{repo}/pulls/comments/{comment_id}/reactions/{reaction_id}",
       .summary = "Takes back a reaction to a review comment.",
       .scopes = {"pull_requests:write"},
       .handle = remove_from<a_review_comment>},
  };
}

}  // namespace sandlot::github
