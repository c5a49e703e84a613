#include "world/script.hpp"

#include <doctest/doctest.h>

#include "notes.hpp"
#include "world/compare.hpp"
#include "world/view.hpp"

using namespace sandlot;
using namespace std::chrono_literals;

namespace {

World scripted(const std::string& events, Blueprint blueprint = {}) {
  const auto script = std::make_shared<Script>();
  blueprint.script = script;
  const World world = notes::world(std::move(blueprint));
  std::vector<Diagnostic> warnings;
  *script = parse_script(notes::yaml(events).items(), world, warnings);
  return start_script(world);
}

const std::string reply = "{when: call.by_agent, after: 30m, as: dana, call: pad.write, args: {key: reply}}";

}  // namespace

TEST_CASE("the agent's wait fires what is due, and is its own call") {
  const World asked = perform(scripted("[" + reply + ", {at: 2h, advance: 1h}]"), notes::write_call()).world;
  CHECK(pending_reactions(asked) == std::vector<Time>{default_start + 30min});
  const StepOutcome waited = agent_wait(asked, 1h);
  CHECK(waited.reply["now"] == "2026-01-05T10:00:00Z");
  CHECK(!waited.world.find(notes::collection(), "reply").is_null());
  const Entry& entry = notes::last_entry(waited.world);
  CHECK(entry.op == "sandlot.wait");
  CHECK((entry.kind == Entry::Kind::call && entry.graded && entry.ok()));
  CHECK(pending_reactions(waited.world).empty());
  CHECK(next_event(waited.world) == default_start + 2h);
  CHECK(agent_wait(asked, -1s).refusal);
  CHECK(agent_wait(asked, Duration::max()).refusal);
}

TEST_CASE("a `when` sees the records, however it names them") {
  for (const std::string list : {"state.pad.notes", "state.pad['notes']", "state['pad'].notes", "dyn(state).pad.notes",
                                 "state.pad.?notes.value()", "[1].map(n, state.pad.notes)[0]"}) {
    const World world = scripted("[{when: \"" + list + ".size() == 1\", after: 30m, advance: 1h}]");
    CHECK_MESSAGE(pending_reactions(perform(world, notes::write_call()).world).size() == 1, list);
  }
}

TEST_CASE("the agent's timers neither fire nor trigger events") {
  const World world = scripted("[" + reply + ", {when: call.op == 'pad.due', advance: 1h}]");
  const World settled = fire_agents_timers(perform(world, notes::later_call("a", "x", 7200)).world);
  CHECK(settled.now() == default_start + 2h);
  CHECK(unfired_events(settled).size() == 2);
}

TEST_CASE("the journal rebuilds a world with events, whose clock never goes back") {
  const World start =
      scripted("[" + reply + ", {at: 10m, advance: 1d}, {at: 1h, fault: {op: pad.*, fail: drop}}]", {.tick = 1s});
  const World end = advance(perform(start, notes::write_call()).world, default_start + 20min);
  CHECK(end.now() == default_start + 24h + 10min);
  CHECK(unfired_events(end).empty());
  CHECK(digest(rebuild(start, end, end.last_seq())) == digest(end));
  Time latest = default_start;
  end.for_each_entry_after(0, [&](const Entry& entry) { CHECK(std::exchange(latest, entry.at) <= entry.at); });
}

TEST_CASE("an event that finds the world full is a problem") {
  World world = scripted("[" + reply + "]", {.max_bytes = 4000});
  while (!is_full(world)) world = perform(world, notes::write_call()).world;
  const auto problems = event_problems(fire_due_timers(world, default_start + 1h));
  REQUIRE(problems.size() == 1);
  CHECK(problems[0].ends_with("`max_bytes`"));
}

TEST_CASE("only a scenario's steps can wait") {
  const World world = notes::world();
  const Node node = notes::yaml("{wait_for: state.pad.notes.size() > 0}");
  std::vector<Diagnostic> warnings;
  const Step step = parse_scenario_step(node, world, {.variables = world_variables(world)}, warnings);
  CHECK(std::holds_alternative<Step::Wait>(step.action));
  CHECK(run_step(world, step).refusal);
  CHECK_THROWS_AS(parse_step(node, world, warnings), InvalidInput);
}
