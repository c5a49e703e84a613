#include "server/monitor/monitor.hpp"

#include <fmt/core.h>

#include <iterator>

#include "base/text.hpp"
#include "base/unavailable.hpp"
#include "catalog/registry.hpp"
#include "process/usage.hpp"
#include "server/log.hpp"
#include "server/monitor/notes.hpp"
#include "server/problem.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view other_api = "other";

std::vector<std::string> api_names() {
  std::vector<std::string> names = builtin_service_names();
  names.insert(names.end(), {"openapi", "mcp", "control", std::string(other_api)});
  return names;
}

net::Response uncached(int status, std::string_view type, std::string body) {
  return {status, {{"Content-Type", std::string(type)}, {"Cache-Control", "no-store"}}, std::move(body)};
}

net::Response attempt(const std::function<net::Response()>& next) {
  try {
    return next();
  } catch (const Unavailable& outage) {
    request_notes().is_emulated = false;
    return to_response(Problem(503, outage.what()));
  } catch (const std::exception& failure) {
    request_notes().is_emulated = false;
    return to_response(Problem(500, failure.what()));
  }
}

int status_of(const net::Response& response) {
  if (response.upgrade) return 101;
  return response.delivery == net::Response::Delivery::send ? response.status : 0;
}

std::string_view method_of(const net::Request& request) {
  return is_listed(request.method, "GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT") ? std::string_view(request.method)
                                                                                     : other_api;
}

void log_request(const net::Request& request, const RequestNotes& notes, int status, Duration taken) {
  thread_local std::string members;
  members.clear();
  fmt::format_to(std::back_inserter(members), R"(,"method":"{}","api":"{}","status":{},"micros":{})",
                 method_of(request), notes.api, status, taken.count());
  const auto add = [&](std::string_view key, const std::string& text) {
    if (!text.empty()) fmt::format_to(std::back_inserter(members), R"(,"{}":{})", key, to_json(text));
  };
  add("op", notes.operation);
  add("world", notes.world);
  add("project", notes.project);
  log_members(LogLevel::info, "request", members);
}

void log_failure(const RequestNotes& notes, const net::Response& response) {
  const auto problem = parse_json(response.body);
  const Value told = problem ? (*problem)["detail"] : Value();
  log_event(LogLevel::error, "request_failed",
            {{"api", notes.api},
             {"status", response.status},
             {"op", notes.operation},
             {"cause", notes.cause.empty() ? told : Value(notes.cause)}});
}

}  // namespace

Monitor::Monitor(std::function<Load()> load) : load_(std::move(load)), requests_(api_names()) {}

net::Response Monitor::answer(const net::Request& request, const std::function<net::Response()>& next) {
  if (auto response = own_answer(request)) return std::move(*response);
  RequestNotes& notes = request_notes();
  notes.api = other_api;
  notes.is_emulated = false;
  for (std::string* text : {&notes.operation, &notes.world, &notes.project, &notes.cause}) text->clear();

  const Clock::time_point start = Clock::now();
  net::Response response = attempt(next);
  const auto taken = std::chrono::duration_cast<Duration>(Clock::now() - start);
  const int status = status_of(response);
  const bool is_failure = status >= 500 && !notes.is_emulated;
  requests_.count(notes.api, status, is_failure, taken);
  if (is_logged(LogLevel::info)) log_request(request, notes, status, taken);
  if (is_failure) log_failure(notes, response);
  return response;
}

std::optional<net::Response> Monitor::own_answer(const net::Request& request) const {
  const std::string_view path = request.path;
  // A whole URL is a request to the proxy, for some other host.
  if (!request.scheme.empty() || (path != "/healthz" && path != "/readyz" && path != "/metrics")) return {};
  if (request.method != "GET" && request.method != "HEAD") {
    Problem problem(405, fmt::format("this path does not take {}", abbreviate(request.method, 20)),
                    "it takes GET, HEAD");
    problem.headers.emplace_back("Allow", "GET, HEAD");
    return to_response(problem);
  }
  if (path == "/healthz") return uncached(200, "application/json", R"({"status":"ok"})");
  return path == "/readyz" ? readiness_reply() : metrics_reply();
}

net::Response Monitor::readiness_reply() const {
  std::vector<Value> down;
  for (const auto& [name, is_up] : readiness_.stores()) {
    if (!is_up) down.emplace_back(name);
  }
  if (is_draining_) return uncached(503, "application/json", R"({"status":"draining"})");
  if (down.empty()) return uncached(200, "application/json", R"({"status":"ok"})");
  return uncached(503, "application/json",
                  to_json(Value::object({{"status", "unavailable"}, {"down", Value::list(std::move(down))}})));
}

net::Response Monitor::metrics_reply() const {
  MetricsPage page;
  const auto gauge = [&](std::string_view name, std::string_view help, auto value) {
    page.family(name, "gauge", help).sample(static_cast<double>(value));
  };
  requests_.write(page);
  const Load load = load_();
  gauge("sandlot_worlds", "Worlds in this replica's memory.", load.worlds);
  gauge("sandlot_connections", "Open HTTP connections.", load.connections);
  gauge("sandlot_websockets", "Open WebSockets.", load.websockets);
  gauge("sandlot_draining", "1 once the server has been told to stop.", is_draining_.load());
  page.family("sandlot_store_up", "gauge", "1 while the store answers.");
  for (const auto& [name, is_up] : readiness_.stores()) page.sample(is_up ? 1 : 0, fmt::format("store=\"{}\"", name));
  page.family("sandlot_log_lines_dropped_total", "counter", "Lines that the log's reader was too slow for.")
      .sample(static_cast<double>(dropped_log_lines()));

  const process::Usage usage = process::own_usage();
  page.family("process_cpu_seconds_total", "counter", "Processor time, in the program and in the kernel.")
      .sample(std::chrono::duration<double>(usage.processor_time).count());
  if (usage.resident_bytes) gauge("process_resident_memory_bytes", "Memory in use.", *usage.resident_bytes);
  gauge("process_start_time_seconds", "When the server started, in Unix time.", unix_seconds(started_));
  return uncached(200, "text/plain; version=0.0.4; charset=utf-8", page.text());
}

}  // namespace sandlot::server
