#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "process/dialogue.hpp"
#include "process/scratch.hpp"
#include "world/service.hpp"

/// Scenarios in Python. They import this binary's own copy of the module, so nothing need be installed and the two
/// never differ in version. `_host.py` is the other end of a session.
namespace sandlot::python {

/// The words that run `main` of one of the package's modules, given the variables of `lend_module`.
std::vector<std::string> command_for(std::string_view module);

/// Writes the package into `folder`, and returns the variables that lead to it. Throws SystemFailure.
Variables lend_module(const std::filesystem::path& folder);

/// The `file` and `line` of something that the process said.
Location place_of(const Value& message);

/// A Python process that carries out orders, one at a time. Like the agent, it gets no real credentials.
class Session {
 public:
  /// Answers what the process asks meanwhile. InvalidInput becomes an exception there.
  using Oracle = std::function<Value(std::string_view question, const Value& body)>;

  /// Throws SystemFailure, and InvalidInput for a bad setting.
  Session(const std::filesystem::path& directory, const Variables& caller, const Blueprint& blueprint,
          const process::Interrupt& interrupt);

  /// `subject` is what messages call the work: "grade". After a failure the session is of no further use.
  Result<Value, Diagnostic> order(std::string_view subject, const Value& order, const Oracle& oracle = {});

 private:
  Diagnostic explain_silence(std::string_view subject, bool is_late);

  Duration limit_;
  process::ScratchFolder scratch_;
  process::Dialogue dialogue_;
};

}  // namespace sandlot::python
