#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/file_content.hpp"
#include "services/common/line_diff.hpp"
#include "services/github/code/contents.hpp"
#include "services/github/code/endpoints.hpp"
#include "services/github/code/push.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github {
namespace {

constexpr std::size_t max_inline_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_listed_entries = 1000;

/// A commit, and what the caller called it.
struct Snapshot {
  Code code;
  std::string ref;
  std::string commit;

  git::Entry at(std::string_view path) const { return git::entry_at(code.objects, code.objects.tree_of(commit), path); }
};

Snapshot find_snapshot(const Context& context) {
  const World& world = context.tx.world();
  Code code = find_code(context);
  std::string ref = context.args["ref"].string();
  const bool is_named = !ref.empty();
  if (!is_named) ref = code.default_branch();
  std::string commit = resolve_commit(world, code, is_named ? ref : "HEAD");
  if (commit.empty()) throw not_found(is_named ? "No commit found for the ref " + ref : "This repository is empty.");
  return {std::move(code), std::move(ref), std::move(commit)};
}

std::string_view without_outer_slashes(std::string_view path) {
  while (path.starts_with('/')) path.remove_prefix(1);
  while (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

std::string below(std::string_view folder, std::string_view name) {
  return folder.empty() ? std::string(name) : fmt::format("{}/{}", folder, name);
}

/// What lets a client fetch a private file's `download_url` with no credential.
std::string download_token(const Code& code, std::string_view commit, std::string_view path) {
  return to_hex(sha256(fmt::format("{} {} {}", code.id(), commit, path))).substr(0, 24);
}

Value show_entry(const Snapshot& snapshot, std::string_view path, const git::Entry& entry) {
  const Code& code = snapshot.code;
  const std::string escaped = escape_path(path);
  const std::string url =
      repo_url(code.repository, fmt::format("/contents/{}?ref={}", escaped, percent_encode(snapshot.ref)));
  const std::string html =
      repo_html_url(code.repository, fmt::format("/{}/{}/{}", entry.type(), escape_path(snapshot.ref), escaped));
  const Value git_url = entry.mode == git::mode::submodule ? Value() : object_url(code, entry.type(), entry.id);
  const std::string download =
      api_url(fmt::format("/raw/{}/{}/{}?token={}", code.repository["full_name"].text(), snapshot.commit, escaped,
                          download_token(code, snapshot.commit, path)));
  return Value::object({{"name", path.substr(path.rfind('/') + 1)},
                        {"path", path},
                        {"sha", entry.id},
                        {"size", code.objects.find(entry.id, "blob")["size"].integer()},
                        {"url", url},
                        {"html_url", html},
                        {"git_url", git_url},
                        {"download_url", entry.is_blob() ? Value(download) : Value()},
                        {"type", entry.is_folder()               ? "dir"
                                 : entry.mode == git::mode::link ? "symlink"
                                                                 : "file"},
                        {"_links", Value::object({{"self", url}, {"git", git_url}, {"html", html}})}});
}

Reply show_folder(const Context& context, const Snapshot& snapshot, std::string_view path, const git::Entry& folder) {
  const std::vector<git::NamedEntry> entries = snapshot.code.objects.entries(folder.id);
  std::vector<Value> shown;
  for (const auto& [name, entry] : slice(entries, 0, max_listed_entries)) {
    shown.push_back(show_entry(snapshot, below(path, name), entry));
  }
  if (!accepts(context, "object")) return Value::list(std::move(shown));
  return show_entry(snapshot, path, folder).with("entries", Value::list(std::move(shown)));
}

/// The path that a link leads to; empty if that is outside the repository.
std::string follow_link(std::string_view path, std::string_view target) {
  if (target.starts_with('/')) return {};
  std::vector<std::string> parts;
  const std::string route = fmt::format("{}/../{}", path, target);
  for (const std::string_view part : split(route, '/')) {
    if (part == "..") {
      if (parts.empty()) return {};
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.emplace_back(part);
    }
  }
  return join(parts, "/");
}

std::string submodule_url(const Snapshot& snapshot, std::string_view path) {
  const std::string text = utf8::repair(snapshot.code.objects.bytes(snapshot.at(".gitmodules").id));
  for (const std::string_view section : split(text, '[')) {
    Value settings = Value::object();
    for (const std::string_view line : lines_of(section)) {
      const std::string_view key = trim(line.substr(0, line.find('=')));
      if (key == "path" || key == "url") settings = settings.with(key, trim(line.substr(line.find('=') + 1)));
    }
    if (settings["path"].text() == path) return settings["url"].string();
  }
  return {};
}

Reply show_path(const Context& context, const Snapshot& snapshot, std::string_view path) {
  git::Entry entry = snapshot.at(path);
  if (!entry) throw not_found();
  if (entry.is_folder()) return show_folder(context, snapshot, path, entry);
  if (!entry.is_blob()) {
    return show_entry(snapshot, path, entry)
        .with(Value::object({{"type", "submodule"}, {"submodule_git_url", submodule_url(snapshot, path)}}));
  }
  if (entry.mode == git::mode::link) {
    const std::string target = utf8::repair(snapshot.code.objects.bytes(entry.id));
    const git::Entry linked = snapshot.at(follow_link(path, target));
    if (!linked.is_blob() || linked.mode == git::mode::link)
      return show_entry(snapshot, path, entry).with("target", target);
    entry = linked;
  }
  if (accepts(context, "html")) throw unsupported("files rendered as HTML");
  std::string bytes = snapshot.code.objects.bytes(entry.id);
  if (accepts(context, "raw")) return text_reply(std::move(bytes), "raw");
  const bool fits = bytes.size() <= max_inline_bytes;
  return show_entry(snapshot, path, entry)
      .with(Value::object({{"content", fits ? wrapped_base64(bytes) : ""}, {"encoding", fits ? "base64" : "none"}}));
}

Reply get_content(Context& context) {
  return show_path(context, find_snapshot(context), without_outer_slashes(context.args["path"].text()));
}

/// Empty if the folder has none.
std::string readme_in(const Snapshot& snapshot, std::string_view folder) {
  std::string found;
  for (const auto& [name, entry] : snapshot.code.objects.entries(snapshot.at(folder).id)) {
    const std::string lower = to_lower(name);
    if (!entry.is_blob() || lower.substr(0, lower.find('.')) != "readme") continue;
    if (found.empty() || lower == "readme.md") found = below(folder, name);
  }
  return found;
}

Reply get_readme(Context& context) {
  const Snapshot snapshot = find_snapshot(context);
  std::vector<std::string_view> folders = {".github", "", "docs"};
  if (context.args["dir"].is_string()) folders = {without_outer_slashes(context.args["dir"].text())};
  for (const std::string_view folder : folders) {
    if (const std::string path = readme_in(snapshot, folder); !path.empty()) return show_path(context, snapshot, path);
  }
  throw not_found();
}

Reply download(Context& context) {
  const Value& args = context.args;
  const Value repository =
      repository_named(context.tx.world(), fmt::format("{}/{}", args["owner"].text(), args["repo"].text()));
  if (repository.is_null()) throw not_found();
  const Snapshot snapshot{{context.tx.world(), repository}, {}, args["commit"].string()};
  const std::string_view path = args["path"].text();
  const git::Entry entry = snapshot.at(path);
  if (!entry.is_blob() || args["token"].text() != download_token(snapshot.code, snapshot.commit, path))
    throw not_found();
  Reply reply;
  reply.text = snapshot.code.objects.bytes(entry.id);
  reply.headers = download_headers(path.substr(path.rfind('/') + 1), "text/plain; charset=utf-8");
  return reply;
}

/// The head of the branch to be written to. Its commit is empty in an empty repository.
Snapshot find_target(const Context& context) {
  const World& world = context.tx.world();
  Code code = find_code_to_change(context);
  std::string_view branch = context.args["branch"].text();
  if (branch.empty()) branch = code.default_branch();
  const std::string name(branch_in(branch).empty() ? branch : branch_in(branch));
  std::string commit = read_ref(world, code.id(), branch_ref(name));
  const bool may_start =
      kept_count(world, code.id(), "branches") == 0 && is_free_ref_name(world, code.id(), branch_ref(name));
  if (commit.empty() && !may_start) throw not_found(fmt::format("Branch {} not found", name));
  return {std::move(code), name, std::move(commit)};
}

std::string_view path_to_write(const Context& context) {
  const std::string_view path = context.args["path"].text();
  if (path.starts_with('/')) throw refusal(422, "path cannot start with a slash");
  if (path.ends_with('/')) throw refusal(422, "path cannot end with a slash");
  if (!git::is_path(path)) throw refusal(422, "path contains a malformed path component");
  return path;
}

void require_current_sha(const Context& context, std::string_view path, const git::Entry& present) {
  const std::string_view sha = context.args["sha"].text();
  if (!present.is_blob()) throw refusal(422, fmt::format("{} is not a file", path));
  if (sha.empty()) throw invalid_request("\"sha\" wasn't supplied.");
  if (sha != present.id) throw refusal(409, fmt::format("{} does not match {}", path, sha));
}

/// `verb` is for a refusal.
Value commit_file(Context& context, Snapshot& target, std::string_view path, const git::Entry& entry,
                  std::string_view verb) {
  const Value& args = context.args;
  Code& code = target.code;
  const auto tree = git::edit_tree(code.objects, code.objects.tree_of(target.commit), {{std::string(path), entry}});
  if (!tree) throw refusal(422, "Sorry, a file exists where you're trying to create a subdirectory.");
  const Value committer =
      read_signature(args["committer"], signature_of(context.tx.world(), login_of(context), context.tx.now()));
  git::NewCommit commit{*tree, {}, read_signature(args["author"], committer), committer, args["message"].string(), {}};
  if (!target.commit.empty()) commit.parents = {target.commit};
  target.commit = make_commit(context, code, commit);
  push(context, code, {branch_ref(target.ref), target.commit, Via::contents, fmt::format("Could not {} file: ", verb)});
  return Value::object({{"content", entry ? show_entry(target, path, entry) : Value()},
                        {"commit", show_git_commit(code, code.objects.find(target.commit))}});
}

Reply put_file(Context& context) {
  Snapshot target = find_target(context);
  const std::string_view path = path_to_write(context);
  const std::string bytes = decode_content(context.args["content"].text());
  const git::Entry present = target.at(path);
  if (present) require_current_sha(context, path, present);
  const git::Entry entry{present ? present.mode : std::string(git::mode::file), target.code.objects.write_blob(bytes)};
  return rest::reply(present ? 200 : 201, commit_file(context, target, path, entry, present ? "update" : "create"));
}

Reply delete_file(Context& context) {
  Snapshot target = find_target(context);
  const std::string_view path = path_to_write(context);
  const git::Entry present = target.at(path);
  if (!present) throw not_found();
  require_current_sha(context, path, present);
  return commit_file(context, target, path, {}, "delete");
}

}  // namespace

std::string decode_content(std::string_view base64) {
  std::string joined(base64);
  std::erase_if(joined, [](char byte) { return byte == '\n' || byte == '\r'; });
  auto bytes = from_base64(joined);
  if (!bytes || joined.size() % 4 != 0 || joined.find_first_of("-_") != std::string::npos) {
    throw refusal(422, "content is not valid Base64");
  }
  return std::move(*bytes);
}

void name_root_folder(std::vector<std::string>& segments) {
  constexpr std::size_t place = 3;
  if (segments.size() <= place || segments.front() != "repos" || segments[place] != "contents") return;
  if (segments.back().empty()) segments.pop_back();
  if (segments.size() == place + 1) segments.emplace_back();
  // No segment of a variable may be empty, so a slash that starts the path joins what follows it.
  if (!segments[place + 1].empty()) return;
  if (segments.size() > place + 2) segments.erase(segments.begin() + place + 1);
  segments[place + 1].insert(0, "/");
}

std::vector<rest::Endpoint> content_endpoints() {
  using namespace rest::input;
  const rest::Input ref = text("ref").about("A branch, a tag or a commit. The default branch if left out.");
  return {
      {.name = "repos/get-content",
       .route = "GET /repos/{owner}/{repo}/contents/{+path}",
       .summary = "Reads a file, or lists a folder. The root's path is \"/\".",
       .query = {ref},
       .scopes = {"contents:read"},
       .gaps = "No HTML media type.",
       .handle = get_content},
      {.name = "repos/create-or-update-file-contents",
       .route = "PUT /repos/{owner}/{repo}/contents/{+path}",
       .summary = "Commits a new file, or new content for one.",
       .body = {text("message").required(), text("content").required().about("In Base64."),
                text("sha").nullable().about("Of the file that this replaces."), text("branch"), object("committer"),
                object("author")},
       .scopes = {"contents:write"},
       .destroys = true,
       .handle = put_file},
      {.name = "repos/delete-file",
       .route = "DELETE /repos/{owner}/{repo}/contents/{+path}",
       .summary = "Commits the deletion of a file.",
       .body = {text("message").required(), text("sha").required(), text("branch"), object("committer"),
                object("author")},
       .scopes = {"contents:write"},
       .handle = delete_file},
      {.name = "repos/get-readme",
       .route = "GET /repos/{owner}/{repo}/readme",
       .summary = "Reads a repository's README.",
       .query = {ref},
       .scopes = {"contents:read"},
       .gaps = "No HTML media type.",
       .handle = get_readme},
      {.name = "repos/get-readme-in-directory",
       .route = "GET /repos/{owner}/{repo}/readme/{+dir}",
       .summary = "Reads a folder's README.",
       .query = {ref},
       .scopes = {"contents:read"},
       .gaps = "No HTML media type.",
       .handle = get_readme},
      {.name = "raw/download",
       .route = "GET /raw/{owner}/{repo}/{commit}/{+path}",
       .summary = "Serves a file's download_url.",
       .query = {text("token")},
       .is_public = true,
       .is_auxiliary = true,
       .handle = download},
  };
}

}  // namespace sandlot::github
