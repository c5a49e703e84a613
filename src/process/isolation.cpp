#include "process/isolation.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "process/programs.hpp"

namespace sandlot::process {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Mount {
  fs::path target;
  Words option;  ///< What comes before the target
};

fs::path normal(const fs::path& path) {
  const fs::path tidy = path.lexically_normal();
  return tidy.has_filename() ? tidy : tidy.parent_path();
}

/// Outermost first, since each covers what was mounted below it before.
std::vector<Mount> mounts_of(const Sandbox& sandbox) {
  std::vector<Mount> mounts;
  const auto bind = [&](const char* option, const Bind& each) {
    mounts.push_back({normal(each.target.empty() ? each.source : each.target), {option, each.source.string()}});
  };
  for (const Bind& each : sandbox.writable) bind("--bind", each);
  for (const Bind& each : sandbox.read_only) bind("--ro-bind", each);
  for (const fs::path& folder : sandbox.temporary) mounts.push_back({normal(folder), {"--tmpfs"}});
  for (const fs::path& path : sandbox.hidden) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (!error)
      mounts.push_back({real, fs::is_directory(real, error) ? Words{"--tmpfs"} : Words{"--dev-bind", "/dev/null"}});
  }
  mounts.push_back({"/dev", {"--dev"}});
  mounts.push_back({"/proc", {"--proc"}});
  std::ranges::stable_sort(mounts, {},
                           [](const Mount& each) { return std::distance(each.target.begin(), each.target.end()); });
  return mounts;
}

}  // namespace

Result<Bubblewrap> find_bubblewrap(const Environment& environment, const Interrupt& interrupt) {
  Bubblewrap found{find_program("bwrap", environment)};
  if (found.program.empty()) return Error{"bwrap is not in PATH; install the package bubblewrap"};
  const Command probe{.argv = {"/bin/sh", "-c", "echo $$"}, .time_limit = std::chrono::seconds(30)};
  const Outcome outcome = isolated_outcome(run(isolated(found, {.read_only = {{"/"}}}, probe), interrupt));
  // The second process of a fresh namespace, after bubblewrap's own.
  if (outcome.end == Outcome::End::exited && outcome.code == 0 && trim(outcome.output) == "2") return found;
  const std::string_view cause = trim(outcome.failure.empty() ? outcome.errors : outcome.failure);
  return Error{
      fmt::format("{} cannot make a sandbox here{}; it needs user namespaces, which containers and AppArmor "
                  "may forbid",
                  printable(found.program.string()), cause.empty() ? "" : " (" + printable(cause) + ")")};
}

Words sandbox_words(const Bubblewrap& bubblewrap, const Sandbox& sandbox, const fs::path& directory) {
  // Root would otherwise keep the privilege to unmount what hides a path.
  Words words{bubblewrap.program.string(), "--unshare-all", "--cap-drop", "ALL"};
  if (sandbox.has_network) words.emplace_back("--share-net");
  for (Mount& mount : mounts_of(sandbox)) {
    std::ranges::move(mount.option, std::back_inserter(words));
    words.push_back(mount.target.string());
  }
  if (!directory.empty()) words.insert(words.end(), {"--chdir", directory.string()});
  words.emplace_back("--");
  return words;
}

// There is no --die-with-parent: `run` kills every descendant anyway, and with it the SIGTERM that ends bubblewrap
// would leave the command no time to act on its own.
Command isolated(const Bubblewrap& bubblewrap, const Sandbox& sandbox, Command command) {
  const Words before = sandbox_words(bubblewrap, sandbox, std::exchange(command.directory, {}));
  command.argv.insert(command.argv.begin(), before.begin(), before.end());
  return command;
}

Outcome isolated_outcome(Outcome outcome) {
  const std::string_view errors = trim(outcome.errors);
  if (outcome.end != Outcome::End::exited || outcome.code != 1 || !outcome.output.empty() ||
      (!errors.starts_with("bwrap: ") && !errors.starts_with(sandbox_complaint)) ||
      errors.find('\n') != std::string_view::npos) {
    return outcome;
  }
  return {.failure = std::string(errors), .elapsed = outcome.elapsed};
}

}  // namespace sandlot::process
