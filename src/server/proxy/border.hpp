#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/proxy/hosts.hpp"

namespace sandlot::server {

/// How an address at a vendor's host starts that a reply has given out.
struct GivenAddress {
  std::string service;
  std::string host;
  std::string base;  ///< The path that the service's root stands for: "/v1", or empty
  std::string next;  ///< The segment after that, with its slash; empty if the root itself was given

  bool operator==(const GivenAddress&) const = default;
};

/// What the proxy keeps for one world. Safe to use from several threads.
class Border {
 public:
  using Addresses = std::shared_ptr<const std::vector<GivenAddress>>;

  void allow(const AllowedHosts& hosts);
  bool is_open_to(const net::Endpoint& target) const;

  void note(GivenAddress address);
  Addresses given_addresses() const;

  /// For a new tunnel to an allowed host.
  std::shared_ptr<net::Traffic> watch_passage();
  std::vector<std::shared_ptr<const net::Traffic>> open_passages() const;

  /// Between these two, requests may be on their way to the world through a tunnel.
  void enter();
  void leave();
  void await_departures(Duration limit) const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable left_;
  AllowedHosts allowed_;
  Addresses given_ = std::make_shared<const std::vector<GivenAddress>>();
  std::vector<std::weak_ptr<net::Traffic>> passages_;
  std::size_t visitors_ = 0;
};

}  // namespace sandlot::server
