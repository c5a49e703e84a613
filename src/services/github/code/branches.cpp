#include <fmt/core.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "services/github/code/endpoints.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/code/push.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/pulls/follow.hpp"

namespace sandlot::github {
namespace {

Value show_head(const Code& code, const Value& name, const std::string& sha) {
  const Value commit = Value::object({{"sha", sha}, {"url", repo_url(code.repository, "/commits/" + sha)}});
  return Value::object({{"name", name}, {"commit", commit}});
}

/// With the summary of its protection that any reader may see.
Value show_listed_branch(const World& world, const Code& code, const Value& branch) {
  const std::string_view name = branch["name"].text();
  const Value rule = find_protection(world, code.id(), name);
  const Value required =
      rule.is_null() ? Value() : show_protection(world, code.repository, rule)["required_status_checks"];
  const bool is_off = required.is_null();
  const Value checks = Value::object({{"enforcement_level", is_off                             ? "off"
                                                            : rule["enforce_admins"].is_true() ? "everyone"
                                                                                               : "non_admins"},
                                      {"contexts", is_off ? Value::list() : required["contexts"]},
                                      {"checks", is_off ? Value::list() : required["checks"]}});
  return show_head(code, name, branch["sha"].string())
      .with(Value::object(
          {{"protected", !rule.is_null()},
           {"protection", Value::object({{"enabled", !rule.is_null()}, {"required_status_checks", checks}})},
           {"protection_url", repo_url(code.repository, fmt::format("/branches/{}/protection", escape_path(name)))}}));
}

Value find_branch(const World& world, const Code& code, std::string_view name) {
  Value branch = world.find(branches(), key_in(code.id(), branch_ref(name)));
  if (branch.is_null()) throw not_found("Branch not found");
  return branch;
}

Value show_branch(const World& world, const Code& code, std::string_view name) {
  const Value branch = find_branch(world, code, name);
  const Value links = Value::object({{"self", repo_url(code.repository, "/branches/" + escape_path(name))},
                                     {"html", repo_html_url(code.repository, "/tree/" + escape_path(name))}});
  return show_listed_branch(world, code, branch)
      .with("commit", show_commit(world, code, code.objects.find(branch["sha"].text())))
      .with("_links", links);
}

Reply list_branches(Context& context) {
  const World& world = context.tx.world();
  const Code code = find_code(context);
  const Value& is_protected = context.args["protected"];
  PageQuery query{.keys = KeyRange::starting_with(key_in(code.id()))};
  std::optional<std::size_t> total = kept_count(world, code.id(), "branches");
  if (!is_protected.is_null()) {
    total.reset();
    query.wanted = [&](const Value& branch) {
      return find_protection(world, code.id(), branch["name"].text()).is_null() != is_protected.is_true();
    };
  }
  return paged(context, world.records(branches()), query, total,
               [&](const Value& branch) { return show_listed_branch(world, code, branch); });
}

Reply get_branch(Context& context) {
  return show_branch(context.tx.world(), find_code(context), context.args["branch"].text());
}

Reply list_branches_at(Context& context) {
  const World& world = context.tx.world();
  const Code code = find_code(context);
  require_commits(world, code);
  const std::string sha = resolve_commit(world, code, context.args["commit_sha"].text());
  if (sha.empty()) throw refusal(422, "No commit found for SHA: " + context.args["commit_sha"].string());
  std::vector<Value> found;
  for (const Value& branch : records_under(world.index(branches(), "sha"), key_in(code.id(), sha))) {
    const bool is_protected = !find_protection(world, code.id(), branch["name"].text()).is_null();
    found.push_back(show_head(code, branch["name"], sha).with("protected", is_protected));
  }
  return Value::list(std::move(found));
}

Reply list_tags(Context& context) {
  const World& world = context.tx.world();
  const Code code = find_code(context);
  const PageQuery query{.keys = KeyRange::starting_with(key_in(code.id())), .order = PageQuery::Order::descending};
  return paged(context, world.records(tags()), query, kept_count(world, code.id(), "tags"), [&](const Value& tag) {
    const std::string ref = escape_path(tag["ref"].text());
    return show_head(code, tag["name"], code.objects.peel(tag["sha"].text())["id"].string())
        .with(Value::object({{"zipball_url", repo_url(code.repository, "/zipball/" + ref)},
                             {"tarball_url", repo_url(code.repository, "/tarball/" + ref)},
                             {"node_id", node_id("REF", ref)}}));
  });
}

Reply rename_branch(Context& context) {
  Transaction& tx = context.tx;
  Code code = find_code_to_change(context);
  const std::string_view old_name = context.args["branch"].text();
  const std::string_view new_name = context.args["new_name"].text();
  const std::string sha = find_branch(tx.world(), code, old_name)["sha"].string();
  const Value rule = find_protection(tx.world(), code.id(), old_name);
  const bool is_default = old_name == code.default_branch();
  if (is_default || !rule.is_null() || !find_protection(tx.world(), code.id(), new_name).is_null()) {
    require_role(context, code.repository, Role::admin);
    require_permission(context.actor, {"administration:write"});
  }
  if (!read_ref(tx.world(), code.id(), branch_ref(new_name)).empty()) throw refusal(422, "New branch already exists");
  if (!is_free_ref_name(tx.world(), code.id(), branch_ref(new_name))) throw refusal(422, "New branch name is invalid");

  const std::string login = login_of(context);
  apply_push(tx, code, login, {branch_ref(new_name), sha, Via::rename, {}});
  retarget_pulls(tx, code.repository, login, old_name, new_name);
  apply_push(tx, code, login, {branch_ref(old_name), {}, Via::rename, {}});
  if (!rule.is_null()) {
    tx.erase(branch_protections(), key_in(code.id(), old_name));
    tx.put(branch_protections(), key_in(code.id(), new_name), rule.with("branch", new_name));
  }
  if (is_default) {
    tx.put(repositories(), id_key(code.id()), repository_by_id(tx.world(), code.id()).with("default_branch", new_name));
  }
  return rest::reply(201, show_branch(tx.world(), code, new_name));
}

Reply merge(Context& context) {
  Code code = find_code_to_change(context);
  const std::string_view base = context.args["base"].text();
  const std::string_view head = context.args["head"].text();
  const std::string ours = read_ref(context.tx.world(), code.id(), branch_ref(base));
  const std::string theirs = resolve_commit(context.tx.world(), code, head);
  if (ours.empty()) throw not_found("Base does not exist");
  if (theirs.empty()) throw not_found("Head does not exist");
  if (git::is_ancestor(code.objects, theirs, ours)) return rest::no_content();
  std::string message = context.args["commit_message"].string();
  if (message.empty()) message = fmt::format("Merge {} into {}", head, base);
  const auto sha = make_merge_commit(context, code, ours, theirs, std::move(message));
  if (!sha) throw refusal(409, "Merge conflict");
  push(context, code, {branch_ref(base), *sha, Via::merge, {}});
  return rest::reply(201, show_commit(context.tx.world(), code, code.objects.find(*sha)));
}

Reply merge_upstream(Context& context) {
  const World world = context.tx.world();
  Code code = find_code_to_change(context);
  const std::string_view branch = context.args["branch"].text();
  const std::string ours = find_branch(world, code, branch)["sha"].string();
  const Value parent = repository_by_id(world, code.repository["parent_id"].integer());
  if (parent.is_null() || role_of(world, parent, login_of(context)) == Role::none) {
    throw refusal(422, "This repository is not a fork");
  }
  const bool has_namesake = !read_ref(world, parent["id"].integer(), branch_ref(branch)).empty();
  const std::string_view source = has_namesake ? branch : parent["default_branch"].text();
  const std::string theirs = read_ref(world, parent["id"].integer(), branch_ref(source));
  const std::string label = fmt::format("{}:{}", parent["owner"].text(), source);
  const auto outcome = [&](std::string_view type, std::string_view words) {
    return Value::object(
        {{"message", fmt::format("{} {}.", words, label)}, {"merge_type", type}, {"base_branch", label}});
  };
  if (theirs.empty() || git::is_ancestor(code.objects, theirs, ours)) {
    return outcome("none", "This branch is not behind the upstream");
  }
  if (git::is_ancestor(code.objects, ours, theirs)) {
    push(context, code, {branch_ref(branch), theirs, Via::merge, {}});
    return outcome("fast-forward", "Successfully fetched and fast-forwarded from upstream");
  }
  const auto sha =
      make_merge_commit(context, code, ours, theirs, fmt::format("Merge branch '{}' into {}", label, branch));
  if (!sha) throw refusal(409, "There are merge conflicts");
  push(context, code, {branch_ref(branch), *sha, Via::merge, {}});
  return outcome("merge", "Successfully fetched and merged from upstream");
}

}  // namespace

std::vector<rest::Endpoint> branch_endpoints() {
  using namespace rest::input;
  return {
      {.name = "repos/list-branches",
       .route = "GET /repos/{owner}/{repo}/branches",
       .summary = "Lists branches by name.",
       .query = with_paging({flag("protected")}),
       .scopes = {"contents:read"},
       .handle = list_branches},
      {.name = "repos/get-branch",
       .route = "GET /repos/{owner}/{repo}/branches/{+branch}",
       .summary = "Reads a branch, with its last commit.",
       .scopes = {"contents:read"},
       .gaps = "A renamed branch's old name does not redirect.",
       .handle = get_branch},
      {.name = "repos/list-branches-for-head-commit",
       .route = "GET /repos/{owner}/{repo}/commits/{commit_sha}/branches-where-head",
       .summary = "Lists the branches whose last commit this is.",
       .scopes = {"contents:read"},
       .handle = list_branches_at},
      {.name = "repos/list-tags",
       .route = "GET /repos/{owner}/{repo}/tags",
       .summary = "Lists tags, from the last name to the first.",
       .query = with_paging(),
       .scopes = {"metadata:read"},
       .handle = list_tags},
      {.name = "repos/rename-branch",
       .route = "POST /repos/{owner}/{repo}/branches/{+branch}/rename",
       .summary = "Renames a branch. Pull requests into it follow, and those from it close.",
       .body = {text("new_name").required()},
       .scopes = {"contents:write"},
       .destroys = true,
       .handle = rename_branch},
      {.name = "repos/merge",
       .route = "POST /repos/{owner}/{repo}/merges",
       .summary = "Merges a branch or a commit into a branch, without a pull request.",
       .body = {text("base").required(), text("head").required(), text("commit_message")},
       .scopes = {"contents:write"},
       .handle = merge},
      {.name = "repos/merge-upstream",
       .route = "POST /repos/{owner}/{repo}/merge-upstream",
       .summary = "Brings a fork's branch up to date with the repository that it was forked from.",
       .body = {text("branch").required()},
       .scopes = {"contents:write"},
       .handle = merge_upstream},
  };
}

}  // namespace sandlot::github
