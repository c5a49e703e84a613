#include "base/files.hpp"
#include "command.hpp"
#include "slack_world.hpp"
#include "suites.hpp"

namespace bench {
namespace {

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

std::string record_posts(const Setup& setup) {
  std::string file = setup.scratch + "/posts.json";
  const ServerProcess server(setup.binary, command_data(setup), {"--world", "acme"});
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
