#pragma once

#include <vector>

#include "catalog/embedded.hpp"

namespace sandlot {

/// The Python package in sdk/python/sandlot, which the build compiles in.
const std::vector<EmbeddedFile>& python_module_files();

}  // namespace sandlot
