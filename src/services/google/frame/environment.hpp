#pragma once

#include <string_view>

#include "world/service.hpp"

/// What the agent is given, and what it is kept from.
namespace sandlot::google {

Variables environment(const Access& access);
Variables credential_files(const Access& access);
bool is_real_credential(std::string_view name, std::string_view value);

}  // namespace sandlot::google
