#include "services/openapi/wire/hosts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sandlot::openapi::wire {
namespace {

using Texts = std::vector<std::string>;
using Servers = std::vector<Server>;

/// Of servers, and of the spellings of one. A few variables can stand for any number.
constexpr std::size_t max_servers = 256;
constexpr std::size_t max_url_bytes = 4096;

void add_server(Servers& servers, std::string_view url) {
  if (const std::size_t scheme = url.find("//"); scheme != std::string_view::npos && scheme == url.find('/'))
    url.remove_prefix(scheme + 2);
  const std::string host = to_lower(url.substr(0, url.find_first_of(":/?#")));
  const std::string_view domain = std::string_view(host).substr(host.starts_with("*.") ? 2 : 0);
  const auto is_plain = [](char c) {
    return is_ascii_lower(c) || is_ascii_digit(c) || c == '-' || c == '_' || c == '.';
  };
  if (domain.find('.') == std::string_view::npos || domain.starts_with('.') || domain.starts_with("127.") ||
      domain == "0.0.0.0" || !std::ranges::all_of(domain, is_plain)) {
    return;
  }
  Server server{host};
  url = url.substr(0, url.find_first_of("?#"));
  for (const std::string_view segment : split(url.substr(std::min(url.find('/'), url.size())), '/')) {
    if (!segment.empty() && segment != "." && segment != "..") server.base_path.append("/").append(segment);
  }
  if (servers.size() < max_servers && std::ranges::find(servers, server) == servers.end()) servers.push_back(server);
}

/// Its default and its choices. Without choices, it may be anything.
Texts values_of(const Value& variable) {
  Texts values;
  if (variable["default"].is_string()) values.push_back(variable["default"].string());
  for (const Value& choice : variable["enum"].items()) values.emplace_back(choice.text());
  if (variable["enum"].items().empty()) values.emplace_back("*");
  return values;
}

void add_servers(Servers& servers, const Value& holder) {
  for (const Value& server : holder["servers"].items()) {
    Texts urls{std::string(server["url"].text())};
    for (const auto& [name, variable] : server["variables"].members()) {
      Texts filled;
      for (const std::string& value : values_of(variable)) {
        for (const std::string& url : urls) {
          if (filled.size() < max_servers && url.size() + value.size() < max_url_bytes)
            filled.push_back(replace_all(url, fmt::format("{{{}}}", name.text()), value));
        }
      }
      urls = std::move(filled);
    }
    for (const std::string& url : urls) add_server(servers, url);
  }
}

}  // namespace

Servers servers_of(const Value& description) {
  Servers servers;
  const std::string_view base = description["basePath"].text();
  add_server(servers, fmt::format("{}{}{}", description["host"].text(), base.starts_with('/') ? "" : "/", base));
  add_servers(servers, description);
  for (const Member& path : description["paths"].members()) {
    add_servers(servers, path.value);
    for (const Member& operation : path.value.members()) add_servers(servers, operation.value);
  }
  return servers;
}

}  // namespace sandlot::openapi::wire
