#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <thread>

#include "base/files.hpp"
#include "slack_world.hpp"
#include "suites.hpp"

namespace bench {
namespace {

using sandlot::Value;

constexpr std::size_t many_messages = 100'000;
constexpr std::size_t few_messages = 1'000;
constexpr std::size_t page_size = 100;
constexpr int starts = 21;
constexpr int quick_rounds = 301;
constexpr int slow_rounds = 5;
constexpr std::chrono::milliseconds time_to_free{300};
const std::vector<std::string> acme{"--world", "acme"};

struct Start {
  double milliseconds = 0;
  double megabytes = 0;
};

/// Each start has an empty data folder, so it also has to make its secret.
Start measure_start(const Setup& setup, std::string_view title, const std::string& source) {
  std::vector<double> seconds;
  double resident = 0;
  for (int run = 0; run < starts; ++run) {
    const auto start = Clock::now();
    const ServerProcess server(setup.binary, fmt::format("{}/start-{}-{}", setup.scratch, title, run),
                               {"--world", source});
    const SlackWorld world(server.announcement(), server.announcement()["world"]);
    seconds.push_back(seconds_since(start));
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    resident = std::max(resident, server.resident_bytes());
  }
  return {median(seconds) * 1e3, resident / 1e6};
}

double time_request(SlackWorld& world, const std::string& request) { return world.connection().time(request); }

void compare(Scorecard& card, std::string_view what, SlackWorld& few, SlackWorld& many, int rounds,
             const std::function<double(SlackWorld&)>& measure) {
  card.compare(
      fmt::format("{} at 100,000 / 1,000 messages", what), rounds, [&](int) { return measure(few); },
      [&](int) { return measure(many); });
}

double time_history(SlackWorld& world) {
  const Value first = world.connection().exchange(world.history_request(page_size));
  if (first["messages"].size() != page_size) throw std::runtime_error("a page of history is not full");
  return time_request(world, world.history_request(page_size, first["response_metadata"]["next_cursor"].text()));
}

/// Times the reset that throws all the messages away, and the one that brings them back.
double time_reset(SlackWorld& world) {
  const Value snapshot = world.connection().exchange(world.control_request("/snapshots"));
  const std::string back =
      world.control_request("/reset", fmt::format(R"({{"snapshot":"{}"}})", snapshot["id"].text()));
  const double away = time_request(world, world.control_request("/reset"));
  return (away + time_request(world, back)) / 2;
}

/// No snapshot holds these messages, so the reset is also the end of them.
double time_discarding_reset(const Value& contact, SlackWorld& parent, std::size_t messages) {
  SlackWorld world(contact, parent.connection().exchange(parent.control_request("/fork", R"({"at_call":0})")));
  world.post(messages);
  const double seconds = time_request(world, world.control_request("/reset"));
  std::this_thread::sleep_for(time_to_free);
  return seconds;
}

void measure_posts(const Setup& setup, Scorecard& card) {
  std::vector<double> rates;
  std::vector<double> bare_rates;
  double growth = 0;
  for (int run = 0; run < slow_rounds; ++run) {
    const auto server = setup.start_pinned(acme);
    SlackWorld world(server->announcement(), server->announcement()["world"]);
    const double idle = server->resident_bytes();
    rates.push_back(many_messages / world.post(many_messages));
    growth = std::max(growth, server->resident_bytes() - idle);
    const std::string url = server->announcement()["url"].string();
    const std::vector<std::string> probes(many_messages, get_request(url + "/healthz", "none"));
    bare_rates.push_back(many_messages / send_all(url, probes, [](std::string_view) {}));
    world.verify(many_messages);
  }
  card.at_least("chat.postMessage on one core", median(rates), 30'000, "/s");
  Scorecard::note("A constant reply on that core, for scale", median(bare_rates), "/s");
  card.under("Memory for each post", growth / many_messages / 1e3, 2, "KB");
}

void measure_scaling(const Setup& setup, Scorecard& card) {
  const auto server = setup.start_pinned(acme);
  const Value& contact = server->announcement();
  SlackWorld many(contact, contact["world"]);
  SlackWorld few(contact, many.connection().exchange(many.control_request("/fork")));
  many.post(many_messages);
  few.post(few_messages);
  const auto control = [](const char* path) {
    return [path](SlackWorld& world) { return time_request(world, world.control_request(path)); };
  };
  compare(card, "Page of history", few, many, quick_rounds, time_history);
  compare(card, "Snapshot", few, many, quick_rounds, control("/snapshots"));
  compare(card, "Reset", few, many, quick_rounds, time_reset);
  compare(card, "Fork", few, many, quick_rounds, control("/fork"));
  compare(card, "Reset that frees", few, many, slow_rounds, [&](SlackWorld& world) {
    return time_discarding_reset(contact, world, &world == &few ? few_messages : many_messages);
  });
  few.verify(few_messages);
  many.verify(many_messages);
}

}  // namespace

void measure_slack(const Setup& setup, Scorecard& card) {
  const std::string slack_alone = setup.scratch + "/slack.yaml";
  sandlot::write_file(slack_alone,
                      "{extends: acme, services: {github: null, jira: null, zendesk: null, google: null}}");
  const Start slack = measure_start(setup, "slack", slack_alone);
  card.under("First reply after start, acme's Slack", slack.milliseconds, 15, "ms");
  card.under("Idle memory, acme's Slack", slack.megabytes, 15, "MB");
  const Start whole = measure_start(setup, "acme", "acme");
  Scorecard::note("First reply after start, all of acme", whole.milliseconds, "ms");
  Scorecard::note("Idle memory, all of acme", whole.megabytes, "MB");
  measure_posts(setup, card);
  measure_scaling(setup, card);
}

}  // namespace bench
