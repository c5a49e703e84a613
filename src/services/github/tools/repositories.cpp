#include <fmt/core.h>

#include <set>
#include <string>
#include <vector>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/github/tools/tools.hpp"

namespace sandlot::github::tools {
namespace {

using Impact = Operation::Impact;

ToolParameter message() { return required(text("message", "The commit's.")); }
ToolParameter branch() { return required(text("branch", "The branch to commit to.")); }

Tool listing(std::string name, std::string description, std::string operation,
             std::vector<ToolParameter> parameters = {}) {
  return {.name = std::move(name),
          .description = std::move(description),
          .parameters = paged(in_repository(std::move(parameters))),
          .operation = std::move(operation),
          .impact = Impact::reads};
}

Tool get_file_contents() {
  return {.name = "get_file_contents",
          .description = "Reads a file, or lists a folder.",
          .parameters = in_repository({text("path", "The top folder, if left out."),
                                       text("ref", "A branch or a tag; the default branch, if left out."),
                                       text("sha", "A commit, instead of `ref`.")}),
          .operation = "repos/get-content",
          .impact = Impact::reads,
          .to_args =
              [](const ToolContext& context) {
                const Value& given = context.arguments;
                const std::string_view path = given["path"].text();
                return at_repository(given, {{"path", path.empty() ? "/" : path},
                                             {"ref", given["sha"].is_null() ? given["ref"] : given["sha"]}});
              },
          .run =
              [](ToolContext& context, const Value& args) {
                Value file = digest(context.call("repos/get-content", args));
                const auto bytes = from_base64(replace_all(file["content"].text(), "\n", ""));
                if (file["encoding"] != "base64" || !bytes || !utf8::is_valid(*bytes)) return file;
                return file.without("encoding").with("content", *bytes);
              }};
}

Tool create_or_update_file() {
  return {.name = "create_or_update_file",
          .description = "Commits one file.",
          .parameters = in_repository({required(text("path", "The file's.")),
                                       required(text("content", "All of it, as plain text.")), message(), branch(),
                                       text("sha", "Required to replace a file: its `sha` from get_file_contents.")}),
          .operation = "repos/create-or-update-file-contents",
          .impact = Impact::destroys,
          .to_args = [](const ToolContext& context) {
            return api_args(context).with("content", to_base64(context.arguments["content"].text()));
          }};
}

Tool delete_file() {
  return {.name = "delete_file",
          .description = "Commits the removal of one file.",
          .parameters = in_repository({required(text("path", "The file's.")), message(), branch()}),
          .operation = "repos/delete-file",
          .impact = Impact::destroys,
          .run = [](ToolContext& context, const Value& args) {
            const Reply file = context.call("repos/get-content",
                                            at_repository(args, {{"path", args["path"]}, {"ref", args["branch"]}}));
            return digest(context.call("repos/delete-file", args.with("sha", file.body["sha"])));
          }};
}

Value head_of(ToolContext& context, const Value& args, const Value& name) {
  return context.call("git/get-ref", at_repository(args, {{"ref", fmt::format("heads/{}", name.text())}}))
      .body["object"]["sha"];
}

Value tree_args(const ToolContext& context) {
  std::vector<Value> entries;
  std::set<std::string_view> paths;
  for (const Value& file : context.arguments["files"].items()) {
    if (!file["path"].is_string() || !file["content"].is_string() || file.size() != 2) {
      throw bad_arguments("each of `files` must be {path, content}");
    }
    if (!paths.insert(file["path"].text()).second)
      throw bad_arguments(fmt::format("`files` has {} twice", file["path"].text()));
    entries.push_back(file.with("mode", "100644").with("type", "blob"));
  }
  if (entries.empty()) throw bad_arguments("`files` must be a list of at least one {path, content}");
  return at_repository(context.arguments, {{"tree", Value::list(std::move(entries))}});
}

Value push(ToolContext& context, const Value& args) {
  const Value& name = context.arguments["branch"];
  const Value parent = head_of(context, args, name);
  const Reply base = context.call("git/get-commit", at_repository(args, {{"commit_sha", parent}}));
  const Reply tree = context.call("git/create-tree", args.with("base_tree", base.body["tree"]["sha"]));
  const Reply commit = context.call("git/create-commit", at_repository(args, {{"message", context.arguments["message"]},
                                                                              {"tree", tree.body["sha"]},
                                                                              {"parents", Value::list({parent})}}));
  return digest(context.call("git/update-ref", at_repository(args, {{"ref", fmt::format("heads/{}", name.text())},
                                                                    {"sha", commit.body["sha"]}})));
}

Tool create_branch() {
  return {.name = "create_branch",
          .description = "Starts a branch.",
          .parameters = in_repository({required(text("branch", "The new one's name.")),
                                       text("from_branch", "The default branch, if left out.")}),
          .operation = "git/create-ref",
          .to_args =
              [](const ToolContext& context) {
                return at_repository(context.arguments,
                                     {{"ref", fmt::format("refs/heads/{}", context.arguments["branch"].text())}});
              },
          .run =
              [](ToolContext& context, const Value& args) {
                Value from = context.arguments["from_branch"];
                if (from.is_null()) from = context.call("repos/get", at_repository(args)).body["default_branch"];
                return digest(context.call("git/create-ref", args.with("sha", head_of(context, args, from))));
              }};
}

/// A tool that calls one of its arguments by another name than the API does.
auto renaming(std::string from, std::string to) {
  return [from = std::move(from), to = std::move(to)](const ToolContext& context) {
    const Value args = api_args(context);
    return args.without(from).with(to, args[from]);
  };
}

}  // namespace

std::vector<Tool> repository_tools() {
  return {{.name = "get_me",
           .description = "Tells who you are on GitHub.",
           .operation = "users/get-authenticated",
           .impact = Impact::reads},
          {.name = "search_repositories",
           .description = "Finds repositories.",
           .parameters = paged({required(text("query", "Words and qualifiers: `shop org:acme`."))}),
           .operation = "search/repos",
           .impact = Impact::reads,
           .to_args = renaming("query", "q")},
          get_file_contents(),
          listing("list_branches", "Lists a repository's branches.", "repos/list-branches"),
          listing("list_tags", "Lists a repository's tags.", "repos/list-tags"),
          listing("list_releases", "Lists a repository's releases.", "repos/list-releases"),
          listing("list_commits", "Lists commits, newest first.", "repos/list-commits",
                  {text("sha", "The branch, tag or commit to start from."),
                   text("author", "Only those by this login or address.")}),
          {.name = "get_commit",
           .description = "Reads a commit with its changes.",
           .parameters = paged(in_repository({required(text("sha", "A commit, a branch or a tag."))})),
           .operation = "repos/get-commit",
           .impact = Impact::reads,
           .to_args = renaming("sha", "ref")},
          create_branch(),
          create_or_update_file(),
          {.name = "push_files",
           .description = "Commits several files at once.",
           .parameters = in_repository(
               {branch(), required(objects("files", "Each is {path, content}, in plain text.")), message()}),
           .operation = "git/create-tree",
           .impact = Impact::destroys,
           .to_args = tree_args,
           .run = push},
          delete_file()};
}

}  // namespace sandlot::github::tools
