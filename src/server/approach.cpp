#include "server/approach.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/placeholders.hpp"

namespace sandlot::server {
namespace {

bool is_mounted(const Service& service, std::string_view path) {
  const std::string& mount = service.mount;
  return !mount.empty() && path.starts_with(mount) && (path.size() == mount.size() || path[mount.size()] == '/');
}

}  // namespace

std::size_t host_path_length(const Service& service, std::string_view path) {
  std::size_t longest = is_mounted(service, path) ? service.mount.size() : 0;
  for (const std::string& start : service.host_paths) {
    if (path.starts_with(start)) longest = std::max(longest, start.size());
  }
  return longest;
}

bool take_mount(const Service& service, std::string_view& path) {
  if (!is_mounted(service, path)) return false;
  path = path.size() > service.mount.size() ? path.substr(service.mount.size()) : "/";
  return true;
}

std::string readdress(std::string text, const Service& service, Approach approach) {
  if (service.is_described || (approach.names_world && !approach.is_mounted)) return text;
  const std::string usual = fmt::format("{}/{}", base_url_placeholder, service.name);
  const std::string root =
      (approach.names_world ? usual : std::string(server_url_placeholder)) + (approach.is_mounted ? service.mount : "");
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = text.find(usual); at != std::string::npos; at = text.find(usual, at + 1)) {
    const std::string_view path = std::string_view(text).substr(at + usual.size());
    if (is_mounted(service, path) || host_path_length(service, path) == 0) continue;
    out.append(text, copied, at - copied).append(root);
    copied = at + usual.size();
  }
  if (copied == 0) return text;
  return out.append(text, copied);
}

}  // namespace sandlot::server
