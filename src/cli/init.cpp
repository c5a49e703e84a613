#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "catalog/starters.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "process/command.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view javascript_agent = "agent.mjs";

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

bool is_on_path(std::string_view program) {
  const std::string folders = process::current_environment()["PATH"];
  return std::ranges::any_of(split(folders, ':'), [&](std::string_view folder) {
    std::error_code error;
    return fs::is_regular_file(fs::path(folder) / program, error);
  });
}

std::vector<std::string> languages() { return {"python", "javascript"}; }

bool wants_javascript(const Arguments& arguments, const fs::path& folder) {
  if (arguments.has("--language"))
    return languages()[arguments.node("--language").choice("language", languages())] == "javascript";
  std::error_code error;
  return is_on_path("node") && (fs::exists(folder / "package.json", error) || !is_on_path("python3"));
}

int init(const Arguments& arguments) {
  if (arguments.has("--list")) {
    const auto names = starter_names();
    print(arguments.has("--json") ? to_pretty_json(Value::list_of(names)) : join(names, "\n") + "\n");
    return exit_with(Exit::passed);
  }
  if (arguments.has("--json")) throw InvalidInput("--json goes with --list");
  const auto [starter, folder] = choose(arguments);
  auto files = starter_project(starter);
  const bool is_wanted = wants_javascript(arguments, folder);
  const bool in_javascript = is_wanted && std::ranges::count(files, javascript_agent, &EmbeddedFile::path) > 0;
  std::erase_if(files, [&](const EmbeddedFile& file) { return file.path.ends_with(in_javascript ? ".py" : ".mjs"); });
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
    const std::string_view contents = files[at].contents;
    write_file(paths[at],
               in_javascript ? replace_all(contents, "python3 agent.py", "node agent.mjs") : std::string(contents));
    print(fmt::format("wrote {}\n", printable(paths[at])));
  }
  if (is_wanted && !in_javascript) print("\nThis starter's example agent comes only in Python, and needs python3.\n");
  print(fmt::format("\nNext{}: sandlot run\n", folder == "." ? "" : ", in " + printable(folder.string())));
  return exit_with(Exit::passed);
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Write a project with a world, scenarios and a working example agent",
      .options =
          {{.name = "STARTER", .help = "Which one: " + join(starter_names(), ", "), .choices = starter_names()},
           {"DIR", "", "Where (default: the current folder)"},
           {.name = "--language",
            .value = "NAME",
            .help =
                "The example agent's: python, or javascript (the default beside a package.json, or without python3)",
            .choices = languages()},
           {"--list", "", "List the starters, and write nothing"},
           {"--json", "", "With --list, print JSON"}},
      .run = init,
      .examples = {"sandlot init", "sandlot init invoices billing-agent"}};
}

}  // namespace sandlot::cli
