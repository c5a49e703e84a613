#pragma once

#include <memory>

#include "world/service.hpp"

namespace sandlot::openapi {

/// Who can see each record.
std::shared_ptr<const Visibility> visibility();

}  // namespace sandlot::openapi
