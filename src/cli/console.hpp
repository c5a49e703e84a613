#pragma once

#include <span>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/style.hpp"
#include "value/mask.hpp"

namespace sandlot::cli {

/// Writes and flushes. A reader that has gone away is no error. In GitHub Actions, whatever the runner would take for
/// a workflow command is escaped.
void print(std::string_view text);
/// With secrets masked.
void print_error(std::string_view text);
/// To standard output, for the runner to obey.
void print_workflow_commands(std::string_view text);

/// Of the secrets in this process's environment.
const Mask& environment_mask();

/// Coloured on a terminal, unless NO_COLOR is set.
Style output_style();
Style error_style();

/// To standard error, each once.
void print_diagnostics(std::span<const Diagnostic> diagnostics);

}  // namespace sandlot::cli
