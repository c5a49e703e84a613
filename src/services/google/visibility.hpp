#pragma once

#include <memory>

#include "world/service.hpp"

namespace sandlot::google {

/// Who can see each record.
std::shared_ptr<const Visibility> visibility();

}  // namespace sandlot::google
