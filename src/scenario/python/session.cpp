#include "scenario/python/session.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "process/lineage.hpp"
#include "scenario/environment.hpp"
#include "scenario/python/module.hpp"
#include "server/problem.hpp"
#include "value/json.hpp"

namespace sandlot::python {
namespace {

namespace fs = std::filesystem;

constexpr const char* limit_variable = "SANDLOT_PYTHON_TIMEOUT";
constexpr Duration default_limit = std::chrono::seconds(30);

std::string interpreter() {
  const char* chosen = std::getenv("SANDLOT_PYTHON");
  if (chosen == nullptr || *chosen == '\0') return "python3";
  return fs::path(chosen).has_parent_path() ? fs::absolute(chosen).string() : chosen;
}

Duration time_limit(const Variables& caller) {
  const auto given = caller.find(limit_variable);
  if (given == caller.end() || given->second.empty()) return default_limit;
  const Duration limit = spellings::read_duration(given->second).value_or(Duration::zero());
  if (limit <= Duration::zero() || limit > std::chrono::days(1))
    throw InvalidInput(fmt::format("{} must be a duration up to 1d, not \"{}\"", limit_variable, given->second));
  return limit;
}

process::Command host_command(const fs::path& directory, const fs::path& scratch, const Variables& caller,
                              const Blueprint& blueprint) {
  process::Command command{.argv = command_for("_host"),
                           .environment = agent_environment({}, blueprint, caller, lend_module(scratch)),
                           .directory = directory};
  // It would take every `assert` out of a grade.
  command.environment.erase("PYTHONOPTIMIZE");
  // So that a loop over a set seeds the same world each time.
  command.environment["PYTHONHASHSEED"] = "0";
  return command;
}

Value consult(const Session::Oracle& oracle, const Value& message) {
  try {
    if (!oracle) throw InvalidInput("there is no world to ask yet");
    return Value::object({{"value", oracle(message["question"].text(), message["body"])}});
  } catch (const InvalidInput& invalid) {
    return Value::object({{"problem", server::diagnostic_view(invalid.diagnostics().front())}});
  }
}

}  // namespace

std::vector<std::string> command_for(std::string_view module) {
  return {interpreter(), "-c",
          fmt::format("import os, sys; sys.path = [os.environ['SANDLOT_MODULE'], *filter(None, sys.path)]; "
                      "from sandlot.{} import main; main()",
                      module)};
}

Location place_of(const Value& message) {
  return {.file = message["file"].string(), .line = static_cast<int>(message["line"].integer()), .column = 1};
}

Variables lend_module(const fs::path& folder) {
  const fs::path home = folder / "python";
  for (const EmbeddedFile& file : python_module_files()) {
    // Not `write_file`, which waits for the disk.
    const fs::path path = home / "sandlot" / file.path;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (!(std::ofstream(path, std::ios::binary) << file.contents << std::flush))
      throw SystemFailure("cannot write " + path.string());
  }
  return {{"SANDLOT_MODULE", home.string()}, {"SANDLOT_BIN", process::own_program().string()}};
}

Session::Session(const fs::path& directory, const Variables& caller, const Blueprint& blueprint,
                 const process::Interrupt& interrupt)
    : limit_(time_limit(caller)),
      dialogue_(host_command(directory, scratch_.path(), caller, blueprint), scratch_.path(), interrupt) {}

Result<Value, Diagnostic> Session::order(std::string_view subject, const Value& order, const Oracle& oracle) {
  const auto deadline = std::chrono::steady_clock::now() + limit_;
  for (Value said = order;;) {
    const auto line = dialogue_.exchange(to_json(said), deadline);
    if (!line) return explain_silence(subject, std::chrono::steady_clock::now() >= deadline);
    const auto message = parse_json(*line);
    if (!message) return Diagnostic{fmt::format("{} gave what JSON cannot hold: {}", subject, message.error().message)};
    if (const Value* result = message->find("result")) return *result;
    if (const Value* failure = message->find("failure")) {
      return Diagnostic{.message = fmt::format("{} raised {}", subject, (*failure)["message"].text()),
                        .location = place_of(*failure)};
    }
    said = consult(oracle, *message);
  }
}

Diagnostic Session::explain_silence(std::string_view subject, bool is_late) {
  const process::Outcome outcome = dialogue_.stop();
  if (outcome.end == process::Outcome::End::not_started)
    return {"Python could not be started: " + outcome.failure, "SANDLOT_PYTHON names the interpreter, 3.10 or later"};
  if (is_late) {
    return {fmt::format("{} timed out after {}", subject, format_duration(limit_)),
            fmt::format("{} sets the limit", limit_variable)};
  }
  if (!outcome.failure.empty()) return {fmt::format("Python was stopped during {}: {}", subject, outcome.failure)};
  const auto lines = split(trim(outcome.errors), '\n');
  const char* how = outcome.end == process::Outcome::End::signalled ? "by signal" : "with status";
  return {fmt::format("Python ended {} {} during {}", how, outcome.code, subject),
          lines.empty() ? std::string() : abbreviate(lines.back(), 300)};
}

}  // namespace sandlot::python
