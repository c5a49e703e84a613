#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "catalog/library/wording.hpp"
#include "cli/change.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "cli/vendors.hpp"
#include "cli/warning.hpp"
#include "integrations/api.hpp"
#include "scenario/generate/files.hpp"
#include "scenario/generate/story.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;
using generate::Assignment;
using generate::Condition;
using generate::Format;

/// Each costs up to `story_attempts` requests to the model.
constexpr std::size_t max_stories = 20;
constexpr int story_attempts = 2;
/// Neighbouring scenarios have the same records, and share a service for as long as one of them is kept.
constexpr std::size_t kept_scenarios = 4;

const std::vector<std::string> modes{"coverage", "pr_diff"};
const std::vector<std::string> formats{"yaml", "python"};

/// The folder that scenarios are written to, and what became of each.
class Shelf {
 public:
  Shelf(const generate::Api& api, fs::path folder, Format format, Descriptions& descriptions)
      : api_(api), folder_(std::move(folder)), format_(format), descriptions_(descriptions) {}

  /// In either format.
  bool has(const std::string& name) const {
    return generate::condition_of(path(name, Format::yaml)) != Condition::absent ||
           generate::condition_of(path(name, Format::python)) != Condition::absent;
  }

  /// Returns why it cannot be written, if so.
  std::optional<Error> put(const Assignment& assignment) {
    const fs::path file = path(assignment.name, format_);
    const fs::path twin = path(assignment.name, format_ == Format::yaml ? Format::python : Format::yaml);
    const Condition condition = generate::condition_of(file);
    if (condition == Condition::edited || condition == Condition::foreign) return note(assignment, file, "kept");
    if (condition == Condition::absent && has(assignment.name)) return note(assignment, twin, "kept");
    const auto draft = generate::write_draft(api_, assignment);
    if (!draft) return draft.error();
    if (auto flaw = flaw_of(*draft)) return flaw;
    const std::string text = generate::render(api_, *draft, format_);
    if (read_file(file, max_document_bytes).value_or("") == text) return note(assignment, file, "unchanged");
    write_file(file, text);
    return note(assignment, file, "written");
  }

  void skip(const Assignment& assignment, const Error& reason) {
    const std::string operation = api_.operation(api_.site(assignment.endpoint));
    warn(fmt::format("no scenario {} for {}: {}", assignment.name, operation, reason.message));
    skipped_.push_back(
        Value::object({{"name", assignment.name}, {"operation", operation}, {"reason", reason.message}}));
  }

  /// Warns of files that an earlier run wrote for this description, and whose operations it no longer has.
  void warn_of_stale(const std::vector<Assignment>& all) const {
    std::set<fs::path> current;
    for (const Assignment& each : all) current.insert(path(each.name, format_));
    for (const generate::Subject& each : generate::subjects_among(api_, all)) current.insert(path(each.name, format_));
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
      const fs::path file = entry.path().lexically_normal();
      if (current.contains(file) || file.extension() != path("x", format_).extension()) continue;
      if (generate::is_pristine_for(api_, file, format_))
        warn(fmt::format("{} is for an operation that the description no longer has", file.string()), "delete it");
    }
  }

  bool is_empty() const { return files_.empty(); }

  Value json() const {
    return Value::object({{"version", 1}, {"scenarios", Value::list(files_)}, {"skipped", Value::list(skipped_)}});
  }

  std::string text() const {
    std::string lines;
    std::map<std::string, int> counts;
    for (const Value& file : files_) {
      ++counts[file["status"].string()];
      if (file["status"] != "unchanged")
        lines +=
            fmt::format("{} {}\n", file["status"] == "kept" ? "kept your" : "wrote", printable(file["file"].text()));
    }
    return lines + fmt::format("{} written, {} unchanged, {} kept, {} skipped\n", counts["written"],
                               counts["unchanged"], counts["kept"], skipped_.size());
  }

 private:
  fs::path path(const std::string& name, Format format) const {
    return (folder_ / generate::file_name(name, format)).lexically_normal();
  }

  std::nullopt_t note(const Assignment& assignment, const fs::path& file, const char* status) {
    const openapi::Site site = api_.site(assignment.endpoint);
    files_.push_back(
        Value::object({{"name", assignment.name},
                       {"file", file.string()},
                       {"status", status},
                       {"operation", api_.operation(site)},
                       {"resource", site.role->resource != nullptr ? Value(site.role->resource->name) : Value()}}));
    return std::nullopt;
  }

  /// Reads the draft as `sandlot check` would, and does its task in the world that the file makes.
  std::optional<Error> flaw_of(const generate::Draft& draft) {
    const fs::path file = path(draft.name, Format::yaml);
    try {
      fs::create_directories(folder_);
      std::vector<Diagnostic> warnings;
      const Node document = parse_yaml_document(generate::render(api_, draft, Format::yaml), file.string());
      recent_.push_back(load_scenario(document, file, descriptions_, warnings));
    } catch (const InvalidInput& invalid) {
      return Error{invalid.diagnostics().front().message};
    } catch (const fs::filesystem_error& failure) {
      throw InvalidInput(fmt::format("cannot make the folder {}: {}", folder_.string(), failure.code().message()));
    }
    if (recent_.size() > kept_scenarios) recent_.pop_front();
    const auto played = generate::play(recent_.back().sample.ready, draft.solution);
    return played ? std::nullopt : std::optional(played.error());
  }

  const generate::Api& api_;
  fs::path folder_;
  Format format_;
  Descriptions& descriptions_;
  std::deque<Scenario> recent_;
  std::vector<Value> files_;
  std::vector<Value> skipped_;
};

/// Throws ApiFailure.
void add_story(const generate::Api& api, const generate::Subject& subject, const integrations::Model& model,
               Shelf& shelf) {
  Value material = generate::story_material(api, subject);
  std::optional<Error> flaw;
  for (int attempt = 0; attempt < story_attempts; ++attempt) {
    const std::string answer =
        integrations::ask(model, generate::story_instructions(), environment_mask().value(material));
    const auto assignment = generate::read_story(api, subject, environment_mask().text(answer));
    flaw = assignment ? shelf.put(*assignment) : assignment.error();
    if (!flaw) return;
    material = material.with("rejected", Value::object({{"answer", answer}, {"because", flaw->message}}));
  }
  shelf.skip({.name = subject.name, .endpoint = subject.choices.front().endpoint},
             {"the model's task cannot be used: " + flaw->message});
}

/// Returns the signal that stopped it, or 0.
int add_stories(const generate::Api& api, const std::vector<Assignment>& assignments, Shelf& shelf) {
  const process::Interrupt interrupt;
  const auto model = configured_model(interrupt);
  if (!model) return 0;
  std::vector<generate::Subject> subjects = generate::subjects_among(api, assignments);
  std::erase_if(subjects, [&](const generate::Subject& subject) { return shelf.has(subject.name); });
  if (subjects.size() > max_stories) {
    warn(fmt::format("the model is asked about {} of {} resources", max_stories, subjects.size()),
         "run this again for the next");
    subjects.resize(max_stories);
  }
  try {
    for (const generate::Subject& subject : subjects) {
      if (interrupt.signal() == 0) add_story(api, subject, *model, shelf);
    }
  } catch (const integrations::ApiFailure& failure) {
    warn(failure.what(), "the scenarios that need no model are written all the same");
  }
  return interrupt.signal();
}

struct Source {
  std::string service;
  std::string word;  ///< A file or an id
  bool is_file = false;
};

Source source_of(const Arguments& arguments) {
  if (arguments.has("--spec") == arguments.has("--spec-id"))
    throw InvalidInput("give either --spec FILE or --spec-id ID");
  if (const auto id = arguments.text("--spec-id")) return {"api", *id};
  const Member named = world_of_spec(*arguments.text("--spec"))["services"].members().front();
  const Member& source = named.value.members().front();
  return {named.key.string(), source.value.string(), source.key == "openapi"};
}

int generate_scenarios(const Arguments& arguments) {
  const bool is_diff =
      arguments.has("--mode") ? arguments.node("--mode").choice("mode", modes) == 1 : arguments.has("--range");
  const bool is_python = arguments.has("--format") && arguments.node("--format").choice("format", formats) == 1;
  if (!is_diff && arguments.has("--range")) throw InvalidInput("--range is for --mode pr_diff");
  const fs::path folder = *arguments.text("DIR");
  if (folder.empty()) throw InvalidInput("DIR is empty");
  const Source source = source_of(arguments);

  Descriptions descriptions(spec_finder(arguments));
  const Node word(source.word, source.is_file ? "--spec" : "--spec-id");
  const SharedDescription description =
      source.is_file ? named_description(word, descriptions) : descriptions.registered(word);
  const Value section = Value::object({{source.is_file ? "openapi" : "spec_id", source.word}});
  const Value document = Value::object({{"services", Value::object({{source.service, section}})}});
  const WorldDefinition world = load_world(Node(document, "world"), fs::path(), descriptions);
  openapi::Model model;
  openapi::infer(model, *description, source.service, {});
  const generate::Api api{
      .service = source.service,
      .section = source.is_file ? section.with("openapi", library::path_from(folder, source.word)) : section,
      .description = *description,
      .model = model,
      .world = build_world(world, 1, wall_clock()).ready};

  std::vector<Assignment> assignments = generate::assignments(api);
  if (assignments.empty()) throw InvalidInput("the description has no operation");
  Shelf shelf(api, folder, is_python ? Format::python : Format::yaml, descriptions);
  shelf.warn_of_stale(assignments);
  if (is_diff) {
    const auto file = source.is_file ? std::optional<fs::path>(source.word) : std::nullopt;
    const generate::Touched touched = touched_by_change(api, file, arguments.text("--range"));
    std::erase_if(assignments, [&](const Assignment& each) { return !touched.contains(each.endpoint); });
  }
  for (const Assignment& assignment : assignments) {
    if (const auto flaw = shelf.put(assignment)) shelf.skip(assignment, *flaw);
  }
  const int signal = arguments.has("--no-model") ? 0 : add_stories(api, assignments, shelf);
  print(arguments.has("--json") ? to_pretty_json(shelf.json())
        : assignments.empty()   ? "the change touches no operation\n"
                                : shelf.text());
  if (signal != 0) return 128 + signal;
  return exit_with(shelf.is_empty() && !assignments.empty() ? Exit::incomplete : Exit::passed);
}

}  // namespace

Command generate_command() {
  return {
      .name = "generate",
      .summary = "Write scenarios for the operations of an API description; a file that you edited is kept",
      .options = {{"DIR", "", "Where", true},
                  {"--spec", "[NAME=]FILE", "The description, and what to call its service"},
                  {"--spec-id", "ID", "Or a registered one"},
                  {.name = "--mode",
                   .value = "MODE",
                   .help = "coverage (the default): all operations; pr_diff: those that a change touches",
                   .choices = modes},
                  {"--range", "RANGE", "That change: A..B, A...B, or A against the working tree (default: GITHUB_SHA)"},
                  {.name = "--format", .value = "FORMAT", .help = "yaml (the default) or python", .choices = formats},
                  {"--no-model", "", "Ask no model for further tasks, even with ANTHROPIC_API_KEY"},
                  {"--json", "", "Print JSON"},
                  data_option()},
      .run = generate_scenarios,
      .examples = {
          "sandlot generate scenarios --spec billing.yaml",
          "sandlot generate scenarios --spec billing.yaml --mode pr_diff --range main...HEAD --format python"}};
}

}  // namespace sandlot::cli
