#include "services/github/wire/quota.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/records.hpp"

namespace sandlot::github {
namespace {

constexpr std::int64_t minute = 60;
constexpr std::int64_t hour = 3600;

/// A window starts with the first call after the last one ended.
struct Meter {
  std::string_view name;
  std::int64_t limit = 0;
  std::int64_t seconds = 0;
  std::int64_t cost = 1;
};

struct Reading {
  std::int64_t used = 0;
  std::int64_t reset = 0;
};

Meter primary_meter(const World& world, const Actor& actor, std::string_view resource) {
  const Credential credential = credential_of(world, actor);
  if (resource == "search") return {"search", credential == Credential::none ? 10 : 30, minute};
  if (credential == Credential::none) return {"core", 60, hour};
  return {"core", credential == Credential::actions ? 1000 : 5000, hour};
}

std::vector<Meter> meters_of(const World& world, const Operation& operation, const Actor& actor) {
  if (operation.name == "rate-limit/get" || operation.route.empty()) return {};
  std::vector<Meter> meters{primary_meter(world, actor, resource_of(operation))};
  if (!world.blueprint().rate_limits) return meters;
  meters.push_back({"points", 900, minute, operation.method == "GET" ? 1 : 5});
  if (operation.method == "POST") {
    meters.insert(meters.end(), {{"creations", 80, minute}, {"hourly_creations", 500, hour}});
  }
  return meters;
}

std::string key_of(const World& world, const Actor& actor, const Meter& meter) {
  return fmt::format("{} {}", meter.name, login_of(world, actor));
}

Reading read(const World& world, const Actor& actor, const Meter& meter) {
  const Value stored = world.find(bookkeeping(), key_of(world, actor, meter));
  const std::int64_t now = unix_seconds(world.now());
  if (stored["reset"].integer() <= now) return {0, now + meter.seconds};
  return {stored["used"].integer(), stored["reset"].integer()};
}

}  // namespace

std::string_view resource_of(const Operation& operation) {
  return operation.route.starts_with("/search/") ? "search" : "core";
}

Value quota_of(const World& world, const Actor& actor, std::string_view resource) {
  const Meter meter = primary_meter(world, actor, resource);
  const Reading reading = read(world, actor, meter);
  // Clients sleep when they are told that nothing remains, so they are told only if it matters.
  const std::int64_t used = std::min(reading.used, meter.limit - (world.blueprint().rate_limits ? 0 : 1));
  return Value::object({{"limit", meter.limit},
                        {"used", used},
                        {"remaining", meter.limit - used},
                        {"reset", reading.reset},
                        {"resource", resource}});
}

void add_quota_headers(Headers& headers, const Value& quota) {
  if (quota.is_null()) return;
  for (const char* name : {"Limit", "Remaining", "Reset", "Used"}) {
    headers.emplace_back(fmt::format("X-RateLimit-{}", name), std::to_string(quota[to_lower(name)].integer()));
  }
  headers.emplace_back("X-RateLimit-Resource", quota["resource"].text());
}

void count_call(Transaction& tx, const Operation& operation, const Actor& actor) {
  for (const Meter& meter : meters_of(tx.world(), operation, actor)) {
    const Reading reading = read(tx.world(), actor, meter);
    tx.put(bookkeeping(), key_of(tx.world(), actor, meter),
           Value::object({{"used", reading.used + meter.cost}, {"reset", reading.reset}}), Authorship::derived);
  }
}

std::optional<RateLimit> rate_limit(const World& world, const Operation& operation, const Actor& actor, const Value&) {
  for (const Meter& meter : meters_of(world, operation, actor)) {
    const Reading reading = read(world, actor, meter);
    if (reading.used + meter.cost <= meter.limit) continue;
    const std::int64_t user_id = find_user(world, login_of(world, actor))["id"].integer();
    return RateLimit{.bucket = fmt::format("{} {} {} {}", meter.name, meter.limit, reading.reset, user_id),
                     .interval = Time(std::chrono::seconds(reading.reset)) - world.now(),
                     .burst = 0};
  }
  return {};
}

Value exhausted_quota(const Value& data) {
  const auto words = split(data["bucket"].text(), ' ');
  if (words.size() != 4 || !is_listed(words[0], "core search")) return {};
  const auto number = [&](std::size_t position) { return parse_decimal(words[position]).value_or(0); };
  return Value::object({{"limit", number(1)},
                        {"used", number(1)},
                        {"remaining", 0},
                        {"reset", number(2)},
                        {"resource", words[0]},
                        {"user_id", number(3)}});
}

}  // namespace sandlot::github
