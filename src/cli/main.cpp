#include "cli/main.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "cli/completions.hpp"
#include "cli/console.hpp"
#include "cli/database.hpp"
#include "cli/env_file.hpp"
#include "cli/keys.hpp"
#include "cli/library.hpp"
#include "cli/lifecycle.hpp"
#include "cli/parse.hpp"
#include "cli/policy.hpp"
#include "cli/recordings.hpp"
#include "server/trial_errand.hpp"

namespace sandlot::cli {

namespace {

Command commands() { return with_env_file(command_table()); }

/// A pipe's reader may leave when it has seen enough, but a file that is cut short is no success.
bool is_output_cut() {
  struct stat status{};
  return std::ferror(stdout) != 0 && ::fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

Command command_table() {
  return {.name = "sandlot",
          .summary = "Runs an AI agent against stateful copies of the services it uses, and grades what it did.",
          .subcommands = {init_command(),     run_command(),
                          check_command(),    eval_command(),
                          serve_command(),    mcp_command(),
                          world_command(),    spec_command(),
                          library_command(),  generate_command(),
                          replay_command(),   diff_command(),
                          sweep_command(),    audit_command(),
                          report_command(),   baseline_command(),
                          policy_command(),   lifecycle_command(),
                          database_command(), keys_command(),
                          clean_command(),    completions_command(commands)},
          .examples = {"sandlot init", "sandlot run scenarios/ -- python3 agent.py", "sandlot run --help"}};
}

int main(std::vector<std::string> words) {
  // So that a write fails instead, and says why.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    if (words.size() == 1 && words[0] == server::trial_errand_argument) {
      print(server::do_trial_errand());
      return exit_with(Exit::passed);
    }
    const int status = dispatch(commands(), "sandlot " SANDLOT_VERSION, std::move(words));
    if (status == 0 && is_output_cut()) throw SystemFailure("cannot write all of standard output: is the disk full?");
    return status;
  } catch (const InvalidInput& invalid) {
    print_diagnostics(invalid.diagnostics());
    return exit_with(Exit::invalid);
  } catch (const SystemFailure& failure) {
    print_error(render({.message = failure.what()}, error_style()));
  } catch (const std::exception& bug) {
    print_error(render({.message = fmt::format("internal error: {}", bug.what())}, error_style()));
  }
  return exit_with(Exit::incomplete);
}

}  // namespace sandlot::cli
