#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/document.hpp"

namespace sandlot::cli {

/// Exit statuses. A signal gives 128 and its number.
enum class Exit : std::uint8_t { passed = 0, failed = 1, invalid = 2, incomplete = 3 };

/// A flag, an option or a positional argument.
struct Option {
  std::string name;   ///< "--seed"; "PATH" for a positional argument
  std::string value;  ///< What help calls its value: "N". Empty for a flag or a positional argument.
  std::string help;
  bool required = false;
  bool repeats = false;
  std::string bare_value;            ///< What stands for its value if none follows it. Empty if one must.
  std::vector<std::string> choices;  ///< What a shell offers for its value, beside files' names
};

/// What the user typed.
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> given;  ///< By `Option::name`
  std::vector<std::string> trailing;                                   ///< After "--"
  std::vector<std::string> words;                                      ///< All of the command line

  bool has(std::string_view name) const { return given.contains(name); }
  std::optional<std::string> text(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  /// The value as a string node that diagnostics call by the option's name. Absent if it was not given.
  Node node(std::string_view name) const;
  /// Throws InvalidInput for anything but a whole number in the range.
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t min, std::int64_t max) const;
};

/// A row of the command table. `run` may throw InvalidInput (exit 2) or SystemFailure (exit 3).
struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::string trailing;  ///< What help calls the words after "--"; empty if the command takes none
  std::function<int(const Arguments&)> run;
  std::vector<Command> subcommands;  ///< Instead of `run`
  /// Whole command lines for --help, as a shell takes them. Whatever has a `run` needs one; a group shows the first of
  /// each of its commands.
  std::vector<std::string> examples;
};

/// Throws InvalidInput, naming the option or variable, for anything but a whole number in the range.
std::int64_t parse_whole_number(std::string_view name, std::string_view text, std::int64_t min, std::int64_t max);

inline int exit_with(Exit status) { return static_cast<int>(status); }

Command init_command();
Command run_command();
Command check_command();
Command eval_command();
Command serve_command();
Command mcp_command();
Command world_command();
Command spec_command();
Command clean_command();
Command report_command();
Command baseline_command();
Command generate_command();

}  // namespace sandlot::cli
