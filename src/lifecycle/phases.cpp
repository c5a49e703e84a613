#include "lifecycle/phases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "base/text.hpp"
#include "lifecycle/inspection.hpp"
#include "lifecycle/verdict.hpp"
#include "services/files/files.hpp"

namespace sandlot::lifecycle {
namespace {

void append(Findings& findings, const Findings& more) { findings.insert(findings.end(), more.begin(), more.end()); }

Claim claim_of(const Case& each, const Tool& tool) {
  Claim claim{.scope = each.scope, .ignore = tool.ignore};
  for (const Installation* own : each.own) {
    claim.effects.insert(claim.effects.end(), own->effects.begin(), own->effects.end());
    claim.disposable.insert(claim.disposable.end(), own->legacy.begin(), own->legacy.end());
  }
  for (const Installation* other : each.others)
    claim.foreign.insert(claim.foreign.end(), other->effects.begin(), other->effects.end());
  return claim;
}

/// A planted machine, and what the last command did to it.
class Session {
 public:
  Session(const PreparedTool& tool, Transcript& kept, Claim claimed, const std::vector<const Installation*>& planted)
      : transcript(kept),
        machine(tool, kept),
        claim(std::move(claimed)),
        ground(plant(machine, planted)),
        now(ground.start) {}

  /// The command's own failure, if any, and what it did to bystanders.
  Findings perform(std::string_view name, const std::string& command) {
    const auto failure = machine.failure_of(machine.run(name, command, claim.scope));
    has_failed = failure.has_value();
    look(name);
    Findings findings = check_bystanders(step());
    append(findings, check_displaced_files(step()));
    if (failure) findings.push_back(*failure);
    return findings;
  }

  /// Runs a command that only leads up to the phase. If it fails, so does the phase.
  bool lead_up(std::string_view name, const std::string& command, Scope scope, Phase phase, Verdict& verdict) {
    auto failure = machine.failure_of(machine.run(name, command, scope));
    if (!failure) return true;
    failure->text = fmt::format("in {}, {}", name, failure->text);
    verdict.judge(phase, {*failure});
    verdict.not_reached(phase, "a command before it failed");
    return false;
  }

  void look(std::string_view after) {
    before = std::exchange(now, machine.snapshot(after));
    transcript.steps.push_back(Value::object(
        {{"name", after}, {"command", transcript.commands.size()}, {"diff", files::diff_between(before, now)}}));
  }

  Step step() const { return {claim, ground, before, now}; }

  Transcript& transcript;
  Machine machine;
  Claim claim;
  Ground ground;
  Snapshot before;
  Snapshot now;
  bool has_failed = false;
};

class Player {
 public:
  Player(const Case& each, const Specs& specs, const PreparedTool& tool, Transcript& transcript, Verdict& verdict)
      : case_(each), specs_(specs), tool_(tool), transcript_(transcript), verdict_(verdict) {}

  void play_installation() {
    const Installation& own = *case_.own.front();
    Session session(tool_, transcript_, claim_of(case_, specs_.tool), case_.own);
    Findings findings = install(session, Phase::install);
    Trespasses trespasses;
    if (!session.has_failed) {
      append(findings, check_disposed(session.step(), Cause::legacy_path_left));
      trespasses = try_beside_other_scope();
    }
    append(findings, trespasses.of_install);
    verdict_.judge(Phase::install, findings);
    if (session.has_failed) {
      for (const Phase phase : {Phase::reinstall, Phase::repair, Phase::uninstall, Phase::purge})
        verdict_.not_reached(phase, "the install failed");
      return;
    }
    const Snapshot first = session.now;
    findings = install(session, Phase::reinstall);
    append(findings, check_unchanged(session.step()));
    verdict_.judge(Phase::reinstall, findings);
    repair(session, first);
    if (own.commands.uninstall.empty()) {
      verdict_.not_applicable(Phase::uninstall, "there is no such command");
    } else {
      findings = uninstall(session, Phase::uninstall, own.commands.uninstall, session.ground.start);
      append(findings, trespasses.of_uninstall);
      verdict_.judge(Phase::uninstall, findings);
    }
    purge(own);
  }

  /// The other scope goes in first, so that what is new after it belongs to this one.
  void play_universal_uninstall() {
    constexpr Phase phase = Phase::universal_uninstall;
    const std::vector<const Installation*> all = in_both_scopes();
    Session session(tool_, transcript_, claim_of(case_, specs_.tool), all);
    Snapshot earlier;
    for (const Installation* each : all) {
      if (each == case_.own.front()) earlier = session.machine.snapshot("installing the other scope");
      if (!session.lead_up("install " + each->name(), each->commands.install, each->scope, phase, verdict_)) return;
    }
    session.look("installing this scope");
    Findings findings;
    for (const Effect& effect : session.claim.effects) {
      const bool is_there =
          effect.is_shared() ? !owned_parts(effect, session.now).empty() : session.now.contains(effect.path);
      if (effect.kind != Effect::Kind::backup && !is_there)
        findings.push_back({Cause::missing_effect, effect.path, "was never installed"});
    }
    for (Finding& finding : uninstall(session, phase, case_.record.agent, earlier)) {
      if (finding.cause == Cause::leftover_file || finding.cause == Cause::leftover_section ||
          finding.cause == Cause::leftover_json_entry)
        finding.cause = Cause::incomplete_universal_uninstall;
      findings.push_back(std::move(finding));
    }
    verdict_.judge(phase, findings);
  }

  void play_catalog() {
    Machine machine(tool_, transcript_);
    const process::Outcome outcome = machine.run("catalog", specs_.tool.catalog, Scope::user);
    const auto failure = machine.failure_of(outcome);
    verdict_.judge(Phase::catalog, failure ? Findings{*failure} : compare_catalog(outcome.output));
  }

 private:
  struct Trespasses {
    Findings of_install;
    Findings of_uninstall;
  };

  std::vector<const Installation*> in_both_scopes() const {
    std::vector<const Installation*> all = case_.others;
    all.insert(all.end(), case_.own.begin(), case_.own.end());
    return all;
  }

  /// What the commands do to the target's installation in the other scope, on a machine that has one. All else that
  /// goes wrong here is for the two scopes' own phases to find.
  Trespasses try_beside_other_scope() {
    if (case_.others.empty()) return {};
    const Installation& other = *case_.others.front();
    Session session(tool_, transcript_, claim_of(case_, specs_.tool), in_both_scopes());
    session.machine.run("install " + other.name(), other.commands.install, other.scope);
    session.look("installing the other scope");
    const auto trespasses_of = [&](Phase phase, const std::string& command) {
      if (command.empty()) return Findings();
      Findings findings = session.perform(fmt::format("{} beside {}", name_of(phase), other.name()), command);
      std::erase_if(findings, [&](const Finding& finding) {
        return finding.cause != Cause::mixed_scopes || !is_foreign(session.claim, finding.path);
      });
      return findings;
    };
    const Commands& commands = case_.own.front()->commands;
    return {trespasses_of(Phase::install, commands.install), trespasses_of(Phase::uninstall, commands.uninstall)};
  }

  Findings install(Session& session, Phase phase) {
    Findings findings = session.perform(name_of(phase), case_.own.front()->commands.install);
    if (!session.has_failed) append(findings, check_installed(session.step(), tool_));
    return findings;
  }

  void repair(Session& session, const Snapshot& first) {
    if (!damage(session.machine, session.claim.effects, session.ground, session.now)) {
      verdict_.not_applicable(Phase::repair, "there is nothing to damage");
      return;
    }
    session.look("damage");
    Findings findings = install(session, Phase::repair);
    if (!session.has_failed) append(findings, check_restored(session.step(), first));
    verdict_.judge(Phase::repair, findings);
  }

  static Findings uninstall(Session& session, Phase phase, const std::string& command, const Snapshot& earlier) {
    Findings findings = session.perform(name_of(phase), command);
    if (session.has_failed) return findings;
    append(findings, check_effects_removed(session.step()));
    append(findings, check_strays_removed(session.step(), earlier));
    return findings;
  }

  void purge(const Installation& own) {
    if (own.commands.purge.empty()) {
      verdict_.not_applicable(Phase::purge, "there is no such command");
      return;
    }
    Session session(tool_, transcript_, claim_of(case_, specs_.tool), case_.own);
    for (const auto& [name, command] :
         {std::pair("install", own.commands.install), std::pair("generate", own.commands.generate)}) {
      if (!command.empty() && !session.lead_up(name, command, own.scope, Phase::purge, verdict_)) return;
    }
    session.look("generating");
    for (const std::string& path : own.generated) {
      const FileState* state = process::state_at(session.now, path);
      if (state == nullptr || state->kind == FileState::Kind::folder)
        session.machine.write(path + "/generated.txt", FileState::file("Generated data.\n"));
    }
    session.look("planting generated data");
    session.claim.disposable = own.generated;
    Findings findings = session.perform(name_of(Phase::purge), own.commands.purge);
    if (!session.has_failed) append(findings, check_disposed(session.step(), Cause::generated_data_left));
    verdict_.judge(Phase::purge, findings);
  }

  Findings compare_catalog(std::string listing) const {
    std::ranges::replace_if(
        listing, [](char byte) { return byte == ',' || byte == '\n' || byte == '\t' || byte == '\r'; }, ' ');
    std::set<std::string> listed;
    for (const std::string_view word : split(listing, ' ')) listed.emplace(word);
    listed.erase("");
    Findings findings;
    const auto add = [&](const std::string& target, const char* text) {
      findings.push_back({Cause::catalog_mismatch, target, text});
    };
    for (const std::string& target : specs_.targets) {
      if (specs_.tool.untested.contains(target)) add(target, "has a spec, and is under `untested` too");
      if (listed.erase(target) == 0) add(target, "has a spec, but the tool does not list it");
    }
    for (const auto& [target, reason] : specs_.tool.untested) {
      if (listed.erase(target) == 0 && std::ranges::count(specs_.targets, target) == 0)
        add(target, "is under `untested`, but the tool does not list it");
    }
    for (const std::string& target : listed) add(target, "is listed by the tool, and has no spec");
    return findings;
  }

  const Case& case_;
  const Specs& specs_;
  const PreparedTool& tool_;
  Transcript& transcript_;
  Verdict& verdict_;
};

std::vector<std::string> remarks_on(const Case& each, const Tool& tool) {
  std::vector<std::string> remarks;
  if (each.kind == Case::Kind::installation) {
    for (const std::string& limitation : each.own.front()->limitations) remarks.push_back("limitation: " + limitation);
  } else if (each.kind == Case::Kind::catalog) {
    for (const auto& [target, reason] : tool.untested)
      remarks.push_back(fmt::format("{} is untested: {}", target, reason));
  }
  return remarks;
}

}  // namespace

std::optional<TrialRecord> play(const Case& each, const Specs& specs, const PreparedTool& tool,
                                Transcript& transcript) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<KnownIssue> known;
  for (const Installation* own : each.own)
    known.insert(known.end(), own->known_issues.begin(), own->known_issues.end());
  const bool is_single = each.kind == Case::Kind::installation;
  Verdict verdict((is_single ? each.own.front()->source : specs.tool.source).location(), std::move(known));
  try {
    Player player(each, specs, tool, transcript, verdict);
    if (is_single) player.play_installation();
    if (each.kind == Case::Kind::universal_uninstall) player.play_universal_uninstall();
    if (each.kind == Case::Kind::catalog) player.play_catalog();
  } catch (const Interrupted&) {
    return {};
  } catch (const SystemFailure& failure) {
    verdict.give_up(failure.what());
  }
  TrialRecord trial = std::move(verdict).finish();
  std::ranges::copy(remarks_on(each, specs.tool), std::back_inserter(trial.loose_ends));
  trial.trace = transcript.commands;
  trial.calls = trial.trace.size();
  trial.elapsed = std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start);
  return trial;
}

}  // namespace sandlot::lifecycle
