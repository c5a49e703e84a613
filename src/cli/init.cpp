#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "catalog/starters.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

struct Destination {
  std::string starter;
  fs::path folder;
};

/// A lone word is a starter if it is one, or nearly one, and otherwise the folder.
Destination choose(const Arguments& arguments) {
  const auto names = starter_names();
  const auto word = arguments.text("STARTER");
  if (!word) return {std::string(default_starter), "."};
  const bool is_folder = word->find_first_of("/.") != std::string::npos || !nearest(*word, names);
  if (is_folder && !arguments.has("DIR")) return {std::string(default_starter), *word};
  return {names[arguments.node("STARTER").choice("starter", names)], arguments.text("DIR").value_or(".")};
}

int init(const Arguments& arguments) {
  if (arguments.has("--list")) {
    const auto names = starter_names();
    print(arguments.has("--json") ? to_pretty_json(Value::list_of(names)) : join(names, "\n") + "\n");
    return exit_with(Exit::passed);
  }
  if (arguments.has("--json")) throw InvalidInput("--json goes with --list");
  const auto [starter, folder] = choose(arguments);
  const auto files = starter_project(starter);
  std::vector<std::string> paths;
  std::vector<std::string> taken;
  for (const EmbeddedFile& file : files) {
    paths.push_back((folder / file.path).lexically_normal().string());
    std::error_code error;
    if (fs::exists(fs::symlink_status(paths.back(), error))) taken.push_back(paths.back());
  }
  if (!taken.empty()) {
    throw InvalidInput(fmt::format("nothing was written, because these files exist: {}", join(taken, ", ")),
                       fmt::format("choose an empty folder: sandlot init {} DIR", starter));
  }
  for (std::size_t at = 0; at < files.size(); ++at) {
    write_file(paths[at], files[at].contents);
    print(fmt::format("wrote {}\n", printable(paths[at])));
  }
  print(fmt::format("\nNext{}: sandlot run\n", folder == "." ? "" : ", in " + printable(folder.string())));
  return exit_with(Exit::passed);
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Write a project with a world, scenarios and a working example agent",
      .options = {{.name = "STARTER", .help = "Which one: " + join(starter_names(), ", "), .choices = starter_names()},
                  {"DIR", "", "Where (default: the current folder)"},
                  {"--list", "", "List the starters, and write nothing"},
                  {"--json", "", "With --list, print JSON"}},
      .run = init,
      .examples = {"sandlot init", "sandlot init invoices billing-agent"}};
}

}  // namespace sandlot::cli
