#pragma once

#include <cstdint>
#include <optional>

#include "base/time.hpp"

namespace sandlot::process {

struct Usage {
  Duration processor_time{};
  std::optional<std::int64_t> resident_bytes;  ///< Where the system tells
};

/// Of this process.
Usage own_usage();

}  // namespace sandlot::process
