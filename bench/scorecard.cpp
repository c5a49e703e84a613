#include "scorecard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace bench {

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

void Scorecard::at_least(std::string_view what, double figure, double target, std::string_view unit) {
  row(what, fmt::format("{:.0f} {}", figure, unit), fmt::format("at least {:.0f}", target), figure >= target);
}

void Scorecard::under(std::string_view what, double figure, double target, std::string_view unit) {
  row(what, fmt::format("{:.2f} {}", figure, unit), fmt::format("under {:.0f}", target), figure < target);
}

void Scorecard::ratio(std::string_view what, double few_seconds, double many_seconds) {
  const double ratio = many_seconds / few_seconds;
  row(what, fmt::format("{:.2f}x ({:.0f} / {:.0f} us)", ratio, many_seconds * 1e6, few_seconds * 1e6), "at most 2x",
      ratio <= 2);
}

void Scorecard::compare(std::string_view what, int rounds, const Timing& few, const Timing& many) {
  std::vector<double> few_seconds;
  std::vector<double> many_seconds;
  for (int round = 0; round < rounds; ++round) {
    few_seconds.push_back(few(round));
    many_seconds.push_back(many(round));
  }
  ratio(what, median(few_seconds), median(many_seconds));
}

void Scorecard::note(std::string_view what, double figure, std::string_view unit) {
  fmt::print("{:<46} {:.0f} {}\n", what, figure, unit);
  std::fflush(stdout);
}

void Scorecard::row(std::string_view what, std::string_view figure, std::string_view target, bool met) {
  fmt::print("{:<46} {:<24} {:<16} {}\n", what, figure, target, met ? "ok" : "MISSED");
  std::fflush(stdout);
  missed_ = missed_ || !met;
}

}  // namespace bench
