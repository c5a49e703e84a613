#pragma once

#include <vector>

#include "services/github/code/store.hpp"

namespace sandlot::github {

/// For each line of the base's CODEOWNERS that decides a changed file, its `{users, teams}`. Users who may not write to
/// the repository and unknown teams are left out, and so is a line that then has nobody.
std::vector<Value> code_owners_of(const World& world, const Code& code, const Value& pull);

}  // namespace sandlot::github
