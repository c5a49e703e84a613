#include "server/worlds.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "server/problem.hpp"

namespace sandlot::server {

void refuse_another_world(std::string_view project, std::size_t limit) {
  throw Problem(429, fmt::format("the project \"{}\" has reached its quota of {}", project, count_of(limit, "world")),
                "delete one with `sandlot world rm`, or raise SANDLOT_QUOTA_WORLDS");
}

}  // namespace sandlot::server
