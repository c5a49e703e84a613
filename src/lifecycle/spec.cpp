#include "lifecycle/spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "grade/criteria.hpp"
#include "lifecycle/spec_effects.hpp"
#include "process/snapshot.hpp"

namespace sandlot::lifecycle {
namespace {

namespace fs = std::filesystem;
using Fillings = std::map<std::string, std::string>;

/// Names go into commands and into the names of files.
std::string parse_name(const Node& node) {
  std::string name = node.text();
  const auto is_plain = [](char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); };
  const auto fits = [&](char byte) { return is_plain(byte) || byte == '-' || byte == '_' || byte == '.'; };
  if (name.empty() || name.size() > 80 || !is_plain(name.front()) || !std::ranges::all_of(name, fits)) {
    node.fail(fmt::format("\"{}\" cannot be the name of a target or variant", printable(name)),
              "start with a letter or digit, and go on with those, \"-\", \"_\" and \".\"");
  }
  return name;
}

std::string parse_variable(const Node& node) {
  if (parse_words(node).find('=') != std::string::npos) node.fail("this cannot be the name of a variable");
  return node.text();
}

std::string parse_command(const Node& node, const Fillings& fillings) {
  if (node.value().is_null()) return {};
  const std::string text = parse_words(node);
  std::string command;
  std::size_t done = 0;
  for (auto open = text.find("{{"); open != std::string::npos; open = text.find("{{", done)) {
    const auto close = std::min(text.find("}}", open), text.size());
    const std::string name(trim(std::string_view(text).substr(open + 2, close - open - 2)));
    if (close == text.size() || !fillings.contains(name)) {
      std::vector<std::string> names;
      std::ranges::transform(fillings, std::back_inserter(names), &Fillings::value_type::first);
      throw InvalidInput(node.diagnostic_within(open, close - open, fmt::format("this command has no {{{{{}}}}}", name),
                                                suggest(name, names)));
    }
    command.append(text, done, open - done).append(fillings.at(name));
    done = close + 2;
  }
  return std::string(trim(command.append(text, done)));
}

Commands parse_commands(const Node& node, const std::string& target, Scope scope, const std::string& options) {
  const Fillings fillings{{"target", target}, {"scope", name_of(scope)}, {"options", options}};
  return {parse_command(node["install"], fillings), parse_command(node["uninstall"], fillings),
          parse_command(node["generate"], fillings), parse_command(node["purge"], fillings)};
}

Node section_of(const Node& document, Scope scope) { return document["scopes"][name_of(scope)]; }

Node commands_of(const Node& document, Scope scope) {
  return overlay(document["commands"], section_of(document, scope)["commands"]);
}

void allow_commands(const Node& node) { node.allow_keys({"install", "uninstall", "generate", "purge"}); }

KnownIssue parse_known_issue(const Node& node) {
  node.allow_keys({"phases", "cause", "path", "reason"});
  KnownIssue issue{.source = node, .cause = static_cast<Cause>(node.require("cause").choice("cause", cause_names()))};
  const auto phases = std::span(phase_names()).first(static_cast<std::size_t>(Phase::catalog));
  for (const Node& phase : node.require("phases").one_or_more())
    issue.phases.push_back(static_cast<Phase>(phase.choice("phase", phases)));
  if (issue.phases.empty()) node["phases"].fail("a known issue needs a phase");
  if (issue.cause != Cause::command_failed && issue.cause != Cause::command_hung) {
    issue.path = parse_words(node.require("path"));
  } else if (node["path"]) {
    node["path"].key().fail("a command's failure has no path");
  }
  issue.reason = parse_reason(node.require("reason"));
  return issue;
}

void refuse_overlaps(const Installation& installation, const Node& section) {
  for (const char* key : {"legacy", "generated"}) {
    for (const Node& node : section[key].one_or_more()) {
      const auto holds = [&](const std::string& path) { return process::is_within(path, node.text()); };
      if (std::ranges::any_of(installation.effects, holds, &Effect::path))
        node.fail("this path is, or holds, that of an effect");
    }
  }
}

/// `base` names it. `section` has all that applies to it but the commands.
Installation parse_installation(Installation base, const Node& section, const Node& commands) {
  base.commands = parse_commands(commands, base.target, base.scope, section["options"].text_or(""));
  if (base.commands.install.empty())
    base.source.fail("there is no `install` command",
                     fmt::format("give one in `commands`, here or in {}", shared_file_name));
  base.effects = parse_effects(section["effects"]);
  if (base.effects.empty()) base.source.fail("a scope needs `effects`", "or else `unsupported`, with the reason");
  base.legacy = parse_each(section["legacy"], parse_path);
  base.generated = parse_each(section["generated"], parse_path);
  refuse_overlaps(base, section);
  if (!base.commands.purge.empty() && base.generated.empty())
    commands["purge"].fail("`purge` needs `generated`, the paths that it must remove",
                           "`purge: null` says that a target has none");
  for (const Node& file : section["user_files"].members()) base.user_files[parse_path(file.key())] = file.text();
  std::ranges::transform(section["known_issue"].items(), std::back_inserter(base.known_issues), parse_known_issue);
  std::ranges::copy(parse_each(section["limitations"], parse_words), std::back_inserter(base.limitations));
  return base;
}

void add_scope(Specs& specs, const Node& document, Installation base) {
  static const std::vector<std::string> variant_keys{"options",   "commands",   "effects",     "legacy",
                                                     "generated", "user_files", "known_issue", "limitations"};
  const Node own = document.require("scopes")[name_of(base.scope)];
  if (!own) {
    document["scopes"].fail(
        fmt::format("this spec says nothing of the {} scope", name_of(base.scope)),
        fmt::format("if the target has none, write `{}: {{unsupported: REASON}}`", name_of(base.scope)));
  }
  base.source = own;
  if (const Node reason = own["unsupported"]) {
    own.allow_keys({"unsupported"});
    base.unsupported = parse_reason(reason);
    specs.installations.push_back(std::move(base));
    return;
  }
  std::vector<std::string> keys = variant_keys;
  keys.insert(keys.end(), {"variants", "unsupported"});
  own.allow_keys(keys);
  allow_commands(own["commands"]);
  const Node& shared = specs.tool.source;
  const Node section = overlay(section_of(shared, base.scope), own);
  const Node commands = overlay(overlay(commands_of(shared, base.scope), document["commands"]), own["commands"]);
  specs.installations.push_back(parse_installation(base, section, commands));
  const std::string plain = specs.installations.back().commands.install;
  for (const Node& variant : own["variants"].members()) {
    variant.allow_keys(variant_keys);
    allow_commands(variant["commands"]);
    base.variant = parse_name(variant.key());
    base.source = variant;
    specs.installations.push_back(
        parse_installation(base, overlay(section, variant), overlay(commands, variant["commands"])));
    if (specs.installations.back().commands.install == plain)
      variant.key().fail("this variant installs just as its scope does",
                         "give it `options`, and the command an {{options}}");
  }
}

Node load_map(const fs::path& file) {
  Node document = load_document(file);
  if (!document.value().is_object())
    document.fail(fmt::format("a spec must be a map, but this is {}", describe(document.value().kind())));
  require_version_1(document);
  // A marker such as `start: # tool` would otherwise be read as nothing.
  if (auto warnings = document.warnings(); !warnings.empty()) {
    warnings.front().severity = Diagnostic::Severity::error;
    throw InvalidInput(warnings.front());
  }
  return document;
}

void add_target(Specs& specs, const fs::path& file) {
  const std::string target = parse_name(Node(file.stem().string(), file.string()));
  if (std::ranges::count(specs.targets, target) > 0)
    throw InvalidInput(fmt::format("two files are the spec of {}", target));
  const Node document = load_map(file);
  document.allow_keys({"version", "description", "limitations", "commands", "scopes"});
  document["scopes"].allow_keys(scope_names());
  allow_commands(document["commands"]);
  specs.targets.push_back(target);
  for (const Scope scope : {Scope::user, Scope::project}) {
    add_scope(specs, document,
              {.target = target,
               .scope = scope,
               .description = document["description"].text_or(""),
               .limitations = parse_each(document["limitations"], parse_words)});
  }
}

Duration parse_limit(const Node& node, Duration fallback) {
  if (node && node.duration() == Duration::zero()) node.fail("a time limit must be more than zero");
  return node ? node.duration() : fallback;
}

void read_shared_commands(Tool& tool) {
  const Node& document = tool.source;
  document["scopes"].allow_keys(scope_names());
  for (const Scope scope : {Scope::user, Scope::project}) {
    section_of(document, scope).allow_keys({"commands", "options", "legacy", "generated", "user_files"});
    const Node commands = commands_of(document, scope);
    commands.allow_keys({"install", "uninstall", "uninstall_all", "generate", "purge"});
    tool.uninstall_all[scope] = parse_command(commands["uninstall_all"], {{"scope", name_of(scope)}});
  }
}

}  // namespace

const std::vector<std::string>& scope_names() {
  static const std::vector<std::string> names{"user", "project"};
  return names;
}

const std::string& name_of(Scope scope) { return scope_names().at(static_cast<std::size_t>(scope)); }

std::string Installation::name() const {
  return fmt::format("{}/{}{}", target, name_of(scope), variant.empty() ? "" : "/" + variant);
}

Tool load_tool(const fs::path& folder) {
  static const std::vector<std::string> networks{"never", "prepare", "always"};
  std::error_code error;
  if (!fs::is_directory(folder, error))
    throw InvalidInput(fmt::format("there is no folder {}", folder.string()),
                       "SPECS is a folder with a YAML file for each target");
  if (!fs::exists(fs::symlink_status(folder / shared_file_name, error))) return {};
  const Node document = load_map(folder / shared_file_name);
  document.allow_keys({"version", "prepare", "prepare_timeout", "setup", "path", "env", "pass_env", "network", "image",
                       "timeout", "ignore", "commands", "scopes", "catalog"});
  Tool tool{.source = document,
            .prepare = parse_each(document["prepare"], parse_words),
            .setup = parse_each(document["setup"], parse_words),
            .path = parse_each(document["path"], parse_inner_path),
            .pass_env = parse_each(document["pass_env"], parse_variable),
            .ignore = parse_each(document["ignore"], parse_path)};
  for (const Node& variable : document["env"].members()) tool.env[parse_variable(variable.key())] = variable.text();
  if (document["network"]) tool.network = static_cast<Tool::Network>(document["network"].choice("value", networks));
  if (const Node image = document["image"]) {
    tool.image = parse_words(image);
    if (tool.image.starts_with('-')) image.fail("this is not the name of an image");
  }
  tool.timeout = parse_limit(document["timeout"], tool.timeout);
  tool.prepare_timeout = parse_limit(document["prepare_timeout"], tool.prepare_timeout);
  read_shared_commands(tool);
  if (const Node catalog = document["catalog"]) {
    catalog.allow_keys({"command", "untested"});
    tool.catalog = parse_words(catalog.require("command"));
    for (const Node& target : catalog["untested"].members()) tool.untested[target.key().text()] = parse_reason(target);
  }
  return tool;
}

Specs load_specs(const fs::path& folder) {
  Specs specs{load_tool(folder)};
  std::set<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    const std::string name = at->path().filename().string();
    if (name == shared_file_name || name.starts_with('.')) continue;
    if (glob_matches("*.y*ml.txt", to_lower(name)))
      throw InvalidInput(fmt::format("{} would be passed over", at->path().string()), "take .txt off its name");
    if (!is_listed(to_lower(at->path().extension().string()), ".yaml .yml")) continue;
    if (to_lower(at->path().stem().string()) == "_shared") {
      throw InvalidInput(fmt::format("{} would be passed over", at->path().string()),
                         fmt::format("name it {}", shared_file_name));
    }
    files.insert(at->path().lexically_normal());
  }
  if (error) throw InvalidInput(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  if (files.empty())
    throw InvalidInput(fmt::format("{} has no spec of a target", folder.string()),
                       "`sandlot lifecycle record` drafts one");
  std::vector<Diagnostic> errors;
  for (const fs::path& file : files) {
    try {
      add_target(specs, file);
    } catch (const InvalidInput& invalid) {
      std::ranges::copy(invalid.diagnostics(), std::back_inserter(errors));
    }
  }
  if (!errors.empty()) throw InvalidInput(std::move(errors));
  return specs;
}

Commands commands_for(const Tool& tool, const Node& target, Scope scope) {
  return parse_commands(commands_of(tool.source, scope), parse_name(target), scope,
                        section_of(tool.source, scope)["options"].text_or(""));
}

}  // namespace sandlot::lifecycle
