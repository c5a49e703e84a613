#pragma once

#include <span>
#include <string_view>

#include "world/service.hpp"

namespace sandlot::zendesk {

Service service();

/// See `rest::Api::vendor_routes`.
std::span<const std::string_view> vendor_routes();

}  // namespace sandlot::zendesk
