#include <fmt/core.h>

#include <string>
#include <vector>

#include "services/github/code/endpoints.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/code/store.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/records.hpp"
#include "services/github/git/trees.hpp"

namespace sandlot::github {
namespace {

std::string read_path(const Node& node) {
  std::string path = node.text();
  if (!git::is_path(path))
    node.fail(fmt::format("\"{}\" is not a path in a repository", path), "write it like src/app.py");
  return path;
}

/// The commit on top of `parent` that an entry describes. `files` is the entry's, or the repository's own.
std::string add_commit(Transaction& tx, Code& code, const std::string& parent, const Node& entry, const Node& files) {
  std::vector<git::NamedEntry> edits;
  for (const Node& gone : entry["delete"].items()) {
    if (!git::entry_at(code.objects, code.objects.tree_of(parent), read_path(gone))) {
      gone.fail(fmt::format("there is no \"{}\" to delete", gone.text()));
    }
    edits.push_back({gone.text(), {}});
  }
  for (const Node& file : files.members()) {
    edits.push_back({read_path(file.key()), {std::string(git::mode::file), code.objects.write_blob(file.text())}});
  }
  const auto tree = git::edit_tree(code.objects, code.objects.tree_of(parent), edits);
  if (!tree) files.fail("one path is both a file and a folder");
  const std::string author = entry["by"] ? seeded_login(tx.world(), entry["by"]) : code.repository["owner"].string();
  const Value signature = signature_of(tx.world(), author, seeded_time(tx, entry));
  git::NewCommit commit{*tree, {}, signature, signature, parent.empty() ? "Initial commit" : "Update files", {}};
  commit.message = entry["message"].text_or(commit.message);
  if (!parent.empty()) commit.parents = {parent};
  std::string sha = code.objects.write_commit(commit);
  record_commit(tx, code, sha, author, Authorship::direct);
  return sha;
}

/// `commits`, and then `files` as one more.
std::string add_history(Transaction& tx, Code& code, std::string head, const Node& entry) {
  try {
    for (const Node& commit : entry["commits"].items()) {
      commit.allow_keys({"by", "ago", "message", "files", "delete"});
      head = add_commit(tx, code, head, commit, commit["files"]);
    }
    return entry["files"].members().empty() ? head : add_commit(tx, code, head, Node(), entry["files"]);
  } catch (const Refusal& refused) {
    entry.fail(refused.detail);
  }
}

std::string find_start(const World& world, const Code& code, const Node& name) {
  std::string sha = resolve_commit(world, code, name.text_or("HEAD"));
  if (sha.empty()) {
    name.fail(fmt::format("the repository has no branch or tag \"{}\"", name.text_or(code.default_branch())),
              "give the repository files or commits, and list a branch before those that start from it");
  }
  return sha;
}

void add_ref(Transaction& tx, Code& code, std::string_view prefix, const Node& name, std::string_view sha) {
  const std::string ref = std::string(prefix) + name.text();
  if (!read_ref(tx.world(), code.id(), ref).empty()) {
    name.fail(fmt::format("\"{}\" is the default branch", name.text()),
              "its files and commits go under the repository");
  }
  if (!is_free_ref_name(tx.world(), code.id(), ref)) name.fail(fmt::format("git cannot have the ref \"{}\"", ref));
  set_ref(tx, code, ref, sha, Authorship::direct);
}

void add_protection(Transaction& tx, const Code& code, const Node& rule) {
  const std::string branch = rule.key().text();
  if (read_ref(tx.world(), code.id(), branch_ref(branch)).empty()) {
    rule.key().fail(fmt::format("the repository has no branch \"{}\"", branch));
  }
  rule.allow_keys({"required_status_checks", "required_pull_request_reviews", "restrictions", "enforce_admins",
                   "required_linear_history", "allow_force_pushes", "allow_deletions", "block_creations",
                   "lock_branch"});
  const Node reviews = rule["required_pull_request_reviews"];
  rule["required_status_checks"].allow_keys({"strict", "contexts"});
  reviews.allow_keys({"required_approving_review_count", "dismiss_stale_reviews", "require_code_owner_reviews",
                      "require_last_push_approval", "dismissal_restrictions", "bypass_pull_request_allowances"});
  for (const Node& people :
       {rule["restrictions"], reviews["dismissal_restrictions"], reviews["bypass_pull_request_allowances"]}) {
    people.allow_keys({"users", "teams"});
    for (const Node& user : people["users"].items()) seeded_login(tx.world(), user);
  }
  try {
    tx.put(branch_protections(), key_in(code.id(), branch),
           read_protection(tx.world(), code.repository, branch, rule.value()));
  } catch (const Refusal& refused) {
    rule.fail(refused.detail);
  }
}

}  // namespace

void seed_code(Transaction& tx, const Value& repository, const Node& entry) {
  Code code(tx.world(), repository);
  const std::string head = add_history(tx, code, {}, entry);
  if (!head.empty()) set_ref(tx, code, branch_ref(code.default_branch()), head, Authorship::direct);
  for (const Node& branch : entry["branches"].members()) {
    branch.allow_keys({"from", "commits", "files"});
    add_ref(tx, code, heads_prefix, branch.key(),
            add_history(tx, code, find_start(tx.world(), code, branch["from"]), branch));
  }
  for (const Node& tag : entry["tags"].members())
    add_ref(tx, code, tags_prefix, tag.key(), find_start(tx.world(), code, tag));
  for (const Node& rule : entry["protection"].members()) add_protection(tx, code, rule);
}

}  // namespace sandlot::github
