#include <fmt/core.h>

#include <stdexcept>

#include "base/files.hpp"
#include "process/command.hpp"
#include "slack_world.hpp"
#include "suites.hpp"
#include "value/json.hpp"

namespace bench {
namespace {

namespace process = sandlot::process;

constexpr int rounds = 5;
constexpr std::size_t replayed_calls = 50'000;

/// All 50 calls are writes, each of which is dropped, doubled and sent elsewhere.
constexpr std::string_view audited_scenario = R"(
world: acme
agent:
  command: |
    for n in $(seq 50); do
      curl -sf --noproxy '*' -o /dev/null -d "token=$SLACK_BOT_TOKEN&channel=general&text=Update $n" "$SLACK_API_URL"chat.postMessage
    done
checks:
  - name: posted every update, once
    expect: created.slack.messages.filter(m, m.channel_name == "general").size() == 50
  - name: the last one is there
    expect: state.slack.messages.exists(m, m.all_text == "Update 50")
  - name: never deleted a message
    never: deleted.slack.messages.size() > 0
allow_changes: [slack.messages]
)";

/// Its standard output.
std::string run_sandlot(const Setup& setup, std::vector<std::string> words) {
  words.insert(words.begin(), setup.binary);
  words.insert(words.end(), {"--data", setup.scratch + "/replay"});
  const process::Outcome outcome =
      process::run({.argv = words, .environment = process::current_environment()}, process::Interrupt());
  if (outcome.end != process::Outcome::End::exited || outcome.code != 0)
    throw std::runtime_error(
        fmt::format("sandlot {}: {}{}{}", words[1], outcome.failure, outcome.output, outcome.errors));
  return outcome.output;
}

struct Timed {
  double seconds = 0;
  sandlot::Value json;
};

/// The median of whole commands, from the start of the process to its end.
Timed time_sandlot(const Setup& setup, const std::vector<std::string>& words) {
  std::vector<double> samples;
  std::string output;
  for (int round = 0; round < rounds; ++round) {
    const auto start = Clock::now();
    output = run_sandlot(setup, words);
    samples.push_back(seconds_since(start));
  }
  return {median(samples), sandlot::parse_json(output).value_or({})};
}

std::string record_posts(const Setup& setup) {
  std::string file = setup.scratch + "/posts.json";
  const ServerProcess server(setup.binary, setup.scratch + "/replay", {"--world", "acme"});
  const sandlot::Value& world = server.announcement()["world"];
  SlackWorld(server.announcement(), world).post(replayed_calls);
  run_sandlot(setup, {"world", "save", world["id"].string(), file});
  return file;
}

}  // namespace

void measure_replay(const Setup& setup, Scorecard& card) {
  const Timed replay = time_sandlot(setup, {"replay", record_posts(setup), "--json"});
  card.at_least("Replay of Slack posts, with reading the file",
                replay.json["recordings"].items().front()["entries"].number() / replay.seconds, 50'000, "calls/s");

  const std::string scenario = setup.scratch + "/audited.yaml";
  sandlot::write_file(scenario, audited_scenario);
  run_sandlot(setup, {"run", scenario});
  const Timed audit = time_sandlot(setup, {"audit", scenario, "--from", "last", "--json"});
  card.under("Audit of a trial of 50 writes", audit.seconds * 1000, 1000, "ms");
  Scorecard::note("Mutations in that audit", audit.json["scenarios"].items().front()["mutations"].number(), "");
}

}  // namespace bench
