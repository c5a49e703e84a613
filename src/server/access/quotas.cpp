#include "server/access/quotas.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "server/problem.hpp"
#include "server/routes.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view quota_code = "sandlot_quota";
/// Measuring walks a project's worlds, or asks Redis.
constexpr auto measure_interval = std::chrono::milliseconds{250};

Problem quota_problem(std::string_view quota, std::string message, std::string hint) {
  Problem problem(429, std::move(message), std::move(hint));
  problem.extra = Value::object({{"error", quota_code}, {"quota", quota}});
  return problem;
}

/// A reset is one of the ways to get back under the quota.
bool takes_memory(const Route& route) {
  return route.method != "GET" && route.method != "DELETE" && route.least_role() == Role::ci &&
         (route.path.starts_with("/worlds") || route.path == "/mirrors") && !route.path.ends_with("/reset");
}

}  // namespace

void refuse_another_world(std::string_view project, std::size_t limit) {
  throw quota_problem("worlds",
                      fmt::format("the project \"{}\" has reached its quota of {} (SANDLOT_QUOTA_WORLDS)", project,
                                  count_of(limit, "world")),
                      "delete one: `sandlot world list` shows them");
}

void Quotas::admit(const Caller& caller, const Route& route) {
  // A key that floods the server must not keep an admin from revoking it.
  if (route.least_role() == Role::admin) return;
  if (auto excess = excess_of_requests(caller.project, caller.role == Role::read_only || !caller.session.empty())) {
    Problem problem = quota_problem("rate", std::move(*excess), "nothing was done; try again in a second");
    problem.headers.emplace_back("Retry-After", "1");
    throw std::move(problem);
  }
  if (auto excess = takes_memory(route) ? excess_of_memory(caller.project) : std::nullopt)
    throw quota_problem("memory", std::move(*excess), "delete or reset some worlds");
}

std::optional<Refusal> Quotas::refusal_of_call(const HostedWorld& world) {
  auto excess = excess_of_requests(world.project(), false);
  if (!excess) excess = excess_of_memory(world.project());
  if (!excess) return {};
  // Never the vendor's rate limit, for which an agent might be blamed.
  Refusal refusal(Reason::world_full, std::move(*excess));
  refusal.code = quota_code;
  return refusal;
}

std::optional<std::string> Quotas::excess_of_requests(const std::string& project, bool is_onlooker) {
  if (max_requests_ == 0 || count_request(is_onlooker ? project + ".onlookers" : project) <= max_requests_) return {};
  return fmt::format("the project \"{}\" is over its quota of {} a second (SANDLOT_QUOTA_RATE)", project,
                     count_of(static_cast<std::size_t>(max_requests_), "request"));
}

std::int64_t Quotas::count_request(const std::string& counter) {
  if (const auto on_all_replicas = worlds_.count_request(counter)) return *on_all_replicas;
  const std::scoped_lock lock(mutex_);
  Count& count = counts_[counter];
  if (const std::int64_t second = unix_seconds(wall_clock()); second != count.second) count = {second};
  return ++count.requests;
}

std::optional<std::string> Quotas::excess_of_memory(const std::string& project) {
  if (max_bytes_ == 0) return {};
  const auto now = std::chrono::steady_clock::now();
  if (const std::scoped_lock lock(mutex_); now < within_memory_until_[project]) return {};
  if (worlds_.usage(project).bytes >= max_bytes_) {
    return fmt::format("the worlds of the project \"{}\" have reached its quota of {} bytes (SANDLOT_QUOTA_MEMORY)",
                       project, max_bytes_);
  }
  const std::scoped_lock lock(mutex_);
  within_memory_until_[project] = now + measure_interval;
  return {};
}

}  // namespace sandlot::server
