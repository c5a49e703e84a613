#pragma once

#include <vector>

#include "services/common/rest/api.hpp"

/// The webhooks that a repository's administrators set up. They are records only: nothing is ever sent to their URLs.
namespace sandlot::github {

/// By `key_in(the repository's id, the hook's id)`.
const Collection& hooks();
std::vector<rest::Endpoint> hook_endpoints();

}  // namespace sandlot::github
