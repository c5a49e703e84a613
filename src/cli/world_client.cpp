#include "cli/world_client.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <thread>

#include "base/text.hpp"
#include "base/unavailable.hpp"
#include "cli/database.hpp"
#include "cli/settings.hpp"
#include "net/client.hpp"
#include "server/routes.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

constexpr Duration reply_timeout = std::chrono::minutes{2};
constexpr int quota_retries = 30;
constexpr std::string_view how_to_start = "start one with `sandlot serve`, or set SANDLOT_URL and SANDLOT_TOKEN";

server::Contact remote_contact(const std::string& url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    throw InvalidInput(fmt::format("SANDLOT_URL must start with http:// or https://, but is \"{}\"", url));
  }
  const auto token = setting("SANDLOT_TOKEN");
  if (!token) {
    throw InvalidInput("SANDLOT_URL is set, but SANDLOT_TOKEN is not",
                       "set it to a key of `sandlot keys create`, or to the one that `sandlot serve` printed");
  }
  return {url, *token};
}

server::Contact local_contact(const std::filesystem::path& folder) {
  try {
    if (auto contact = server::DataFolder(folder).find_server()) return std::move(*contact);
  } catch (const InvalidInput& damage) {
    throw SystemFailure(fmt::format("the server's record is damaged ({}); {}", damage.what(), how_to_start));
  }
  throw SystemFailure(fmt::format("no server is running with the data folder {}; {}", folder.string(), how_to_start));
}

/// Of the quotas, only that on requests says when to try again. Its refusal means that nothing was done.
auto fetch_within_quota(const std::string& url, const net::Request& request, int cancel_descriptor) {
  for (int retries = 0;; ++retries) {
    auto response = net::fetch(url, request, reply_timeout, cancel_descriptor);
    const bool must_wait =
        response && response->status == 429 && !net::header(response->headers, "Retry-After").empty();
    if (!must_wait || retries == quota_retries) return response;
    std::this_thread::sleep_for(std::chrono::seconds{1});
  }
}

}  // namespace

ControlClient::ControlClient(const Arguments& arguments)
    : ControlClient(setting("SANDLOT_URL") ? remote(arguments) : local(arguments)) {
  project_ = named_project(arguments);
}

ControlClient ControlClient::local(const Arguments& arguments) {
  ControlClient client;
  client.contact_ = local_contact(data_folder(arguments));
  client.is_local_ = true;
  return client;
}

ControlClient ControlClient::remote(const Arguments& arguments, int cancel_descriptor) {
  const auto url = setting("SANDLOT_URL");
  if (!url)
    throw InvalidInput("SANDLOT_URL is not set", "set it to the team's server, and SANDLOT_TOKEN to a key of it");
  ControlClient client;
  client.contact_ = remote_contact(*url);
  client.project_ = named_project(arguments);
  client.cancel_descriptor_ = cancel_descriptor;
  return client;
}

void ControlClient::fail(std::string_view cause) const {
  if (pollfd cancellation{cancel_descriptor_, POLLIN, 0}; ::poll(&cancellation, 1, 0) > 0)
    throw SystemFailure("it did not answer in time");
  if (is_local_) throw Unavailable(fmt::format("{}; if that server has stopped, {}", cause, how_to_start));
  const bool is_untrusted = cause.find("certificate cannot be trusted") != std::string_view::npos;
  throw Unavailable(fmt::format("{}; check SANDLOT_URL{}", cause,
                                is_untrusted ? ", or name a file of certificates to trust in SSL_CERT_FILE" : ""));
}

Value ControlClient::call(std::string_view method, std::string_view target, const Value& body) const {
  return send(method, target, body.is_null() ? "" : to_json(body));
}

Value ControlClient::send(std::string_view method, std::string_view target, std::string body) const {
  const std::size_t query_start = target.find('?');
  net::Request request{
      .method = std::string(method),
      .path = std::string(server::control_root).append(target.substr(0, query_start)),
      .query = query_start == std::string_view::npos ? "" : std::string(target.substr(query_start + 1)),
      .headers = {{"Authorization", "Bearer " + contact_.token}, {"Content-Type", "application/json"}},
      .body = std::move(body)};
  if (project_) request.headers.emplace_back("Sandlot-Project", *project_);
  const auto response = fetch_within_quota(contact_.url, request, cancel_descriptor_);
  if (!response) fail(response.error().message);
  if (response->status == 204) return {};

  // A reply holds what agents sent, a few levels further down.
  const auto reply = parse_json(response->body, 4 * max_nesting);
  if (reply && response->status / 100 == 2) return *reply;
  if (!reply || !(*reply)["detail"].is_string()) {
    fail(fmt::format("{} does not answer like Sandlot (status {})", contact_.url, response->status));
  }
  const Value& problem = *reply;
  if (response->status == 401) {
    if (is_local_) fail(fmt::format("{} does not take the recorded key", contact_.url));
    throw Refused(401, {fmt::format("{} does not take SANDLOT_TOKEN: {}", contact_.url, problem["detail"].text()),
                        "set it to a key of `sandlot keys create`, or to the one that `sandlot serve` printed"});
  }
  if (response->status == 429) throw OverQuota(fmt::format("{}; {}", problem["detail"].text(), problem["hint"].text()));
  if (response->status == 503) throw Unavailable("the server is not available: " + problem["detail"].string());
  if (response->status >= 500) throw SystemFailure("the server failed: " + problem["detail"].string());
  throw Refused(response->status, {.message = problem["detail"].string(),
                                   .hint = problem["hint"].string(),
                                   .location = {problem["place"].string()}});
}

}  // namespace sandlot::cli
