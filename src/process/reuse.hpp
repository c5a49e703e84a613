#pragma once

namespace sandlot::process {

/// While this lives, its thread's commands take turns under one supervisor, which is dearer to start than a short
/// command. The working directory and the limits of this process must stay as they are meanwhile. One for a thread.
class SupervisorReuse {
 public:
  SupervisorReuse();
  ~SupervisorReuse();
  SupervisorReuse(const SupervisorReuse&) = delete;
  SupervisorReuse& operator=(const SupervisorReuse&) = delete;
};

}  // namespace sandlot::process
