#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/github/tools/tools.hpp"

namespace sandlot::github::tools {
namespace {

using Impact = Operation::Impact;

ToolParameter issue_number() { return required(integer("issue_number", "Its number in the repository.")); }

Tool issue_read() {
  return by_method({.name = "issue_read",
                    .description = "Reads an issue, or what belongs to it.",
                    .parameters = paged(in_repository({issue_number()})),
                    .impact = Impact::reads},
                   "What to read.",
                   {{"get", "issues/get"},
                    {"get_comments", "issues/list-comments"},
                    {"get_sub_issues", "issues/list-sub-issues"},
                    {"get_labels", "issues/list-labels-on-issue"}});
}

Tool issue_write() {
  Tool tool = by_method(
      {.name = "issue_write",
       .description = "Opens an issue, or changes, closes or reopens one.",
       .parameters = in_repository(
           {integer("issue_number", "Required to update."), text("title", "Required to create."),
            text("body", "In Markdown."), texts("assignees", "Logins. They replace those that it has."),
            texts("labels", "Names. They replace those that it has."), integer("milestone", "A milestone's number."),
            text("state", "Only to update.", {"open", "closed"}),
            text("state_reason", "Why it is being closed.", {"completed", "not_planned", "duplicate"}),
            integer("duplicate_of", "The number of the issue that it repeats, with that reason.")}),
       .impact = Impact::destroys},
      "Whether the issue is new.",
      {{"create", "issues/create", "issue_number state_reason duplicate_of"}, {"update", "issues/update"}});
  tool.to_args = [to_args = std::move(tool.to_args)](const ToolContext& context) {
    Value args = to_args(context);
    if (context.arguments["method"] == "create" && args["state"] == "closed") {
      throw bad_arguments("a new issue is open; update it to close it");
    }
    if (is_meant(args["duplicate_of"]) && args["state_reason"] != "duplicate")
      throw bad_arguments("`duplicate_of` needs the `state_reason` duplicate");
    return args;
  };
  tool.run = [run = std::move(tool.run)](ToolContext& context, const Value& args) {
    if (!is_meant(args["duplicate_of"])) return run(context, args.without("duplicate_of"));
    const Reply original = context.call("issues/get", at_repository(args, {{"issue_number", args["duplicate_of"]}}));
    return run(context, args.without("duplicate_of").with("duplicate_issue_id", original.body["id"]));
  };
  return tool;
}

Value list_args(const ToolContext& context) {
  const Value args = api_args(context);
  Value result =
      args.without("order_by").with("state", args["state"].is_null() ? "all" : to_lower(args["state"].text()));
  if (args["direction"].is_string()) result = result.with("direction", to_lower(args["direction"].text()));
  if (args["order_by"].is_string())
    result = result.with("sort", replace_all(to_lower(args["order_by"].text()), "_at", ""));
  if (args["labels"].is_list()) {
    std::vector<std::string> names;
    for (const Value& name : args["labels"].items()) names.push_back(name.string());
    result = result.with("labels", join(names, ","));
  }
  return result;
}

Tool list_issues() {
  return {
      .name = "list_issues",
      .description = "Lists a repository's issues, newest first, without its pull requests.",
      .parameters = paged(in_repository({text("state", "Both, if left out.", {"OPEN", "CLOSED"}),
                                         texts("labels", "Only issues that have all of these."),
                                         text("orderBy", "What to sort by.", {"CREATED_AT", "UPDATED_AT", "COMMENTS"}),
                                         text("direction", "Of the sorting.", {"ASC", "DESC"}),
                                         text("since", "Only those updated from this time on, in ISO 8601.")})),
      .operation = "issues/list-for-repo",
      .impact = Impact::reads,
      .to_args = list_args,
      .run = [](ToolContext& context, const Value& args) {
        const Value page = digest(context.call("issues/list-for-repo", args));
        std::vector<Value> kept;
        std::ranges::copy_if(page["items"].items(), std::back_inserter(kept),
                             [](const Value& item) { return item["pull_request"].is_null(); });
        return page.with("items", Value::list(std::move(kept)));
      }};
}

/// A further place would widen such a search.
bool names_a_place(std::string_view query) {
  return std::ranges::any_of(split(query, ' '), [](std::string_view word) {
    word.remove_prefix(std::min(word.find_first_not_of('('), word.size()));
    return word.starts_with("repo:") || word.starts_with("user:") || word.starts_with("org:");
  });
}

Tool search(std::string name, std::string_view noun, std::string qualifier) {
  return {
      .name = std::move(name),
      .description = fmt::format("Searches {} in every repository that you can see.", noun),
      .parameters = paged(
          {required(text("query", "Words and qualifiers: `timeout is:open label:bug author:omar`.")),
           text("owner", "Only this organization's or user's repositories."),
           text("repo", "With `owner`, the one repository to search."),
           text("sort", "Best match, if left out.", {"comments", "reactions", "interactions", "created", "updated"}),
           text("order", "Of the sorting.", {"asc", "desc"})}),
      .operation = "search/issues-and-pull-requests",
      .impact = Impact::reads,
      .to_args = [qualifier = std::move(qualifier)](const ToolContext& context) {
        const Value args = api_args(context);
        std::string scope = qualifier;
        const std::string_view owner = args["owner"].text();
        const std::string_view repo = args["repo"].text();
        require_companion(args, "repo", "owner");
        const std::string_view query = args["query"].text();
        if (!repo.empty()) {
          scope += fmt::format(" repo:{}/{}", owner, repo);
        } else if (!owner.empty() && !names_a_place(query)) {
          scope += fmt::format(" user:{}", owner);
        }
        const bool has_or = query.find(" OR ") != std::string_view::npos;
        return args.without("owner").without("repo").without("query").with(
            "q", has_or ? fmt::format("{} ({})", scope, query) : fmt::format("{} {}", scope, query));
      }};
}

Tool sub_issue_write() {
  return by_method(
      {.name = "sub_issue_write",
       .description = "Changes which sub-issues an issue has, or their order.",
       .parameters = in_repository({issue_number(),
                                    required(integer("sub_issue_id", "The sub-issue's id, which is not its number.")),
                                    flag("replace_parent", "To add one that has another parent."),
                                    integer("after_id", "To move it behind the sub-issue with this id."),
                                    integer("before_id", "To move it in front of the sub-issue with this id.")}),
       .impact = Impact::destroys},
      "What to do with the sub-issue.",
      {{"add", "issues/add-sub-issue", "after_id before_id"},
       {"remove", "issues/remove-sub-issue", "replace_parent after_id before_id"},
       {"reprioritize", "issues/reprioritize-sub-issue", "replace_parent"}});
}

Tool label_write() {
  return by_method(
      {.name = "label_write",
       .description = "Changes a repository's labels. To label an issue, use issue_write.",
       .parameters = in_repository({required(text("name", "The label's.")), text("new_name", "To rename it."),
                                    text("color", "Six hexadecimal digits, without #."),
                                    text("description", "At most 100 characters.")}),
       .impact = Impact::destroys},
      "What to do with the label.",
      {{"create", "issues/create-label", "new_name"},
       {"update", "issues/update-label"},
       {"delete", "issues/delete-label", "new_name color description"}});
}

}  // namespace

std::vector<Tool> issue_tools() {
  return {list_issues(),
          search("search_issues", "issues", "is:issue"),
          search("search_pull_requests", "pull requests", "is:pr"),
          issue_read(),
          issue_write(),
          {.name = "add_issue_comment",
           .description = "Comments on an issue, or in a pull request's conversation.",
           .parameters = in_repository({issue_number(), required(text("body", "In Markdown."))}),
           .operation = "issues/create-comment"},
          sub_issue_write(),
          {.name = "list_label",
           .description = "Lists a repository's labels.",
           .parameters = paged(in_repository({})),
           .operation = "issues/list-labels-for-repo",
           .impact = Impact::reads},
          {.name = "get_label",
           .description = "Reads one of a repository's labels.",
           .parameters = in_repository({required(text("name", "The label's."))}),
           .operation = "issues/get-label",
           .impact = Impact::reads},
          label_write()};
}

}  // namespace sandlot::github::tools
