#pragma once

#include <string>
#include <utility>

#include "cli/console.hpp"

namespace sandlot::cli {

/// To standard error, with secrets masked.
inline void warn(std::string message, std::string hint = {}) {
  print_error(
      render({.message = std::move(message), .hint = std::move(hint), .severity = Diagnostic::Severity::warning},
             error_style()));
}

}  // namespace sandlot::cli
