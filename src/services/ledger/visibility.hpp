#pragma once

#include <memory>

#include "world/service.hpp"

namespace sandlot::ledger {

/// Who can see each record.
std::shared_ptr<const Visibility> visibility();

}  // namespace sandlot::ledger
