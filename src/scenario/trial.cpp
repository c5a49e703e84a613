#include "scenario/trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/grader.hpp"
#include "process/scratch.hpp"
#include "scenario/confinement.hpp"
#include "scenario/conversation.hpp"
#include "scenario/environment.hpp"
#include "scenario/listeners.hpp"
#include "scenario/mcp_config.hpp"
#include "scenario/network.hpp"
#include "scenario/python/callbacks.hpp"
#include "scenario/service.hpp"
#include "scenario/workspace.hpp"
#include "server/credential_files.hpp"
#include "server/mcp/access.hpp"
#include "server/proxy/kit.hpp"
#include "value/json.hpp"
#include "world/delegation.hpp"

namespace sandlot {
namespace {

/// Whether looking for this literal could have turned out otherwise had the secret not been masked.
bool is_blinded(const expr::Literal& literal, const std::string& secret, const std::string& placeholder) {
  constexpr std::size_t telling_length = 3;
  const auto finds = [&](const std::string& text) {
    return expr::find_literal(literal, text) || expr::find_literal(literal, to_lower(text));
  };
  return literal.text.find(secret) != std::string::npos ||
         (literal.text.size() >= telling_length && finds(secret) && !finds(placeholder));
}

std::string masking_doubt(const Scenario& scenario, const Evidence& evidence, const Variables& secrets) {
  std::optional<std::string> sent;
  for (const auto& [name, secret] : secrets) {
    const std::string placeholder = secret_placeholder(name);
    const auto blinded = [&, &value = secret](const auto& literal) { return is_blinded(literal, value, placeholder); };
    // What a function looks for cannot be known.
    if (!scenario.source["grade"] && std::ranges::none_of(scenario.criteria.literals, blinded)) continue;
    if (!sent) {
      sent = evidence.answer.string() + to_json(evidence.answers);
      for (const Entry* call : agent_calls(evidence)) append_json(*sent, call->args);
      for_each_agent_change(evidence, [&](const Entry& entry, const Change& change) {
        if (entry.kind == Entry::Kind::control) append_json(*sent, change.after);
      });
    }
    if (sent->find(placeholder) == std::string::npos) continue;
    return fmt::format(
        "the agent gave away the value of {}, which was masked before a check could find it; look for \"{}\"", name,
        placeholder);
  }
  return {};
}

/// Empty if the agent may start.
std::string obstacle_to(const BuiltWorld& built, const Venue& venue) {
  if (built.refusal) return fmt::format("set-up failed: {}", InvalidInput(*built.refusal).what());
  if (venue.confinement == nullptr || venue.confinement->bubblewrap) return {};
  return "the agent was not started, because it cannot be isolated: " + venue.confinement->bubblewrap.error().message;
}

/// The world with what the agent did to its files.
World close_workspace(Workspace& workspace, const World& world, Conduct& conduct) {
  auto changed = workspace.read_into(world);
  if (!changed) {
    if (conduct.obstacle.empty()) conduct.obstacle = changed.error().message;
    return world;
  }
  conduct.run_command = [&workspace](const Check& check) { return workspace.run_check(check); };
  // A shell that gave up has run after all if it changed something first.
  conduct.ran |= changed->last_seq() > world.last_seq();
  return *std::move(changed);
}

Act run_agent(const Setting& setting) {
  const Scenario& scenario = setting.scenario;
  if (scenario.agent.is_service) return run_service(setting);
  if (!scenario.plot.turns.empty()) return hold_conversation(setting);
  return act_of(setting, process::run(setting.command(scenario.task), setting.venue.interrupt));
}

}  // namespace

void check_agent_environment(const Scenario& scenario, const Variables& caller, bool has_proxy) {
  const World& world = scenario.sample.ready;
  Variables provided = trial_variables(scenario, scenario.task, world, 1);
  if (scenario.agent.is_service && needs_port(listeners_of(scenario.agent.events_path, world.blueprint())))
    provided[port_variable] = "";
  if (!scenario.plot.turns.empty()) provided[transcript_variable] = "";
  for (const char* name : {server::mcp::url_variable, server::mcp::token_variable, mcp_config_variable})
    provided[name] = "";
  if (has_workspace(world)) provided[workspace_variable] = "";
  if (has_proxy) provided.merge(server::blank_proxy_variables());
  const Access no_access{.root_url = std::string(base_url_placeholder),
                         .token = [](const Value&) { return std::string(); }};
  for (const auto& service : world.blueprint().services) {
    provided.merge(service->environment(no_access));
    if (service->credential_files) provided.merge(service->credential_files(no_access));
  }
  for (const Delegation& delegation : delegations(world)) provided.emplace(delegation.variable, "");
  const Value by_world = provided_variables(world);
  for (const Member& variable : by_world.members()) provided.emplace(variable.key.string(), "");
  agent_environment(scenario.agent, world.blueprint(), caller, provided);
}

std::optional<FinishedTrial> run_trial(const Scenario& scenario, std::int64_t number, std::int64_t seed,
                                       const Venue& venue, Grader& grader) {
  python::Callbacks callbacks(scenario, venue);
  const BuiltWorld built = callbacks.seed(build_world(scenario.world, seed, wall_clock()));
  if (venue.interrupt.signal() != 0) return {};
  if (std::string obstacle = obstacle_to(built, venue); !obstacle.empty()) {
    const Evidence evidence(built.ready, built.ready);
    const Conduct conduct{.obstacle = std::move(obstacle), .ran = false};
    return FinishedTrial{grader.grade(scenario.criteria, evidence, conduct, number), built.seeded, evidence, conduct};
  }

  Stage::Seat seat = venue.stage.open(built.ready);
  if (seat.border) seat.border->allow(scenario.allowed_hosts);
  const process::ScratchFolder scratch(scratch_parent(venue.confinement));
  seat.environment[mcp_config_variable] = write_mcp_config(scratch.path(), seat.environment, number);
  seat.environment.merge(server::write_credential_files(seat.files, scratch.path()));
  callbacks.equip_agent(seat.environment, scratch.path());
  std::optional<Workspace> workspace;
  if (has_workspace(built.ready)) workspace.emplace(built.ready, venue, seat);
  Act act = run_agent({scenario, venue, seat, built.ready, number, workspace ? &*workspace : nullptr});
  World after = venue.stage.close(seat);
  if (act.interrupted) return {};
  if (workspace) after = close_workspace(*workspace, after, act.conduct);

  Evidence evidence(built.ready, after, act.answer, Value::list(std::move(act.answers)));
  evidence.task = scenario.task;
  if (act.conduct.ran) act.conduct.scored = callbacks.score(evidence);
  if (scenario.python && venue.interrupt.signal() != 0) return {};
  act.conduct.doubt = masking_doubt(scenario, evidence, venue.secrets);
  if (seat.border && act.conduct.doubt.empty())
    act.conduct.doubt = address_doubt(scenario, evidence, *seat.border->given_addresses());
  TrialRecord record = grader.grade(scenario.criteria, evidence, act.conduct, number);
  if (workspace && venue.interrupt.signal() != 0) return {};
  record.diff = workspace_diff(evidence);
  record.skipped_turns = std::move(act.skipped_turns);
  record.loose_ends.insert(record.loose_ends.end(), act.loose_ends.begin(), act.loose_ends.end());
  if (std::string remark = workspace ? workspace->home_remark() : ""; !remark.empty())
    record.loose_ends.push_back(std::move(remark));
  if (std::string remark = refusals_remark(evidence); !remark.empty()) record.loose_ends.push_back(std::move(remark));
  if (venue.confinement != nullptr && record.status != Status::pass) {
    if (std::string remark = bypass_remark(act.errors, seat.border != nullptr); !remark.empty())
      record.loose_ends.push_back(std::move(remark));
  }
  record.agent_errors = std::move(act.errors);
  record.elapsed = act.elapsed;
  record.startup = act.startup;
  return FinishedTrial{std::move(record), built.seeded, evidence, std::move(act.conduct)};
}

}  // namespace sandlot
