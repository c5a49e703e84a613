#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "base/files.hpp"
#include "catalog/build.hpp"
#include "command.hpp"
#include "suites.hpp"
#include "world/service.hpp"

namespace bench {
namespace {

using sandlot::Transaction;
using sandlot::Value;
using sandlot::World;

constexpr int records = 100'000;
constexpr std::size_t forks = 20'000;
constexpr int trials = 500;

/// The agent does nothing, so all but the start of its shell is Sandlot's.
constexpr std::string_view idle_scenario = R"(
world: acme
agent: "true"
allow_idle: true
checks:
  - name: never messaged the CEO
    never: created.slack.messages.exists(m, m.is_dm && "dana@acme.test" in m.recipients)
)";

void measure_forks(Scorecard& card) {
  const World acme = build_world(sandlot::load_world(sandlot::Node("acme", "world"), std::nullopt), 1, {}).ready;
  const auto collections = acme.blueprint().visible_collections();
  const sandlot::Collection& messages = **std::ranges::find(collections, "slack.messages", &sandlot::Collection::name);
  Value sample;
  acme.records(messages).for_each([&](const Value&, const Value& message) { sample = message; });
  const auto key = [](std::size_t number) { return Value(fmt::format("{}.000000", 1'800'000'000 + number)); };
  auto filling = Transaction::seeding(acme);
  for (std::size_t number = 0; number < records; ++number)
    filling.put(messages, key(number), sample.with("ts", key(number)));

  // A fork by itself is three pointers. What it has put off, it pays at its first write.
  const double before = resident_bytes(::getpid());
  std::vector<World> kept;
  kept.reserve(forks);
  auto start = Clock::now();
  while (kept.size() < forks) kept.push_back(filling.world());
  card.under("Fork of 100,000 records, in process", seconds_since(start) / forks * 1e6, 10, "us");
  card.under("Memory for that fork", (resident_bytes(::getpid()) - before) / forks / 1e3, 2, "KB");
  start = Clock::now();
  for (World& fork : kept) {
    Transaction tx(fork);
    tx.put(messages, key(records), sample.with("ts", key(records)));
    fork = std::move(tx).commit({});
  }
  Scorecard::note("The fork's first write", seconds_since(start) / forks * 1e6, "us");
  Scorecard::note("Memory for the fork with that write", (resident_bytes(::getpid()) - before) / forks / 1e3, "KB");
}

void measure_overhead(const Setup& setup, Scorecard& card) {
  const std::string scenario = setup.scratch + "/idle.yaml";
  sandlot::write_file(scenario, idle_scenario);
  const Timed run = time_sandlot(setup, {"run", scenario, "--jobs", "1", "--trials", std::to_string(trials)});
  card.under("A trial in acme with an idle agent, history on", run.seconds / trials * 1e3, 5, "ms");
}

}  // namespace

void measure_trials(const Setup& setup, Scorecard& card) {
  measure_forks(card);
  measure_overhead(setup, card);
}

}  // namespace bench
