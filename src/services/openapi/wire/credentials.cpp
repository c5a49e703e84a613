#include "services/openapi/wire/credentials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/authorization.hpp"
#include "base/text.hpp"

namespace sandlot::openapi::wire {
namespace {

using Kind = SecurityScheme::Kind;

constexpr std::string_view authorization = "Authorization";

bool goes_in(const SecurityScheme& scheme, Place place, std::string_view name) {
  if (scheme.kind != Kind::api_key) return place == Place::header && equals_ignoring_case(name, authorization);
  return scheme.place == place &&
         (place == Place::header ? equals_ignoring_case(name, scheme.parameter) : name == scheme.parameter);
}

/// "user:password", unless both are empty.
std::string basic_pair(std::string_view header) {
  const std::string pair = basic_credentials(header).value_or("");
  return pair.size() > 1 && pair.find(':') != std::string::npos ? pair : "";
}

/// A client whose token is unset still sends the scheme's name.
std::string from_header(std::string_view header) {
  header = trim(header);
  if (equals_ignoring_case(header, "Bearer") || equals_ignoring_case(header, "Basic")) return {};
  std::string pair = basic_pair(header);
  return pair.empty() ? std::string(header) : pair;
}

/// Each non-empty value in the scheme's place. There are several if the request repeats it.
std::vector<std::string> values_for(const SecurityScheme& scheme, const WireRequest& request) {
  std::vector<std::string> values;
  const auto add = [&](std::string_view value) {
    if (!value.empty()) values.emplace_back(value);
  };
  const Place place = scheme.kind == Kind::api_key ? scheme.place : Place::header;
  if (place == Place::query) {
    const Value& sent = request.query[scheme.parameter];
    add(sent.text());
    for (const Value& item : sent.items()) add(item.text());
  } else if (place == Place::cookie) {
    for (const auto& [name, value] : cookies_of(request)) {
      if (name == scheme.parameter) add(value);
    }
  } else {
    for (const auto& [name, value] : *request.headers) {
      if (!goes_in(scheme, Place::header, name)) continue;
      if (scheme.kind == Kind::bearer) {
        add(after_scheme(value, "Bearer").value_or(""));
      } else {
        add(scheme.kind == Kind::basic ? basic_pair(value) : from_header(value));
      }
    }
  }
  return values;
}

std::string describe(const SecurityScheme& scheme) {
  switch (scheme.kind) {
    case Kind::bearer:
      return "an Authorization header with a Bearer token";
    case Kind::basic:
      return "an Authorization header with Basic credentials";
    case Kind::other:
      return "an Authorization header";
    case Kind::api_key:
      break;
  }
  const std::string_view place =
      scheme.place == Place::query ? "query parameter" : (scheme.place == Place::cookie ? "cookie" : "header");
  return fmt::format("the {} {}", place, scheme.parameter);
}

std::string describe_all(const std::vector<SecurityScheme>& schemes) {
  std::vector<std::string> parts;
  for (const SecurityScheme& scheme : schemes) {
    if (std::string part = describe(scheme); std::ranges::find(parts, part) == parts.end()) {
      parts.push_back(std::move(part));
    }
  }
  return join(parts, " and ");
}

}  // namespace

bool is_credential(const Endpoint& endpoint, const Slot& slot) {
  const auto goes_there = [&](const SecurityScheme& scheme) { return goes_in(scheme, slot.place, slot.name); };
  return goes_there({.kind = Kind::other}) ||
         std::ranges::any_of(endpoint.security, [&](const auto& all) { return std::ranges::any_of(all, goes_there); });
}

Headers cookies_of(const WireRequest& request) {
  Headers cookies;
  for (const auto& [name, header] : *request.headers) {
    if (!equals_ignoring_case(name, "Cookie")) continue;
    for (const std::string_view cookie : split(header, ';')) {
      const std::size_t equals = cookie.find('=');
      if (equals == std::string_view::npos) continue;
      std::string_view value = trim(cookie.substr(equals + 1));
      if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"'))
        value = value.substr(1, value.size() - 2);
      cookies.emplace_back(trim(cookie.substr(0, equals)), value);
    }
  }
  return cookies;
}

Credentials::Credentials(const Description& description) : places_{{.kind = Kind::other}} {
  for (const Endpoint& endpoint : description.endpoints) {
    for (const auto& schemes : endpoint.security) {
      for (const SecurityScheme& scheme : schemes) {
        if (scheme.kind == Kind::api_key && !go_in(scheme.place, scheme.parameter)) places_.push_back(scheme);
      }
    }
  }
}

bool Credentials::go_in(Place place, std::string_view name) const {
  return std::ranges::any_of(places_, [&](const SecurityScheme& scheme) { return goes_in(scheme, place, name); });
}

std::vector<SecurityScheme> Credentials::implied_by(const Endpoint& endpoint) const {
  std::vector<SecurityScheme> implied;
  for (const Slot& slot : endpoint.slots) {
    if (slot.required && go_in(slot.place, slot.name)) {
      implied.push_back({.kind = Kind::api_key, .place = slot.place, .parameter = slot.name});
    }
  }
  return implied;
}

bool Credentials::is_open(const Endpoint& endpoint) const {
  if (endpoint.security.empty()) return implied_by(endpoint).empty();
  return std::ranges::any_of(endpoint.security, &std::vector<SecurityScheme>::empty);
}

bool Credentials::suffice(const WireRequest& request, const Endpoint& endpoint) const {
  const auto are_present = [&](const std::vector<SecurityScheme>& schemes) {
    return std::ranges::none_of(schemes, [&](const auto& scheme) { return values_for(scheme, request).empty(); });
  };
  return endpoint.security.empty() ? are_present(implied_by(endpoint))
                                   : std::ranges::any_of(endpoint.security, are_present);
}

std::vector<std::string> Credentials::carried_by(const WireRequest& request, const Endpoint* endpoint) const {
  std::vector<std::string> carried;
  if (endpoint != nullptr && !suffice(request, *endpoint)) return carried;
  for (const SecurityScheme& place : places_) {
    std::ranges::move(values_for(place, request), std::back_inserter(carried));
  }
  return carried;
}

std::string Credentials::describe_needs(const Endpoint& endpoint) const {
  if (endpoint.security.empty()) return describe_all(implied_by(endpoint));
  std::vector<std::string> ways;
  for (const auto& schemes : endpoint.security) {
    if (std::string way = describe_all(schemes); std::ranges::find(ways, way) == ways.end()) {
      ways.push_back(std::move(way));
    }
  }
  return join(ways, ", or ");
}

std::string challenge(const Endpoint* endpoint) {
  if (endpoint == nullptr || endpoint->security.empty()) return "Bearer";
  for (const auto& schemes : endpoint->security) {
    for (const SecurityScheme& scheme : schemes) {
      if (scheme.kind == Kind::bearer) return "Bearer";
      if (scheme.kind == Kind::basic) return "Basic realm=\"api\"";
    }
  }
  return {};
}

}  // namespace sandlot::openapi::wire
