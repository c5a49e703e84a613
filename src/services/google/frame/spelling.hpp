#pragma once

#include "world/service.hpp"

namespace sandlot::google {

Reply spell(const Refusal& refusal, const Operation* operation);

}  // namespace sandlot::google
