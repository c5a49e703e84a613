#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/repos/repos.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

Refusal bad_setting(std::string_view field, std::string_view message) {
  return validation_failed("Repository", field, "custom", message);
}

void check_changes(const Context& context, const Value& before, const Value& after) {
  const World& world = context.tx.world();
  if (after["archived"].is_true()) require_unarchived(before);
  if (after["private"] != before["private"] && before["fork"].is_true()) {
    throw bad_setting("visibility", "The visibility of a fork can't be changed");
  }
  const std::string_view branch = after["default_branch"].text();
  if (before["default_branch"] != branch && branch_head(world, before, branch).empty()) {
    throw validation_failed("Repository", "default_branch", "invalid",
                            fmt::format("The branch {} was not found. Please push that ref first or create it via the "
                                        "Git Data API.",
                                        branch));
  }
}

void announce_changes(Context& context, const Value& before, const Value& after) {
  const auto send = [&](std::string_view action, const Value& changes) {
    announce(context.tx, after, login_of(context), fmt::format("repository.{}", action),
             compact({{"changes", changes}}));
  };
  const auto earlier = [&](std::initializer_list<const char*> fields) {
    std::vector<Member> changed;
    for (const char* field : fields) {
      if (before[field] != after[field]) changed.push_back({field, Value::object({{"from", before[field]}})});
    }
    return Value::object(std::move(changed));
  };
  if (before["name"] != after["name"]) send("renamed", Value::object({{"repository", earlier({"name"})}}));
  if (const Value edits = earlier({"description", "homepage", "default_branch", "topics"}); edits.size() > 0)
    send("edited", edits);
  if (before["private"] != after["private"]) send(after["private"].is_true() ? "privatized" : "publicized", {});
  if (before["archived"] != after["archived"]) send(after["archived"].is_true() ? "archived" : "unarchived", {});
}

Reply get(Context& context) { return show_full_repository(context, find_repo(context)); }

Reply update(Context& context) {
  const Value before = find_repo(context, Role::maintain);
  std::vector<Member> changes{{"updated_at", timestamp(context.tx.now())}};
  copy_members(changes, context.args,
               {"default_branch", "archived", "allow_forking", "allow_update_branch", "web_commit_signoff_required"});
  Value after = settings_from(context, before).with(Value::object(std::move(changes)));
  if (context.args["has_pull_requests"] == false) throw unsupported("turning pull requests off");
  if (context.args["pull_request_creation_policy"] == "collaborators_only")
    throw unsupported("limits on who opens pull requests");
  const Value name = context.args["name"].is_null() ? before["name"] : context.args["name"];
  const auto differs = [&](const char* field) { return after[field] != before[field]; };
  if (name != before["name"] ||
      std::ranges::any_of(std::array{"private", "archived", "default_branch", "allow_forking", "is_template"},
                          differs)) {
    require_role(context, before, Role::admin);
  }
  check_changes(context, before, after);
  const std::string_view owner = before["owner"].text();
  after = move_repository(context.tx, after, owner, free_name(context.tx.world(), owner, name.text(), before["id"]));
  announce_changes(context, before, after);
  return show_full_repository(context, after);
}

Reply get_topics(Context& context) {
  const Value repository = find_repo(context);
  Reply reply = paged(context, repository["topics"].items(), [](const Value& topic) { return topic; });
  reply.body = Value::object({{"names", reply.body}});
  return reply;
}

bool is_topic(std::string_view name) {
  const auto fits = [](char c) { return is_ascii_lower(c) || is_ascii_digit(c) || c == '-'; };
  return !name.empty() && name.size() <= 50 && name.front() != '-' && std::ranges::all_of(name, fits);
}

Reply replace_topics(Context& context) {
  const Value repository = find_repo_to_change(context, Role::maintain);
  const Value& names = context.args["names"];
  if (names.size() > 20) throw bad_setting("topics", "A repository cannot have more than 20 topics.");
  Value topics = Value::list();
  for (const Value& given : names.items()) {
    const std::string name = to_lower(given.text());
    if (!is_topic(name)) {
      throw bad_setting("topics",
                        "Topics must start with a lowercase letter or number, consist of 50 characters or less, and "
                        "can include hyphens.");
    }
    if (!topics.contains(name)) topics = topics.appended(name);
  }
  announce_changes(context, repository, save_repository(context.tx, repository.with("topics", topics)));
  return Value::object({{"names", topics}});
}

}  // namespace

Value show_repository_to(const Context& context, const Value& repository) {
  Value shown = show_repository(context.tx.world(), repository);
  return context.actor.handle.empty() ? shown
                                      : shown.with("permissions", show_permissions(role_of(context, repository)));
}

Value show_full_repository(const Context& context, const Value& repository) {
  const World& world = context.tx.world();
  const std::int64_t root = (repository["source_id"].is_null() ? repository["id"] : repository["source_id"]).integer();
  std::vector<Member> members{{"subscribers_count", 0}, {"network_count", kept_count(world, root, "forks")}};
  if (!find_organization(world, repository["owner"].text()).is_null()) {
    members.push_back({"organization", show_user(world, repository["owner"].text())});
  }
  for (const char* relation : {"parent", "source"}) {
    const Value other = repository_by_id(world, repository[fmt::format("{}_id", relation)].integer());
    if (role_of(context, other) > Role::none) members.push_back({relation, show_repository(world, other)});
  }
  return show_repository_to(context, repository).with(Value::object(std::move(members)));
}

std::vector<rest::Input> with_settings(std::vector<rest::Input> others) {
  others.insert(others.end(), {text("description").nullable(), text("homepage").nullable(),
                               text("visibility").one_of("public private"),
                               text("squash_merge_commit_title").one_of("PR_TITLE COMMIT_OR_PR_TITLE"),
                               text("squash_merge_commit_message").one_of("PR_BODY COMMIT_MESSAGES BLANK"),
                               text("merge_commit_title").one_of("PR_TITLE MERGE_MESSAGE"),
                               text("merge_commit_message").one_of("PR_BODY PR_TITLE BLANK")});
  for (const char* name : {"private", "has_issues", "has_projects", "has_wiki", "has_downloads", "has_discussions",
                           "is_template", "allow_squash_merge", "allow_merge_commit", "allow_rebase_merge",
                           "allow_auto_merge", "delete_branch_on_merge", "use_squash_pr_title_as_default"}) {
    others.push_back(flag(name));
  }
  return others;
}

Value settings_from(const Context& context, const Value& before) {
  std::vector<Member> given;
  for (const rest::Input& input : with_settings({})) {
    if (const Value* value = context.args.find(input.name)) given.push_back({input.name, *value});
  }
  if (context.args["visibility"].is_string()) given.push_back({"private", context.args["visibility"] == "private"});
  Value after = before.with(Value::object(std::move(given)));
  if (utf8::length(after["description"].text()) > 350) {
    throw bad_setting("description", "description cannot be more than 350 characters");
  }
  if (after["allow_squash_merge"] == false && after["allow_merge_commit"] == false &&
      after["allow_rebase_merge"] == false) {
    throw validation_failed("Repository", "merge_commit_allowed", "invalid",
                            "Sorry, you need to allow at least one merge strategy. (no_merge_method)");
  }
  return after;
}

std::string free_name(const World& world, std::string_view owner, std::string_view asked, const Value& own_id) {
  std::string name;
  bool is_in_gap = false;
  for (const char c : trim(asked)) {
    const bool fits = c == '.' || is_repository_name({&c, 1});
    if (fits || !is_in_gap) name += fits ? c : '-';
    is_in_gap = !fits;
  }
  if (name.ends_with(".git")) name.resize(name.size() - 4);
  if (name.empty()) throw validation_failed("Repository", "name", "missing_field");
  if (name.size() > 100) throw bad_setting("name", "name is too long (maximum is 100 characters)");
  if (!is_repository_name(name)) throw bad_setting("name", "name is reserved");
  const Value other = find_by(world, repositories(), "name", to_lower(fmt::format("{}/{}", owner, name)));
  if (!other.is_null() && other["id"] != own_id) throw bad_setting("name", "name already exists on this account");
  return name;
}

Value move_repository(Transaction& tx, const Value& repository, std::string_view owner, std::string_view name) {
  Value moved = save_repository(tx, repository.with("owner", owner).with("name", name));
  if (moved["full_name"] != repository["full_name"]) {
    tx.put(bookkeeping(), former_name_key(repository["full_name"].text()), repository["id"], Authorship::derived);
  }
  return moved;
}

std::vector<rest::Endpoint> repository_endpoints() {
  return {
      {.name = "repos/get",
       .route = "GET /repos/{owner}/{repo}",
       .summary = "Gets a repository.",
       .scopes = {"metadata:read"},
       .gaps = "A former name is answered as the present one is, and not with a redirect.",
       .handle = get},
      {.name = "repos/update",
       .route = "PATCH /repos/{owner}/{repo}",
       .summary = "Changes a repository's name, visibility or settings, or archives it.",
       .body =
           with_settings({text("name"), text("default_branch"), flag("archived"), flag("allow_forking"),
                          flag("allow_update_branch"), flag("web_commit_signoff_required"), flag("has_pull_requests"),
                          text("pull_request_creation_policy").one_of("all collaborators_only"),
                          object("security_and_analysis").unsupported()}),
       .scopes = {"administration:write"},
       .destroys = true,
       .handle = update},
      {.name = "repos/get-all-topics",
       .route = "GET /repos/{owner}/{repo}/topics",
       .summary = "Lists a repository's topics.",
       .query = with_paging(),
       .scopes = {"metadata:read"},
       .handle = get_topics},
      {.name = "repos/replace-all-topics",
       .route = "PUT /repos/{owner}/{repo}/topics",
       .summary = "Replaces a repository's topics.",
       .body = {texts("names").required()},
       .scopes = {"administration:write"},
       .destroys = true,
       .handle = replace_topics},
  };
}

}  // namespace sandlot::github
