#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "catalog/embedded.hpp"
#include "net/certificates.hpp"
#include "server/proxy/hosts.hpp"
#include "server/site.hpp"

namespace sandlot {

/// The script by which Node heeds the proxy, which the build compiles in.
const std::vector<EmbeddedFile>& node_preload_files();
/// The module by which httplib2 does.
const std::vector<EmbeddedFile>& python_fallback_files();

namespace process {
class ScratchFolder;
}

namespace server {

/// The key in `Identity::secrets` of the password by which the proxy knows a world. No service can have this name.
inline constexpr const char* proxy_secret = "sandlot";

/// What the worlds of one proxy share: its certificate authority, and the files that clients need. They end with it.
struct ProxyKit {
  /// `caller` has the proxy through which allowed hosts are reached, and the authorities that are trusted already.
  /// `for_all` are allowed in every world. With a `shared_secret`, it has the authority of all that have the same; else
  /// one of its own. Throws SystemFailure.
  ProxyKit(const Variables& caller, AllowedHosts for_all, std::string_view shared_secret = {});

  std::shared_ptr<const net::CertificateAuthority> authority;
  net::OutboundTerms outbound;
  AllowedHosts allowed;
  std::shared_ptr<const process::ScratchFolder> folder;
};

/// What sends the clients of Python, Node, Go and curl through the proxy at `authority`, and on to this world.
Variables proxy_variables(const ProxyKit& kit, std::string_view authority, const Identity& world);
/// For their names alone.
Variables blank_proxy_variables();

/// Adds to the end of an agent's PYTHONPATH what httplib2 needs. `provided` has the `proxy_variables`.
void lend_python_fallback(Variables& environment, const Variables& provided);

}  // namespace server
}  // namespace sandlot
