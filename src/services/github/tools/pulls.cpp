#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <vector>

#include "services/github/tools/tools.hpp"

namespace sandlot::github::tools {
namespace {

using Impact = Operation::Impact;

ToolParameter pull_number() { return required(integer("pullNumber", "The pull request's number.")); }

Value at_pull(const Value& args) { return at_repository(args, {{"pull_number", args["pull_number"]}}); }

/// Every item of a list of the pull request's.
std::vector<Value> all_pages(ToolContext& context, std::string_view operation, const Value& args) {
  constexpr std::size_t per_page = 100;
  std::vector<Value> all;
  for (std::size_t page = 1; all.size() == (page - 1) * per_page; ++page) {
    const Reply reply = context.call(operation, at_pull(args).with("per_page", per_page).with("page", page));
    all.insert(all.end(), reply.body.items().begin(), reply.body.items().end());
  }
  return all;
}

Value read_diff(ToolContext& context, const Value& args) {
  std::string diff;
  for (const Value& file : all_pages(context, "pulls/list-files", args)) {
    const std::string_view name = file["filename"].text();
    const std::string_view old_name = file["previous_filename"].is_string() ? file["previous_filename"].text() : name;
    diff += fmt::format("diff --git a/{} b/{}\n", old_name, name);
    if (!file["patch"].is_string()) continue;
    diff += fmt::format("--- {}\n+++ {}\n{}\n", file["status"] == "added" ? "/dev/null" : fmt::format("a/{}", old_name),
                        file["status"] == "removed" ? "/dev/null" : fmt::format("b/{}", name), file["patch"].text());
  }
  return Value::object({{"diff", diff}});
}

Tool pull_request_read() {
  Tool tool = by_method({.name = "pull_request_read",
                         .description = "Reads a pull request, or what belongs to it.",
                         .parameters = paged(in_repository({pull_number()})),
                         .impact = Impact::reads},
                        "What to read. get_comments is the conversation, and get_review_comments those on lines.",
                        {{"get", "pulls/get"},
                         {"get_diff", "pulls/list-files"},
                         {"get_status", "repos/get-combined-status-for-ref"},
                         {"get_check_runs", "checks/list-for-ref"},
                         {"get_files", "pulls/list-files"},
                         {"get_review_comments", "pulls/list-review-comments"},
                         {"get_reviews", "pulls/list-reviews"},
                         {"get_comments", "issues/list-comments"}});
  tool.run = [run = std::move(tool.run)](ToolContext& context, const Value& args) {
    const Value& method = context.arguments["method"];
    if (method == "get_diff") return read_diff(context, args);
    if (method == "get_comments")
      return run(context, args.without("pull_number").with("issue_number", args["pull_number"]));
    if (method != "get_status" && method != "get_check_runs") return run(context, args);
    const Reply pull = context.call("pulls/get", at_pull(args));
    return run(context, args.without("pull_number").with("ref", pull.body["head"]["sha"]));
  };
  return tool;
}

Value update_pull(ToolContext& context, const Value& args) {
  const Value edits = args.without("reviewers");
  if (args["reviewers"].is_null()) return digest(context.call("pulls/update", edits));
  if (edits != at_pull(args)) context.call("pulls/update", edits);
  return digest(context.call("pulls/request-reviewers", at_pull(args).with("reviewers", args["reviewers"])));
}

Tool review_write() {
  Tool tool = by_method(
      {.name = "pull_request_review_write",
       .description = "Reviews a pull request.",
       .parameters = in_repository(
           {pull_number(), text("body", "In Markdown."),
            text("event", "The verdict. A new review without one stays pending.",
                 {"APPROVE", "REQUEST_CHANGES", "COMMENT"}),
            text("commitID", "The commit that is reviewed; the latest, if left out."),
            objects("comments", "For a new review, comments on lines of the diff: each {path, line, body}.")}),
       .impact = Impact::destroys},
      "Whether to start a review, or to end your pending one.",
      {{"create", "pulls/create-review"},
       {"submit_pending", "pulls/submit-review", "commitID comments"},
       {"delete_pending", "pulls/delete-pending-review", "body event commitID comments"}});
  tool.run = [run = std::move(tool.run)](ToolContext& context, const Value& args) {
    if (context.arguments["method"] == "create") return run(context, args);
    // Only the caller's own is listed. Without one, the call is refused as one about a review that is not there.
    std::int64_t pending = 0;
    for (const Value& review : all_pages(context, "pulls/list-reviews", args)) {
      if (review["state"] == "PENDING") pending = review["id"].integer();
    }
    return run(context, args.with("review_id", pending));
  };
  return tool;
}

}  // namespace

std::vector<Tool> pull_tools() {
  return {
      {.name = "list_pull_requests",
       .description = "Lists a repository's pull requests, newest first.",
       .parameters = paged(in_repository(
           {text("state", "Open ones, if left out.", {"open", "closed", "all"}),
            text("head", "Only those from this OWNER:BRANCH."), text("base", "Only those into this branch."),
            text("sort", "What to sort by.", {"created", "updated", "popularity", "long-running"}),
            text("direction", "Of the sorting.", {"asc", "desc"})})),
       .operation = "pulls/list",
       .impact = Impact::reads},
      pull_request_read(),
      {.name = "create_pull_request",
       .description = "Opens a pull request.",
       .parameters =
           in_repository({required(text("title", "One line.")), required(text("head", "The branch with the changes.")),
                          required(text("base", "The branch to merge them into.")),
                          text("body", "In Markdown. \"Fixes #1\" closes that issue with the merge."),
                          flag("draft", "Whether it is not yet ready for review."),
                          flag("maintainer_can_modify", "Whether maintainers may push to its branch.")}),
       .operation = "pulls/create"},
      {.name = "update_pull_request",
       .description = "Changes, closes or reopens a pull request, or asks for reviews of it.",
       .parameters = in_repository({pull_number(), text("title", "One line."), text("body", "In Markdown."),
                                    text("state", "To close or reopen it.", {"open", "closed"}),
                                    text("base", "The branch to merge into."),
                                    flag("maintainer_can_modify", "Whether maintainers may push to its branch."),
                                    texts("reviewers", "The logins of those to ask for a review.")}),
       .operation = "pulls/update",
       .impact = Impact::destroys,
       .run = update_pull},
      {.name = "update_pull_request_branch",
       .description = "Merges a pull request's base branch into its head branch.",
       .parameters = in_repository({pull_number(), text("expectedHeadSha", "Refuses unless the head is this commit.")}),
       .operation = "pulls/update-branch"},
      review_write(),
      {.name = "merge_pull_request",
       .description = "Merges a pull request.",
       .parameters = in_repository({pull_number(),
                                    text("merge_method", "A merge commit, if left out.", {"merge", "squash", "rebase"}),
                                    text("commit_title", "The first line of the commit's message."),
                                    text("commit_message", "The rest of it.")}),
       .operation = "pulls/merge",
       .impact = Impact::destroys}};
}

}  // namespace sandlot::github::tools
