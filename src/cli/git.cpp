#include "cli/git.hpp"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <system_error>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/result.hpp"
#include "base/text.hpp"
#include "process/command.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

Result<std::string> git(std::vector<std::string> words, process::Environment variables = {}) {
  const auto root = repository_root();
  if (!root) return Error{"this folder is not in a git repository"};
  words.insert(words.begin(), "git");
  variables.merge(process::current_environment());
  process::Outcome outcome;
  int signal = 0;
  {
    const process::Interrupt interrupt;
    outcome = process::run({.argv = std::move(words),
                            .environment = std::move(variables),
                            .directory = *root,
                            .time_limit = std::chrono::minutes(5)},
                           interrupt);
    signal = interrupt.signal();
  }
  // Nothing has started yet that a signal would have to wait for.
  if (signal != 0) std::raise(signal);
  if (outcome.output_cut) return Error{"its output is too long"};
  if (outcome.end == process::Outcome::End::exited && outcome.code == 0) return std::string(trim(outcome.output));
  return Error{outcome.failure + std::string(trim(outcome.errors))};
}

Result<std::string> commit_of(const std::string& revision) {
  return git({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
}

}  // namespace

std::optional<fs::path> repository_root() {
  std::error_code error;
  for (fs::path at = fs::current_path(error); !at.empty(); at = at.parent_path()) {
    if (fs::exists(at / ".git", error)) return at;
    if (at == at.root_path()) break;
  }
  return {};
}

std::string ask_git(std::vector<std::string> words) { return git(std::move(words)).value_or(""); }

std::string require_git(std::vector<std::string> words) {
  auto output = git(std::move(words));
  if (!output) throw InvalidInput("git failed: " + output.error().message);
  return *std::move(output);
}

std::string find_commit(const std::string& revision) {
  auto commit = commit_of(revision);
  if (!commit) commit = commit_of("origin/" + revision);
  if (!commit) {
    const std::string& cause = commit.error().message;
    throw InvalidInput(
        fmt::format("cannot read the revision \"{}\": {}", revision, cause.empty() ? "git does not know it" : cause),
        cause.empty()
            ? "a shallow clone must fetch a branch first: git fetch --depth 1 origin BRANCH:refs/remotes/origin/BRANCH"
            : "");
  }
  return *std::move(commit);
}

Checkout::Checkout(const std::string& revision) : commit_(find_commit(revision)) {
  // Unlike `git archive`, this leaves out no file that is marked export-ignore.
  const process::Environment own_index{{"GIT_INDEX_FILE", (scratch_.path() / "index").string()}};
  auto done = git({"read-tree", "--no-sparse-checkout", commit_}, own_index);
  if (done) done = git({"checkout-index", "--all", "--prefix=" + root().string() + "/"}, own_index);
  if (!done) throw InvalidInput(fmt::format("cannot check out \"{}\": {}", revision, done.error().message));
}

}  // namespace sandlot::cli
