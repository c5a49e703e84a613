#include "catalog/build.hpp"
#include "cli/console.hpp"
#include "cli/recordings.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "history/runs.hpp"
#include "scenario/project.hpp"
#include "value/json.hpp"
#include "world/names.hpp"

namespace sandlot::cli {
namespace {

StoredTrial stored_trial(const Arguments& arguments) {
  if (arguments.has("--world")) throw InvalidInput("--world and --run cannot go together");
  return load_trial(run_folder_named(arguments, arguments.node("--run")),
                    {.scenario = arguments.text("--scenario"), .trial = arguments.integer("--trial", 1, max_trials)});
}

/// A trial in which nothing has happened yet.
StoredTrial fresh_world(const Arguments& arguments) {
  if (arguments.has("--scenario") || arguments.has("--trial")) throw InvalidInput("--scenario and --trial need --run");
  const Project project = arguments.has("--world") ? Project{.world = arguments.node("--world")} : project_for(".");
  Descriptions descriptions(spec_finder(arguments));
  const BuiltWorld built = build_world(load_default_world(project, descriptions), 1, wall_clock());
  if (built.refusal) throw InvalidInput(*built.refusal);
  return {built.seeded, {built.ready, built.ready}};
}

int eval(const Arguments& arguments) {
  const StoredTrial trial = arguments.has("--run") ? stored_trial(arguments) : fresh_world(arguments);
  expr::Scope scope = check_scope(trial.evidence);
  scope.definitions = trial.definitions;

  const Node source = arguments.node("EXPR");
  std::vector<Diagnostic> warnings;
  const expr::Expression expression = NameChecker(trial.evidence.after).expression(source, scope, warnings);
  if (arguments.has("--run") && environment_mask().text(source.text()) != source.text()) {
    warnings.push_back({.message = "a stored run has \"[redacted:…]\" in place of what looks like a secret here",
                        .severity = Diagnostic::Severity::warning});
  }
  print_diagnostics(warnings);
  const auto value = expr::evaluate(expression, scope);
  if (!value) throw InvalidInput(locate(source, value.error()));
  print(to_pretty_json(*value));
  return exit_with(Exit::passed);
}

}  // namespace

Command eval_command() {
  return {
      .name = "eval",
      .summary = "Evaluate a CEL expression as a check would, and print the result as JSON",
      .options =
          {{.name = "EXPR", .help = "The expression; put \"--\" before one that starts with \"-\"", .required = true},
           {"--world", "W", "Over a fresh world: a starter or a file (default: the project's, or acme)"},
           {"--run", "ID", "Over a trial of a stored run; \"last\" is the newest, and an --output folder serves too"},
           {"--scenario", "NAME", "Which of that run's scenarios, if it has several"},
           {"--trial", "N", "Which trial (default: the first that did not pass)"},
           data_option()},
      .run = eval,
      .examples = {"sandlot eval 'state.slack.channels.map(c, c.name)'",
                   "sandlot eval 'calls.map(c, c.op)' --run last"}};
}

}  // namespace sandlot::cli
