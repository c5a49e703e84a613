#include <string>

#include "scripts.hpp"
#include "suites.hpp"

namespace bench {
namespace {

void measure_long_trial(const Setup& setup, Scorecard& card) {
  const std::string folder = setup.scratch + "/long-trial";
  run_script(setup, "trial_history.py", {folder, "10000"});
  const ServerProcess server(setup.binary, folder + "/.sandlot", {});
  // The timeline, and the failed check with the record behind it.
  const std::string whole = "main:has([role=option]):has(.check .diff)";
  card.under("A trial of 10,000 calls opens in Chromium",
             milliseconds_to_open(setup, view_address(server, "/runs/1/trial"), whole), 1000, "ms");
  card.under("The same from an HTML report",
             milliseconds_to_open(setup, "file://" + folder + "/report.html#/runs/1/trial", whole), 1000, "ms");
}

}  // namespace

void measure_dashboard(const Setup& setup, Scorecard& card) {
  measure_long_trial(setup, card);
  const ServerProcess server(setup.binary, setup.scratch + "/history", {});
  const sandlot::Value& contact = server.announcement();
  run_script(setup, "dashboard_history.py", {contact["url"].string(), contact["token"].string(), "10000"});

  // The table, the chart and the flaky scenarios, with nothing left to load.
  const std::string whole = "main:has(tbody a):has(.trend circle):has(.flaky li):not(:has([aria-busy=true]))";
  const auto open = [&](const std::string& view) {
    return milliseconds_to_open(setup, view_address(server, view), whole);
  };
  card.under("A history of 10,000 runs opens in Chromium", open("/runs"), 1000, "ms");
  card.under("The same, filtered, with a chart of all its runs",
             open("/runs?branch=main&scenario=refund-approval&status=failed&last=10000"), 1000, "ms");
  Scorecard::note("The same, unfiltered, with a chart of all its runs", open("/runs?last=10000"), "ms");
}

}  // namespace bench
