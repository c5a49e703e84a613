#include <fmt/core.h>

#include <set>
#include <utility>

#include "services/common/objects.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/merge.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/pulls.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

std::string branch_prefix(std::int64_t repo_id, std::string_view branch) { return key_in(repo_id, branch) + " "; }

Index index_of_open(const char* side) {
  return {side, [side](const Value& pull) {
            if (pull["state"] != "open") return std::string();
            return branch_prefix(pull[side]["repo_id"].integer(), pull[side]["ref"].text()) + issue_key(pull);
          }};
}

std::string by_head_sha(const Value& pull) {
  return pull["state"] == "open" ? branch_prefix(pull["repo_id"].integer(), head_sha(pull)) + issue_key(pull) : "";
}

std::string by_head_ref(const Value& pull) {
  return branch_prefix(pull["repo_id"].integer(), pull["head"]["ref"].text()) + issue_key(pull);
}

Value end_at(const Value& repository, std::string_view branch) {
  return Value::object({{"ref", branch},
                        {"label", fmt::format("{}:{}", repository["owner"].text(), branch)},
                        {"repo", repository["full_name"]},
                        {"repo_id", repository["id"]}});
}

std::string tip_of(const World& world, const Value& end) {
  return read_ref(world, end["repo_id"].integer(), branch_ref(end["ref"].text()));
}

Refusal objection(const std::string& message) { return validation_failed("PullRequest", "", "custom", message); }

/// Refuses two ends between which no pull request can be open, other than the one with this number.
void check_ends(const World& world, const Code& code, const Value& head, const Value& base, const Value& number) {
  const std::string ours = tip_of(world, base);
  const std::string theirs = tip_of(world, head);
  if (ours.empty()) throw validation_failed("PullRequest", "base", "invalid");
  if (theirs.empty()) throw validation_failed("PullRequest", "head", "invalid");
  for (const Value& other : open_pulls_at(world, "head", head["repo_id"].integer(), head["ref"].text())) {
    if (other["repo_id"] == base["repo_id"] && other["base"]["ref"] == base["ref"] && other["number"] != number) {
      throw objection(fmt::format("A pull request already exists for {}.", head["label"].text()));
    }
  }
  const std::string_view name = head["repo_id"] == base["repo_id"] ? "ref" : "label";
  const std::string common = git::merge_base(code.objects, ours, theirs);
  if (common.empty()) {
    throw objection(
        fmt::format("The {} branch has no history in common with {}", head[name].text(), base[name].text()));
  }
  if (common == theirs)
    throw objection(fmt::format("No commits between {} and {}", base[name].text(), head[name].text()));
}

/// What the two ends decide of a pull request's record.
Value compare_ends(Transaction& tx, Code& code, const Value& head, const Value& base) {
  const std::string ours = tip_of(tx.world(), base);
  const std::string theirs = tip_of(tx.world(), head);
  const std::vector<std::string> bases = git::merge_bases(code.objects, ours, theirs);
  const std::string common = bases.empty() ? "" : bases.front();
  // A single merge base spares further walks through all that the base has gained.
  const bool is_single = bases.size() == 1;
  const std::vector<git::FileChange> changes = file_changes(code, common, theirs);
  std::set<std::string> paths;
  for (const git::FileChange& change : changes) paths.insert({change.old_path, change.path});
  Value trial;
  git::Objects& objects = code.objects;
  if (const auto tree =
          is_single ? git::merge_trees(objects, objects.tree_of(common), objects.tree_of(ours), objects.tree_of(theirs))
                    : git::merge_commits(objects, ours, theirs)) {
    const Value github = git::signature("GitHub", "noreply@github.com", unix_seconds(tx.now()));
    trial = code.objects.write_commit(
        {*tree, {ours, theirs}, github, github, fmt::format("Merge {} into {}", theirs, ours), {}});
  }
  return show_stats(code, changes)
      .without("total")
      .with(Value::object({{"head", head.with("sha", theirs)},
                           {"base", base.with("sha", ours)},
                           {"merge_base", common},
                           {"mergeable", !trial.is_null()},
                           {"merge_commit_sha", trial},
                           {"commits", git::commits_between(objects, is_single ? common : ours, theirs).size()},
                           {"changed_files", changes.size()},
                           {"paths", Value::list({paths.begin(), paths.end()})}}));
}

void set_pull_refs(Transaction& tx, Code& code, const Value& pull) {
  const std::string prefix = fmt::format("refs/pull/{}/", pull["number"].integer());
  set_ref(tx, code, prefix + "head", head_sha(pull), Authorship::derived);
  set_ref(tx, code, prefix + "merge", pull["merge_commit_sha"].text(), Authorship::derived);
}

}  // namespace

const Collection& pull_requests() {
  static const Collection collection = [] {
    std::vector<expr::Field> end = {{"repo", repo_name_shape()}, {"repo_id", Shape::integer()}};
    declare(end, Shape::string(), {"ref", "sha", "label"});
    std::vector<expr::Field> fields = issue_fields();
    declare(fields, Shape::record("a pull request's branch", end), {"head", "base"});
    declare(fields, Shape::integer(), {"pull_id", "commits", "additions", "deletions", "changed_files"});
    declare(fields, Shape::boolean(), {"draft", "merged", "mergeable", "maintainer_can_modify"});
    declare(fields, Shape::string(), {"merge_base", "merge_commit_sha", "merge_method"});
    declare(fields, Shape::timestamp(), {"merged_at"});
    declare(fields, login_shape(), {"merged_by", "last_pusher"});
    declare(fields, Shape::list(login_shape()), {"requested_reviewers"});
    declare(fields, Shape::list(Shape::string()), {"requested_teams", "paths"});
    const auto by_state = [](const Value& pull) {
      return state_prefix(pull["repo_id"].integer(), pull["state"].text()) + id_key(pull["number"].integer());
    };
    return Collection{.name = "github.pull_requests",
                      .fields = std::move(fields),
                      .indexes = {{"state", by_state},
                                  index_of_open("head"),
                                  index_of_open("base"),
                                  {"head_sha", by_head_sha},
                                  {"head_ref", by_head_ref}},
                      .headline = {"repo", "number", "title"}};
  }();
  return collection;
}

PullVisit visit_pull(const Context& context) {
  require_raw_bodies(context);
  Code code = find_code(context);
  Value pull = context.tx.find(pull_requests(), issue_key(code.id(), context.args["pull_number"].integer()));
  if (pull.is_null()) throw not_found();
  return {std::move(code), std::move(pull), login_of(context)};
}

PullVisit visit_pull_to_change(const Context& context) {
  PullVisit visit = visit_pull(context);
  require_unarchived(visit.code.repository);
  return visit;
}

void require_author_or_writer(const Context& context, const PullVisit& visit) {
  if (visit.pull["user"] != visit.login) require_role(context, visit.code.repository, Role::write);
}

std::string pull_prefix(const Value& record) { return issue_key(record); }

Value pull_of(const World& world, const Value& record) { return world.find(pull_requests(), issue_key(record)); }

std::vector<Value> open_pulls_at(const World& world, std::string_view side, std::int64_t repo_id,
                                 std::string_view branch) {
  return records_under(world.index(pull_requests(), side), branch_prefix(repo_id, branch));
}

std::vector<Value> commits_of(const Code& code, const Value& pull) {
  // The walk from the merge base is short, and finds too many only if there are other merge bases.
  std::vector<Value> found = git::commits_between(code.objects, pull["merge_base"].text(), head_sha(pull));
  if (pull["commits"] == found.size()) return found;
  return git::commits_between(code.objects, pull["base"]["sha"].text(), head_sha(pull));
}

Value open_pull(Transaction& tx, Code& code, std::string_view author, const Value& head_repository,
                std::string_view head, std::string_view base, const Value& fields) {
  const Value from = end_at(head_repository, head);
  const Value into = end_at(code.repository, base);
  check_ends(tx.world(), code, from, into, {});
  const Value blank = Value::object({{"pull_id", next_id(tx, "pull")},
                                     {"draft", false},
                                     {"merged", false},
                                     {"maintainer_can_modify", from["repo_id"] != into["repo_id"]},
                                     {"last_pusher", author},
                                     {"requested_reviewers", Value::list()},
                                     {"requested_teams", Value::list()}});
  Value pull = open_issue(tx, code.repository, author, blank.with(fields).with(compare_ends(tx, code, from, into)));
  set_pull_refs(tx, code, pull);
  for (const Value& commit : commits_of(code, pull)) {
    // A fork's commits become readable here, which may be a more public place.
    record_commit(tx, code, commit["id"].text(), author, Authorship::echoed);
    add_event(tx, pull, author, "committed", show_git_commit(code, commit));
  }
  return pull;
}

Value measure(Transaction& tx, Code& code, const Value& pull) {
  Value measured = pull.with(compare_ends(tx, code, pull["head"], pull["base"]));
  set_pull_refs(tx, code, measured);
  return measured;
}

Value change_base(Transaction& tx, Code& code, const Value& pull, std::string_view base) {
  const Value into = end_at(code.repository, base);
  check_ends(tx.world(), code, pull["head"], into, pull["number"]);
  return save_issue(tx, measure(tx, code, pull.with("base", into)));
}

Value prepare_reopening(Transaction& tx, const Value& pull) {
  const auto refuse = [](const std::string& why) {
    return validation_failed("PullRequest", "state", "custom", "state cannot be changed. " + why);
  };
  if (pull["merged"].is_true()) throw refuse("The pull request has been merged.");
  for (const char* side : {"head", "base"}) {
    if (tip_of(tx.world(), pull[side]).empty())
      throw refuse(fmt::format("The {} branch has been deleted.", pull[side]["ref"].text()));
  }
  Code code(tx.world(), repository_of(tx.world(), pull));
  if (!git::is_ancestor(code.objects, head_sha(pull), tip_of(tx.world(), pull["head"]))) {
    throw refuse(fmt::format("The {} branch was force-pushed or recreated.", pull["head"]["ref"].text()));
  }
  check_ends(tx.world(), code, pull["head"], pull["base"], pull["number"]);
  return measure(tx, code, pull);
}

Value mark_merged(Transaction& tx, const Code& code, const Value& pull, std::string_view actor,
                  std::string_view commit) {
  const Value merged = pull.with(Value::object(
      {{"merged", true}, {"merged_at", timestamp(tx.now())}, {"merged_by", actor}, {"merge_commit_sha", commit}}));
  add_event(tx, merged, actor, "merged", Value::object({{"commit_id", commit}}));
  Value closed = close_issue(tx, merged, actor);
  if (pull["base"]["ref"] == code.default_branch())
    close_fixed_issues(tx, code.repository, actor, pull["body"].text(), commit);
  return closed;
}

}  // namespace sandlot::github
