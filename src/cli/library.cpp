#include "cli/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <system_error>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "catalog/library/library.hpp"
#include "catalog/starters.hpp"
#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "scenario/project.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view example_api = "invoices";

/// Null unless it has a described service.
Value project_world(Descriptions& descriptions) {
  const Project project = project_for(".");
  if (!project.world) return {};
  const WorldDefinition world = load_default_world(project, descriptions);
  if (std::ranges::none_of(world.services, [](const ServiceDefinition& each) { return each.description != nullptr; }))
    return {};
  const Value& named = project.world.value();
  if (!named.is_string()) return flatten(world);
  return starter_world(named.text()) ? named : Value((project.folder / named.text()).string());
}

Value world_with_api(const Arguments& arguments, Descriptions& descriptions, std::vector<Diagnostic>& warnings) {
  if (arguments.has("--spec") && arguments.has("--world")) throw InvalidInput("give --spec or --world, not both");
  if (const auto spec = arguments.text("--spec")) return world_of_spec(*spec);
  if (const auto world = arguments.text("--world")) return *world;
  if (const auto id = arguments.text("--spec-id")) return world_of_spec(*id);
  if (Value own = project_world(descriptions); !own.is_null()) return own;
  warnings.push_back({.message = fmt::format("library:openapi is using the API of the starter {}", example_api),
                      .hint = "name your own with --spec FILE, --spec ID or --world FILE",
                      .severity = Diagnostic::Severity::warning});
  return example_api;
}

std::vector<LibraryEntry> entries_of(const std::vector<std::string>& words) {
  std::vector<LibraryEntry> entries;
  for (const std::string& word : words) std::ranges::move(find_in_library(word), std::back_inserter(entries));
  return entries;
}

std::vector<LibraryScenario> take_out(const Arguments& arguments, const std::vector<std::string>& words,
                                      const std::optional<fs::path>& home, Descriptions& descriptions,
                                      std::vector<Diagnostic>& warnings) {
  const auto entries = entries_of(words);
  LibraryOptions options{.home = home};
  for (const std::string& setting : arguments.all("--set")) {
    const std::size_t sign = setting.find('=');
    if (sign == std::string::npos)
      throw InvalidInput(fmt::format("--set takes NAME=VALUE, but has \"{}\"", abbreviate(setting, 60)));
    options.settings = options.settings.with(setting.substr(0, sign), setting.substr(sign + 1));
  }
  if (std::ranges::count(entries, "openapi", &LibraryEntry::shelf) != 0) {
    options.world = world_with_api(arguments, descriptions, warnings);
  } else if (arguments.has("--spec") || arguments.has("--world")) {
    throw InvalidInput("--spec and --world are for library:openapi", "any other scenario names its own world");
  }
  return fill_in(entries, options, descriptions, warnings);
}

/// Prints its warnings.
std::vector<LibraryScenario> take_out(const Arguments& arguments, const std::optional<fs::path>& home) {
  Descriptions descriptions(spec_finder(arguments));
  std::vector<Diagnostic> warnings;
  auto scenarios = take_out(arguments, arguments.all("NAME"), home, descriptions, warnings);
  print_diagnostics(warnings);
  return scenarios;
}

int list(const Arguments& arguments) {
  const auto entries = find_in_library(arguments.text("NAME").value_or("all"));
  std::size_t width = 0;
  for (const LibraryEntry& entry : entries) width = std::max(width, entry.path().size());
  std::string text;
  std::vector<Value> rows;
  for (const LibraryEntry& entry : entries) {
    text += fmt::format("{:<{}}  {}\n", entry.path(), width, entry.description());
    rows.push_back(
        Value::object({{"name", entry.name()}, {"path", entry.path()}, {"description", entry.description()}}));
  }
  const Value json = Value::object({{"version", 1}, {"scenarios", Value::list(std::move(rows))}});
  print(arguments.has("--json") ? to_pretty_json(json) : text);
  return exit_with(Exit::passed);
}

int show(const Arguments& arguments) {
  std::vector<std::string> texts;
  std::vector<Value> documents;
  for (const auto& [entry, text] : take_out(arguments, std::nullopt)) {
    texts.push_back(text);
    documents.push_back(parse_yaml_document(text, entry.path()).value());
  }
  const Value json = Value::object({{"version", 1}, {"scenarios", Value::list(std::move(documents))}});
  print(arguments.has("--json") ? to_pretty_json(json) : join(texts, "---\n"));
  return exit_with(Exit::passed);
}

int copy_out(const Arguments& arguments) {
  const fs::path folder = arguments.text("DIR").value_or("scenarios");
  for (const auto& [entry, text] : take_out(arguments, folder.empty() ? "." : folder)) {
    const fs::path file = (folder / (entry.name() + ".yaml")).lexically_normal();
    std::error_code error;
    const bool exists = fs::exists(fs::symlink_status(file, error));
    if (!exists) write_file(file, text);
    print(fmt::format("{} {}\n", exists ? "kept your" : "wrote", printable(file.string())));
  }
  return exit_with(Exit::passed);
}

}  // namespace

std::vector<Option> with_library_options(std::vector<Option> options) {
  options.insert(options.end(), {{.name = "--set",
                                  .value = "NAME=VALUE",
                                  .help = "A setting of library:slack or library:openapi; may be repeated",
                                  .repeats = true},
                                 {"--spec", "[NAME=]FILE|ID", "The API description for library:openapi"},
                                 {"--world", "WORLD", "Or a world that has it (default: the project's)"}});
  return options;
}

std::optional<std::string> library_word(const fs::path& path) {
  // A path in sandlot.yaml comes with that file's folder before it.
  const std::string text = "/" + path.generic_string();
  const std::size_t start = text.find("/" + std::string(library_prefix));
  std::error_code error;
  if (start == std::string::npos || fs::exists(path, error)) return {};
  return text.substr(start + 1);
}

std::string library_suite(const std::string& word) {
  const auto entries = find_in_library(word);
  return entries.front().shelf == entries.back().shelf ? std::string(library_prefix) + entries.front().shelf : word;
}

Suite load_suite_and_library(const Arguments& arguments, const std::vector<fs::path>& paths,
                             Descriptions& descriptions) {
  std::vector<fs::path> files;
  std::vector<std::string> words;
  for (const fs::path& path : paths) {
    if (auto word = library_word(path)) {
      words.push_back(*std::move(word));
    } else {
      files.push_back(path);
    }
  }
  Suite suite = load_suite(files, descriptions);
  for (const auto& [entry, text] : take_out(arguments, words, ".", descriptions, suite.diagnostics)) {
    if (std::ranges::count(suite.scenarios, entry.name(), &Scenario::name) != 0) {
      suite.diagnostics.push_back({.message = fmt::format("{} gives way to your scenario of that name", entry.path()),
                                   .severity = Diagnostic::Severity::warning});
      continue;
    }
    const Node document = parse_yaml_document(text, entry.path());
    suite.scenarios.push_back(load_scenario(document, entry.name(), descriptions, suite.diagnostics));
  }
  return suite;
}

Command library_command() {
  const Option name{.name = "NAME",
                    .help = "slack, github, google, jira, zendesk, openapi, all, or one scenario",
                    .choices = {"slack", "github", "google", "jira", "zendesk", "openapi", "all"}};
  Option needed = name;
  needed.required = true;
  const Option json{"--json", "", "Print JSON"};
  return {.name = "library",
          .summary = "List, show and copy the built-in scenarios, which run as library:NAME",
          .subcommands = {
              {.name = "list",
               .summary = "List them",
               .options = {name, json},
               .run = list,
               .examples = {"sandlot library list slack"}},
              {.name = "show",
               .summary = "Print them as scenario files",
               .options = with_library_options({needed, json, data_option()}),
               .run = show,
               .examples = {"sandlot library show slack/incident-report"}},
              {.name = "copy",
               .summary = "Write them to a folder, for you to edit; a file that exists is kept",
               .options = with_library_options({needed, {"DIR", "", "Where (default: scenarios)"}, data_option()}),
               .run = copy_out,
               .examples = {"sandlot library copy slack scenarios --set incidents_channel=war-room"}}}};
}

}  // namespace sandlot::cli
