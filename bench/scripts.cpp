#include "scripts.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "process/command.hpp"

namespace bench {

std::string run_script(const Setup& setup, const std::string& name, const std::vector<std::string>& arguments) {
  namespace process = sandlot::process;
  process::Command command{.argv = {setup.project + "/.venv/bin/python", setup.project + "/bench/" + name},
                           .environment = process::current_environment()};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  command.environment["SANDLOT_BIN"] = setup.binary;
  command.environment["PYTHONPATH"] = fmt::format("{0}/tests/e2e:{0}/tests/e2e/dashboard", setup.project);
  const process::Outcome outcome = process::run(command, process::Interrupt());
  if (outcome.end != process::Outcome::End::exited || outcome.code != 0)
    throw std::runtime_error(fmt::format("{} failed: {}{}", name, outcome.failure, outcome.errors));
  return outcome.output;
}

double milliseconds_to_open(const Setup& setup, const std::string& address, const std::string& selector) {
  return std::stod(run_script(setup, "dashboard_open.py", {address, selector}));
}

std::string view_address(const ServerProcess& server, const std::string& view) {
  const sandlot::Value& contact = server.announcement();
  return fmt::format("{}/#{}{}key={}", contact["url"].text(), view, view.find('?') == std::string::npos ? '?' : '&',
                     contact["token"].text());
}

}  // namespace bench
