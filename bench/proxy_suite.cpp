#include <fmt/core.h>

#include <stdexcept>

#include "process/command.hpp"
#include "suites.hpp"
#include "value/document.hpp"
#include "value/json.hpp"

namespace bench {
namespace {

namespace process = sandlot::process;

/// The median seconds of a call, `by_url` and `by_proxy`.
sandlot::Value time_calls(const Setup& setup, bool is_isolated) {
  const std::string report = setup.scratch + "/proxy.json";
  process::Command command{.argv = {setup.binary, "run", setup.project + "/bench/proxy_calls.yaml", "--data",
                                    setup.scratch + "/proxy", "--json", report, "--proxy"},
                           .environment = process::current_environment()};
  if (is_isolated) command.argv.emplace_back("--isolate");
  command.argv.insert(command.argv.end(), {"--", "python3", setup.project + "/bench/proxy_calls.py"});
  const process::Outcome outcome = process::run(command, process::Interrupt());
  if (outcome.end != process::Outcome::End::exited || outcome.code != 0)
    throw std::runtime_error(fmt::format("the proxy's scenario did not pass: {}{}", outcome.output, outcome.errors));
  const sandlot::Value run = sandlot::load_document(report).value();
  return *sandlot::parse_json(run["scenarios"].items()[0]["trials"].items()[0]["answer"].text());
}

}  // namespace

void measure_proxy(const Setup& setup, Scorecard& card) {
  const sandlot::Value plain = time_calls(setup, false);
  const auto added_ms = [&](const sandlot::Value& times) {
    return (times["by_proxy"].number() - plain["by_url"].number()) * 1000;
  };
  card.under("The proxy adds to a call on a kept connection", added_ms(plain), 1, "ms");
  card.under("The proxy and isolation together add", added_ms(time_calls(setup, true)), 1, "ms");
}

}  // namespace bench
