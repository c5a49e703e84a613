#include "cli/world_client.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/unavailable.hpp"
#include "cli/settings.hpp"
#include "net/client.hpp"
#include "server/routes.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

constexpr Duration reply_timeout = std::chrono::minutes{2};
constexpr std::string_view how_to_start = "start one with `sandlot serve`, or set SANDLOT_URL and SANDLOT_TOKEN";

server::Contact remote_contact(const std::string& url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    throw InvalidInput(fmt::format("SANDLOT_URL must start with http:// or https://, but is \"{}\"", url));
  }
  const auto token = setting("SANDLOT_TOKEN");
  if (!token) {
    throw InvalidInput("SANDLOT_URL is set, but SANDLOT_TOKEN is not",
                       "set it to the key that `sandlot serve` printed");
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

}  // namespace

ControlClient::ControlClient(const Arguments& arguments) {
  const auto url = setting("SANDLOT_URL");
  is_local_ = !url;
  contact_ = url ? remote_contact(*url) : local_contact(data_folder(arguments));
}

void ControlClient::fail(std::string_view cause) const {
  throw Unavailable(is_local_ ? fmt::format("{}; if that server has stopped, {}", cause, how_to_start)
                              : fmt::format("{}; check SANDLOT_URL", cause));
}

Value ControlClient::call(std::string_view method, std::string_view target, const Value& body) const {
  const std::size_t query_start = target.find('?');
  const net::Request request{
      .method = std::string(method),
      .path = std::string(server::control_root).append(target.substr(0, query_start)),
      .query = query_start == std::string_view::npos ? "" : std::string(target.substr(query_start + 1)),
      .headers = {{"Authorization", "Bearer " + contact_.token}, {"Content-Type", "application/json"}},
      .body = body.is_null() ? "" : to_json(body)};
  const auto response = net::fetch(contact_.url, request, reply_timeout);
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
    throw InvalidInput(fmt::format("SANDLOT_TOKEN is not the admin key of {}", contact_.url),
                       "set it to the key that `sandlot serve` printed");
  }
  if (response->status == 503) throw Unavailable("the server is not available: " + problem["detail"].string());
  if (response->status >= 500) throw SystemFailure("the server failed: " + problem["detail"].string());
  throw InvalidInput(Diagnostic{.message = problem["detail"].string(),
                                .hint = problem["hint"].string(),
                                .location = {problem["place"].string()}});
}

}  // namespace sandlot::cli
