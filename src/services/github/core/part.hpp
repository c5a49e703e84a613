#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

namespace sandlot::github {

/// One area of the service, such as issues. Any function may be null.
///
/// An endpoint's `scopes` are fine-grained permissions, such as "issues:write"; see `require_permission`. Whatever a
/// GET below /repos shows of a public repository needs no credential.
struct Part {
  std::vector<const Collection*> collections;
  std::vector<std::vector<rest::Endpoint> (*)()> families;
  /// For timers, `outbound`, tools and operations without a route. It runs before the endpoints are attached.
  void (*extend)(Service&, Toolset&) = nullptr;

  std::vector<std::string> section_keys;     ///< That it reads under `github` in a world's file
  std::vector<std::string> repository_keys;  ///< And under each repository there
  /// Runs once every account and repository is there.
  void (*seed)(Transaction&, const Node& section) = nullptr;
  void (*seed_repository)(Transaction&, const Value& repository, const Node& entry) = nullptr;

  /// For a repository that a call has made. `auto_init` asks for a first commit with a README.
  void (*on_create)(Transaction&, const Value& repository, std::string_view creator, bool auto_init) = nullptr;
  void (*on_fork)(Transaction&, const Value& fork, const Value& parent, bool default_branch_only) = nullptr;
  /// Erases what the repository holds, so that checks see it go.
  void (*on_delete)(Transaction&, const Value& repository) = nullptr;
};

/// In the order in which they are seeded.
std::span<const Part> parts();

/// When something in a world's file happened: its `ago` before the start, or else `fallback` before it.
Time seeded_time(const Transaction& tx, const Node& entry, Duration fallback = {});
/// The login of the user that a world's file names. Throws InvalidInput, with a suggestion.
std::string seeded_login(const World& world, const Node& name);

}  // namespace sandlot::github
