#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/github/ci/shared.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

Value show_brief(const World& world, const Value& repository, const Value& status) {
  std::vector<Member> members{{"url", repo_url(repository, "/statuses/" + status["sha"].string())},
                              {"avatar_url", show_user(world, status["creator"].text())["avatar_url"]},
                              {"node_id", node_id("SC", status["id"].integer())}};
  for (const char* name : {"id", "state", "description", "target_url", "context", "created_at", "updated_at"}) {
    members.push_back({name, status[name]});
  }
  return Value::object(std::move(members));
}

Value show_status(const World& world, const Value& repository, const Value& status) {
  return show_brief(world, repository, status).with("creator", show_user(world, status["creator"].text()));
}

Value event_of(const World& world, const Value& repository, const Value& status) {
  const Code code(world, repository);
  const Value commit = show_commit(world, code, code.objects.find(status["sha"].text()));
  std::vector<Value> heads;
  const PageQuery at_commit{.keys = KeyRange::starting_with(key_in(code.id(), status["sha"].text())), .limit = 10};
  for (const Value& branch : read_page(world.index(branches(), "sha"), at_commit).records) {
    const Value tip = Value::object({{"sha", status["sha"]}, {"url", commit["url"]}});
    heads.push_back(Value::object({{"name", branch_in(branch["ref"].text())}, {"commit", tip}}));
  }
  const Value more = Value::object({{"sha", status["sha"]},
                                    {"name", repository["full_name"]},
                                    {"commit", commit},
                                    {"branches", Value::list(std::move(heads))}});
  return show_brief(world, repository, status).without("url").without("node_id").with(more);
}

std::string commit_or_404(const Context& context, const Value& repository) {
  std::string sha = resolve_commit(context.tx.world(), repository, context.args["ref"].text());
  if (sha.empty()) throw not_found("Ref not found");
  return sha;
}

void check_limits(const Context& context, const Value& repository, std::string_view sha, std::string_view name) {
  const auto refuse = [](const char* field, const char* message) {
    throw validation_failed("Status", field, "custom", message);
  };
  if (utf8::length(context.args["description"].text()) > 140)
    refuse("description", "description is too long (maximum is 140 characters)");
  if (utf8::length(name) > 255) refuse("context", "context is too long (maximum is 255 characters)");
  const std::string_view target = context.args["target_url"].text();
  if (!target.empty() && !target.starts_with("http://") && !target.starts_with("https://")) {
    refuse("target_url", "target_url must use http(s) scheme");
  }
  const auto is_same = [&](const Value& each) { return equals_ignoring_case(each["context"].text(), name); };
  if (std::ranges::count_if(on_commit(context.tx.world(), statuses(), repository["id"].integer(), sha), is_same) >=
      1000) {
    refuse("", "This SHA and context has reached the maximum number of statuses.");
  }
}

Reply create(Context& context) {
  Transaction& tx = context.tx;
  const Value repository = find_repo_to_change(context, Role::write);
  const std::string sha = commit_in(context, repository, "sha");
  if (!equals_ignoring_case(sha, context.args["sha"].text())) {
    throw validation_failed("Status", "sha", "custom", "sha must be a 40 character SHA1");
  }
  const std::string_view name = text_or(context.args["context"], "default");
  check_limits(context, repository, sha, name);
  const Value status = add_status(tx, repository, sha, login_of(context), context.args.with("context", name));
  announce(tx, repository, login_of(context), "status", event_of(tx.world(), repository, status));
  return rest::reply(201, show_status(tx.world(), repository, status));
}

Reply list_for_ref(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  auto all = on_commit(world, statuses(), repository["id"].integer(), commit_or_404(context, repository));
  std::ranges::reverse(all);
  return paged(context, all, [&](const Value& each) { return show_status(world, repository, each); });
}

/// Check runs have no part in it, so a commit that has only those is "pending".
Reply get_combined(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  const std::string sha = commit_or_404(context, repository);
  const auto latest = latest_by(on_commit(world, statuses(), repository["id"].integer(), sha), "context");
  const auto any_is = [&](std::string_view states) {
    return std::ranges::any_of(latest, [&](const Value& each) { return is_listed(each["state"].text(), states); });
  };
  const char* state = any_is("error failure") ? "failure" : latest.empty() || any_is("pending") ? "pending" : "success";
  Reply reply =
      paged(context, latest, [&](const Value& each) { return show_brief(world, repository, each); }, "statuses");
  const std::string url = repo_url(repository, "/commits/" + sha);
  reply.body = Value::object({{"state", state}, {"sha", sha}, {"commit_url", url}, {"url", url + "/status"}})
                   .with(reply.body)
                   .with("repository", show_repository(world, repository));
  return reply;
}

}  // namespace

Value add_status(Transaction& tx, const Value& repository, std::string_view sha, std::string_view creator,
                 const Value& fields) {
  std::vector<Member> members{
      {"sha", sha},
      {"creator", creator},
      {"all_text", all_text_of({fields["context"], fields["description"], fields["target_url"]})}};
  copy_members(members, fields, {"state", "context", "description", "target_url"});
  return save(tx, statuses(), fresh_record(tx, repository, "status", tx.now()).with(Value::object(std::move(members))));
}

std::vector<rest::Endpoint> status_endpoints() {
  return {
      {.name = "repos/create-commit-status",
       .route = "POST /repos/{owner}/{repo}/statuses/{+sha}",
       .summary = "Sets the state of one context on a commit.",
       .body = {text("state").one_of("error failure pending success").required(), text("target_url").nullable(),
                text("description").nullable(), text("context")},
       .scopes = {"statuses:write"},
       .handle = create},
      {.name = "repos/list-commit-statuses-for-ref",
       .route = "GET /repos/{owner}/{repo}/commits/{+ref}/statuses",
       .summary = "Lists every status that a commit has had, the newest first.",
       .query = with_paging(),
       .scopes = {"statuses:read"},
       .handle = list_for_ref},
      {.name = "repos/statuses_url",
       .route = "GET /repos/{owner}/{repo}/statuses/{+ref}",
       .summary = "The older address of a commit's statuses, which GitHub's description leaves out.",
       .query = with_paging(),
       .scopes = {"statuses:read"},
       .is_auxiliary = true,
       .handle = list_for_ref},
      {.name = "repos/get-combined-status-for-ref",
       .route = "GET /repos/{owner}/{repo}/commits/{+ref}/status",
       .summary = "Gets the latest status of each context on a commit, and their sum. It leaves out check runs.",
       .query = with_paging(),
       .scopes = {"statuses:read"},
       .handle = get_combined},
  };
}

}  // namespace sandlot::github
