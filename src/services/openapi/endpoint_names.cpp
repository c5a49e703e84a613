#include "services/openapi/endpoint_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sandlot::openapi {

std::size_t find_endpoint(const Node& name, const Description& description) {
  const std::string wanted = name.text();
  const auto& endpoints = description.endpoints;
  const auto named = std::ranges::find(endpoints, wanted, &Endpoint::name);
  if (named != endpoints.end()) return static_cast<std::size_t>(named - endpoints.begin());

  const auto space = wanted.find(' ');
  const bool is_route = space != std::string::npos;
  const std::string route =
      is_route ? fmt::format("{} {}", to_upper(wanted.substr(0, space)), trim(std::string_view(wanted).substr(space)))
               : "";
  std::vector<std::string> names;
  for (const Endpoint& endpoint : endpoints) {
    names.push_back(is_route ? fmt::format("{} {}", endpoint.method, endpoint.path) : endpoint.name);
    if (names.back() == route) return names.size() - 1;
  }
  name.fail(fmt::format("unknown operation \"{}\"", wanted), suggest(wanted, names));
}

}  // namespace sandlot::openapi
