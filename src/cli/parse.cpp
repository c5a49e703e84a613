#include "cli/parse.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace sandlot::cli {
namespace {

bool is_positional(const Option& option) { return !option.name.starts_with('-'); }

/// The command that the leading words name. They are taken from `words` and added to `path`.
const Command* find_command(const Command& command, std::vector<std::string>& words, std::string& path) {
  if (command.subcommands.empty() || words.empty() || words.front().starts_with('-')) return &command;
  const auto found = std::ranges::find(command.subcommands, words.front(), &Command::name);
  if (found == command.subcommands.end()) {
    if (command.run) return &command;
    std::vector<std::string> names;
    std::ranges::transform(command.subcommands, std::back_inserter(names), &Command::name);
    throw InvalidInput(fmt::format("{} has no command \"{}\"", path, words.front()), suggest(words.front(), names));
  }
  path += " " + found->name;
  words.erase(words.begin());
  return find_command(*found, words, path);
}

std::string footer_of(const Command& command) {
  std::vector<std::string> examples = command.examples;
  if (examples.empty()) {
    for (const Command& subcommand : command.subcommands) {
      if (!subcommand.examples.empty()) examples.push_back(subcommand.examples.front());
    }
  }
  const std::string trailing = command.trailing.empty() ? "" : fmt::format("After \"--\": {}\n\n", command.trailing);
  return fmt::format("{}Examples:\n  {}", trailing, join(examples, "\n  "));
}

void declare(CLI::App& app, const Command& command) {
  for (const Command& subcommand : command.subcommands)
    app.add_subcommand(subcommand.name, subcommand.summary)->group("Commands");
  for (const Option& option : command.options) {
    if (!is_positional(option) && option.value.empty()) {
      app.add_flag(option.name)->description(option.help)->disable_flag_override();
      continue;
    }
    CLI::Option* added =
        app.add_option(option.name)->description(option.help)->type_name(option.value)->required(option.required);
    if (option.repeats) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (option.repeats && is_positional(option)) added->expected(1, -1)->allow_extra_args();
  }
  app.footer(footer_of(command));
}

[[noreturn]] void refuse_extra(const std::string& word, const Command& command, const std::string& path) {
  const std::string see_help = fmt::format("see `{} --help`", path);
  if (!word.starts_with('-')) throw InvalidInput(fmt::format("{} does not expect \"{}\"", path, word), see_help);
  std::vector<std::string> names;
  std::ranges::transform(command.options, std::back_inserter(names), &Option::name);
  const std::string name = word.substr(0, word.find('='));
  throw InvalidInput(fmt::format("{} has no option {}", path, name),
                     nearest(name, names) ? suggest(name, names) : see_help);
}

/// CLI11 would take the option after one that lacks its value as that value: `--json --junit x.xml`.
void settle_missing_values(const Command& command, std::vector<std::string>& words) {
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    const auto option = std::ranges::find(command.options, words[at], &Option::name);
    if (option == command.options.end() || option->value.empty()) continue;
    if (at + 1 < words.size() && !words[at + 1].starts_with("--")) continue;
    words[at] += "=" + option->bare_value;
    if (option->bare_value.empty()) {
      throw InvalidInput(fmt::format("{} needs a value", option->name),
                         fmt::format("{} {}: {}", option->name, option->value, option->help));
    }
  }
}

}  // namespace

int dispatch(const Command& root, const std::string& version, std::vector<std::string> words) {
  std::string path = root.name;
  Arguments arguments{.words = words};
  arguments.words.insert(arguments.words.begin(), root.name);
  const Command& command = *find_command(root, words, path);
  if (const auto mark = std::ranges::find(words, "--"); mark != words.end() && !command.trailing.empty()) {
    arguments.trailing.assign(mark + 1, words.end());
    words.erase(mark, words.end());
    if (arguments.trailing.empty()) throw InvalidInput("nothing follows \"--\"", "it takes " + command.trailing);
  }
  settle_missing_values(command, words);

  CLI::App app(command.summary, path);
  app.allow_extras();
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Show this help");
  if (&command == &root) app.set_version_flag("--version", version, "Show the version");
  declare(app, command);
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForVersion&) {
    print(version + "\n");
    return exit_with(Exit::passed);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return exit_with(Exit::passed);
  } catch (const CLI::ParseError& error) {
    throw InvalidInput(error.what(), fmt::format("see `{} --help`", path));
  }
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") refuse_extra(extra, command, path);
  }
  if (!command.run) {
    print_error(app.help());
    return exit_with(Exit::invalid);
  }
  for (const Option& option : command.options) {
    const auto& values = app.get_option(option.name)->results();
    if (values.size() > 1 && !option.repeats)
      throw InvalidInput(fmt::format("{} is given more than once", option.name));
    if (!values.empty()) arguments.given[option.name] = values;
  }
  return command.run(arguments);
}

}  // namespace sandlot::cli
