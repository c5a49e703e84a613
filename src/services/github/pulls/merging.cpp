#include <fmt/core.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/code/push.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/patch.hpp"
#include "services/github/pulls/follow.hpp"
#include "services/github/pulls/merge_rules.hpp"
#include "services/github/pulls/pulls.hpp"

namespace sandlot::github {
namespace {

void require_method_allowed(const Value& repository, std::string_view method) {
  const std::string setting = method == "merge" ? "allow_merge_commit" : fmt::format("allow_{}_merge", method);
  if (repository[setting].is_true()) return;
  const std::string_view what = method == "merge"    ? "Merge commits"
                                : method == "squash" ? "Squash merges"
                                                     : "Rebase merges";
  throw refusal(405, fmt::format("{} are not allowed on this repository.", what));
}

std::string default_title(const PullVisit& visit, const std::vector<Value>& commits, bool squashes) {
  const Value& setting = visit.code.repository[squashes ? "squash_merge_commit_title" : "merge_commit_title"];
  const std::int64_t number = visit.pull["number"].integer();
  if (setting == "MERGE_MESSAGE") {
    return fmt::format("Merge pull request #{} from {}", number,
                       replace_all(visit.pull["head"]["label"].text(), ":", "/"));
  }
  const bool is_of_commit = setting == "COMMIT_OR_PR_TITLE" && commits.size() == 1;
  return fmt::format("{} (#{})",
                     is_of_commit ? git::subject_of(commits.front()["message"].text()) : visit.pull["title"].text(),
                     number);
}

std::string default_details(const PullVisit& visit, const std::vector<Value>& commits, bool squashes) {
  const Value& setting = visit.code.repository[squashes ? "squash_merge_commit_message" : "merge_commit_message"];
  if (setting == "BLANK") return {};
  if (setting != "COMMIT_MESSAGES") return visit.pull[setting == "PR_BODY" ? "body" : "title"].string();
  if (commits.size() == 1) return std::string(git::body_of(commits.front()["message"].text()));
  std::vector<std::string> items;
  for (const Value& commit : commits) {
    if (commit["parents"].size() <= 1) items.push_back(fmt::format("* {}", trim(commit["message"].text())));
  }
  return join(items, "\n\n");
}

/// What the base is to point at.
std::string write_merge(Context& context, PullVisit& visit, std::string_view method) {
  Code& code = visit.code;
  const Value& pull = visit.pull;
  const World world = context.tx.world();
  const Value merger = signature_of(world, visit.login, world.now());
  if (method == "rebase") {
    auto tip = rebase(code, pull, merger);
    if (!tip) throw refusal(405, "This branch can't be rebased");
    return std::move(*tip);
  }
  const bool squashes = method == "squash";
  const std::vector<Value> commits = commits_of(code, pull);
  const Value& title = context.args["commit_title"];
  const Value& details = context.args["commit_message"];
  const std::string message =
      fmt::format("{}\n\n{}", title.text().empty() ? default_title(visit, commits, squashes) : title.string(),
                  details.is_null() ? default_details(visit, commits, squashes) : details.string());
  git::NewCommit commit{code.objects.tree_of(pull["merge_commit_sha"].text()),
                        {pull["base"]["sha"].string()},
                        squashes ? signature_of(world, pull["user"].text(), world.now()) : merger,
                        git::signature("GitHub", "noreply@github.com", unix_seconds(world.now())),
                        std::string(trim(message)),
                        {}};
  if (!squashes) commit.parents.push_back(head_sha(pull));
  return make_commit(context, code, commit);
}

/// Where the repository asks for that, and nothing else needs the branch.
void delete_merged_branch(Transaction& tx, PullVisit& visit) {
  Code& code = visit.code;
  const Value& head = visit.pull["head"];
  const std::string_view branch = head["ref"].text();
  if (!code.repository["delete_branch_on_merge"].is_true() || head["repo_id"] != code.id() ||
      branch == code.default_branch() || !find_protection(tx.world(), code.id(), branch).is_null() ||
      !open_pulls_at(tx.world(), "head", code.id(), branch).empty()) {
    return;
  }
  retarget_pulls(tx, code.repository, visit.login, branch, visit.pull["base"]["ref"].text());
  apply_push(tx, code, visit.login, {branch_ref(branch), {}, Via::cleanup, {}});
  add_event(tx, visit.pull, visit.login, "head_ref_deleted");
}

Reply merge(Context& context) {
  PullVisit visit = visit_pull_to_change(context);
  const Value& pull = visit.pull;
  require_role(context, visit.code.repository, Role::write);
  const Value& given_method = context.args["merge_method"];
  const std::string_view method = given_method.is_null() ? "merge" : given_method.text();
  if (pull["state"] != "open" || !pull["mergeable"].is_true()) throw refusal(405, "Pull Request is not mergeable");
  if (pull["draft"].is_true()) throw refusal(405, "Pull Request is still a draft");
  if (const Value& expected = context.args["sha"]; !expected.is_null() && expected != head_sha(pull)) {
    throw refusal(409, "Head branch was modified. Review and try the merge again.");
  }
  require_method_allowed(visit.code.repository, method);
  if (std::string objection = objection_to_merge(context, visit.code, pull, method); !objection.empty()) {
    throw refusal(405, std::move(objection));
  }
  const std::string sha = write_merge(context, visit, method);
  mark_merged(context.tx, visit.code, pull.with("merge_method", method), visit.login, sha);
  apply_push(context.tx, visit.code, visit.login, {branch_ref(pull["base"]["ref"].text()), sha, Via::pull_request, {}});
  delete_merged_branch(context.tx, visit);
  return Value::object({{"sha", sha}, {"merged", true}, {"message", "Pull Request successfully merged"}});
}

Reply check_if_merged(Context& context) {
  if (!visit_pull(context).pull["merged"].is_true()) throw not_found();
  return rest::no_content();
}

Reply update_branch(Context& context) {
  const PullVisit visit = visit_pull_to_change(context);
  const Value& pull = visit.pull;
  if (pull["state"] != "open") throw refusal(422, "The pull request is closed.");
  Code source(context.tx.world(), repository_by_id(context.tx.world(), pull["head"]["repo_id"].integer()));
  const bool is_maintainer =
      pull["maintainer_can_modify"].is_true() && role_of(context, visit.code.repository) >= Role::write;
  if (role_of(context, source.repository) < Role::write && !is_maintainer) {
    throw forbidden("user doesn't have permission to update head repository");
  }
  require_permission(context.actor, {"contents:write"});
  require_unarchived(source.repository);
  if (const Value& expected = context.args["expected_head_sha"]; !expected.is_null() && expected != head_sha(pull)) {
    throw refusal(422, "expected head sha didn't match current head ref.");
  }
  if (pull["merge_base"] == pull["base"]["sha"]) throw refusal(422, "There are no new commits on the base branch.");
  const std::string_view branch = pull["head"]["ref"].text();
  const auto sha = make_merge_commit(context, source, head_sha(pull), pull["base"]["sha"].string(),
                                     fmt::format("Merge branch '{}' into {}", pull["base"]["ref"].text(), branch));
  if (!sha) throw refusal(422, "merge conflict between base and head");
  push(context, source, {branch_ref(branch), *sha, Via::update_branch, {}});
  return rest::reply(202, Value::object({{"message", "Updating pull request branch."},
                                         {"url", pull_url(visit.code.repository, pull)}}));
}

}  // namespace

std::vector<rest::Endpoint> merge_endpoints() {
  using namespace rest::input;
  return {
      {.name = "pulls/merge",
       .route = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge",
       .summary = "Merges a pull request.",
       .body = {text("commit_title"), text("commit_message"),
                text("sha").about("Refuse unless the head is this commit."),
                text("merge_method").one_of("merge squash rebase")},
       .scopes = {"contents:write"},
       .destroys = true,
       .handle = merge},
      {.name = "pulls/check-if-merged",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/merge",
       .summary = "Answers 204 if a pull request was merged, and otherwise 404.",
       .scopes = {"pull_requests:read"},
       .handle = check_if_merged},
      {.name = "pulls/update-branch",
       .route = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/update-branch",
       .summary = "Merges a pull request's base into its head.",
       .body = {text("expected_head_sha")},
       .scopes = {"pull_requests:write"},
       .handle = update_branch},
  };
}

}  // namespace sandlot::github
