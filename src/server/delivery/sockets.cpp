#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "server/delivery/courier.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

using Handle = std::weak_ptr<net::WebSocket>;
using Parting = SocketProtocol::Parting;

void say(const Handle& handle, const Value& message) {
  if (const auto socket = handle.lock()) socket->send(to_json(message));
}

void hang_up(const Handle& handle) {
  if (const auto socket = handle.lock()) socket->close();
}

/// In the form of a UUID.
std::string envelope_id_of(std::uint64_t flight) {
  const std::string hex = to_hex(sha256(fmt::format("envelope {}", flight)));
  return fmt::format("{}-{}-4{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3), hex.substr(15, 3),
                     hex.substr(18, 12));
}

}  // namespace

std::string Courier::issue_ticket(std::string_view authority) {
  const std::scoped_lock lock(mutex_);
  if (tickets_.size() == max_unused_tickets) tickets_.pop_front();
  // In the form of a world's id, it is kept out of the journal like one if the agent posts it.
  return tickets_.emplace_back(Ticket{new_world_id(site_), std::string(authority)}).id;
}

std::shared_ptr<const net::Upgrade> Courier::redeem_ticket(std::string_view ticket) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(tickets_, [&](const Ticket& each) { return secrets_equal(each.id, ticket); });
  if (closed_ || found == tickets_.end()) return nullptr;
  std::string authority = std::move(found->authority);
  tickets_.erase(found);
  return accept_socket(std::move(authority));
}

std::shared_ptr<const net::Upgrade> Courier::accept_socket(std::string authority) {
  const Id id = ++last_id_;
  const auto adopt = guarded([this, id, authority = std::move(authority)](const Handle& handle, bool& is_adopted) {
    is_adopted = true;
    socket_opened(id, {handle, authority});
  });
  const auto on_open = [adopt](const Handle& handle) {
    bool is_adopted = false;
    adopt(handle, is_adopted);
    if (!is_adopted) hang_up(handle);  // The world was deleted during the handshake
  };
  return std::make_shared<const net::Upgrade>(
      net::Upgrade{.on_open = on_open,
                   .on_text = guarded([this, id](const std::string& text) { socket_said(id, text); }),
                   .on_close = guarded([this, id](const std::string& cause) { socket_closed(id, cause); })});
}

bool Courier::has_socket() {
  if (!following_) return false;
  const std::scoped_lock lock(mutex_);
  return !sockets_.empty();
}

std::size_t Courier::ask_to_reconnect() { return ask_own_to_reconnect(); }

std::size_t Courier::ask_own_to_reconnect() {
  std::size_t count = 0;
  guarded([&] { count = dismiss_sockets(); })();
  return count;
}

std::size_t Courier::dismiss_sockets() {
  const std::size_t count = open_sockets();
  for (auto& [id, socket] : sockets_) {
    if (!socket.is_leaving) say_goodbye(socket, Parting::reconnect);
  }
  return count;
}

std::size_t Courier::open_sockets() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(sockets_, [](const auto& each) { return !each.second.is_leaving; }));
}

void Courier::send_envelope(Id id) {
  // They take turns.
  auto& [socket_id, socket] = *std::ranges::min_element(
      sockets_, {}, [](const auto& each) { return std::pair(each.second.is_leaving, each.second.last_flight); });
  socket.last_flight = id;
  Flight& flight = flights_.at(id);
  flight.socket = socket_id;
  flight.envelope_id = envelope_id_of(id);
  const Parcel& parcel = flight.job.parcel;
  say(socket.handle,
      outbound_.socket->envelope(rendered(parcel.effect, socket.authority), parcel.attempt, flight.envelope_id));
  dispatcher_.after(outbound_.time_to_acknowledge, guarded([this, id] { expire(id); }));
}

void Courier::expire(Id id) {
  const auto flight = flights_.find(id);
  if (flight == flights_.end()) return;
  // The journal must not tell whether the time ran out or was cut short.
  const std::string limit =
      flight->second.may_be_ignored() ? "" : " within " + format_duration(outbound_.time_to_acknowledge);
  missed(id, Miss::timeout, "no reply" + limit, Response::no_listener);
}

void Courier::expire_unclaimed(std::uint64_t seen) {
  guarded([&] {
    if (live_->revision() != seen) return;
    miss_each([](const Flight& flight) { return flight.is_unclaimed(); }, [&](Id id) { expire(id); });
  })();
}

void Courier::miss_each(const std::function<bool(const Flight&)>& is_lost, const std::function<void(Id)>& miss) {
  std::vector<Id> lost;
  for (const auto& [id, flight] : flights_) {
    if (is_lost(flight)) lost.push_back(id);
  }
  const std::size_t waiting = queue_.size();
  for (const Id flight : lost) miss(flight);
  // Each retry went to the front.
  std::reverse(queue_.begin(), std::prev(queue_.end(), static_cast<std::ptrdiff_t>(waiting)));
}

void Courier::socket_opened(Id id, Socket socket) {
  const std::size_t others = open_sockets() + sockets_elsewhere_;
  if (others >= outbound_.socket->max_connections) {
    say_goodbye(socket, Parting::too_many);
    return;
  }
  start_following();
  say(socket.handle, outbound_.socket->hello(live_->current(), others + 1));
  sockets_.emplace(id, std::move(socket));
  close_replaced_sockets();
}

/// An app that has replaced a socket may acknowledge on the new one what came on the old.
void Courier::socket_said(Id id, const std::string& text) {
  const auto socket = sockets_.find(id);
  const auto message = parse_json(text);
  if (socket == sockets_.end() || !message) return;
  const SocketProtocol::Receipt receipt = outbound_.socket->receipt(*message);
  const auto flight = std::ranges::find_if(flights_, [&](const auto& each) {
    return each.second.socket != no_socket && each.second.envelope_id == receipt.envelope_id;
  });
  if (flight != flights_.end()) acknowledged(flight->first, receipt.body, socket->second.authority);
  close_replaced_sockets();
}

void Courier::socket_closed(Id id, std::string_view cause) {
  sockets_.erase(id);
  miss_each([&](const Flight& flight) { return flight.socket == id; },
            [&](Id flight) { missed(flight, Miss::unreachable, std::string(cause)); });
}

/// Slack's Python client does not read its new socket until its read of the old one has ended.
void Courier::close_replaced_sockets() {
  if (open_sockets() + sockets_elsewhere_ == 0) return;
  for (const auto& each : sockets_) {
    const auto is_on_it = [&](const auto& flight) { return flight.second.socket == each.first; };
    if (each.second.is_leaving && std::ranges::none_of(flights_, is_on_it)) hang_up(each.second.handle);
  }
}

void Courier::say_goodbye(Socket& socket, Parting why) const {
  socket.is_leaving = true;
  say(socket.handle, outbound_.socket->goodbye(why));
  if (why == Parting::reconnect) {
    dispatcher_.after(outbound_.time_to_acknowledge, [handle = socket.handle] { hang_up(handle); });
  } else {
    hang_up(socket.handle);
  }
}

}  // namespace sandlot::server
