#include "services/github/core/part.hpp"

#include <fmt/core.h>

#include "services/github/code/endpoints.hpp"
#include "services/github/code/protection.hpp"
#include "services/github/code/push.hpp"
#include "services/github/core/records.hpp"
#include "services/github/git/trees.hpp"
#include "services/github/parts.hpp"

namespace sandlot::github {
namespace {

void add_vocabulary(Service& service, Toolset&) {
  service.vocabularies[via_vocabulary] = {via_names.begin(), via_names.end()};
}

void make_first_commit(Transaction& tx, const Value& repository, std::string_view creator, bool auto_init) {
  if (!auto_init) return;
  Code code(tx.world(), repository);
  std::string readme = fmt::format("# {}", repository["name"].text());
  if (!repository["description"].text().empty()) readme += fmt::format("\n{}\n", repository["description"].text());
  const git::Entry file{std::string(git::mode::file), code.objects.write_blob(readme)};
  const Value author = signature_of(tx.world(), creator, tx.now());
  const std::string sha = code.objects.write_commit(
      {code.objects.write_tree({{"README.md", file}}), {}, author, author, "Initial commit", {}});
  apply_push(tx, code, creator, {branch_ref(code.default_branch()), sha, Via::creation, {}});
}

void copy_refs(Transaction& tx, const Value& fork, const Value& parent, bool default_branch_only) {
  Code code(tx.world(), fork);
  for (const Value& record : refs_under(tx.world(), parent["id"].integer(), "refs/")) {
    const std::string_view ref = record["ref"].text();
    const bool is_copied = default_branch_only ? branch_in(ref) == code.default_branch()
                                               : ref.starts_with(heads_prefix) || ref.starts_with(tags_prefix);
    if (is_copied) set_ref(tx, code, ref, record["sha"].text(), Authorship::derived);
  }
}

/// The objects stay, for its forks and for the pull requests that came from it.
void drop_code(Transaction& tx, const Value& repository) {
  Code code(tx.world(), repository);
  for (const Value& record : refs_under(tx.world(), code.id(), "refs/")) {
    set_ref(tx, code, record["ref"].text(), {}, Authorship::echoed);
  }
  for (const Collection* collection : {&commits(), &commit_comments(), &branch_protections()}) {
    erase_under(tx, *collection, key_in(code.id()), Authorship::echoed);
  }
}

}  // namespace

Part code_part() {
  return {.collections = {&branches(), &tags(), &commits(), &pushes(), &files(), &branch_protections(),
                          &commit_comments(), &uploaded_objects(), &git_objects(), &other_refs()},
          .families = {content_endpoints, branch_endpoints, protection_endpoints, ref_endpoints, git_data_endpoints,
                       commit_endpoints, commit_comment_endpoints, code_search_endpoints},
          .extend = add_vocabulary,
          .repository_keys = {"commits", "files", "branches", "tags", "protection"},
          .seed_repository = seed_code,
          .on_create = make_first_commit,
          .on_fork = copy_refs,
          .on_delete = drop_code};
}

}  // namespace sandlot::github
