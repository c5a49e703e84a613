#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sandlot::server {

/// For each column of valid JSON on one line, the keys and indexes that lead to what stands there, or to the value of
/// the key that does. Columns count code points from 1. Keys keep their escapes. One pass finds them all.
std::map<std::size_t, std::vector<std::string>> json_trails(std::string_view json,
                                                            const std::set<std::size_t>& columns);

}  // namespace sandlot::server
