#include "server/batch.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "world/batching.hpp"

namespace sandlot::server {
namespace {

/// The Host is always the batch's, since it decides how the server's address is spelt.
Headers merge_headers(Headers own, const Headers& outer) {
  std::erase_if(own, [](const auto& header) { return equals_ignoring_case(header.first, "Host"); });
  for (const auto& [name, value] : outer) {
    if (!to_lower(name).starts_with("content-") && find_header(own, name).empty()) own.emplace_back(name, value);
  }
  return own;
}

}  // namespace

std::optional<net::Response> answer_batch(const Service& service, const net::Request& request, const WireRequest& wire,
                                          std::string_view root,
                                          const std::function<net::Response(const net::Request&)>& answer) {
  auto items = service.batching ? service.batching->split(wire) : std::nullopt;
  if (!items) return {};
  net::Request inner = request;
  std::vector<BatchedReply> replies;
  replies.reserve(items->size());
  Duration delay{};
  for (BatchedRequest& item : *items) {
    inner.method = std::move(item.method);
    inner.path = std::string(root).append(item.path);
    inner.query = std::move(item.query);
    inner.headers = merge_headers(std::move(item.headers), request.headers);
    inner.body = std::move(item.body);
    net::Response response = answer(inner);
    if (response.delivery != net::Response::Delivery::send) return response;
    delay = std::max(delay, response.delay);
    replies.push_back({std::move(item.id), response.status, std::move(response.headers), std::move(response.body)});
  }
  Reply reply = service.batching->join(replies);
  return net::Response{.status = reply.status,
                       .headers = std::move(reply.headers),
                       .body = std::move(reply.text).value_or(""),
                       .delay = delay};
}

}  // namespace sandlot::server
