#include "server/standing_server.hpp"

#include <latch>

#include "server/control.hpp"
#include "server/gateway.hpp"
#include "server/proxy/proxy.hpp"

namespace sandlot::server {

struct StandingServer::Parts {
  explicit Parts(Options options)
      : settings(std::move(options.settings)),
        admin_key(std::move(options.admin_key)),
        site{.secret = std::move(options.token_secret),
             .has_other_names = true,
             .allows_any_credential = !settings.is_team,
             .allows_remote_receivers = options.allows_remote_receivers,
             .proxy = std::move(options.proxy),
             .public_url = settings.public_url},
        estate(site, std::move(options.data)),
        warnings(estate.restore()),
        listener(options.listen, [this](const net::Request& request) { return answer(request); }) {
    if (!site.public_url.empty()) site.authorities.push_back(authority_of(site.public_url));
    site.authorities.push_back(authority_of(listener.url()));
    ready.count_down();
  }

  ~Parts() { estate.stop_deliveries(); }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  net::Response answer(const net::Request& request) {
    ready.wait();
    if (auto response = call_proxy(site, estate.worlds(), request)) return std::move(*response);
    if (auto response = call_control(estate, admin_key, request)) return std::move(*response);
    return call_service(site, estate.worlds(), request);
  }

  const Settings settings;
  std::string admin_key;
  Site site;
  Estate estate;
  std::vector<Diagnostic> warnings;
  std::latch ready{1};  ///< The site learns its port only once requests can arrive
  net::Server listener;
};

StandingServer::StandingServer(Options options) : parts_(std::make_unique<Parts>(std::move(options))) {}

StandingServer::~StandingServer() = default;

std::string StandingServer::url() const { return parts_->listener.url(); }

const std::vector<Diagnostic>& StandingServer::warnings() const { return parts_->warnings; }

Value StandingServer::host(const BuiltWorld& world) {
  return describe_world(parts_->site, *parts_->estate.host(world), parts_->site.authorities.front());
}

}  // namespace sandlot::server
