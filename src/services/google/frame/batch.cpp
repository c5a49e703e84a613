#include "services/google/frame/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/rest/api.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/frame/multipart.hpp"

namespace sandlot::google {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t max_calls = 100;
constexpr std::size_t max_calendar_calls = 1000;

constexpr auto api_roots =
    std::to_array<std::string_view>({"/gmail/v1/", "/calendar/v3/", "/drive/v3/", "/v4/spreadsheets", "/v1/documents"});

Refusal bad_batch(std::string message) { return failure(400, "badRequest", std::move(message)); }

/// A client that has a world's address puts all of it before each path.
std::string_view below_root(std::string_view target) {
  if (target.starts_with("http"))
    target.remove_prefix(std::min(target.find('/', target.find("//") + 2), target.size()));
  if (!target.starts_with("/w/")) return target;
  constexpr std::string_view service = "/google";
  const std::string_view rest = target.substr(std::min(target.find('/', 3), target.size()));
  return rest.starts_with(service) ? rest.substr(service.size()) : target;
}

BatchedRequest read_request(const Entity& part) {
  std::string_view rest = part.body;
  const auto words = split(trim(take_line(rest)), ' ');
  if (words.size() < 2 || !is_listed(words[0], "GET POST PUT PATCH DELETE")) {
    throw bad_batch("A part of the batch does not start with a method and a path.");
  }
  auto [headers, body] = read_entity(rest);
  if (bare_type(find_header(headers, "Content-Type")).starts_with("multipart/")) {
    throw bad_batch("Batches and media cannot be sent in a batch.");
  }
  const std::string_view target = below_root(words[1]);
  const std::size_t mark = target.find('?');
  return {.id = std::string(find_header(part.headers, "Content-ID")),
          .method = std::string(words[0]),
          .path = std::string(target.substr(0, mark)),
          .query = mark == none ? "" : std::string(target.substr(mark + 1)),
          .headers = std::move(headers),
          .body = std::string(trim(body))};
}

/// Each request gets those of the batch's parameters that it lacks.
void inherit_query(BatchedRequest& request, const Value& outer) {
  const std::string own = "&" + request.query;
  for (const auto& [name, value] : outer.members()) {
    if (own.find(fmt::format("&{}=", name.text())) != none) continue;
    request.query.append("&").append(rest::query_string(Value::object({{name, value}})), 1);
  }
}

std::vector<BatchedRequest> read_batch(const WireRequest& request) {
  if (request.kind == WireRequest::Body::too_large) throw Refusal(Reason::body_too_large);
  if (request.method != "POST" || request.media_type != "multipart/mixed") {
    throw bad_batch("A batch is a POST of multipart/mixed.");
  }
  const bool is_calendars = request.path == "/batch/calendar/v3";
  std::vector<BatchedRequest> requests;
  for (const Entity& part : read_parts(request, is_calendars ? max_calendar_calls : max_calls)) {
    requests.push_back(read_request(part));
    inherit_query(requests.back(), request.query);
  }
  const std::string_view named = std::string_view(request.path).substr(std::string_view("/batch").size());
  const auto holds_all = [&](std::string_view root) {
    return root.starts_with(named) &&
           std::ranges::all_of(requests, [&](const BatchedRequest& each) { return each.path.starts_with(root); });
  };
  if (requests.empty()) throw bad_batch("The batch holds no request.");
  if (!std::ranges::any_of(api_roots, holds_all)) {
    throw bad_batch("The requests of a batch must all be for the one API that it is sent to, and none an upload.");
  }
  return requests;
}

std::optional<std::vector<BatchedRequest>> split_batch(const WireRequest& request) {
  if (!is_batch(request)) return {};
  try {
    return read_batch(request);
  } catch (const Refusal&) {
    return {};
  }
}

std::string_view phrase_of(int status) {
  static constexpr auto phrases = std::to_array<std::pair<int, std::string_view>>({{200, "OK"},
                                                                                   {204, "No Content"},
                                                                                   {304, "Not Modified"},
                                                                                   {400, "Bad Request"},
                                                                                   {401, "Unauthorized"},
                                                                                   {403, "Forbidden"},
                                                                                   {404, "Not Found"},
                                                                                   {409, "Conflict"},
                                                                                   {410, "Gone"},
                                                                                   {412, "Precondition Failed"},
                                                                                   {429, "Too Many Requests"},
                                                                                   {500, "Internal Server Error"}});
  const auto* found = std::ranges::find(phrases, status, [](const auto& each) { return each.first; });
  return found != phrases.end() ? found->second : "Unknown";
}

std::string write_part(const BatchedReply& reply) {
  std::string part = "Content-Type: application/http\r\n";
  if (std::string id = reply.id; !id.empty()) {
    std::erase(id, '\r');
    part += fmt::format("Content-ID: {}\r\n", id.insert(id.starts_with('<') ? 1 : 0, "response-"));
  }
  part += fmt::format("\r\nHTTP/1.1 {} {}\r\n", reply.status, phrase_of(reply.status));
  for (const auto& [name, value] : reply.headers) part += fmt::format("{}: {}\r\n", name, value);
  return part + fmt::format("Content-Length: {}\r\n\r\n{}", reply.body.size(), reply.body);
}

Reply join_batch(std::span<const BatchedReply> replies) {
  std::vector<std::string> parts(replies.size());
  std::ranges::transform(replies, parts.begin(), write_part);
  // No part can hold its own hash.
  const std::string boundary = "batch_" + to_hex(sha256(join(parts, "")).substr(0, 16));
  Reply reply;
  reply.headers.emplace_back("Content-Type", "multipart/mixed; boundary=" + boundary);
  reply.text = fmt::format("--{0}\r\n{1}\r\n--{0}--\r\n", boundary, join(parts, fmt::format("\r\n--{}\r\n", boundary)));
  return reply;
}

}  // namespace

bool is_batch(const WireRequest& request) {
  return request.path.starts_with("/batch") &&
         is_listed(request.path, "/batch /batch/gmail/v1 /batch/calendar/v3 /batch/drive/v3");
}

Refusal batch_refusal(const WireRequest& request) {
  try {
    read_batch(request);
  } catch (const Refusal& refusal) {
    return refusal;
  }
  return bad_batch("The batch could not be read.");
}

std::shared_ptr<const Batching> batching() {
  return std::make_shared<const Batching>(Batching{.split = split_batch, .join = join_batch});
}

}  // namespace sandlot::google
