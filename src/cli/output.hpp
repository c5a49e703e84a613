#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace sandlot::cli {

/// What a subcommand prints, with --json and without.
struct Output {
  Value json;
  std::string text;
};

/// The whole reply as JSON, and one member of it as text.
Output member_of(const Value& reply, std::string_view key);

/// `{severity, message, hint, file, line, column}`.
Value diagnostic_json(const Diagnostic& diagnostic);

/// A command that also takes --json and --data, and prints what `run` returns.
Command subcommand(std::string name, std::string summary, std::vector<Option> options, Output (*run)(const Arguments&),
                   std::vector<std::string> examples = {});

}  // namespace sandlot::cli
