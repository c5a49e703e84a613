#include "command.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "process/command.hpp"
#include "value/json.hpp"

namespace bench {

namespace process = sandlot::process;

std::string command_data(const Setup& setup) { return setup.scratch + "/commands"; }

std::string run_sandlot(const Setup& setup, std::vector<std::string> words) {
  words.insert(words.begin(), setup.binary);
  words.insert(words.end(), {"--data", command_data(setup)});
  const process::Outcome outcome =
      process::run({.argv = words, .environment = process::current_environment()}, process::Interrupt());
  if (outcome.end != process::Outcome::End::exited || outcome.code != 0)
    throw std::runtime_error(
        fmt::format("sandlot {}: {}{}{}", words[1], outcome.failure, outcome.output, outcome.errors));
  return outcome.output;
}

Timed time_sandlot(const Setup& setup, const std::vector<std::string>& words) {
  constexpr int rounds = 5;
  std::vector<double> samples;
  std::string output;
  for (int round = 0; round < rounds; ++round) {
    const auto start = Clock::now();
    output = run_sandlot(setup, words);
    samples.push_back(seconds_since(start));
  }
  return {median(samples), sandlot::parse_json(output).value_or({})};
}

}  // namespace bench
