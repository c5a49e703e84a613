#pragma once

#include "services/google/core/part.hpp"

namespace sandlot::google::drive {

Part part();

}  // namespace sandlot::google::drive
