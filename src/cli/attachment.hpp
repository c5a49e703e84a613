#pragma once

#include <future>
#include <set>
#include <string>

#include "cli/run_reporter.hpp"
#include "cli/world_reporter.hpp"
#include "process/event.hpp"

namespace sandlot::cli {

/// `serve --attach`: while it lives, a thread of its own reports a server's worlds and runs to the one at SANDLOT_URL.
class Attachment {
 public:
  /// The worlds must outlive it. Whether the team's server is there does not matter. Throws InvalidInput and
  /// SystemFailure.
  Attachment(const Arguments& arguments, const server::Worlds& worlds);
  /// Takes a few seconds at most to report what is left.
  ~Attachment();
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;

 private:
  void work();
  /// False if the team's server is away, or takes nothing.
  bool report(bool with_runs);
  void warn_once(const std::string& subject, std::string_view cause);

  const server::Worlds& worlds_;
  process::Event cancellation_;
  ControlClient team_;
  RunReporter run_reporter_;
  WorldReporter world_reporter_;
  std::set<std::string> warned_;
  std::promise<void> stop_;
  std::future<void> worker_;
};

}  // namespace sandlot::cli
