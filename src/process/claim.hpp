#pragma once

#include <filesystem>

#include "process/descriptor.hpp"

namespace sandlot::process {

/// Marks a folder as in use for as long as this object lasts, and no longer than its process, however that ends.
/// Where a file system has no locks, it marks nothing.
class Claim {
 public:
  Claim() = default;
  explicit Claim(const std::filesystem::path& folder);

 private:
  Descriptor folder_;
};

/// Whether the folder is there, and it is certain that nobody has a claim on it.
bool is_abandoned(const std::filesystem::path& folder);

}  // namespace sandlot::process
