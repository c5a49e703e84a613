#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "process/scratch.hpp"

namespace sandlot::cli {

/// The top of the working tree that the current folder is in.
std::optional<std::filesystem::path> repository_root();

/// What a git command printed, trimmed. Empty if it failed, or there is no git or no repository.
std::string ask_git(std::vector<std::string> words);

/// Like `ask_git`, but throws InvalidInput if it failed.
std::string require_git(std::vector<std::string> words);

/// A branch that only the remote `origin` has is found too. Throws InvalidInput.
std::string find_commit(const std::string& revision);

/// The files of one commit in a temporary folder. The working tree and its index are left alone.
class Checkout {
 public:
  /// See `find_commit`. Throws InvalidInput.
  explicit Checkout(const std::string& revision);

  const std::string& commit() const { return commit_; }
  std::filesystem::path root() const { return scratch_.path() / "tree"; }

 private:
  process::ScratchFolder scratch_;
  std::string commit_;
};

}  // namespace sandlot::cli
