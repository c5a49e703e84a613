#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/ci/ci.hpp"
#include "services/github/code/forks.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/git/descendants.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/pulls/pulls.hpp"
#include "services/github/pulls/reviews.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

constexpr std::size_t max_listed_commits = 250;
constexpr std::size_t max_listed_files = 3000;
constexpr std::int64_t max_files_in_diff = 300;
constexpr std::int64_t max_lines_in_diff = 20'000;
constexpr std::chrono::days month(30);

/// Without "refs/heads/", which GitHub lets pass.
std::string_view plain_branch(std::string_view name) { return branch_in(name).empty() ? name : branch_in(name); }

Value find_head_repository(const Context& context, const Code& code) {
  const std::vector<std::string_view> parts = split(context.args["head"].text(), ':');
  const std::vector<std::string_view> named = split(context.args["head_repo"].text(), '/');
  std::string_view owner = code.repository["owner"].text();
  if (named.size() > 1) owner = named.front();
  if (parts.size() > 1) owner = parts.front();
  Value repository = find_in_network(context, code.repository, owner, parts.size() > 2 ? parts[1] : named.back());
  if (repository.is_null()) throw validation_failed("PullRequest", "head", "invalid");
  const bool is_insider = is_member(context.tx.world(), repository["owner"].text(), login_of(context));
  if (role_of(context, repository) < Role::write && !is_insider) {
    throw validation_failed("PullRequest", "", "custom", "must be a collaborator");
  }
  return repository;
}

Reply create(Context& context) {
  require_raw_bodies(context);
  const Value& args = context.args;
  Code code(context.tx.world(), find_repo_to_change(context, Role::read));
  const Value source = find_head_repository(context, code);
  std::vector<Member> fields = {{"title", args["title"]},
                                {"body", only_if(!args["body"].text().empty(), args["body"])}};
  copy_members(fields, args, {"draft"});
  if (source["id"] != code.id()) copy_members(fields, args, {"maintainer_can_modify"});
  const std::string login = login_of(context);
  Value pull = open_pull(context.tx, code, login, source, plain_branch(split(args["head"].text(), ':').back()),
                         plain_branch(args["base"].text()), compact(std::move(fields)));
  announce_about(context.tx, pull, login, "pull_request.opened");
  start_workflows(context.tx, pull, login);
  pull = request_code_owners(context.tx, code, pull);
  // GitHub works these out after it has answered.
  const Value not_yet = Value::object(
      {{"mergeable", nullptr}, {"rebaseable", nullptr}, {"mergeable_state", "unknown"}, {"merge_commit_sha", nullptr}});
  return rest::reply(201, show_pull(context.tx.world(), pull).with(not_yet));
}

void require_small_diff(const Value& pull) {
  const bool has_many_files = pull["changed_files"].integer() > max_files_in_diff;
  if (!has_many_files && pull["additions"].integer() + pull["deletions"].integer() <= max_lines_in_diff) return;
  const Value error = Value::object({{"resource", "PullRequest"}, {"field", "diff"}, {"code", "too_large"}});
  throw refusal(406,
                fmt::format("Sorry, the diff exceeded the maximum number of {} ({})",
                            has_many_files ? "files" : "lines", has_many_files ? max_files_in_diff : max_lines_in_diff),
                Value::object({{"errors", Value::list({error})}}));
}

Reply get(Context& context) {
  const auto [code, pull, login] = visit_pull(context);
  if (accepts(context, "diff")) require_small_diff(pull);
  if (auto text = as_diff_or_patch(context, code, pull["merge_base"].text(), head_sha(pull), commits_of(code, pull))) {
    return std::move(*text);
  }

  return show_pull(context.tx.world(), pull);
}

Value move_to_base(Transaction& tx, PullVisit& visit, const Value& pull, std::string_view base) {
  if (pull["state"] != "open") {
    throw validation_failed("PullRequest", "base", "invalid",
                            "Cannot change the base branch of a closed pull request.");
  }
  Value moved = change_base(tx, visit.code, pull, base);
  dismiss_stale_reviews(tx, visit.code, pull, moved, visit.login);
  add_event(tx, moved, visit.login, "base_ref_changed");
  const Value former = Value::object({{"ref", Value::object({{"from", pull["base"]["ref"]}})},
                                      {"sha", Value::object({{"from", pull["base"]["sha"]}})}});
  announce_about(tx, moved, visit.login, "pull_request.edited",
                 Value::object({{"changes", Value::object({{"base", former}})}}));
  return moved;
}

Reply update(Context& context) {
  Transaction& tx = context.tx;
  const Value& args = context.args;
  PullVisit visit = visit_pull_to_change(context);
  const bool is_triage = std::ranges::all_of(split("title body base maintainer_can_modify", ' '),
                                             [&](std::string_view name) { return args.find(name) == nullptr; });
  if (!is_triage || role_of(context, visit.code.repository) < Role::triage) require_author_or_writer(context, visit);

  Value pull = edit_issue(tx, visit.pull, visit.login, args);
  if (args["state"] == "open") pull = reopen_issue(tx, pull, visit.login);
  const std::string_view base = plain_branch(args["base"].text());
  if (!base.empty() && pull["base"]["ref"] != base) pull = move_to_base(tx, visit, pull, base);
  if (const Value& allowed = args["maintainer_can_modify"];
      !allowed.is_null() && allowed != pull["maintainer_can_modify"]) {
    if (pull["head"]["repo_id"] == pull["repo_id"] || pull["user"] != visit.login) {
      throw validation_failed("PullRequest", "fork_collab", "custom",
                              "fork_collab Fork collab can't be granted by someone without permission");
    }
    pull = save_issue(tx, pull.with("maintainer_can_modify", allowed));
  }
  if (args["state"] == "closed") pull = close_issue(tx, pull, visit.login);
  return show_pull(tx.world(), pull);
}

/// GitHub passes over a `head` that has no "OWNER:".
bool is_wanted(const Value& args, const Value& pull) {
  const std::string_view head = args["head"].text();
  const std::string_view label = pull["head"]["label"].text();
  const std::size_t colon = head.find(':');
  if (colon != std::string_view::npos &&
      (!equals_ignoring_case(head.substr(0, colon), label.substr(0, label.find(':'))) ||
       pull["head"]["ref"] != head.substr(colon + 1))) {
    return false;
  }
  return args["base"].text().empty() || pull["base"]["ref"] == args["base"];
}

/// The shortest run of records that has all which are asked for, by number: an order, and what their keys start with.
std::pair<Records, std::string> listing_of(const World& world, std::int64_t repo_id, std::string_view state,
                                           std::string_view head) {
  if (const std::size_t colon = head.find(':'); colon != std::string_view::npos) {
    return {world.index(pull_requests(), "head_ref"), key_in(repo_id, head.substr(colon + 1)) + " "};
  }
  if (state == "all") return {world.records(pull_requests()), key_in(repo_id)};
  return {world.index(pull_requests(), "state"), state_prefix(repo_id, state)};
}

void sort_pulls(std::vector<Value>& pulls, std::string_view sort, Time now) {
  if (sort == "updated") {
    std::ranges::stable_sort(pulls, {}, [](const Value& pull) { return pull["updated_at"].text(); });
  } else if (sort == "popularity") {
    std::ranges::stable_sort(pulls, {}, [](const Value& pull) { return pull["comments"].integer(); });
  } else {
    const std::string month_ago = timestamp(now - month);
    std::erase_if(pulls, [&](const Value& pull) {
      return pull["created_at"].text() > month_ago || pull["updated_at"].text() < month_ago;
    });
  }
}

Reply list_pulls(Context& context) {
  require_raw_bodies(context);
  const World& world = context.tx.world();
  const Value& args = context.args;
  const std::int64_t id = find_repo(context)["id"].integer();
  const std::string_view state = args["state"].is_null() ? "open" : args["state"].text();
  const bool is_by_age = args["sort"].is_null() || args["sort"] == "created";
  const bool descends = args["direction"].is_null() ? is_by_age : args["direction"] == "desc";
  const auto [records, prefix] = listing_of(world, id, state, args["head"].text());
  PageQuery query{.keys = KeyRange::starting_with(prefix), .wanted = [&](const Value& pull) {
                    return (state == "all" || pull["state"] == state) && is_wanted(args, pull);
                  }};
  const auto show = [&](const Value& pull) { return show_pull_briefly(world, pull); };
  if (!is_by_age) {
    std::vector<Value> pulls = read_page(records, query).records;
    sort_pulls(pulls, args["sort"].text(), world.now());
    if (descends) std::ranges::reverse(pulls);
    return paged(context, pulls, show);
  }
  if (descends) query.order = PageQuery::Order::descending;
  std::optional<std::size_t> total;
  if (args["head"].is_null() && args["base"].is_null()) {
    total = (state != "closed" ? kept_count(world, id, "open_pulls") : 0) +
            (state != "open" ? kept_count(world, id, "closed_pulls") : 0);
  }
  return paged(context, records, query, total, show);
}

Reply list_commits(Context& context) {
  const PullVisit visit = visit_pull(context);
  const std::vector<Value> all = commits_of(visit.code, visit.pull);
  return paged(context, slice(all, 0, max_listed_commits),
               [&](const Value& commit) { return show_commit(context.tx.world(), visit.code, commit); });
}

Reply list_files(Context& context) {
  const auto [code, pull, login] = visit_pull(context);
  std::vector<git::FileChange> changes = file_changes(code, pull["merge_base"].text(), head_sha(pull));
  changes.resize(std::min(changes.size(), max_listed_files));
  const Window window = window_of(context);
  std::vector<Value> shown;
  for (const git::FileChange& change : slice(changes, window.skipped(), window.size)) {
    shown.push_back(show_change(code, change, head_sha(pull)));
  }
  Reply reply = Value::list(std::move(shown));
  add_links(reply, context, changes.size());
  return reply;
}

/// Whether a commit came to the base with a merged pull request, or would with an open one.
bool brings(const Value& pull, git::Descendants& holders) {
  if (pull["state"] != "open" && !pull["merged"].is_true()) return false;
  if (holders.include(pull["base"]["sha"].string())) return false;
  return holders.include(head_sha(pull)) ||
         (pull["merged"].is_true() && holders.include(pull["merge_commit_sha"].string()));
}

Reply list_for_commit(Context& context) {
  const World& world = context.tx.world();
  const Code code = find_code(context);
  require_commits(world, code);
  const std::string sha = resolve_commit(world, code, context.args["commit_sha"].text());
  if (sha.empty()) throw refusal(422, "No commit found for SHA: " + context.args["commit_sha"].string());
  git::Descendants holders(code.objects, sha);
  const PageQuery query{.keys = KeyRange::starting_with(key_in(code.id())),
                        .wanted = [&](const Value& pull) { return brings(pull, holders); }};
  return paged(context, world.records(pull_requests()), query, std::nullopt,
               [&](const Value& pull) { return show_pull_briefly(world, pull); });
}

}  // namespace

std::vector<rest::Endpoint> pull_endpoints() {
  using namespace rest::input;
  return {
      {.name = "pulls/list",
       .route = "GET /repos/{owner}/{repo}/pulls",
       .summary = "Lists pull requests: the open ones, newest first, unless told otherwise.",
       .query = with_paging({text("state").one_of("open closed all"), text("head").about("As OWNER:BRANCH."),
                             text("base"), text("sort").one_of("created updated popularity long-running"),
                             text("direction").one_of("asc desc")}),
       .scopes = {"pull_requests:read"},
       .handle = list_pulls},
      {.name = "pulls/create",
       .route = "POST /repos/{owner}/{repo}/pulls",
       .summary = "Opens a pull request.",
       .body = {text("title"), text("head").required().about("The branch with the changes; OWNER:BRANCH in a fork."),
                text("head_repo"), text("base").required().about("The branch to merge them into."),
                text("body").nullable(), flag("maintainer_can_modify"), flag("draft"), integer("issue").unsupported()},
       .scopes = {"pull_requests:write"},
       .handle = create},
      {.name = "pulls/get",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}",
       .summary = "Reads a pull request, or with a media type its diff or patches.",
       .scopes = {"pull_requests:read", "contents:read"},
       .handle = get},
      {.name = "pulls/update",
       .route = "PATCH /repos/{owner}/{repo}/pulls/{pull_number}",
       .summary = "Edits, closes or reopens a pull request.",
       .body = {text("title"), text("body").nullable(), text("state").one_of("open closed"), text("base"),
                flag("maintainer_can_modify")},
       .scopes = {"pull_requests:write"},
       .destroys = true,
       .handle = update},
      {.name = "pulls/list-commits",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/commits",
       .summary = "Lists a pull request's commits, oldest first.",
       .query = with_paging(),
       .scopes = {"pull_requests:read"},
       .handle = list_commits},
      {.name = "pulls/list-files",
       .route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/files",
       .summary = "Lists the files that a pull request changes, with their patches.",
       .query = with_paging(),
       .scopes = {"pull_requests:read"},
       .handle = list_files},
      {.name = "repos/list-pull-requests-associated-with-commit",
       .route = "GET /repos/{owner}/{repo}/commits/{+commit_sha}/pulls",
       .summary = "Lists the open or merged pull requests that bring a commit.",
       .query = with_paging(),
       .scopes = {"pull_requests:read"},
       .handle = list_for_commit},
  };
}

}  // namespace sandlot::github
