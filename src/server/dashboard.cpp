#include "server/dashboard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "catalog/dashboard.hpp"
#include "server/bearer.hpp"
#include "server/problem.hpp"
#include "server/wire.hpp"

namespace sandlot::server {
namespace {

constexpr std::string_view files_path = "/_sandlot/ui/";
constexpr std::size_t tag_bytes = 12;

/// Trusted Types without a policy: no text can be parsed as markup or run as script, even by our own mistake.
constexpr std::string_view page_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

std::string content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

/// A described service may have an operation at `/`. A browser's credentials are for a proxy in front of us.
bool is_for_service(const Site& site, const net::Request& request) {
  const bool is_browser = find_header(request.headers, "Accept").find("text/html") != std::string_view::npos;
  return (!is_browser && !find_header(request.headers, "Authorization").empty()) ||
         find_bearer(request, site).has_value();
}

net::Response file_response(std::string_view name, const net::Request& request) {
  if (!has_dashboard())
    return to_response(Problem(404, std::string(no_dashboard_reason), std::string(no_dashboard_hint)));
  auto contents = dashboard_file(name);
  if (!contents) return to_response(Problem(404, fmt::format("the dashboard has no {}", abbreviate(name, 80))));
  const std::string tag = fmt::format("\"{}\"", to_hex(sha256(*contents).substr(0, tag_bytes)));
  const bool is_known = find_header(request.headers, "If-None-Match").find(tag) != std::string_view::npos;
  return {is_known ? 304 : 200,
          {{"Content-Type", content_type_of(name)},
           {"ETag", tag},
           {"Cache-Control", "no-cache"},
           {"Content-Security-Policy", std::string(page_policy)},
           {"X-Content-Type-Options", "nosniff"},
           {"Referrer-Policy", "same-origin"},
           {"Cross-Origin-Resource-Policy", "same-origin"}},
          is_known ? std::string() : *std::move(contents)};
}

/// To the letter: of "application/json, text/html" a browser takes the last.
bool is_only_json(const net::Headers& headers) {
  const auto is_other_type = [](const auto& header) {
    return equals_ignoring_case(header.first, "Content-Type") && header.second != json_content_type &&
           header.second != "application/json";
  };
  return !find_header(headers, "Content-Type").empty() && std::ranges::none_of(headers, is_other_type);
}

}  // namespace

std::optional<net::Response> call_dashboard(const Site& site, const net::Request& request) {
  const bool is_page = request.path == "/";
  if (!is_page && !request.path.starts_with(files_path)) return {};
  if (request.method != "GET" && request.method != "HEAD") return {};
  if (is_page && is_for_service(site, request)) return {};
  try {
    return file_response(is_page ? "index.html" : std::string_view(request.path).substr(files_path.size()), request);
  } catch (const SystemFailure& failure) {
    return to_response(Problem(500, failure.what()));
  }
}

net::Response confine_in_browser(net::Response response) {
  if (response.body.empty() || is_only_json(response.headers)) return response;
  // A policy that is there already holds too. OAuth's consent page is a form.
  const std::string_view policy = find_header(response.headers, "Content-Security-Policy");
  if (!policy.starts_with("sandbox;")) response.headers.emplace_back("Content-Security-Policy", "sandbox allow-forms");
  if (find_header(response.headers, "X-Content-Type-Options").empty())
    response.headers.emplace_back("X-Content-Type-Options", "nosniff");
  return response;
}

}  // namespace sandlot::server
