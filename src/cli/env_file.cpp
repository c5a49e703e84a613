#include "cli/env_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/files.hpp"
#include "base/limit_setting.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/misspelt_settings.hpp"
#include "cli/settings.hpp"
#include "process/command.hpp"
#include "scenario/project.hpp"
#include "value/source.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* flag = "--env-file";
constexpr const char* file_variable = "SANDLOT_ENV_FILE";
constexpr std::string_view own_prefix = "SANDLOT_";
constexpr std::size_t max_filled_in_bytes = 1U << 20U;
constexpr auto none = std::string_view::npos;

/// Reads what Docker Compose and python-dotenv agree on.
class Reader {
 public:
  /// Lines of other variables than those with the prefix are some other program's to judge.
  Reader(const Source& source, std::string_view prefix) : source_(source), text_(source.text()), prefix_(prefix) {}

  process::Environment read() && {
    while ((at_ = text_.find_first_not_of(" \t\r\n", at_)) != none) {
      const std::size_t start = at_;
      try {
        if (text_[at_] != '#') assignment();
      } catch (const InvalidInput&) {
        if (line_from(text_, start).substr(0, line_from(text_, start).find('=')).find(prefix_) != none) throw;
        at_ = start;
      }
      at_ += line_from(text_, at_).size();
    }
    std::erase_if(variables_, [&](const auto& each) { return !each.first.starts_with(prefix_); });
    return std::move(variables_);
  }

 private:
  /// Quotes nothing of the file, which holds secrets.
  [[noreturn]] void fail(std::size_t offset, std::string message, std::string hint = {}) const {
    throw InvalidInput(
        Diagnostic{.message = std::move(message), .hint = std::move(hint), .location = source_.locate(offset)});
  }

  bool take(std::string_view piece) {
    const bool is_next = text_.substr(at_).starts_with(piece);
    if (is_next) at_ += piece.size();
    return is_next;
  }

  void skip_spaces() { at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size()); }

  std::string name() {
    const std::size_t start = at_;
    while (at_ < text_.size() && (is_ascii_letter(text_[at_]) || is_ascii_digit(text_[at_]) || text_[at_] == '_'))
      ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  void assignment() {
    if (take("export ") || take("export\t")) skip_spaces();
    const std::string variable = name();
    skip_spaces();
    if (variable.empty() || !take("=")) fail(at_, "expected NAME=value", "start a comment with #");
    skip_spaces();
    is_wanted_ = variable.starts_with(prefix_);
    if (take("\u201C") || take("\u2018")) fail(at_ - 3, "a curly quote", "write straight quotes, or none");
    std::string value = take("\"") ? quoted('"') : take("'") ? quoted('\'') : unquoted();
    variables_[variable] = std::move(value);
  }

  std::string unquoted() {
    const std::size_t end = at_ + line_from(text_, at_).size();
    std::string value;
    while (at_ < end && (text_[at_] != '#' || (text_[at_ - 1] != ' ' && text_[at_ - 1] != '\t'))) value += next_piece();
    return std::string(trim(value));
  }

  std::string quoted(char quote) {
    const std::size_t start = at_ - 1;
    std::string value;
    while (!take({&quote, 1})) {
      if (at_ == text_.size()) fail(start, "this quote is never closed");
      if (take("\r\n") || (quote == '"' && take("\\n"))) {
        value += '\n';
      } else if (quote == '"' && (take("\\\"") || take("\\\\") || take("\\$"))) {
        value += text_[at_ - 1];
      } else {
        value += quote == '"' ? next_piece() : std::string(1, text_[at_++]);
      }
    }
    const std::string_view rest = trim(line_from(text_, at_));
    if (!rest.empty() && !rest.starts_with('#')) fail(at_, "text follows the closing quote");
    return value;
  }

  /// What the next reference stands for, or else the next byte.
  std::string next_piece() {
    const std::size_t start = at_;
    if (take("${")) return reference();
    if (take("$") && is_wanted_ && !has_warned_) {
      if (const std::string variable = name(); variable.size() > 1 && value_of(variable)) warn_of_bare_name(start);
    }
    at_ = start + 1;
    return {text_[start]};
  }

  /// A shell and Compose fill in `$NAME`, and python-dotenv does not.
  void warn_of_bare_name(std::size_t offset) {
    const Diagnostic warning{.message = "a name after $ is not filled in without braces",
                             .hint = "write ${NAME}, or keep the $ in single quotes",
                             .location = source_.locate(offset),
                             .severity = Diagnostic::Severity::warning};
    print_diagnostics({&warning, 1});
    has_warned_ = true;
  }

  /// The environment's, or else an earlier line's.
  std::optional<std::string> value_of(const std::string& variable) const {
    if (auto value = setting(variable.c_str())) return value;
    const auto earlier = variables_.find(variable);
    return earlier == variables_.end() ? std::nullopt : std::optional(earlier->second);
  }

  /// After "${": NAME} or NAME:-default}.
  std::string reference() {
    const std::size_t start = at_ - 2;
    const std::string variable = name();
    const bool has_default = take(":-");
    const std::string_view line = line_from(text_, at_);
    const std::string_view fallback = line.substr(0, has_default ? line.find('}') : 0);
    at_ += fallback.size();
    constexpr const char* hint = "single quotes keep ${ as it is";
    if (variable.empty() || !take("}")) fail(start, "expected ${NAME} or ${NAME:-default}", hint);
    std::string value = filled_in_bytes_ > max_filled_in_bytes ? "" : value_of(variable).value_or("");
    filled_in_bytes_ += value.size();
    if (filled_in_bytes_ > max_filled_in_bytes)
      fail(start, fmt::format("the names in this file stand for more than {} MiB", max_filled_in_bytes >> 20U), hint);
    if (!value.empty()) return value;
    if (!has_default && !variables_.contains(variable)) fail(start, fmt::format("{} is not set", variable), hint);
    return std::string(fallback);
  }

  const Source& source_;
  std::string_view text_;
  std::string_view prefix_;
  std::size_t at_ = 0;
  std::size_t filled_in_bytes_ = 0;
  bool is_wanted_ = false;  ///< Whether the line at hand has the prefix
  bool has_warned_ = false;
  process::Environment variables_;
};

process::Environment read_variables(const fs::path& file, std::string bytes, std::string_view prefix) {
  try {
    const Source source(file.string(), std::move(bytes));
    return Reader(source, prefix).read();
  } catch (const InvalidInput& invalid) {
    Diagnostic fault = invalid.diagnostics().front();
    fault.source_line.clear();
    throw InvalidInput(std::move(fault));
  }
}

void set_variables(const fs::path& file, const process::Environment& variables) {
  for (const auto& [name, value] : variables) {
    if (!setting(name.c_str())) ::setenv(name.c_str(), value.c_str(), 1);
  }
  // By this, --isolate knows to hide the file.
  ::setenv(file_variable, fs::absolute(file).c_str(), 1);
}

/// Whether a line that is no comment has one of Sandlot's names, whatever the encoding.
bool mentions_settings(std::string bytes) {
  std::erase(bytes, '\0');
  std::ranges::replace(bytes, '\r', '\n');
  return std::ranges::any_of(split(bytes, '\n'),
                             [](std::string_view line) { return line.find(own_prefix) < line.find_first_of("#="); });
}

void read_projects_file() {
  const fs::path file = find_project_file(".").value_or(fs::path()).parent_path() / ".env";
  // Within a trial, the agent's own settings are all that count. The name may also be a Python environment's.
  if (std::error_code error; setting("SANDLOT_TRIAL") || !fs::is_regular_file(file, error)) return;
  auto bytes = read_file(file, max_document_bytes);
  if (!bytes || !mentions_settings(*bytes)) return;
  if (is_in_ci() || setting("JENKINS_URL") || setting("TF_BUILD")) {
    const Diagnostic warning{
        .message =
            fmt::format("the settings in {} are not read in CI, where a pull request could change them", file.string()),
        .hint = fmt::format("to read them, pass {} {}", flag, file.string()),
        .severity = Diagnostic::Severity::warning};
    print_diagnostics({&warning, 1});
    return;
  }
  set_variables(file, read_variables(file, *std::move(bytes), own_prefix));
}

void read_env_file(const Arguments& arguments) {
  const auto named = arguments.has(flag) ? arguments.text(flag) : setting(file_variable);
  if (!named) {
    read_projects_file();
    return;
  }
  auto bytes = read_file(*named, max_document_bytes);
  if (!bytes) throw InvalidInput(bytes.error().message);
  set_variables(*named, read_variables(*named, *std::move(bytes), ""));
}

}  // namespace

bool is_in_ci() {
  const auto is_on = [](const char* name) { return !is_listed(to_lower(setting(name).value_or("0")), "0 false"); };
  return is_on("CI") || is_on("GITHUB_ACTIONS") || is_on("GITLAB_CI");
}

Command with_env_file(Command command) {
  for (Command& below : command.subcommands) {
    if (below.name != "completions" && below.name != "init") below = with_env_file(std::move(below));
  }
  if (!command.run) return command;
  command.options.push_back(
      {flag, "FILE", "Set the variables of this file first (default: the SANDLOT_ ones of .env)"});
  command.run = [run = std::move(command.run)](const Arguments& arguments) {
    read_env_file(arguments);
    print_diagnostics(misspelt_settings(process::current_environment()));
    // These are next read on threads that have nobody to complain to.
    for (const LimitSetting& limit : {max_connections, max_buffered_mib, max_processes}) limit.value();
    return run(arguments);
  };
  return command;
}

}  // namespace sandlot::cli
