#include "server/standing_server.hpp"

#include <algorithm>
#include <latch>
#include <thread>

#include "server/access/quotas.hpp"
#include "server/access/ticker.hpp"
#include "server/control.hpp"
#include "server/dashboard.hpp"
#include "server/database_upkeep.hpp"
#include "server/delivery/courier.hpp"
#include "server/gateway.hpp"
#include "server/monitor/monitor.hpp"
#include "server/outage.hpp"
#include "server/proxy/proxy.hpp"

namespace sandlot::server {

namespace {

Database database_of(const Settings& settings, const DataFolder& data) {
  return settings.database_url.empty() ? Database(data.path()) : Database::postgresql(settings.database_url);
}

std::vector<Diagnostic> restore(Estate& estate) {
  std::vector<Diagnostic> warnings = prepare_database(estate.database(default_project));
  for (Diagnostic& warning : estate.restore()) warnings.push_back(std::move(warning));
  return warnings;
}

RedisOptions redis_options(const Settings& settings) {
  RedisOptions options{.url = settings.redis_url, .ca_file = settings.redis_ca_file};
  options.cached_worlds = settings.redis_cache_worlds.value_or(options.cached_worlds);
  options.cached_bytes = settings.redis_cache_bytes.value_or(options.cached_bytes);
  return options;
}

std::vector<std::string> other_secrets(const Settings& settings) {
  std::vector<std::string> secrets = settings.previous_secrets;
  if (!settings.next_secret.empty()) secrets.insert(secrets.begin(), settings.next_secret);
  return secrets;
}

Duration expiry_period(Duration idle) {
  return std::clamp<Duration>(idle / 4, std::chrono::milliseconds{10}, std::chrono::minutes{1});
}

}  // namespace

struct StandingServer::Parts {
  explicit Parts(Options options)
      : settings(std::move(options.settings)),
        admin_key(std::move(options.admin_key)),
        site{.secret = std::move(options.token_secret),
             .has_other_names = true,
             .allows_any_credential = !settings.is_shared,
             .allows_remote_receivers = options.allows_remote_receivers,
             .proxy = std::move(options.proxy),
             .public_url = settings.public_url,
             .is_shared = settings.is_shared,
             .other_secrets = other_secrets(settings),
             .oldest_secret = settings.previous_secrets.empty() ? "" : settings.previous_secrets.back(),
             .token_lifetime =
                 settings.token_lifetime > Duration::zero() ? std::optional(settings.token_lifetime) : std::nullopt},
        estate(site, options.data, database_of(settings, options.data),
               {.limits = {settings.quota_worlds, settings.world_idle}, .redis = redis_options(settings)}),
        warnings(restore(estate)),
        listener(options.listen, [this](const net::Request& request) { return answer(request); }) {
    if (!site.public_url.empty()) site.authorities.push_back(authority_of(site.public_url));
    site.authorities.push_back(authority_of(listener.url()));
    if (estate.worlds().are_shared()) monitor.readiness().watch("redis", [this] { estate.ping(); });
    if (const Database database = estate.database(default_project); database.is_postgresql())
      monitor.readiness().watch("postgresql", [database] { database.check(); });
    if (settings.quota_rate > 0 || settings.quota_bytes > 0)
      site.quotas = std::make_shared<Quotas>(estate.worlds(), settings.quota_rate, settings.quota_bytes);
    if (settings.world_idle > Duration::zero())
      expiry = every(expiry_period(settings.world_idle), [this] { estate.expire_idle(); });
    ready.count_down();
  }

  ~Parts() {
    expiry = {};
    estate.stop_deliveries();
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  net::Response answer(const net::Request& request) {
    ready.wait();
    return monitor.answer(request, [&] { return route(request); });
  }

  net::Response route(const net::Request& request) {
    try {
      if (auto response = call_proxy(site, estate.worlds(), request)) return std::move(*response);
      if (auto response = call_control(estate, admin_key, request)) return std::move(*response);
      if (auto response = call_dashboard(site, request)) return std::move(*response);
      return confine_in_browser(call_service(site, estate.worlds(), request));
    } catch (const Unavailable& outage) {
      return refuse_for_outage(site, estate.worlds(), request, outage);
    }
  }

  Monitor::Load load() const {
    const net::Server::Load open = listener.load();
    return {estate.worlds().all().size(), open.connections, open.websockets};
  }

  void ask_apps_to_reconnect() const {
    for (const Worlds::Handle& world : estate.worlds().all()) {
      for (const auto& courier : world->couriers()) courier->ask_own_to_reconnect();
    }
  }

  const Settings settings;
  std::string admin_key;
  Site site;
  Estate estate;
  std::vector<Diagnostic> warnings;
  const std::unique_ptr<Retention> retention = start_retention(estate.database(default_project), settings);
  Monitor monitor{[this] { return load(); }};
  std::latch ready{1};  ///< The site learns its port only once requests can arrive
  net::Server listener;
  std::jthread expiry;
};

StandingServer::StandingServer(Options options) : parts_(std::make_unique<Parts>(std::move(options))) {}

StandingServer::~StandingServer() = default;

std::string StandingServer::url() const { return parts_->listener.url(); }

const std::vector<Diagnostic>& StandingServer::warnings() const { return parts_->warnings; }

Value StandingServer::host(const BuiltWorld& world) {
  return describe_world(parts_->site, *parts_->estate.host(default_project, world), parts_->site.authorities.front());
}

void StandingServer::drain() {
  using Clock = std::chrono::steady_clock;
  // A client that has just connected has yet to send its request.
  constexpr auto quiet_time = std::chrono::milliseconds{100};

  log_event(LogLevel::info, "draining");
  parts_->monitor.start_draining();
  parts_->listener.stop_keeping_alive();
  std::this_thread::sleep_for(parts_->settings.drain_delay);
  parts_->listener.stop_accepting();
  parts_->ask_apps_to_reconnect();
  const Clock::time_point deadline = Clock::now() + parts_->settings.drain_timeout;
  for (Clock::time_point busy = Clock::now(); Clock::now() < std::min(busy + quiet_time, deadline);) {
    std::this_thread::sleep_for(quiet_time / 10);
    if (const net::Server::Load open = parts_->listener.load(); open.requests + open.websockets > 0)
      busy = Clock::now();
  }
  if (const std::size_t left = parts_->listener.load().requests; left > 0)
    log_event(LogLevel::warn, "drain_timed_out", {{"requests", left}});
}

Estate& StandingServer::estate() { return parts_->estate; }

}  // namespace sandlot::server
