#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "cli/completions.hpp"
#include "cli/main.hpp"
#include "cli/parse.hpp"

namespace sandlot::cli {
namespace {

using Words = std::vector<std::string>;

/// As a shell splits it, up to a pipe or a redirection.
Words words_of(const std::string& line) {
  Words words(1);
  char quote = 0;
  for (const char byte : line) {
    if (quote == 0 && (byte == '|' || byte == '>')) break;
    if (byte == quote) {
      quote = 0;
    } else if (quote == 0 && (byte == '\'' || byte == '"')) {
      quote = byte;
    } else if (quote == 0 && byte == ' ') {
      words.emplace_back();
    } else {
      words.back() += byte;
    }
  }
  REQUIRE(quote == 0);
  std::erase(words, "");
  return words;
}

void walk(Command& command, Words path, const std::function<void(Command&, const Words&)>& visit) {
  path.push_back(command.name);
  visit(command, path);
  for (Command& subcommand : command.subcommands) walk(subcommand, path, visit);
}

/// The command that a line would run. Throws InvalidInput if the line does not parse.
std::string reached_by(const std::string& line) {
  std::string reached;
  Command table = command_table();
  walk(table, {}, [&](Command& command, const Words& path) {
    if (!command.run) return;
    command.run = [&reached, path](const Arguments&) {
      reached = join(path, " ");
      return 0;
    };
  });
  const Words words = words_of(line);
  const auto program = std::ranges::find(words, "sandlot");
  REQUIRE(program != words.end());
  dispatch(table, "", Words(program + 1, words.end()));
  return reached;
}

Words offered(const Words& words) {
  Words found;
  for (const Completion& each : complete(command_table(), words)) found.push_back(each.word);
  return found;
}

TEST_CASE("every command has an example, and each example parses as that command") {
  Command table = command_table();
  walk(table, {}, [](const Command& command, const Words& path) {
    if (!command.run) return;
    INFO(join(path, " "));
    CHECK(!command.examples.empty());
    for (const std::string& example : command.examples) CHECK(reached_by(example) == join(path, " "));
  });
}

TEST_CASE("an example that does not parse is noticed") {
  CHECK_THROWS_AS(reached_by("sandlot run --trails 3"), InvalidInput);
  CHECK_THROWS_AS(reached_by("sandlot world advance demo"), InvalidInput);
}

TEST_CASE("every command and option is completed") {
  Command table = command_table();
  walk(table, {}, [](const Command& command, const Words& path) {
    const auto is_offered = [&](const std::string& word) {
      Words words(path.begin() + 1, path.end());
      words.push_back(word.substr(0, word.size() - 1));
      return std::ranges::count(offered(words), word) == 1;
    };
    INFO(join(path, " "));
    for (const Command& subcommand : command.subcommands) CHECK(is_offered(subcommand.name));
    for (const Option& option : command.options) CHECK((!option.name.starts_with('-') || is_offered(option.name)));
  });
}

TEST_CASE("values are completed where they belong") {
  CHECK(offered({"run", "x", "--fail-on", "re"}) == Words{"regression"});
  CHECK(offered({"library", "copy", "--set", "a=b", "sl"}) == Words{"slack"});
  CHECK(offered({"run", "--fail-on=re"}) == Words{"--fail-on=regression"});
  CHECK(offered({"run", "library:j"}) == Words{"library:jira"});
  CHECK(offered({"check", "library:jira/lost"}) == Words{"library:jira/lost-reply"});
  CHECK(offered({"library", "copy", "slack", "sl"}).empty());
  CHECK(offered({"run", "--", "agent", "--"}).empty());
  CHECK(offered({"nonsense", ""}).empty());
}

}  // namespace
}  // namespace sandlot::cli
