#include "server/proxy/addresses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "server/proxy/border.hpp"
#include "world/outbound.hpp"

namespace sandlot::server {
namespace {

/// The slash and the word after it that the text starts with; empty if there is no such word.
std::string_view first_segment(std::string_view text) {
  if (!text.starts_with('/')) return {};
  const auto is_in_word = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || c == '-'; };
  const std::string_view segment(text.begin(), std::find_if_not(text.begin() + 1, text.end(), is_in_word));
  return segment.size() > 1 ? segment : "";
}

/// What the service's root stands for at one of its hosts.
std::string base_path_at(const Service& service, std::string_view host) {
  for (std::size_t at = 0; service.is_described && at < service.hosts.size(); ++at) {
    if (host_matches(service.hosts[at], host)) return service.host_paths[at];
  }
  return {};
}

std::string with_vendors_socket(std::string text, const Service& service, std::string_view host) {
  if (!service.outbound || !service.outbound->socket) return text;
  const std::string url = socket_url(service.name, "");
  return replace_all(text, url.substr(0, url.find('?')), fmt::format("wss://{}", host));
}

}  // namespace

std::string name_vendors(std::string text, const HostedWorld& world, const Service& called, std::string_view host) {
  text = with_vendors_socket(std::move(text), called, host);
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = text.find(base_url_placeholder); at != std::string::npos;
       at = text.find(base_url_placeholder, at + 1)) {
    const std::string_view path = std::string_view(text).substr(at + base_url_placeholder.size());
    const std::string_view name = first_segment(path);
    const Service* service = name.empty() ? nullptr : world.blueprint().find_service(name.substr(1));
    if (service == nullptr || service->hosts.empty()) continue;
    const std::string vendor = service == &called ? std::string(host) : usual_host(*service);
    GivenAddress address{.service = service->name,
                         .host = vendor,
                         .base = base_path_at(*service, vendor),
                         .next = std::string(first_segment(path.substr(name.size())))};
    out.append(text, copied, at - copied).append("https://").append(address.host).append(address.base);
    copied = at + base_url_placeholder.size() + name.size();
    world.identity().border->note(std::move(address));
  }
  if (copied == 0) return text;
  return out.append(text, copied);
}

}  // namespace sandlot::server
