#pragma once

#include <optional>
#include <span>

#include "cli/command.hpp"
#include "cli/world_source.hpp"

namespace sandlot::cli {

/// Serves until it is stopped, with any of the options of `sandlot serve` that the arguments have.
int serve(const Arguments& arguments, const std::optional<LocalWorld>& first);

/// To the log if there is one, and otherwise to standard error.
void warn_operator(std::span<const Diagnostic> warnings);

}  // namespace sandlot::cli
