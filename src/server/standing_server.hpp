#pragma once

#include <memory>
#include <string>
#include <vector>

#include "catalog/build.hpp"
#include "net/server.hpp"
#include "server/data_folder.hpp"
#include "server/settings.hpp"

namespace sandlot::server {

class Estate;
struct ProxyKit;

/// What `sandlot serve` runs: the gateway and the control API on one port, from construction to destruction.
class StandingServer {
 public:
  struct Options {
    net::ServerOptions listen;
    std::string admin_key;
    std::string token_secret;
    DataFolder data;
    bool allows_remote_receivers = false;
    std::shared_ptr<const ProxyKit> proxy;  ///< Null unless it is a proxy too
    Settings settings;
  };

  /// No request is answered before the data folder's named worlds are back. Throws SystemFailure.
  explicit StandingServer(Options options);
  ~StandingServer();
  StandingServer(const StandingServer&) = delete;
  StandingServer& operator=(const StandingServer&) = delete;

  std::string url() const;

  /// About the named worlds that could not be brought back.
  const std::vector<Diagnostic>& warnings() const;

  /// Serves a world, and describes it as the control API would.
  Value host(const BuiltWorld& world);

  /// Tells that it is not ready, stops listening, asks apps to connect elsewhere, and waits for what is under way, as
  /// the settings say.
  void drain();

  Estate& estate();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sandlot::server
