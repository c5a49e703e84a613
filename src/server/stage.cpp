#include "server/stage.hpp"

#include <latch>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "net/server.hpp"
#include "process/cores.hpp"
#include "server/credential_files.hpp"
#include "server/delivery/courier.hpp"
#include "server/delivery/receivers.hpp"
#include "server/gateway.hpp"
#include "server/memory_worlds.hpp"
#include "server/placeholders.hpp"
#include "server/proxy/border.hpp"
#include "server/proxy/proxy.hpp"

namespace sandlot {

struct Stage::Parts {
  Parts(const Variables& secrets, std::shared_ptr<const server::ProxyKit> proxy)
      : site{.secret = random_bytes(32), .redactions = server::redactions_for(secrets), .proxy = std::move(proxy)},
        listener({.threads = process::usable_cores()}, [this](const net::Request& request) {
          ready.wait();
          if (auto response = server::call_proxy(site, worlds, request)) return std::move(*response);
          return server::call_service(site, worlds, request);
        }) {
    const std::string authority = server::authority_of(listener.url());
    site.authorities = {authority, "localhost" + authority.substr(authority.rfind(':'))};
    ready.count_down();
  }

  ~Parts() { worlds.stop_deliveries(); }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  server::Worlds::Handle world_of(const Seat& seat) const {
    if (auto hosted = worlds.find(seat.id)) return hosted;
    throw std::logic_error("a seat was used after it was closed");
  }

  bool expects(const Seat& seat, const std::string& service) {
    const std::scoped_lock lock(expected_mutex);
    return expected.contains({seat.id, service});
  }

  server::Site site;
  server::MemoryWorlds worlds{site};
  std::mutex expected_mutex;
  std::set<std::pair<std::string, std::string>> expected;  ///< The seats and services that `deliver_to` named
  std::mutex identities_mutex;
  std::map<std::string, server::Identity> identities;  ///< Of closed seats too, and never erased
  std::latch ready{1};                                 ///< The site learns its port only once requests can arrive
  net::Server listener;
};

Stage::Stage(const Variables& secrets, std::shared_ptr<const server::ProxyKit> proxy)
    : parts_(std::make_unique<Parts>(secrets, std::move(proxy))) {}

Stage::~Stage() = default;

std::uint16_t Stage::port() const { return net::parse_endpoint(parts_->site.authorities.front(), 0)->port; }

Stage::Seat Stage::open(World world) {
  const server::Site& site = parts_->site;
  World seeded = world;
  const auto hosted =
      parts_->worlds.add({.id = server::new_world_id(site), .seeded = std::move(seeded), .start = std::move(world)});
  const server::Identity& identity = hosted->identity();
  const std::scoped_lock lock(parts_->identities_mutex);
  parts_->identities.emplace(identity.id, identity);
  return {identity.id,
          server::agent_environment(site, site.authorities.front(), identity, hosted->start(), hosted->start()),
          server::credential_files(site, site.authorities.front(), identity, hosted->start()), identity.border};
}

void Stage::deliver_to(const Seat& seat, const std::string& service, const std::string& url) {
  const auto hosted = parts_->world_of(seat);
  server::Courier* courier = hosted->find_courier(service);
  if (courier == nullptr) throw InvalidInput(service + " sends nothing to an app in this world");
  if (!url.empty()) {
    courier->set_url(server::parse_receiver_url(parts_->site, Node(url, "events_path")), {},
                     server::Courier::Verify::now);
  }
  const std::scoped_lock lock(parts_->expected_mutex);
  parts_->expected.emplace(seat.id, service);
}

StepOutcome Stage::apply(const Seat& seat, const std::function<StepOutcome(const World&)>& step) {
  return parts_->world_of(seat)->apply(step);
}

Stage::Status Stage::status(const Seat& seat) const {
  const auto hosted = parts_->world_of(seat);
  // Read first, so that whatever changes meanwhile ends the caller's next wait at once.
  const std::uint64_t revision = hosted->live().revision();
  Status status{.world = hosted->current(), .revision = revision};
  for (const auto& courier : hosted->couriers()) {
    auto [world, progress] = courier->status();
    // The first is the oldest, so the progress of all covers it.
    if (courier == hosted->couriers().front()) status.world = std::move(world);
    if (progress.is_verified || progress.sockets > 0) {
      status.connected = true;
    } else if (status.awaited.empty() && parts_->expects(seat, courier->service().name)) {
      status.awaited = courier->service().name;
      status.problem = std::move(progress.problem);
    }
    status.unacknowledged += progress.unacknowledged;
    status.unclaimed += progress.unclaimed;
    status.exchanges += progress.exchanges;
    if (progress.next_retry && *progress.next_retry < status.next_retry.value_or(Time::max()))
      status.next_retry = progress.next_retry;
  }
  status.connected = status.connected && status.awaited.empty();
  return status;
}

Stage::Status Stage::await_change(const Seat& seat, std::uint64_t seen,
                                  std::chrono::steady_clock::time_point deadline) const {
  parts_->world_of(seat)->live().await_change(seen, deadline);
  return status(seat);
}

void Stage::expire_unclaimed(const Seat& seat, std::uint64_t seen) {
  const auto hosted = parts_->world_of(seat);
  for (const auto& courier : hosted->couriers()) courier->expire_unclaimed(seen);
}

World Stage::close(const Seat& seat) {
  // An agent need not have waited for the reply to its last request.
  if (seat.border) seat.border->await_departures(std::chrono::seconds(1));
  const auto hosted = parts_->worlds.remove(seat.id);
  if (!hosted) throw std::logic_error("a seat was closed twice");
  return hosted->close();
}

std::string Stage::scrub(const Seat& seat, std::string_view text) const {
  std::unique_lock lock(parts_->identities_mutex);
  const server::Identity& identity = parts_->identities.at(seat.id);
  lock.unlock();
  const server::Site& site = parts_->site;
  return server::Placeholders(site, identity, site.authorities.front()).scrub_text(utf8::repair(text));
}

}  // namespace sandlot
