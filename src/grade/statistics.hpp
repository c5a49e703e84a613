#pragma once

#include <cstddef>

namespace sandlot {

/// Trials that reached a verdict, and how many of them passed.
struct Tally {
  std::size_t passes = 0;
  std::size_t trials = 0;

  std::size_t failures() const { return trials - passes; }
  bool is_perfect() const { return trials > 0 && passes == trials; }
  /// 0 without trials.
  double rate() const;
};

struct Interval {
  double low = 0;
  double high = 1;
};

/// Wilson's 95% score interval of the pass rate.
Interval wilson_interval(Tally tally);

/// The chance that `k` trials all pass, estimated without bias: C(passes, k) / C(trials, k). `k` is at most `trials`.
double pass_hat(Tally tally, std::size_t k);

/// Fisher's one-sided exact test: the chance that `lower` would have this few of the passes if both had one rate.
double chance_of_gap(Tally higher, Tally lower);

}  // namespace sandlot
