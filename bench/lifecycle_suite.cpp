#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "base/files.hpp"
#include "process/command.hpp"
#include "process/scratch.hpp"
#include "process/snapshot.hpp"
#include "suites.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;
namespace process = sandlot::process;

constexpr int rounds = 5;

double seconds_to_run(std::vector<std::string> argv, const fs::path& directory) {
  const auto start = Clock::now();
  const process::Outcome outcome =
      process::run({.argv = std::move(argv), .environment = process::current_environment(), .directory = directory},
                   process::Interrupt());
  if (outcome.end != process::Outcome::End::exited || outcome.code != 0)
    throw std::runtime_error(fmt::format("a command failed: {}{}{}", outcome.failure, outcome.output, outcome.errors));
  return seconds_since(start);
}

/// The whole run, with its installer's time, its planting and its reports, shared out among the phases.
void measure_phases(const Setup& setup, Scorecard& card) {
  constexpr int targets = 10;
  constexpr int phases = 4;
  const process::ScratchFolder folder;
  sandlot::write_file(folder.path() / "specs/_shared.yaml",
                      "commands: {install: echo tool > ~/.toolrc, uninstall: rm ~/.toolrc}\n");
  for (int target = 0; target < targets; ++target) {
    sandlot::write_file(
        folder.path() / fmt::format("specs/t{}.yaml", target),
        "scopes: {user: {effects: [{file: home/.toolrc, contains: tool}]}, project: {unsupported: none}}\n");
  }
  std::vector<double> samples(rounds);
  for (double& sample : samples)
    sample = seconds_to_run({fs::absolute(setup.binary), "lifecycle", "specs"}, folder.path());
  card.under("A lifecycle phase of a one-line installer", median(samples) * 1000 / (targets * phases), 50, "ms");
}

void measure_snapshot(Scorecard& card) {
  constexpr std::size_t files = 50'000;
  const process::ScratchFolder folder;
  for (std::size_t at = 0; at < files; ++at) {
    const std::string content = std::to_string(at) + std::string(at * 7919 % 8000, 'x');
    process::write_entry(folder.path(), fmt::format("{}/{}.txt", at % 500, at), {.bytes = content});
  }
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int round = 0; round < rounds; ++round) {
    theirs.push_back(seconds_to_run({"sh", "-c", "find . -type f -exec sha256sum {} + > /dev/null"}, folder.path()));
    const auto start = Clock::now();
    const auto snapshot = process::take_snapshot(folder.path());
    ours.push_back(seconds_since(start));
    if (!snapshot || snapshot->size() != files + 500) throw std::runtime_error("the snapshot is not whole");
  }
  Scorecard::note("sha256sum over 50,000 files of 4 KB on average", median(theirs) * 1000, "ms");
  card.under("A snapshot of the same files", median(ours) * 1000, median(theirs) * 1000, "ms");
}

}  // namespace

void measure_lifecycle(const Setup& setup, Scorecard& card) {
  measure_phases(setup, card);
  measure_snapshot(card);
}

}  // namespace bench
