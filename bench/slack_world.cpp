#include "slack_world.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <unordered_set>
#include <vector>

#include "net/form.hpp"
#include "value/json.hpp"

namespace bench {
namespace {

using sandlot::Value;

constexpr std::size_t largest_page = 999;
constexpr std::string_view text_start = "Benchmark message ";

std::string text_of(std::size_t number) {
  return fmt::format("{}{:06}: checkout latency is back under the alert threshold.", text_start, number);
}

Value require_ok(Value reply) {
  if (!reply["ok"].is_true()) throw std::runtime_error("Slack refused: " + sandlot::to_json(reply));
  return reply;
}

}  // namespace

SlackWorld::SlackWorld(Value server, Value world)
    : server_(std::move(server)), world_(std::move(world)), connection_(server_["url"].text()) {
  const Value reply = require_ok(connection_.exchange(slack_request("conversations.list", "")));
  for (const Value& channel : reply["channels"].items()) {
    if (channel["name"] == "general") channel_ = channel["id"].string();
  }
}

std::string SlackWorld::slack_request(std::string_view method, std::string_view form) const {
  const Value& slack = world_["services"]["slack"];
  return post_request(slack["url"].string().append(method), slack["token"].text(), "application/x-www-form-urlencoded",
                      form);
}

std::string SlackWorld::control_request(std::string_view path, std::string_view json) const {
  return post_request(fmt::format("{}/_sandlot/v1/worlds/{}{}", server_["url"].text(), world_["id"].text(), path),
                      server_["token"].text(), "application/json", json);
}

std::string SlackWorld::history_request(std::size_t limit, std::string_view cursor) const {
  return slack_request("conversations.history", fmt::format("channel={}&limit={}&cursor={}", channel_, limit,
                                                            sandlot::net::percent_encode(cursor)));
}

std::string message_request(const Value& world, std::string_view channel, std::size_t number) {
  const Value& slack = world["services"]["slack"];
  const Value message = Value::object({{"channel", channel}, {"text", text_of(number)}});
  return post_request(slack["url"].string() + "chat.postMessage", slack["token"].text(),
                      "application/json;charset=utf-8", sandlot::to_json(message));
}

double send_messages(std::string_view url, const std::vector<std::string>& requests) {
  return send_all(url, requests, [](std::string_view reply) {
    if (!reply.starts_with(R"({"ok":true)")) throw std::runtime_error(fmt::format("Slack refused: {}", reply));
  });
}

double SlackWorld::post(std::size_t count) const {
  std::vector<std::string> requests;
  while (requests.size() < count) requests.push_back(message_request(world_, channel_, requests.size()));
  return send_messages(server_["url"].text(), requests);
}

void SlackWorld::verify(std::size_t count) {
  std::unordered_set<std::string> missing;
  while (missing.size() < count) missing.insert(text_of(missing.size()));
  std::string cursor;
  do {
    const Value page = require_ok(connection_.exchange(history_request(largest_page, cursor)));
    for (const Value& message : page["messages"].items()) {
      const std::string text = message["text"].string();
      if (text.starts_with(text_start) && missing.erase(text) == 0) throw std::runtime_error("unexpected: " + text);
    }
    cursor = page["response_metadata"]["next_cursor"].string();
  } while (!cursor.empty());
  if (!missing.empty()) throw std::runtime_error(fmt::format("{} posts were not read back", missing.size()));
}

}  // namespace bench
