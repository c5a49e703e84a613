#pragma once

#include <cstddef>

#include "net/writer.hpp"

namespace sandlot::net {

/// What one server lets its clients hold. For use inside this folder.
struct Capacity {
  std::size_t connections = 0;
  std::size_t buffered_bytes = 0;
  /// A client whose descriptor is this or higher is refused, so that some are left for files and stores.
  int descriptor_ceiling = 0;
};

/// By the settings, and the descriptors that the system allows, which this first raises if they are few.
Capacity find_capacity();

/// The 503 for a client that there is no room for.
WireReply no_room(const Capacity& capacity);

}  // namespace sandlot::net
