#include "server/proxy/kit.hpp"

#include <fmt/core.h>

#include <array>
#include <set>
#include <utility>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "process/scratch.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

constexpr const char* bundle_name = "authorities.pem";
constexpr std::size_t max_bundle_bytes = 16UL << 20U;

constexpr std::array bundle_variables{"SSL_CERT_FILE",     "REQUESTS_CA_BUNDLE",  "CURL_CA_BUNDLE",
                                      "HTTPLIB2_CA_CERTS", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
                                      "AWS_CA_BUNDLE"};

/// Most of the variables replace a client's authorities, and allowed hosts show their own certificates.
std::string trusted_so_far(const Variables& caller) {
  std::set<std::string> bundles;
  for (const char* file : net::system_bundles) {
    if (std::error_code error; bundles.empty() && std::filesystem::exists(file, error))
      bundles.insert(read_file(file, max_bundle_bytes).value_or(""));
  }
  for (const char* name : bundle_variables) {
    if (const auto file = caller.find(name); file != caller.end())
      bundles.insert(read_file(file->second, max_bundle_bytes).value_or(""));
  }
  return join(std::vector(bundles.begin(), bundles.end()), "\n");
}

Variables variables_for(const std::string& url, const std::string& direct_hosts, const std::string& bundle,
                        const std::string& node_options) {
  Variables variables{{"no_proxy", direct_hosts}, {"NO_PROXY", direct_hosts}, {"NODE_OPTIONS", node_options}};
  for (const char* name : {"http_proxy", "https_proxy", "all_proxy"}) variables[name] = variables[to_upper(name)] = url;
  for (const char* name : bundle_variables) variables[name] = bundle;
  return variables;
}

}  // namespace

ProxyKit::ProxyKit(const Variables& caller, AllowedHosts for_all, std::string_view shared_secret)
    : authority(std::make_shared<const net::CertificateAuthority>(shared_secret.empty() ? random_bytes(32)
                                                                                        : std::string(shared_secret))),
      outbound{.environment = caller},
      allowed(std::move(for_all)),
      folder(std::make_shared<const process::ScratchFolder>()) {
  write_file(folder->path() / bundle_name, authority->pem() + trusted_so_far(caller));
  for (const auto& [name, contents] : node_preload_files()) write_file(folder->path() / name, contents);
  for (const auto& [name, contents] : python_fallback_files()) write_file(folder->path() / name, contents);
}

Variables proxy_variables(const ProxyKit& kit, std::string_view authority, const Identity& world) {
  const auto own = net::parse_endpoint(authority, 0);
  const auto options = kit.outbound.environment.find("NODE_OPTIONS");
  const std::filesystem::path& folder = kit.folder->path();
  return variables_for(fmt::format("http://{}:{}@{}", world.id, world.secrets.at(proxy_secret), authority),
                       "localhost,127.0.0.1,::1" + (own && !is_loopback(own->host) ? "," + own->host : ""),
                       (folder / bundle_name).string(),
                       fmt::format("--require {}{}", to_json((folder / node_preload_files().front().path).string()),
                                   options != kit.outbound.environment.end() ? " " + options->second : ""));
}

void lend_python_fallback(Variables& environment, const Variables& provided) {
  const std::filesystem::path bundle = provided.at(bundle_variables.front());
  std::string& path = environment["PYTHONPATH"];
  path.append(path.empty() ? "" : ":").append(bundle.parent_path().string());
}

Variables blank_proxy_variables() { return variables_for("", "", "", ""); }

}  // namespace sandlot::server
