#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "process/job.hpp"

namespace sandlot::process {

/// A command with which lines are exchanged through two named pipes, so that what it prints cannot get between them.
/// The paths of the pipe that it reads and of the one that it writes are added to its words.
class Dialogue {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// The pipes are made in `folder`. Throws SystemFailure.
  Dialogue(Command command, const std::filesystem::path& folder, const Interrupt& interrupt);

  /// Sends a line and waits for one. Empty if the command ends, the deadline passes or the line is too long.
  std::optional<std::string> exchange(std::string_view line, Deadline deadline);
  /// See `Job::stop`.
  Outcome stop() { return job_.stop(); }

 private:
  /// Whether the pipe became ready before the command ended or the deadline passed.
  bool await(const Descriptor& pipe, short events, Deadline deadline) const;

  std::filesystem::path folder_;
  Descriptor outgoing_;
  Descriptor incoming_;
  Event ended_;
  Job job_;
};

}  // namespace sandlot::process
