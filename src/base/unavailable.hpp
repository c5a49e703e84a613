#pragma once

#include "base/diagnostic.hpp"

namespace sandlot {

/// A store that is elsewhere cannot be reached just now. Trying again later may succeed, so a server answers 503.
class Unavailable : public SystemFailure {
 public:
  using SystemFailure::SystemFailure;
};

}  // namespace sandlot
