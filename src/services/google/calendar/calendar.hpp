#pragma once

#include "services/google/core/part.hpp"

namespace sandlot::google::calendar {

/// Calendar's API v3.
Part part();

}  // namespace sandlot::google::calendar
