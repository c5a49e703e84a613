#include "grade/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace sandlot {
namespace {

double real(std::size_t count) { return static_cast<double>(count); }

double log_choose(std::size_t of, std::size_t chosen) {
  double sum = 0;
  for (std::size_t at = 0; at < std::min(chosen, of - chosen); ++at) sum += std::log(real(of - at) / real(at + 1));
  return sum;
}

}  // namespace

double Tally::rate() const { return trials == 0 ? 0 : real(passes) / real(trials); }

Interval wilson_interval(Tally tally) {
  if (tally.trials == 0) return {};
  constexpr double z = 1.959963984540054;
  const double n = real(tally.trials);
  const double centre = real(tally.passes) + z * z / 2;
  const double reach = z * std::sqrt(real(tally.passes) * real(tally.failures()) / n + z * z / 4);
  return {tally.passes == 0 ? 0 : (centre - reach) / (n + z * z),
          tally.failures() == 0 ? 1 : (centre + reach) / (n + z * z)};
}

double pass_hat(Tally tally, std::size_t k) {
  if (k > tally.passes) return 0;
  double chance = 1;
  for (std::size_t at = 0; at < k; ++at) chance *= real(tally.passes - at) / real(tally.trials - at);
  return chance;
}

double chance_of_gap(Tally higher, Tally lower) {
  double log_term = log_choose(higher.trials, higher.passes) + log_choose(lower.trials, lower.passes) -
                    log_choose(higher.trials + lower.trials, higher.passes + lower.passes);
  double chance = std::exp(log_term);
  // Each wider gap moves one pass from `lower` to `higher`.
  for (; lower.passes > 0 && higher.failures() > 0; --lower.passes, ++higher.passes) {
    log_term +=
        std::log(real(higher.failures()) * real(lower.passes) / (real(higher.passes + 1) * real(lower.failures() + 1)));
    chance += std::exp(log_term);
  }
  return std::min(chance, 1.0);
}

}  // namespace sandlot
