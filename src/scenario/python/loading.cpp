#include "scenario/python/loading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iterator>
#include <memory>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "scenario/project.hpp"
#include "scenario/python/session.hpp"
#include "scenario/python/source.hpp"
#include "value/json.hpp"
#include "value/text_file.hpp"
#include "value/unseen.hpp"

namespace sandlot::python {
namespace {

namespace fs = std::filesystem;

bool is_telling(std::string_view line) {
  const std::string_view code = trim(line);
  const auto has = [&](std::string_view word) { return code.find(word) != std::string_view::npos; };
  if (code.starts_with('#')) return false;
  const std::string lowered = to_lower(code);
  if (code.starts_with("from ") || code.starts_with("import "))
    return has("sandlot") || lowered.find("scenario") != std::string::npos;
  const bool is_assigned = line.starts_with(code) && has("=") && lowered.find("scenario") < lowered.find('=');
  return is_assigned || std::ranges::any_of(std::array{"Scenario(", "run_agent=", "seed_fn=", "grade="}, has);
}

fs::path absolute_path(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

/// The files that a line may import from these folders: a module, or all of a package.
std::vector<fs::path> imported_by(std::string_view line, const std::vector<fs::path>& folders) {
  const std::string_view code = trim(line);
  if (!code.starts_with("from ") && !code.starts_with("import ")) return {};
  std::string_view name = trim(code.substr(code.find(' ')));
  while (name.starts_with('.')) name.remove_prefix(1);
  std::string path(name.substr(0, name.find_first_of(" ,;")));
  std::ranges::replace(path, '.', '/');
  std::vector<fs::path> files;
  for (const fs::path& folder : folders) {
    std::error_code error;
    if (fs::is_regular_file(folder / (path + ".py"), error)) files.push_back(folder / (path + ".py"));
    for (fs::directory_iterator at(folder / path, error); !error && at != fs::directory_iterator();
         at.increment(error)) {
      if (is_source_file(at->path())) files.push_back(at->path());
    }
  }
  return files;
}

/// Those that `import_roots` in _importing.py gives, and the file's own.
std::vector<fs::path> import_folders(const fs::path& file) {
  std::vector<fs::path> folders{fs::current_path(), file.parent_path()};
  for (fs::path at = file.parent_path(); at.has_relative_path(); at = at.parent_path()) {
    std::error_code error;
    if (fs::exists(at / project_file_name, error)) folders.push_back(at);
    if (fs::exists(at / "__init__.py", error)) folders.push_back(at.parent_path());
  }
  return folders;
}

/// Whether a file, or a helper that it leads to, may make scenarios. It errs towards yes, and is here so that a project
/// without Python scenarios needs no Python.
bool may_hold_scenarios(const fs::path& file) {
  std::vector<fs::path> pending{absolute_path(file)};
  std::set<fs::path> seen;
  while (!pending.empty()) {
    const fs::path next = std::move(pending.back());
    pending.pop_back();
    if (std::error_code error; !seen.insert(fs::weakly_canonical(next, error)).second) continue;
    const auto text = read_text_file(next);
    if (!text || text->find('\0') != std::string::npos) return true;
    const auto folders = import_folders(next);
    const std::string lines = replace_all(*text, "\r", "\n");
    for (const std::string_view line : split(lines, '\n')) {
      if (is_telling(line)) return true;
      std::ranges::copy(imported_by(line, folders), std::back_inserter(pending));
    }
  }
  return false;
}

/// One order, in a session of its own. Throws InvalidInput.
Value ask_about(const fs::path& file, std::string_view subject, const Value& order) {
  std::optional<Result<Value, Diagnostic>> answer;
  int signal = 0;
  {
    const process::Interrupt interrupt;
    Session session(absolute_path(file).parent_path(), process::current_environment(), Blueprint(), interrupt);
    answer = session.order(subject, order.with("root", fs::current_path().string()));
    signal = interrupt.signal();
  }
  // Nothing has started yet that a signal would have to wait for.
  if (signal != 0) std::raise(signal);
  if (*answer) return **answer;
  Diagnostic failure = answer->error();
  if (failure.location.file.empty()) failure.location.file = file.string();
  throw InvalidInput(std::move(failure));
}

/// A part of a document that Python made is called "FILE.faults[0].op". Its line is that of its scenario.
Diagnostic relocated(Diagnostic diagnostic, const fs::path& file, const Location& place, std::string_view name) {
  std::string_view path = diagnostic.location.file;
  if (diagnostic.location.line != 0 || !path.starts_with(file.string())) return diagnostic;
  path.remove_prefix(std::min(path.size(), file.string().size() + 1));
  diagnostic.message = fmt::format("scenario \"{}\"{}{}: {}", name, path.empty() ? "" : ", ", path, diagnostic.message);
  diagnostic.location = place;
  return diagnostic;
}

/// The paths are relative, as --checks-from takes the agent from another copy of the repository.
Value agent_command(const fs::path& file, std::string_view name) {
  std::vector<std::string> words = command_for("_agent");
  words.push_back(file.filename().string());
  words.push_back(fs::proximate(fs::current_path(), absolute_path(file).parent_path()).string());
  words.emplace_back(name);
  return Value::list_of(words);
}

}  // namespace

bool is_source_file(const fs::path& path) {
  std::error_code error;
  return to_lower(path.extension().string()) == ".py" && !fs::is_directory(path, error) && !fs::is_other(path, error);
}

std::set<fs::path> Loader::sift(const std::set<fs::path>& entries) {
  std::vector<fs::path> files;
  std::ranges::copy_if(entries, std::back_inserter(files), [](const fs::path& entry) {
    return is_source_file(entry) && !entry.filename().string().starts_with('.');
  });
  const auto telling = std::ranges::find_if(files, may_hold_scenarios);
  if (telling == files.end()) return {};

  std::vector<std::string> paths;
  std::ranges::transform(files, std::back_inserter(paths), [](const auto& file) { return absolute_path(file); });
  const Value order = Value::object({{"order", "sift"}, {"files", Value::list_of(paths)}});
  std::set<fs::path> chosen;
  try {
    const Value verdicts = ask_about(*telling, "the search for scenarios", order);
    for (std::size_t at = 0; at < std::min(files.size(), verdicts.size()); ++at) {
      const Value& verdict = verdicts.items()[at];
      if (verdict.is_true()) chosen.insert(files[at]);
      if (verdict.is_object())
        diagnostics_.push_back({verdict["message"].string(), verdict["hint"].string(), place_of(verdict)});
    }
  } catch (const InvalidInput& invalid) {
    std::ranges::copy(invalid.diagnostics(), std::back_inserter(diagnostics_));
  }
  return chosen;
}

Scenario Loader::scenario_of(const Value& described, const fs::path& file, const Location& place,
                             std::vector<Diagnostic>& warnings) {
  Value document = described["document"];
  if (described["runs_agent"].is_true()) {
    const Value agent = Value::object().with(document["agent"]);
    document = document.with("agent", agent.with("command", agent_command(file, document["name"].text())));
  }
  Scenario scenario = load_scenario(Node(document, file.string()), file, descriptions_, warnings);
  for (Check& check : scenario.criteria.checks) {
    check.location = place;
    if (const auto unseen = find_unseen_character(check.source())) {
      warnings.push_back({fmt::format("check \"{}\": {}", check.name, unseen->warning),
                          fmt::format("type it again; if it is meant, write \\u{:04X} in a raw string", unseen->code),
                          place});
      warnings.back().severity = Diagnostic::Severity::warning;
    }
  }
  scenario.criteria.allow_changes_location = place;
  if (document.find("grade") != nullptr || document.find("seed_fn") != nullptr)
    scenario.python = std::make_shared<Source>(Source{absolute_path(file), fs::current_path(), place});
  return scenario;
}

void Loader::load(const fs::path& file, const std::function<void(Scenario)>& take) {
  const Value order = Value::object({{"order", "describe"}, {"file", absolute_path(file).string()}});
  const Value found = ask_about(file, "importing the file", order);
  if (found.size() == 0) {
    throw InvalidInput(Diagnostic{"this file looks like a scenario's, but importing it made none",
                                  "assign each Scenario, or a list of them, to a name at the top of the file",
                                  {.file = file.string()}});
  }
  for (const Value& described : found.items()) {
    const Value& name = described["document"]["name"];
    const std::string origin = to_json(Value::list({described["file"], described["line"], name}));
    if (givers_.emplace(origin, file).first->second != file) continue;
    const Location place = place_of(described);
    std::vector<Diagnostic> problems;
    try {
      take(scenario_of(described, file, place, problems));
    } catch (const InvalidInput& invalid) {
      std::ranges::copy(invalid.diagnostics(), std::back_inserter(problems));
    }
    for (Diagnostic& each : problems) diagnostics_.push_back(relocated(std::move(each), file, place, name.text()));
  }
}

}  // namespace sandlot::python
