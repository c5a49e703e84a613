#include <fmt/core.h>

#include <stdexcept>
#include <string>

#include "process/command.hpp"
#include "suites.hpp"

namespace bench {

void measure_pytest(const Setup& setup, Scorecard& card) {
  namespace process = sandlot::process;
  process::Command command{.argv = {setup.project + "/.venv/bin/python", setup.project + "/bench/pytest_world.py"},
                           .environment = process::current_environment()};
  command.environment["SANDLOT_BIN"] = setup.binary;
  const process::Outcome outcome = process::run(command, process::Interrupt());
  if (outcome.end != process::Outcome::End::exited || outcome.code != 0)
    throw std::runtime_error(fmt::format("the pytest plugin's tests failed: {}{}", outcome.failure, outcome.errors));
  card.under("A fresh acme for a pytest test", std::stod(outcome.output), 5, "ms");
}

}  // namespace bench
