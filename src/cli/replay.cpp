#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/library.hpp"
#include "cli/recordings.hpp"
#include "cli/regrade.hpp"
#include "cli/serve.hpp"
#include "cli/settings.hpp"
#include "grade/explain.hpp"
#include "history/seal.hpp"
#include "scenario/workspace.hpp"
#include "value/json.hpp"
#include "world/replay.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t shown_length = 600;

std::vector<std::string> recording_words(const Arguments& arguments) {
  return arguments.has("RECORDING") ? arguments.all("RECORDING") : std::vector<std::string>{"last"};
}

std::vector<fs::path> chosen_files(const Arguments& arguments) {
  std::vector<fs::path> files;
  for (const std::string& word : recording_words(arguments))
    std::ranges::move(recording_files(arguments, word), std::back_inserter(files));
  return files;
}

std::int64_t last_entry(const Arguments& arguments, const StoredTrial& trial) {
  const std::int64_t last = trial.evidence.after.last_seq();
  return arguments.integer("--until", 0, last).value_or(last);
}

std::string discrepancy_text(const Discrepancy& found, const StoredTrial& trial) {
  const auto shown = [](const Value& value) { return printable(abbreviate(to_json(value), shown_length)); };
  std::string text = fmt::format("  {}\n", printable(describe_entry(*found.recorded)));
  if (!found.replayed) return text + "    does not happen any more\n";
  text += fmt::format("    differs in {}\n", printable(found.aspect));
  if (found.aspect == "the reply") {
    if (!found.is.is_null()) text += fmt::format("    now: {}\n", printable(abbreviate(found.is.text(), shown_length)));
  } else if (found.was != found.is) {
    text += fmt::format("    was: {}\n    now: {}\n", shown(found.was), shown(found.is));
  }
  return trial.is_masked ? text + "    What looked like a secret was masked in this recording, which may be why.\n"
                         : text;
}

Value discrepancy_json(const std::optional<Discrepancy>& found) {
  if (!found) return {};
  return Value::object({{"seq", found->recorded->seq},
                        {"op", found->recorded->op},
                        {"aspect", found->aspect},
                        {"was", found->was},
                        {"now", found->is}});
}

int replay_all(const Arguments& arguments) {
  const Style style = output_style();
  std::vector<Value> results;
  std::size_t differing = 0;
  // The last is left for the system to free, since taking a long journal apart would only delay the exit.
  static auto* const latest = new std::optional<OpenedRecording>();
  for (const fs::path& file : chosen_files(arguments)) {
    latest->reset();
    const OpenedRecording& recording = latest->emplace(open_recording(file));
    const StoredTrial& trial = recording.trial;
    const std::int64_t until = last_entry(arguments, trial);
    const auto found = replay(trial.seeded, trial.evidence.after, {until, trial.is_masked, recording.milestones});
    if (found) ++differing;
    if (!found && until == trial.evidence.after.last_seq()) require_intact(recording, file);
    results.push_back(Value::object({{"file", file.string()},
                                     {"scenario", trial.scenario.empty() ? Value() : Value(trial.scenario)},
                                     {"entries", until},
                                     {"difference", discrepancy_json(found)}}));
    if (arguments.has("--json")) continue;
    const std::string title = trial.scenario.empty() ? "" : fmt::format("{} #{}, ", trial.scenario, trial.number);
    print(fmt::format("{} {}  {}\n{}", found ? style.red("DIFFERS") : style.green("SAME   "), printable(file.string()),
                      style.dim(fmt::format("{}{} {}", printable(title), until, until == 1 ? "entry" : "entries")),
                      found ? discrepancy_text(*found, trial) : ""));
  }
  const std::size_t total = results.size();
  print(arguments.has("--json")
            ? to_pretty_json(Value::object({{"version", 1}, {"recordings", Value::list(std::move(results))}}))
            : fmt::format("\n{}: {} the same, {} different\n", count_of(total, "recording"), total - differing,
                          differing));
  return exit_with(differing > 0 ? Exit::failed : Exit::passed);
}

/// One recording, as far as --until.
StoredTrial cut_recording(const Arguments& arguments, std::string_view option) {
  const auto words = recording_words(arguments);
  if (words.size() > 1) throw InvalidInput(fmt::format("{} takes one recording", option));
  StoredTrial trial = one_recording(arguments, words.front());
  const std::int64_t until = last_entry(arguments, trial);
  if (until == trial.evidence.after.last_seq()) return trial;
  const World then = rebuild(trial.seeded, trial.evidence.after, until);
  // Half a trial has no answer and no verdict.
  return {.seeded = trial.seeded,
          .evidence = {until < trial.evidence.before.last_seq() ? then : trial.evidence.before, then},
          .is_masked = trial.is_masked};
}

int serve_recording(const Arguments& arguments) {
  const StoredTrial trial = cut_recording(arguments, "--serve");
  const World& world = trial.evidence.after;
  if (has_workspace(world)) print_error("warning: the workspace is not served; `sandlot eval` shows its files\n");
  if (const auto found = replay(trial.seeded, world, {world.last_seq(), trial.is_masked}))
    print_error("warning: the world is served as it was recorded, but its replay differs:\n" +
                discrepancy_text(*found, trial));
  return serve(arguments, LocalWorld{.built = {trial.seeded, world}});
}

int save_recording(const Arguments& arguments) {
  write_file(arguments.node("--save").text(),
             recording_text(cut_recording(arguments, "--save"), environment_mask()) + "\n");
  return exit_with(Exit::passed);
}

void require_together(const Arguments& arguments, std::string_view needed, std::initializer_list<const char*> options) {
  for (const char* option : options) {
    if (arguments.has(option) && !arguments.has(needed)) throw InvalidInput(fmt::format("{} needs {}", option, needed));
  }
}

int run(const Arguments& arguments) {
  require_together(arguments, "--serve", {"--port", "--until-stdin-closes"});
  require_together(arguments, "--regrade", {"--checks", "--set", "--spec", "--world"});
  const auto modes = {"--regrade", "--serve", "--save"};
  if (std::ranges::count_if(modes, [&](const char* mode) { return arguments.has(mode); }) > 1)
    throw InvalidInput("give one of --regrade, --serve and --save");
  if (arguments.has("--serve")) return serve_recording(arguments);
  if (arguments.has("--save")) return save_recording(arguments);
  if (!arguments.has("--regrade")) return replay_all(arguments);
  if (arguments.has("--until")) throw InvalidInput("--regrade grades whole trials, and takes no --until");
  return regrade(arguments, chosen_files(arguments));
}

}  // namespace

Command replay_command() {
  return {.name = "replay",
          .summary = "Run recordings again with no agent, grade them anew, or serve one as it was at a call",
          .options = with_library_options(
              {{.name = "RECORDING",
                .help = "A file, a folder of them, or a run: its id or \"last\" (the default), with :N for one trial",
                .repeats = true},
               {"--scenario", "NAME", "Only this scenario of a run"},
               {"--until", "N", "Stop after this entry of the journal, which reports call \"call N\""},
               {"--serve", "", "Serve the world as it then was"},
               {"--port", "PORT", "With --serve: the port (default 8000; 0 picks a free one)"},
               {"--until-stdin-closes", "", "With --serve: stop when standard input ends"},
               {"--save", "FILE", "Write the recording to a file that needs no other"},
               {"--regrade", "", "Apply today's checks instead"},
               {.name = "--checks",
                .value = "PATH",
                .help = "With --regrade: scenarios to take them from (default: each trial's own file); may be repeated",
                .repeats = true},
               {"--json", "", "Print JSON"},
               data_option()}),
          .run = run,
          .examples = {"sandlot replay recordings/", "sandlot replay last --regrade",
                       "sandlot replay outage.json --until 7 --serve"}};
}

}  // namespace sandlot::cli
