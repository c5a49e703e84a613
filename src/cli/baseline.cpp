#include <fmt/core.h>

#include <string>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/history_client.hpp"
#include "cli/output.hpp"

namespace sandlot::cli {
namespace {

std::string list_text(const Value& entries) {
  const auto line = [](const auto&... cells) {
    return std::string(trim(fmt::format("{:<24}  {:<12}  {:<28}  {:>6}  {:>7}  {}", cells...))) + "\n";
  };
  std::string text = line("SUITE", "BRANCH", "SCENARIO", "RUN", "PASSED", "NOTE");
  for (const Value& entry : entries.items()) {
    const Value& figures = entry["statistics"];
    const std::string repository = entry["repository"].is_null() ? "" : entry["repository"].string() + ":";
    text += line(printable(repository + entry["suite"].string()), printable(entry["branch"].text()),
                 printable(entry["scenario"].text()), entry["run"].integer(),
                 fmt::format("{}/{}", figures["passes"].integer(), figures["trials"].integer()),
                 (entry["pinned"].is_true() ? "(pinned) " : "") + printable(entry["note"].text()));
  }
  return text;
}

Output list(const Arguments& arguments) {
  BaselineFilter filter;
  filter.suite = arguments.text("--suite").value_or("");
  filter.branch = arguments.text("--branch").value_or("");
  filter.spec_id = arguments.text("--spec-id").value_or("");
  const Value entries = History(arguments).baselines(filter);
  const std::string text =
      entries.size() > 0 ? list_text(entries)
                         : "No baselines. A run on a branch makes them, and so does `sandlot baseline promote RUN`.\n";
  return {Value::object({{"baselines", entries}}), text};
}

Output promote(const Arguments& arguments) {
  const History history(arguments);
  const std::int64_t run = history.run_id(*arguments.text("RUN"));
  const std::string note = environment_mask().text(arguments.text("--note").value_or(""));
  const Value reply = history.promote(run, arguments.text("--branch").value_or(""), note);
  std::string text = fmt::format("Pinned {} of run {} on {}\n", count_of(reply["baselines"].size(), "result"), run,
                                 printable(reply["branch"].text()));
  for (const Value& name : reply["passed_over"].items())
    text += fmt::format("  not {}, which was skipped, unsafe or without a verdict\n", printable(name.text()));
  return {reply, text};
}

Output unpin(const Arguments& arguments) {
  const History history(arguments);
  const std::int64_t run = history.run_id(*arguments.text("RUN"));
  const Value entries = history.unpin(run);
  if (entries.size() == 0)
    throw InvalidInput(fmt::format("no baseline is pinned from run {}", run), "`sandlot baseline list` shows them");
  return {Value::object({{"baselines", entries}}), fmt::format("Unpinned {}\n", count_of(entries.size(), "baseline"))};
}

}  // namespace

Command baseline_command() {
  const Option run{"RUN", "", "A run's id, or `last`", true};
  return {.name = "baseline",
          .summary = "See and pin the results that runs are held to",
          .subcommands = {
              subcommand("list", "List each scenario's baseline",
                         {{"--suite", "NAME", "Only of this suite"},
                          {"--branch", "BRANCH", "Only on this branch"},
                          {"--spec-id", "ID", "Only of scenarios whose world names this description"}},
                         list, {"sandlot baseline list --branch main"}),
              subcommand("promote", "Pin a run's results as a branch's baselines",
                         {run, {"--branch", "BRANCH", "By default the run's base branch"}, {"--note", "TEXT", "Why"}},
                         promote, {"sandlot baseline promote last --note 'The new model is accepted'"}),
              subcommand("unpin", "Let later results move the baselines that were pinned from a run", {run}, unpin,
                         {"sandlot baseline unpin 42"}),
          }};
}

}  // namespace sandlot::cli
