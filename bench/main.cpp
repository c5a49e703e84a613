#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <string_view>

#include "suites.hpp"

namespace {

struct Suite {
  std::string_view name;
  void (*measure)(const bench::Setup&, bench::Scorecard&);
};

constexpr std::array suites{Suite{"slack", bench::measure_slack},         Suite{"openapi", bench::measure_openapi},
                            Suite{"records", bench::measure_records},     Suite{"approval", bench::measure_approval},
                            Suite{"ledger", bench::measure_ledger},       Suite{"proxy", bench::measure_proxy},
                            Suite{"lifecycle", bench::measure_lifecycle}, Suite{"replay", bench::measure_replay},
                            Suite{"team", bench::measure_team},           Suite{"pytest", bench::measure_pytest},
                            Suite{"trials", bench::measure_trials},       Suite{"dashboard", bench::measure_dashboard}};

}  // namespace

int main(int argc, char** argv) {
  const std::string_view only = argc == 6 ? argv[5] : "";
  if (argc != 5 && std::ranges::find(suites, only, &Suite::name) == suites.end()) {
    std::fputs("usage: sandlot-bench SANDLOT_BINARY SCRATCH_FOLDER GITHUB_DESCRIPTION PROJECT_FOLDER [SUITE]\nsuites:",
               stderr);
    for (const Suite& suite : suites) fmt::print(stderr, " {}", suite.name);
    std::fputs("\n", stderr);
    return 2;
  }
  try {
    const bench::Setup setup{argv[1], argv[2], argv[3], argv[4]};
    bench::Scorecard card;
    for (const Suite& suite : suites) {
      bench::pin_to(setup.cores);
      if (only.empty() || only == suite.name) suite.measure(setup, card);
    }
    return card.missed() ? 1 : 0;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "error: {}\n", failure.what());
    return 2;
  }
}
