#pragma once

#include <chrono>
#include <functional>
#include <string_view>
#include <vector>

namespace bench {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start);
double median(std::vector<double> samples);

/// The seconds that one round takes.
using Timing = std::function<double(int round)>;

/// Prints each figure beside its target as soon as it is known.
class Scorecard {
 public:
  void at_least(std::string_view what, double figure, double target, std::string_view unit);
  void under(std::string_view what, double figure, double target, std::string_view unit);
  void ratio(std::string_view what, double few_seconds, double many_seconds);
  /// The ratio of two medians. The two take turns, so that whatever else the machine does falls on both alike.
  void compare(std::string_view what, int rounds, const Timing& few, const Timing& many);
  /// A figure that has no target.
  static void note(std::string_view what, double figure, std::string_view unit);

  bool missed() const { return missed_; }

 private:
  void row(std::string_view what, std::string_view figure, std::string_view target, bool met);

  bool missed_ = false;
};

}  // namespace bench
