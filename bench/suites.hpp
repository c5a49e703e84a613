#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scorecard.hpp"
#include "server_process.hpp"

namespace bench {

struct Setup {
  std::string binary;
  std::string scratch;  ///< A folder for the servers' data folders
  std::string github_description;
  std::string project;  ///< This repository's folder
  std::vector<unsigned> cores = usable_cores();

  /// A server with one core to itself. The client gets another, if there is one.
  std::unique_ptr<ServerProcess> start_pinned(const std::vector<std::string>& arguments) const {
    pin_to({cores.back()});
    auto server = std::make_unique<ServerProcess>(binary, scratch + "/pinned", arguments);
    pin_to({cores.front()});
    return server;
  }
};

void measure_slack(const Setup& setup, Scorecard& card);
void measure_openapi(const Setup& setup, Scorecard& card);
void measure_records(const Setup& setup, Scorecard& card);
void measure_approval(const Setup& setup, Scorecard& card);
void measure_ledger(const Setup& setup, Scorecard& card);
void measure_proxy(const Setup& setup, Scorecard& card);
void measure_lifecycle(const Setup& setup, Scorecard& card);
void measure_trials(const Setup& setup, Scorecard& card);
void measure_replay(const Setup& setup, Scorecard& card);
void measure_team(const Setup& setup, Scorecard& card);
void measure_pytest(const Setup& setup, Scorecard& card);
void measure_dashboard(const Setup& setup, Scorecard& card);

}  // namespace bench
