#include "services/github/code/show.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "base/encoding.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/patch.hpp"

namespace sandlot::github {
namespace {

constexpr std::size_t max_patch_bytes = std::size_t{1} << 20U;

/// `resource` is "/commits/" or "/git/commits/".
Value show_parents(const Code& code, const Value& commit, const std::string& resource) {
  std::vector<Value> parents;
  for (const Value& sha : commit["parents"].items()) {
    parents.push_back(Value::object({{"sha", sha},
                                     {"url", repo_url(code.repository, resource + sha.string())},
                                     {"html_url", repo_html_url(code.repository, "/commit/" + sha.string())}}));
  }
  return Value::list(std::move(parents));
}

/// What both forms of a commit have.
Value show_content(const Code& code, const Value& commit) {
  std::string_view message = commit["message"].text();
  while (message.ends_with('\n')) message.remove_suffix(1);
  const Value& tree = commit["tree"];
  return Value::object({{"author", show_signature(commit["author"])},
                        {"committer", show_signature(commit["committer"])},
                        {"message", message},
                        {"tree", Value::object({{"sha", tree}, {"url", object_url(code, "tree", tree.text())}})},
                        {"url", object_url(code, "commit", commit["id"].text())},
                        {"verification", show_verification(commit)}});
}

std::string_view status_of(const git::FileChange& change) {
  if (!change.before) return "added";
  if (!change.after) return "removed";
  return change.is_rename() ? "renamed" : "modified";
}

}  // namespace

std::string escape_path(std::string_view path) { return replace_all(percent_encode(path), "%2F", "/"); }

std::string object_url(const Code& code, std::string_view type, std::string_view sha) {
  return repo_url(code.repository, fmt::format("/git/{}s/{}", type, sha));
}

bool accepts(const Context& context, std::string_view format) {
  const std::string accept = replace_all(to_lower(context.notes["headers"]["accept"].text()), ".v3", "");
  return accept.find(fmt::format("application/vnd.github.{}", format)) != std::string::npos;
}

Reply text_reply(std::string text, std::string_view format) {
  Reply reply;
  reply.text = std::move(text);
  reply.headers = {{"Content-Type", fmt::format("application/vnd.github.{}; charset=utf-8", format)},
                   {"X-Content-Type-Options", "nosniff"}};
  return reply;
}

std::optional<Reply> as_diff_or_patch(const Context& context, const Code& code, std::string_view before,
                                      std::string_view after, std::span<const Value> commits) {
  const git::Objects& objects = code.objects;
  if (accepts(context, "patch")) return text_reply(git::format_patches(objects, commits), "patch");
  if (!accepts(context, "diff")) return std::nullopt;
  return text_reply(git::format_diff(objects, objects.tree_of(before), objects.tree_of(after)), "diff");
}

std::string wrapped_base64(std::string_view bytes) {
  constexpr std::size_t bytes_per_line = 45;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += bytes_per_line) {
    text.append(to_base64(bytes.substr(at, bytes_per_line))).append("\n");
  }
  return text;
}

Value show_signature(const Value& signature) {
  const Time time{std::chrono::seconds(signature["seconds"].integer())};
  return Value::object({{"name", signature["name"]}, {"email", signature["email"]}, {"date", timestamp(time)}});
}

Value show_verification(const Value& object) {
  const bool is_signed = !object["gpg_signature"].text().empty();
  return Value::object({{"verified", false},
                        {"reason", is_signed ? "unknown_key" : "unsigned"},
                        {"signature", only_if(is_signed, object["gpg_signature"])},
                        {"payload", nullptr},
                        {"verified_at", nullptr}});
}

Value show_git_commit(const Code& code, const Value& commit) {
  const std::string sha = commit["id"].string();
  return Value::object({{"sha", sha},
                        {"node_id", node_id("C", sha)},
                        {"html_url", repo_html_url(code.repository, "/commit/" + sha)},
                        {"parents", show_parents(code, commit, "/git/commits/")}})
      .with(show_content(code, commit));
}

Value show_commit(const World& world, const Code& code, const Value& commit) {
  const std::string sha = commit["id"].string();
  const std::string url = repo_url(code.repository, "/commits/" + sha);
  const std::int64_t comments = kept_count(world, code.id(), "comments_on_" + sha);
  return Value::object({{"sha", sha},
                        {"node_id", node_id("C", sha)},
                        {"commit", show_content(code, commit).with("comment_count", comments)},
                        {"url", url},
                        {"html_url", repo_html_url(code.repository, "/commit/" + sha)},
                        {"comments_url", url + "/comments"},
                        {"author", show_user(world, login_for(world, commit["author"]))},
                        {"committer", show_user(world, login_for(world, commit["committer"]))},
                        {"parents", show_parents(code, commit, "/commits/")}});
}

std::vector<git::FileChange> file_changes(const Code& code, std::string_view before, std::string_view after) {
  return git::diff_with_renames(code.objects, code.objects.tree_of(before), code.objects.tree_of(after));
}

Value show_change(const Code& code, const git::FileChange& change, std::string_view commit) {
  const UnifiedDiff diff = git::diff_file(code.objects, change).lines;
  const std::string path = percent_encode(change.path);
  const bool has_patch = !diff.hunks.empty() && diff.hunks.size() <= max_patch_bytes;
  return compact({{"sha", change.after ? change.after.id : change.before.id},
                  {"filename", change.path},
                  {"status", status_of(change)},
                  {"additions", diff.additions},
                  {"deletions", diff.deletions},
                  {"changes", diff.additions + diff.deletions},
                  {"blob_url", repo_html_url(code.repository, fmt::format("/blob/{}/{}", commit, path))},
                  {"raw_url", repo_html_url(code.repository, fmt::format("/raw/{}/{}", commit, path))},
                  {"contents_url", repo_url(code.repository, fmt::format("/contents/{}?ref={}", path, commit))},
                  {"patch", only_if(has_patch, std::string_view(diff.hunks).substr(0, diff.hunks.size() - 1))},
                  {"previous_filename", only_if(change.is_rename(), change.old_path)}});
}

Value show_stats(const Code& code, std::span<const git::FileChange> changes) {
  std::size_t additions = 0;
  std::size_t deletions = 0;
  for (const git::FileChange& change : changes) {
    const UnifiedDiff diff = git::diff_file(code.objects, change).lines;
    additions += diff.additions;
    deletions += diff.deletions;
  }
  return Value::object({{"total", additions + deletions}, {"additions", additions}, {"deletions", deletions}});
}

}  // namespace sandlot::github
