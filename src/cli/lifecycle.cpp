#include "cli/lifecycle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "cli/archivist.hpp"
#include "cli/comparison.hpp"
#include "cli/console.hpp"
#include "cli/invocation.hpp"
#include "cli/notify.hpp"
#include "cli/report_files.hpp"
#include "cli/revision.hpp"
#include "cli/settings.hpp"
#include "cli/warning.hpp"
#include "cli/world_text.hpp"
#include "lifecycle/causes.hpp"
#include "lifecycle/draft.hpp"
#include "lifecycle/manifest.hpp"
#include "lifecycle/runner.hpp"
#include "report/terminal.hpp"
#include "scenario/secrets.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;
using lifecycle::Case;
using lifecycle::Scope;
using lifecycle::Specs;

std::vector<Scope> chosen_scopes(const Arguments& arguments) {
  static const std::vector<std::string> choices{"user", "project", "both"};
  const Node word = arguments.node("--scope");
  const std::size_t choice = word ? word.choice("scope", choices) : 2;
  return choice == 2 ? std::vector{Scope::user, Scope::project} : std::vector{static_cast<Scope>(choice)};
}

/// Takes the cases that are not selected out, and returns their names.
std::vector<std::string> select(std::vector<Case>& cases, const Specs& specs, const Arguments& arguments) {
  const std::vector<std::string> targets = arguments.all("--target");
  if (arguments.has("--all") && !targets.empty()) throw InvalidInput("--all and --target cannot go together");
  for (const std::string& target : targets) Node(target, "--target").choice("target", specs.targets);
  const std::vector<Scope> scopes = chosen_scopes(arguments);
  const auto others =
      std::ranges::stable_partition(cases, [&](const Case& each) { return is_selected(each, targets, scopes); });
  std::vector<std::string> names;
  for (const Case& each : others) names.push_back(each.record.name);
  cases.erase(others.begin(), others.end());
  return names;
}

std::optional<fs::path> chosen_repo(const Arguments& arguments) {
  const auto word = arguments.text("--repo");
  if (!word) return {};
  std::error_code error;
  if (!fs::is_directory(*word, error)) throw InvalidInput(fmt::format("--repo needs a folder, and {} is none", *word));
  return fs::canonical(*word, error);
}

/// Whether the tool was not found, could not be prepared or had a command fail, as it does without its source.
bool may_lack_its_source(const ScenarioRecord& scenario) {
  const auto is_failed_command = [](const CheckRecord& check) {
    return check.status == Status::fail && check.cause == name_of(lifecycle::Cause::command_failed);
  };
  return std::ranges::any_of(scenario.trials, [&](const TrialRecord& trial) {
    return !trial.problems.empty() || std::ranges::any_of(trial.checks, is_failed_command);
  });
}

void warn_of_no_repo() {
  warn("there was no --repo, so the tool's folder started empty",
       "if the commands need the tool's source, name its folder: --repo .");
}

bool wants_docker(const Arguments& arguments, const lifecycle::Tool& tool) {
  static const std::vector<std::string> choices{"bubblewrap", "docker"};
  const bool wanted = arguments.has("--backend") && arguments.node("--backend").choice("backend", choices) == 1;
  if (wanted && tool.image.empty())
    throw InvalidInput("--backend docker needs an image",
                       fmt::format("name one as `image` in {}", lifecycle::shared_file_name));
  return wanted;
}

Result<process::Backend> find_backend(bool is_docker, const lifecycle::Tool& tool,
                                      const process::Interrupt& interrupt) {
  const process::Environment caller = process::current_environment();
  return is_docker ? process::docker_backend(tool.image, caller, interrupt)
                   : process::bubblewrap_backend(caller, interrupt);
}

/// Fills in all of `run` but its results, and gives each case its baseline.
void describe_run(const Arguments& arguments, std::vector<Case>& cases, RunRecord& run) {
  const std::string folder = portable_path(*arguments.text("SPECS"));
  run.fail_on = parse_fail_on(arguments).value_or(FailOn::failure);
  run.started_at = std::chrono::floor<std::chrono::seconds>(wall_clock());
  run.suite = arguments.text("--suite").value_or("lifecycle:" + folder);
  run.source = find_revision();
  std::vector<ScenarioRecord> records;
  for (const Case& each : cases) records.emplace_back(each.record).path = portable_path(each.record.file);
  compare_tests(arguments, records, folder, baseline_option(arguments) || run.fail_on == FailOn::regression, run);
  for (std::size_t at = 0; at < cases.size(); ++at) cases[at].record = std::move(records[at]);
}

/// Adds the results to `run`, and their files to its folder.
void run_and_store(const lifecycle::Plan& plan, std::string_view backend, const process::Interrupt& interrupt,
                   Archivist& archivist, RunRecord& run) {
  const Mask& mask = environment_mask();
  const auto start = std::chrono::steady_clock::now();
  lifecycle::Manifest manifest;
  const auto store = [&](lifecycle::RunFile file) {
    file.contents = mask.text(file.contents);
    manifest.add(file);
    archivist.add_file(file.name, file.contents);
  };
  lifecycle::Transcript preparation;
  run_cases(plan, interrupt, preparation, [&](ScenarioRecord scenario, const lifecycle::Transcript& transcript) {
    for (TrialRecord& trial : scenario.trials) mask_texts(trial, mask);
    scenario.agent = mask.text(scenario.agent);
    std::ranges::for_each(files_of(run.scenarios.size(), scenario, transcript), store);
    for (const TrialRecord& trial : scenario.trials)
      archivist.add_journal(scenario.name, trial.number, mask.value(journal_of(transcript)));
    print(report::scenario_text(scenario, output_style()));
    if (scenario.baseline)
      std::erase_if(run.comparison.others, [&](const Baseline& other) { return other.scenario == scenario.name; });
    run.scenarios.push_back(std::move(scenario));
    archivist.update(run);
  });
  if (!preparation.log.empty()) store({"logs/prepare.log", preparation.log});
  run.signal = interrupt.signal();
  run.elapsed = std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start);
  archivist.add_file(lifecycle::manifest_file, manifest.text(run, backend));
}

int run(const Arguments& arguments) {
  require_empty_output(arguments);
  const auto files = report_files(arguments, {baseline_file(arguments).value_or("")});
  empty_stale_reports(files);
  const Specs specs = lifecycle::load_specs(*arguments.text("SPECS"));
  std::vector<Case> cases = all_cases(specs);
  const bool is_docker = wants_docker(arguments, specs.tool);
  const auto jobs = static_cast<std::size_t>(arguments.integer("--jobs", 1, 256).value_or(1));
  const auto repo = chosen_repo(arguments);
  RunRecord record;
  describe_run(arguments, cases, record);
  record.unselected = select(cases, specs, arguments);
  std::ranges::for_each(files, empty_file);

  const process::Interrupt interrupt;
  const lifecycle::Plan plan{specs, std::move(cases), find_backend(is_docker, specs.tool, interrupt), repo, jobs};
  record.isolated = static_cast<bool>(plan.backend);
  Archivist archivist(arguments, environment_mask());
  archivist.update(record);
  print(report::heading_text(record, output_style()));
  run_and_store(plan, is_docker ? "docker" : "bubblewrap", interrupt, archivist, record);
  record.invocations = {describe_invocation(arguments, environment_mask())};
  archivist.finish(record);
  print(report::summary_text(record, output_style()));
  if (!repo && plan.backend && record.signal == 0 && std::ranges::any_of(record.scenarios, may_lack_its_source))
    warn_of_no_repo();
  write_reports(arguments, record, archivist.whereabouts());
  announce(record, arguments, interrupt);
  return record.exit_status();
}

int show_plan(const Arguments& arguments) {
  const Specs specs = lifecycle::load_specs(*arguments.text("SPECS"));
  std::vector<Case> cases = all_cases(specs);
  select(cases, specs, arguments);
  std::vector<Value> values;
  std::vector<std::string> texts;
  for (const Case& each : cases) {
    values.push_back(plan_value(each, specs));
    texts.push_back(plan_text(each, specs));
  }
  print(arguments.has("--json")
            ? to_pretty_json(Value::object({{"version", 1}, {"scenarios", Value::list(std::move(values))}}))
            : join(texts, "\n"));
  return exit_with(Exit::passed);
}

/// One scope of a draft, indented.
std::string draft_scope(const Arguments& arguments, const lifecycle::Tool& tool,
                        const lifecycle::PreparedTool& prepared, Scope scope) {
  if (std::ranges::count(chosen_scopes(arguments), scope) == 0) return "    unsupported: it was not recorded\n";
  std::vector<std::string> words;
  std::ranges::transform(arguments.trailing, std::back_inserter(words), shell_quote);
  const std::string shared = commands_for(tool, arguments.node("--target"), scope).install;
  const std::string command = words.empty() ? shared : join(words, " ");
  if (command.empty()) return "    unsupported: there is no install command for it\n";
  const std::string effects = draft_effects(tool, prepared, command, scope);
  if (effects.find("      - ") == std::string::npos) return "    unsupported: the installer had no effect\n" + effects;
  const std::string commands = words.empty() ? "" : fmt::format("    commands:\n      install: {}\n", to_json(command));
  return fmt::format("{}    effects:\n{}", commands, effects);
}

int record_draft(const Arguments& arguments) {
  constexpr int signal_base = 128;
  const lifecycle::Tool tool = lifecycle::load_tool(*arguments.text("SPECS"));
  const std::vector<Scope> scopes = chosen_scopes(arguments);
  const auto has_command = [&](Scope scope) {
    return !commands_for(tool, arguments.node("--target"), scope).install.empty();
  };
  if (std::ranges::none_of(scopes, has_command) && arguments.trailing.empty()) {
    throw InvalidInput("there is no `install` command",
                       fmt::format("give one in {}, or after \"--\"", lifecycle::shared_file_name));
  }
  if (!arguments.trailing.empty() && scopes.size() > 1)
    throw InvalidInput("a command after \"--\" needs --scope user or --scope project");
  const auto repo = chosen_repo(arguments);
  const process::Interrupt interrupt;
  const auto backend = find_backend(wants_docker(arguments, tool), tool, interrupt);
  if (!backend) throw SystemFailure("nothing was run, because it cannot be isolated: " + backend.error().message);
  try {
    lifecycle::Transcript preparation;
    const lifecycle::PreparedTool prepared(tool, *backend, interrupt, repo, preparation);
    std::string text =
        "# A draft of what the installer did. Make it say what the installer should do.\nversion: 1\nscopes:\n";
    for (const Scope scope : {Scope::user, Scope::project})
      text += fmt::format("  {}:\n{}", name_of(scope), draft_scope(arguments, tool, prepared, scope));
    print(environment_mask().text(text));
  } catch (const lifecycle::Interrupted&) {
    return signal_base + interrupt.signal();
  } catch (const SystemFailure&) {
    if (!repo) warn_of_no_repo();
    throw;
  }
  return exit_with(Exit::passed);
}

}  // namespace

Command lifecycle_command() {
  const Option specs{
      .name = "SPECS", .help = "A folder with a YAML file for each target, and _shared.yaml", .required = true};
  const Option all{"--all", "", "Every target, the universal uninstall and the catalog check (the default)"};
  const Option target{.name = "--target", .value = "T", .help = "Only this target; may be repeated", .repeats = true};
  const Option scope{.name = "--scope",
                     .value = "SCOPE",
                     .help = "user, project or both (the default)",
                     .choices = {"user", "project", "both"}};
  const Option repo{"--repo", "DIR", "The tool's source, which is copied before it is prepared"};
  const Option backend{.name = "--backend",
                       .value = "NAME",
                       .help = "What isolates commands: bubblewrap (the default) or docker",
                       .choices = {"bubblewrap", "docker"}};
  std::vector<Option> options{
      specs,
      all,
      target,
      scope,
      repo,
      backend,
      {"--jobs", "N", "How many scenarios to run at once (default: 1)"},
      {"--baseline", "BRANCH|REPORT.json", "What to compare with (default: the base branch's baseline)"},
      {"--suite", "NAME", "The name under which baselines are kept (default: the specs' folder)"},
      {"--output", "DIR", "An empty folder for the run's logs, snapshots and reports, which is never pruned"},
      fail_on_option(),
      notify_option(),
      data_option()};
  for (Option& option : report_options(false)) options.push_back(std::move(option));
  return {
      .name = "lifecycle",
      .summary = "Take an installer through install, repair and uninstall on an isolated filesystem",
      .options = std::move(options),
      .run = run,
      .subcommands = {{.name = "plan",
                       .summary = "Print the commands and the expected effects, and write nothing",
                       .options = {specs, all, target, scope, {"--json", "", "Print JSON"}},
                       .run = show_plan,
                       .examples = {"sandlot lifecycle plan specs/ --target claude"}},
                      {.name = "record",
                       .summary = "Run an installer once, isolated, and print a draft of its spec",
                       .options = {specs,
                                   {.name = "--target", .value = "T", .help = "The target's name", .required = true},
                                   scope,
                                   repo,
                                   backend},
                       .trailing = "the install command, in place of the shared file's",
                       .run = record_draft,
                       .examples = {"sandlot lifecycle record specs/ --target claude --repo ."}}},
      .examples = {"sandlot lifecycle specs/ --all --repo . --jobs 4",
                   "sandlot lifecycle specs/ --target claude --scope project"}};
}

}  // namespace sandlot::cli
