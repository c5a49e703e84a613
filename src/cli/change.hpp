#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scenario/generate/draft.hpp"
#include "scenario/generate/touched.hpp"

namespace sandlot::cli {

/// The operations that a change in this repository touches, in the description's `file` if it has one, or in code.
/// Without a range, the change is the one that GitHub Actions runs for. Throws InvalidInput.
generate::Touched touched_by_change(const generate::Api& api, const std::optional<std::filesystem::path>& file,
                                    const std::optional<std::string>& range);

}  // namespace sandlot::cli
