#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grade/record.hpp"
#include "lifecycle/spec.hpp"
#include "process/enclosure.hpp"

namespace sandlot::lifecycle {

using process::FileState;
using process::Snapshot;

/// Thrown when a signal has stopped a command.
struct Interrupted {};

/// What is kept of a scenario beside its verdict.
struct Transcript {
  std::string log;
  std::vector<Value> snapshots;  ///< Each `{after, entries}`
  std::vector<CallRecord> commands;
  std::vector<Value>
      steps;  ///< Each `{name, command, diff}`: what became of the files, up to the command of that `seq`
};

/// The tool under test, copied and prepared. Commands see it read-only.
class PreparedTool {
 public:
  /// The first three must outlive this. Without a `repo`, the folder starts empty. Throws SystemFailure and
  /// Interrupted.
  PreparedTool(const Tool& tool, const process::Backend& backend, const process::Interrupt& interrupt,
               const std::optional<std::filesystem::path>& repo, Transcript& transcript);

  /// Without contents.
  const Snapshot& files() const { return files_; }
  /// Throws SystemFailure unless the tool has such a file.
  std::string read(const std::string& path) const;

 private:
  friend class Machine;

  process::Script script(const std::string& command) const;

  const Tool& tool_;
  const process::Backend& backend_;
  const process::Interrupt& interrupt_;
  process::ScratchFolder scratch_;
  std::filesystem::path folder_;
  Snapshot files_;
};

/// Fresh roots, on which the shared file's `setup` has run. Paths are as in specs; any outside the roots starts with
/// "/". Everything throws SystemFailure and Interrupted.
class Machine {
 public:
  /// Both must outlive this.
  Machine(const PreparedTool& tool, Transcript& transcript);

  /// In `project` for that scope, and else in `cwd`. A command that cannot be started is a SystemFailure.
  process::Outcome run(std::string_view step, const std::string& command, Scope scope);
  /// How a command that did not succeed is a defect; nothing for one that did.
  std::optional<Finding> failure_of(const process::Outcome& outcome) const;
  Snapshot snapshot(std::string_view after);

  void write(const std::string& path, const FileState& state) const;
  void remove(const std::string& path) const;

 private:
  const PreparedTool& tool_;
  Transcript& transcript_;
  process::Enclosure enclosure_;
};

}  // namespace sandlot::lifecycle
