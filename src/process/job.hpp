#pragma once

#include <atomic>
#include <functional>
#include <future>

#include "process/command.hpp"
#include "process/event.hpp"
#include "process/exertion.hpp"

namespace sandlot::process {

/// A command that runs, as under `run`, while its owner does something else. It is stopped when the job is destroyed.
class Job {
 public:
  /// `ended` is called on another thread, once `has_ended` holds. Throws SystemFailure.
  Job(Command command, const Interrupt& interrupt, std::function<void()> ended);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  bool has_ended() const { return has_ended_; }
  /// What it, and all that it has started, is doing at this moment.
  Exertion exertion() const;
  /// Stops it unless it has ended, and returns when nothing of it is left. Only once.
  Outcome stop();

 private:
  void ask_to_stop() const;

  Event stop_event_;
  std::atomic<int> supervisor_ = 0;
  std::atomic<bool> has_ended_ = false;
  std::future<Outcome> outcome_;  ///< Last, as its end waits for the thread that uses the others
};

}  // namespace sandlot::process
