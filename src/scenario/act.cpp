#include "scenario/act.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "scenario/confinement.hpp"
#include "scenario/environment.hpp"
#include "scenario/workspace.hpp"
#include "server/proxy/kit.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;
using End = process::Outcome::End;

fs::path absolute_folder(const fs::path& folder) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder, error), error);
}

/// Whether it was the shell that exited, having found nothing that it could run.
bool shell_gave_up(const Agent& agent, const process::Outcome& outcome) {
  constexpr int not_executable = 126;
  constexpr int not_found = 127;
  return agent.through_shell && outcome.end == End::exited &&
         (outcome.code == not_executable || outcome.code == not_found);
}

std::string describe_failure(const Agent& agent, const process::Outcome& outcome) {
  if (outcome.end == End::stopped) return {};
  if (outcome.end == End::timed_out) return fmt::format("the agent timed out after {}", format_duration(agent.timeout));
  if (outcome.end == End::signalled) return fmt::format("the agent was killed by signal {}", outcome.code);
  return outcome.code != 0 || agent.is_service ? fmt::format("the agent exited with status {}", outcome.code) : "";
}

Conduct judge_conduct(const Agent& agent, const process::Outcome& outcome, bool made_calls) {
  if (outcome.end == End::not_started)
    return {.obstacle = "the agent could not be started: " + outcome.failure, .ran = made_calls};
  if (shell_gave_up(agent, outcome) && !made_calls) {
    return {.obstacle = fmt::format("the agent could not be started: the shell exited with status {}", outcome.code),
            .ran = false};
  }
  Conduct conduct{.obstacle = outcome.failure, .failure = describe_failure(agent, outcome)};
  if (outcome.output_cut)
    conduct.obstacle = fmt::format("the agent printed more than {} MiB", process::max_output_bytes >> 20U);
  return conduct;
}

}  // namespace

Variables trial_variables(const Scenario& scenario, const std::string& task, const World& world, std::int64_t number) {
  return {{"SANDLOT_TASK", task},
          {"SANDLOT_NOW", format_time(world.now())},
          {"SANDLOT_SEED", std::to_string(world.blueprint().seed)},
          {"SANDLOT_TRIAL", std::to_string(number)},
          {"SANDLOT_PROJECT_DIR", absolute_folder(scenario.agent.folder).string()}};
}

process::Command Setting::command(const std::string& task, Variables more) const {
  const Agent& agent = scenario.agent;
  process::Doorways doorways{.outward = {venue.stage.port()}};
  if (const auto port = more.find(port_variable); port != more.end())
    doorways.inward.push_back(static_cast<std::uint16_t>(*parse_decimal(port->second)));
  more.merge(trial_variables(scenario, task, world(), number));
  more.insert(seat.environment.begin(), seat.environment.end());
  if (workspace != nullptr) more[workspace_variable] = workspace->folder().string();
  const bool is_housed = workspace != nullptr && agent.workspace_key;
  const Variables caller = is_housed ? workspace->housed(venue.environment) : venue.environment;
  process::Command command{
      .argv = agent.argv,
      .environment = agent_environment(agent, start.blueprint(), caller, more),
      .directory = is_housed ? workspace->folder() : absolute_folder(agent.cwd.value_or(agent.folder)),
      .input = task,
      .time_limit = agent.timeout};
  if (seat.border) server::lend_python_fallback(command.environment, seat.environment);
  if (venue.confinement == nullptr) return command;
  return confine(std::move(command), *venue.confinement, scenario, venue.environment, std::move(doorways));
}

expr::Scope Setting::scope(const Evidence& evidence) const {
  Evidence with_task = evidence;
  with_task.task = scenario.task;
  expr::Scope names = check_scope(with_task);
  names.definitions = scenario.criteria.definitions;
  return names;
}

Act act_of(const Setting& setting, const process::Outcome& outcome) {
  bool made_calls = false;
  setting.world().for_each_entry_after(setting.start.last_seq(),
                                       [&](const Entry& entry) { made_calls |= entry.graded; });
  const bool is_isolated = setting.venue.confinement != nullptr;
  return {.conduct = judge_conduct(setting.scenario.agent, is_isolated ? process::isolated_outcome(outcome) : outcome,
                                   made_calls),
          .interrupted = outcome.end == End::interrupted,
          .answer = setting.venue.stage.scrub(setting.seat, outcome.output),
          .errors = setting.venue.stage.scrub(setting.seat, outcome.errors),
          .elapsed = outcome.elapsed};
}

}  // namespace sandlot
