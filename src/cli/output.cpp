#include "cli/output.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "value/json.hpp"

namespace sandlot::cli {

Output member_of(const Value& reply, std::string_view key) { return {reply, printable(reply[key].text()) + "\n"}; }

Value diagnostic_json(const Diagnostic& diagnostic) {
  return Value::object({{"severity", diagnostic.severity == Diagnostic::Severity::error ? "error" : "warning"},
                        {"message", diagnostic.message},
                        {"hint", diagnostic.hint},
                        {"file", diagnostic.location.file},
                        {"line", diagnostic.location.line},
                        {"column", diagnostic.location.column}});
}

Command subcommand(std::string name, std::string summary, std::vector<Option> options, Output (*run)(const Arguments&),
                   std::vector<std::string> examples) {
  options.insert(options.end(), {{"--json", "", "Print JSON"}, data_option()});
  const auto run_and_print = [run](const Arguments& arguments) {
    const Output output = run(arguments);
    print(arguments.has("--json") ? to_pretty_json(output.json) : output.text);
    return exit_with(Exit::passed);
  };
  return {.name = std::move(name),
          .summary = std::move(summary),
          .options = std::move(options),
          .run = run_and_print,
          .examples = std::move(examples)};
}

}  // namespace sandlot::cli
