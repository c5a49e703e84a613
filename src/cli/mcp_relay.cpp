#include "cli/mcp_relay.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <cstdio>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "net/client.hpp"
#include "net/server.hpp"
#include "server/mcp/access.hpp"
#include "server/mcp/protocol.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

namespace mcp = server::mcp;
using Clock = std::chrono::steady_clock;

constexpr Duration reply_timeout = std::chrono::minutes{2};

/// Prints each answer when it is due, so that one that a fault holds back delays no other.
class Outbox {
 public:
  Outbox() : printer_([this] { print_when_due(); }) {}
  ~Outbox() {
    change([&] { is_closing_ = true; });
    printer_.join();
  }
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;

  void add(const Value& id, std::string line, Duration delay = {}) {
    change([&] { waiting_.emplace(Clock::now() + delay, Pending{id, std::move(line) + "\n"}); });
  }
  void cancel(const Value& id) {
    change([&] { std::erase_if(waiting_, [&](const auto& each) { return each.second.id == id; }); });
  }

 private:
  struct Pending {
    Value id;
    std::string line;
  };

  void change(const auto& edit) {
    const std::scoped_lock lock(mutex_);
    edit();
    changed_.notify_one();
  }

  void print_when_due() {
    std::unique_lock lock(mutex_);
    while (!is_closing_ || !waiting_.empty()) {
      if (waiting_.empty()) {
        changed_.wait(lock);
      } else if (const Clock::time_point due = waiting_.begin()->first; Clock::now() < due) {
        changed_.wait_until(lock, due);
      } else {
        const auto next = waiting_.extract(waiting_.begin());
        lock.unlock();
        print(next.mapped().line);
        lock.lock();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Clock::time_point, Pending> waiting_;
  bool is_closing_ = false;
  std::thread printer_;
};

/// Nothing at the end of the input. Of a line that is too long for the endpoint, just enough is kept to tell.
std::optional<std::string> read_line() {
  std::string line;
  for (int byte = std::getchar(); byte != '\n'; byte = std::getchar()) {
    if (byte == EOF) return line.empty() ? std::nullopt : std::optional(std::move(line));
    if (line.size() <= net::max_body_bytes) line += static_cast<char>(byte);
  }
  return line;
}

Result<net::Response> post(const McpAddress& address, std::string body, std::string_view version) {
  net::Request request{.method = "POST",
                       .headers = {{"Authorization", "Bearer " + address.token},
                                   {"Content-Type", "application/json"},
                                   {mcp::relay_header, "stdio"}},
                       .body = std::move(body)};
  if (!version.empty()) request.headers.emplace_back("MCP-Protocol-Version", version);
  return net::fetch(address.url, request, reply_timeout);
}

/// Why the request did not reach the protocol; empty if it did.
std::string obstacle_in(const Result<net::Response>& response) {
  if (!response) return response.error().message;
  if (response->status == 202 || !find_header(response->headers, mcp::delay_header).empty()) return {};
  const auto body = parse_json(response->body);
  if (body && (*body)["error"]["message"].is_string()) return (*body)["error"]["message"].string();
  return fmt::format("the endpoint does not answer like Sandlot's (status {})", response->status);
}

}  // namespace

void check_endpoint(const McpAddress& address) {
  const auto response = post(address, R"({"jsonrpc":"2.0","id":0,"method":"ping"})", {});
  const std::string obstacle = obstacle_in(response);
  if (!response) throw SystemFailure(obstacle);
  if (!obstacle.empty()) throw InvalidInput(obstacle);
}

void relay_standard_streams(const McpAddress& address) {
  Outbox outbox;
  std::string version;
  while (const auto line = read_line()) {
    if (line->size() > net::max_body_bytes) {
      // The world must hear of it, though the server may hang up before its answer is read.
      std::ignore = post(address, *line, version);
      const std::string complaint = fmt::format("The message is larger than {} MiB", net::max_body_bytes >> 20U);
      outbox.add({}, to_json(mcp::transport_error({}, complaint)));
      continue;
    }
    if (trim(*line).empty()) continue;
    const auto parsed = parse_json(*line);
    const Value message = parsed ? *parsed : Value();
    if (const Value& id = message["params"]["requestId"];
        message["method"] == "notifications/cancelled" && !id.is_null())
      outbox.cancel(id);

    auto response = post(address, *line, version);
    if (const std::string obstacle = obstacle_in(response); !obstacle.empty()) {
      const bool is_notification = message.is_object() && message.find("id") == nullptr;
      if (!is_notification) outbox.add(message["id"], to_json(mcp::transport_error(message["id"], obstacle)));
      continue;
    }
    if (response->body.empty()) continue;
    if (message["method"] == "initialize") {
      const auto answer = parse_json(response->body);
      if (answer && (*answer)["result"].is_object()) version = (*answer)["result"]["protocolVersion"].text();
    }
    const Duration delay = parse_duration(find_header(response->headers, mcp::delay_header)).value_or(Duration());
    outbox.add(message["id"], std::move(response->body), delay);
  }
}

}  // namespace sandlot::cli
