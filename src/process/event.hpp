#pragma once

#include "process/descriptor.hpp"

namespace sandlot::process {

/// Something to poll for: its descriptor is readable from when it is fired.
class Event {
 public:
  /// Throws SystemFailure.
  Event();

  /// Safe in a signal handler, and never blocks.
  void fire() const;
  int descriptor() const { return reader_.get(); }

 private:
  Descriptor reader_;
  Descriptor writer_;  ///< None where one descriptor does both
};

}  // namespace sandlot::process
