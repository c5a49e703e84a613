#pragma once

#include <sys/types.h>

#include <memory>

#include "base/result.hpp"
#include "process/command.hpp"
#include "process/descriptor.hpp"

namespace sandlot::process {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

/// A supervisor's process, which is told to kill what it watches and is waited for when this ends.
struct SupervisorProcess {
  SupervisorProcess() = default;
  ~SupervisorProcess();
  SupervisorProcess(const SupervisorProcess&) = delete;
  SupervisorProcess& operator=(const SupervisorProcess&) = delete;

  pid_t id = 0;
  Pipe lifeline;
  Descriptor reports;
};

/// A command that has been started, and the parent's ends of its pipes, none of which blocks. The pipes that the
/// parent writes to keep their readers too, so that a write can never raise SIGPIPE. For use inside this folder.
struct Launched {
  std::unique_ptr<SupervisorProcess> supervisor;
  Pipe input;
  Descriptor output;
  Descriptor errors;
};

/// The error is the cause alone.
Result<Launched> launch(const Command& command);

/// Ends a supervisor whose command ended by itself and left nothing behind, or keeps it under `SupervisorReuse`.
void release(std::unique_ptr<SupervisorProcess> supervisor);

}  // namespace sandlot::process
