#include "net/client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "net/exchange.hpp"
#include "net/outbound.hpp"
#include "net/writer.hpp"

namespace sandlot::net {
namespace {

Result<std::string> head_of(const Request& request, const Url& base) {
  if (!is_token(request.method)) return Error{fmt::format("\"{}\" is not an HTTP method", printable(request.method))};
  std::string target = base.path;
  while (target.ends_with('/')) target.pop_back();
  target.append(request.path.starts_with('/') ? "" : "/").append(request.path);
  if (!request.query.empty()) target.append("?").append(request.query);
  if (std::ranges::any_of(target, [](unsigned char byte) { return byte <= ' ' || byte == 0x7f; })) {
    return Error{fmt::format("\"{}\" has a space or a control character that is not escaped", printable(target))};
  }
  return request_head(request, target, base.authority);
}

Result<Response> exchange(std::string_view base_url, const Request& request, Duration timeout) {
  const auto base = parse_http_url(base_url);
  if (!base) return base.error();
  if (!base->query.empty()) return Error{"the URL must have no query"};
  auto head = head_of(request, *base);
  if (!head) return head.error();
  try {
    asio::io_context io(1);
    auto endpoints = resolve(io.get_executor(), base->host, base->port);
    if (!endpoints) return endpoints.error();
    std::optional<Result<Response, Unanswered>> outcome;
    Exchange::start(io.get_executor(), *std::move(head), request, timeout, std::numeric_limits<std::size_t>::max(),
                    [&](Result<Response, Unanswered> result) { outcome = std::move(result); })
        ->connect(*std::move(endpoints));
    io.run();
    if (!*outcome) return Error{outcome->error().message};
    return **std::move(outcome);
  } catch (const boost::system::system_error& failure) {
    return Error{failure.code().message()};
  }
}

bool is_secure(std::string_view url) { return to_lower(url).starts_with("https://"); }

Result<Response> fetch_outbound(std::string_view base_url, const Request& request, Duration timeout,
                                int cancel_descriptor) {
  OutboundTerms terms{.timeout = timeout,
                      .max_reply_bytes = std::numeric_limits<std::size_t>::max(),
                      .cancel_descriptor = cancel_descriptor};
  for (const char* name : {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"}) {
    if (const char* value = std::getenv(name); value != nullptr && is_secure(base_url)) terms.environment[name] = value;
  }
  while (base_url.ends_with('/')) base_url.remove_suffix(1);
  const std::string url = fmt::format("{}{}{}{}{}", base_url, request.path.starts_with('/') ? "" : "/", request.path,
                                      request.query.empty() ? "" : "?", request.query);
  auto response = send({request.method, url, request.headers, request.body}, terms);
  if (!response) return Error{response.error().message};
  return *std::move(response);
}

}  // namespace

Result<Response> fetch(std::string_view base_url, const Request& request, Duration timeout, int cancel_descriptor) {
  if (is_secure(base_url) || cancel_descriptor >= 0)
    return fetch_outbound(base_url, request, timeout, cancel_descriptor);
  auto response = exchange(base_url, request, timeout);
  if (response) return response;
  return Error{fmt::format("request to {} failed: {}", printable(base_url), response.error().message)};
}

}  // namespace sandlot::net
