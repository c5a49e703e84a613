#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

namespace sandlot::github {

/// By id. Index: "age".
const Collection& gists();
std::vector<rest::Endpoint> gist_endpoints();

std::size_t count_gists(const World& world, std::string_view owner, bool is_public);

}  // namespace sandlot::github
