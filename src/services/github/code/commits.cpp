#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/github/code/endpoints.hpp"
#include "services/github/code/forks.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"

namespace sandlot::github {
namespace {

constexpr std::size_t max_shown_files = 300;
constexpr std::size_t max_unpaged_commits = 250;

std::int64_t seconds_in(const Context& context, std::string_view name, std::int64_t fallback) {
  const auto time = time_in(context, name, "Commit");
  return time ? unix_seconds(*time) : fallback;
}

/// `wanted` is a login or an address, or null for anyone.
bool is_person(const World& world, const Value& signature, const Value& wanted) {
  return wanted.text().empty() || equals_ignoring_case(wanted.text(), signature["email"].text()) ||
         equals_ignoring_case(wanted.text(), login_for(world, signature));
}

Reply list_commits(Context& context) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const Code code = find_code(context);
  require_commits(world, code);
  const std::string head = resolve_commit(world, code, args["sha"].text().empty() ? "HEAD" : args["sha"].text());
  if (head.empty()) throw not_found();
  std::string_view path = args["path"].text();
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  const std::int64_t since = seconds_in(context, "since", INT64_MIN);
  const std::int64_t until = seconds_in(context, "until", INT64_MAX);
  const bool is_filtered = !path.empty() || std::ranges::any_of(split("author committer since until", ' '),
                                                                [&](auto name) { return !args[name].is_null(); });
  const Window window = window_of(context);
  std::vector<Value> shown;
  std::size_t total = 0;
  git::walk_log(code.objects, head, path, [&](const Value& commit) {
    const std::int64_t seconds = commit["committer"]["seconds"].integer();
    if (seconds < since || seconds > until || !is_person(world, commit["author"], args["author"]) ||
        !is_person(world, commit["committer"], args["committer"])) {
      return true;
    }
    if (total++ >= window.skipped() && shown.size() < window.size) shown.push_back(show_commit(world, code, commit));
    return is_filtered || shown.size() < window.size;
  });
  Reply reply = Value::list(std::move(shown));
  add_links(reply, context, is_filtered ? total : static_cast<std::size_t>(code.objects.find(head)["count"].integer()));
  return reply;
}

Value show_changes(const Code& code, std::span<const git::FileChange> changes, std::string_view commit) {
  std::vector<Value> shown;
  for (const git::FileChange& change : changes) shown.push_back(show_change(code, change, commit));
  return Value::list(std::move(shown));
}

Reply get_commit(Context& context) {
  const World& world = context.tx.world();
  const Code code = find_code(context);
  require_commits(world, code);
  const std::string sha = resolve_commit(world, code, context.args["ref"].text());
  if (sha.empty()) throw refusal(422, "No commit found for SHA: " + context.args["ref"].string());
  if (accepts(context, "sha")) return text_reply(sha, "sha");
  const Value commit = code.objects.find(sha);
  const std::string parent = git::first_parent(commit);
  if (auto text = as_diff_or_patch(context, code, parent, sha, {&commit, 1})) return std::move(*text);

  const std::vector<git::FileChange> changes = file_changes(code, parent, sha);
  Window window = window_of(context);
  if (context.args["per_page"].is_null()) window.size = max_shown_files;
  Reply reply = show_commit(world, code, commit)
                    .with("stats", show_stats(code, changes))
                    .with("files", show_changes(code, slice(changes, window.skipped(), window.size), sha));
  add_links(reply, context, window, changes.size());
  return reply;
}

/// One end of a comparison: a ref, which "OWNER:" or "OWNER:REPO:" may put in another repository of the network.
std::string resolve_end(const Context& context, const Code& code, std::string_view name) {
  const World& world = context.tx.world();
  const std::vector<std::string_view> parts = split(name, ':');
  const Value repository = parts.size() == 1
                               ? code.repository
                               : find_in_network(context, code.repository, parts[0], parts.size() > 2 ? parts[1] : "");
  std::string sha = repository.is_null() ? "" : resolve_commit(world, Code(world, repository), parts.back());
  if (sha.empty()) throw not_found();
  return sha;
}

Reply compare_ends(Context& context, std::string_view base_name, std::string_view head_name) {
  const World& world = context.tx.world();
  const Code code = find_code(context);
  const std::string base = resolve_end(context, code, base_name);
  const std::string head = resolve_end(context, code, head_name);
  const std::string common = git::merge_base(code.objects, base, head);
  if (common.empty()) throw not_found(fmt::format("No common ancestor between {} and {}.", base_name, head_name));
  const std::vector<Value> ahead = git::commits_between(code.objects, base, head);
  if (auto text = as_diff_or_patch(context, code, common, head, ahead)) return std::move(*text);

  const std::size_t behind = git::commits_between(code.objects, head, base).size();
  const bool is_paged = !context.args["page"].is_null() || !context.args["per_page"].is_null();
  Window window = window_of(context);
  if (context.args["per_page"].is_null()) window.size = max_unpaged_commits;
  const std::size_t skipped = is_paged ? window.skipped() : ahead.size() - std::min(ahead.size(), window.size);
  std::vector<Value> shown;
  for (const Value& commit : slice(ahead, skipped, window.size)) shown.push_back(show_commit(world, code, commit));

  const std::string range = fmt::format("/compare/{}...{}", escape_path(base_name), escape_path(head_name));
  const std::string html = repo_html_url(code.repository, range);
  const std::vector<git::FileChange> changes = file_changes(code, common, head);
  Reply reply = Value::object(
      {{"url", repo_url(code.repository, range)},
       {"html_url", html},
       {"permalink_url", repo_html_url(code.repository, fmt::format("/compare/{:.7}...{:.7}", base, head))},
       {"diff_url", html + ".diff"},
       {"patch_url", html + ".patch"},
       {"base_commit", show_commit(world, code, code.objects.find(base))},
       {"merge_base_commit", show_commit(world, code, code.objects.find(common))},
       {"status", behind == 0 ? (ahead.empty() ? "identical" : "ahead") : (ahead.empty() ? "behind" : "diverged")},
       {"ahead_by", ahead.size()},
       {"behind_by", behind},
       {"total_commits", ahead.size()},
       {"commits", Value::list(std::move(shown))},
       {"files", show_changes(code, slice(changes, 0, window.page == 1 ? max_shown_files : 0), head)}});
  if (is_paged) add_links(reply, context, window, ahead.size());
  return reply;
}

Reply compare(Context& context) {
  return compare_ends(context, context.args["base"].text(), context.args["head"].text());
}

Reply compare_range(Context& context) {
  const std::string_view range = context.args["basehead"].text();
  const std::size_t dots = range.find("...");
  if (dots == std::string_view::npos) return compare_ends(context, "HEAD", range);
  return compare_ends(context, range.substr(0, dots), range.substr(dots + 3));
}

}  // namespace

std::vector<rest::Endpoint> commit_endpoints() {
  using namespace rest::input;
  return {
      {.name = "repos/list-commits",
       .route = "GET /repos/{owner}/{repo}/commits",
       .summary = "Lists commits, newest first.",
       .query = with_paging({text("sha").about("The branch or commit to start from."), text("path"), text("author"),
                             text("committer"), text("since"), text("until")}),
       .scopes = {"contents:read"},
       .handle = list_commits},
      {.name = "repos/get-commit",
       .route = "GET /repos/{owner}/{repo}/commits/{+ref}",
       .summary = "Reads a commit, with the files that it changed.",
       .query = with_paging(),
       .scopes = {"contents:read"},
       .handle = get_commit},
      {.name = "repos/compare-commits",
       .route = "GET /repos/{owner}/{repo}/compare/{base}...{head}",
       .summary = "Lists the commits and changes that head has and base lacks.",
       .query = with_paging(),
       .scopes = {"contents:read"},
       .handle = compare},
      {.name = "repos/compare-commits-with-basehead",
       .route = "GET /repos/{owner}/{repo}/compare/{+basehead}",
       .summary = "Lists the commits and changes of a range written BASE...HEAD.",
       .query = with_paging(),
       .scopes = {"contents:read"},
       .handle = compare_range},
  };
}

}  // namespace sandlot::github
