#include <fmt/core.h>

#include <optional>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/database.hpp"
#include "cli/settings.hpp"
#include "history/run_store.hpp"
#include "history/runs.hpp"
#include "process/scratch.hpp"
#include "scenario/mcp_config.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

struct Leftover {
  std::string_view kind;
  std::string name;
  fs::path folder;
  int process = 0;
  std::optional<std::int64_t> run;
};

/// Processes come first, as they could write to the folders.
std::vector<Leftover> find_all(const fs::path& data) {
  const process::Leftovers strays = process::find_leftovers(process::Owner::anyone, mcp_config_variable);
  std::vector<Leftover> found;
  found.reserve(strays.processes.size() + strays.folders.size());
  for (const auto& [id, name] : strays.processes) {
    found.push_back({.kind = "process", .name = fmt::format("{} ({})", id, name), .process = id});
  }
  for (const fs::path& folder : strays.folders) found.push_back({"temporary folder", folder.string(), folder});
  for (const fs::path& folder : unfinished_run_folders(data)) {
    if (process::is_abandoned(folder))
      found.push_back({"unfinished run", folder.string(), folder, 0, parse_decimal(folder.filename().string())});
  }
  return found;
}

/// Why it is still there; empty if it is not.
std::string remove(const Leftover& leftover, const Database& history) {
  if (leftover.process != 0) return process::kill_process(leftover.process) ? "" : "Operation not permitted";
  try {
    if (leftover.run) RunStore(history).abandon(*leftover.run);
  } catch (const SystemFailure& failure) {
    return failure.what();
  }
  std::error_code error;
  fs::remove_all(leftover.folder, error);
  return error ? error.message() : "";
}

int clean(const Arguments& arguments) {
  const bool removes = arguments.has("--yes");
  std::vector<Value> rows;
  std::string text;
  bool failed = false;
  const fs::path data = data_folder(arguments);
  // Never a shared database, where a folder's id may be of someone else's run.
  const Database history = Database(data).in_project(named_project(arguments).value_or(std::string(default_project)));
  for (const Leftover& leftover : find_all(data)) {
    const std::string error = removes ? remove(leftover, history) : "";
    failed |= !error.empty();
    rows.push_back(Value::object({{"kind", leftover.kind},
                                  {"path", leftover.process == 0 ? Value(leftover.name) : Value()},
                                  {"pid", leftover.process != 0 ? Value(leftover.process) : Value()},
                                  {"removed", removes && error.empty()},
                                  {"error", error.empty() ? Value() : Value(error)}}));
    const std::string what = fmt::format("{} {}", leftover.kind, printable(leftover.name));
    text += error.empty() ? fmt::format("{}{}\n", removes ? "removed " : "", what)
                          : fmt::format("cannot remove {}: {}\n", what, error);
  }
  if (rows.empty()) text = "Nothing is left over.\n";
  if (!rows.empty() && !removes) text += "\nNothing was removed. `sandlot clean --yes` removes these.\n";
  print(arguments.has("--json") ? to_pretty_json(Value::object({{"leftovers", Value::list(std::move(rows))}})) : text);
  return exit_with(failed ? Exit::incomplete : Exit::passed);
}

}  // namespace

Command clean_command() {
  return {.name = "clean",
          .summary = "List what killed runs have left behind, or remove it",
          .options = {{"--yes", "", "Remove it"}, {"--json", "", "Print JSON"}, data_option()},
          .run = clean,
          .examples = {"sandlot clean", "sandlot clean --yes"}};
}

}  // namespace sandlot::cli
