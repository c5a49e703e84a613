#include "cli/completions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "catalog/library/library.hpp"
#include "cli/console.hpp"

namespace sandlot::cli {
namespace {

// Each script asks the binary, so one that was installed long ago still knows today's commands.

constexpr std::string_view bash_script = R"sh(_sandlot() {
  local typed=${COMP_LINE:0:COMP_POINT} words line kept
  # COMP_WORDS is split at "=" and ":" too, and bash replaces only the last of those parts, which is $2.
  read -ra words <<<"$typed"
  [[ $typed != *[[:space:]] ]] || words+=("")
  kept=${words[${#words[@]} - 1]%"$2"}
  COMPREPLY=()
  while IFS=$'\t' read -r line _; do
    COMPREPLY+=("${line#"$kept"}")
  done < <("${1/#\~\//$HOME/}" completions bash -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _sandlot sandlot
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef sandlot
_sandlot() {
  local -a found
  found=(${(f)"$(${~words[1]} completions zsh -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then
    found=("${(@)found//:/\\:}")
    found=("${(@)found/$'\t'/:}")
    _describe sandlot found
  else
    compset -P 1 '--*='
    _files
  fi
}
if [[ $funcstack[1] == _sandlot ]]; then _sandlot "$@"; else compdef _sandlot sandlot; fi
)sh";

constexpr std::string_view fish_script = R"sh(function __sandlot_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program $words[1]
    set -e words[1]
    set -l found ($program completions fish -- $words "$current" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$current"
    end
end
complete -c sandlot -f -a '(__sandlot_complete)'
)sh";

bool is_positional(const Option& option) { return !option.name.starts_with('-'); }

const Option* option_with_value(const Command& command, const std::string& word) {
  const auto found = std::ranges::find(command.options, word, &Option::name);
  return found != command.options.end() && !found->value.empty() ? &*found : nullptr;
}

/// The option or positional argument that the word after `before` is a value of, if any.
const Option* awaiting(const Command& command, std::span<const std::string> before) {
  std::size_t taken = 0;
  const Option* pending = nullptr;
  for (const std::string& word : before) {
    if (pending == nullptr && !word.starts_with('-')) ++taken;
    pending = option_with_value(command, word);
  }
  if (pending != nullptr) return pending;
  for (const Option& option : command.options) {
    if (is_positional(option) && (option.repeats || taken-- == 0)) return &option;
  }
  return nullptr;
}

/// A shelf's scenarios only once the word has its slash.
std::vector<Completion> in_library(const std::string& word) {
  std::vector<Completion> found;
  for (const LibraryEntry& entry : find_in_library("all")) {
    const std::string shelf = std::string(library_prefix) + entry.shelf;
    if (word.starts_with(shelf + "/")) found.push_back({entry.path(), entry.description()});
    if (std::ranges::count(found, shelf, &Completion::word) == 0) found.push_back({shelf, ""});
  }
  found.push_back({std::string(library_prefix) + "all", ""});
  return found;
}

std::vector<Completion> candidates(const Command& command, std::span<const std::string> before,
                                   const std::string& word) {
  std::vector<Completion> found;
  const std::size_t sign = word.find('=');
  if (const Option* joined = sign != std::string::npos ? option_with_value(command, word.substr(0, sign)) : nullptr) {
    for (const std::string& choice : joined->choices) found.push_back({joined->name + "=" + choice, ""});
  } else if (word.starts_with('-')) {
    for (const Option& option : command.options) {
      if (!is_positional(option)) found.push_back({option.name, option.help});
    }
    found.push_back({"--help", "Show help, with examples"});
  } else if (!command.subcommands.empty() && before.empty()) {
    // A command that runs by itself takes a path there too, which the shell offers if nothing is found.
    if (command.run && word.empty()) return found;
    for (const Command& subcommand : command.subcommands) found.push_back({subcommand.name, subcommand.summary});
  } else if (const Option* option = awaiting(command, before)) {
    if (option->name == "PATH" && word.starts_with(library_prefix)) return in_library(word);
    for (const std::string& choice : option->choices) found.push_back({choice, ""});
  }
  return found;
}

}  // namespace

std::vector<Completion> complete(const Command& root, std::span<const std::string> words) {
  if (words.empty()) return {};
  const auto before = words.first(words.size() - 1);
  if (!root.subcommands.empty() && !before.empty()) {
    const auto next = std::ranges::find(root.subcommands, before.front(), &Command::name);
    if (next != root.subcommands.end()) return complete(*next, words.subspan(1));
    if (!root.run) return {};
  }
  if (std::ranges::count(before, "--") != 0) return {};
  std::vector<Completion> found = candidates(root, before, words.back());
  std::erase_if(found, [&](const Completion& each) { return !each.word.starts_with(words.back()); });
  return found;
}

Command completions_command(Command (*table)()) {
  const std::vector<std::string> shells{"bash", "zsh", "fish"};
  const auto run = [table, shells](const Arguments& arguments) {
    const std::size_t shell = arguments.node("SHELL").choice("shell", shells);
    std::string text;
    if (arguments.trailing.empty()) text = shell == 0 ? bash_script : shell == 1 ? zsh_script : fish_script;
    for (const auto& [word, help] : complete(table(), arguments.trailing))
      text += help.empty() ? word + "\n" : fmt::format("{}\t{}\n", word, help);
    print(text);
    return exit_with(Exit::passed);
  };
  return {.name = "completions",
          .summary = "Print the script that completes commands and options in a shell",
          .options = {{.name = "SHELL", .help = "bash, zsh or fish", .required = true, .choices = shells}},
          .trailing = "the words of a command line; prints what the last may become, as the script asks",
          .run = run,
          .examples = {"sandlot completions bash > ~/.local/share/bash-completion/completions/sandlot",
                       "sandlot completions zsh > ~/.zfunc/_sandlot",
                       "sandlot completions fish > ~/.config/fish/completions/sandlot.fish"}};
}

}  // namespace sandlot::cli
