#pragma once

#include <filesystem>
#include <memory>

#include "base/diagnostic.hpp"

namespace sandlot::python {

/// Where a scenario's `seed_fn` and `grade` are.
struct Source {
  std::filesystem::path file;        ///< Absolute
  std::filesystem::path root;        ///< The folder that was current, from which the file may import too
  Location place;                    ///< Of the scenario, for reports
  std::shared_ptr<const void> home;  ///< Keeps those folders, if they are temporary
};

}  // namespace sandlot::python
