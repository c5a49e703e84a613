#pragma once

#include "services/google/core/part.hpp"

namespace sandlot::google::gmail {

Part part();

}  // namespace sandlot::google::gmail
