#include "services/google/frame/wire.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

#include "base/text.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/frame/additions.hpp"
#include "services/google/frame/batch.hpp"
#include "services/google/frame/tokens.hpp"
#include "services/google/frame/uploads.hpp"
#include "services/google/frame/vendor.hpp"
#include "value/json.hpp"

namespace sandlot::google {
namespace {

/// How paths start that Google has on these hosts, outside the five APIs.
constexpr auto other_apis = std::to_array<std::string_view>(
    {"/discovery/", "/$discovery/", "/drive/v2/", "/upload/drive/v2/", "/batch/", "/o/oauth2/", "/oauth2/",
     "/.well-known/", "/device/", "/tasks/", "/admin/", "/youtube/", "/storage/", "/customsearch/", "/v1/people",
     "/v1/presentations", "/v1/forms"});

/// Whether it is for an API that has a host of its own, and that Sandlot lacks altogether.
bool is_other_host(const WireRequest& request) {
  const std::string_view host = find_header(*request.headers, "Host");
  return is_listed(to_lower(host.substr(0, host.find(".googleapis.com"))),
                   "admin chat driveactivity forms keep meet people script slides tasks");
}

/// Python's client sends a GET with a long query so.
void apply_override(WireRequest& request) {
  if (request.path == "/tokeninfo" || request.path == "/oauth2/v3/tokeninfo") request.method = "GET";
  const std::string_view method = find_header(*request.headers, "X-HTTP-Method-Override");
  if (request.method != "POST" || !is_listed(method, "GET PUT PATCH DELETE")) return;
  request.method = method;
  if (request.kind != WireRequest::Body::form || method != "GET") return;
  request.query = request.query.with(request.body);
  request.kind = WireRequest::Body::none;
  request.body = {};
}

/// Without credentials, and without the parameters that change only how a reply is written or whose quota it is.
Value own_parameters(const Value& query) {
  std::vector<Member> members;
  for (const auto& [name, value] : query.members()) {
    const std::string_view plain = name.text().substr(name.text().starts_with('$') ? 1 : 0);
    if (is_listed(plain, "access_token oauth_token key quotaUser userIp prettyPrint .xgafv")) continue;
    if (plain != "alt" || !value.text().starts_with("json")) members.push_back({plain, value});
  }
  return Value::object(std::move(members));
}

void check_system_parameters(const WireRequest& request, Call& call) {
  const Value& query = request.query;
  if (!query["callback"].is_null()) throw unsupported("JSONP, which `callback` asks for");
  if (query["alt"] == "proto") throw unsupported("replies in protocol buffers");
  if (is_upload(request)) return;
  if (!query["uploadType"].is_null() || !query["upload_protocol"].is_null()) {
    throw failure(400, "wrongUrlForUpload", "Uploads must be sent to a path that starts with /upload/.");
  }
  // To Google it is a member like any other that it does not know.
  if (const Value* media = call.args.find("media")) call.args = call.args.with("body.media", *media).without("media");
}

std::int64_t calls_per_minute(const Operation& operation) {
  const std::string_view api = api_of(operation.name);
  const bool reads = operation.impact == Operation::Impact::reads;
  // Gmail allows 15,000 units. Sending costs 100, and most else 5.
  if (api == "gmail") return operation.name.ends_with(".send") ? 150 : 3000;
  if (api == "calendar") return 600;
  if (api == "drive") return 12000;
  if (api == "docs") return reads ? 300 : 60;
  return api == "sheets" ? 60 : 0;
}

}  // namespace

void decode_request(const WireRequest& sent, Call& call, const std::function<void(const WireRequest&, Call&)>& decode) {
  WireRequest request = sent;
  apply_override(request);
  const Value query = request.query;
  request.query = own_parameters(query);
  read_scopes(sent, call);
  try {
    if (is_batch(sent)) throw batch_refusal(sent);
    if (is_upload(request)) {
      decode_upload(request, call, decode);
    } else {
      decode(request, call);
    }
    if (!call.rejection) check_system_parameters(request, call);
  } catch (const Refusal& refusal) {
    call.rejection = refusal;
  }
  if (call.name.empty()) call.name = fmt::format("{} {}", request.method, abbreviate(request.path, 200));
  const auto is_below = [&](std::string_view start) { return request.path.starts_with(start); };
  const bool is_unknown = call.rejection && call.rejection->reason == Reason::unknown_operation;
  if ((is_unknown && (std::ranges::any_of(other_apis, is_below) || is_other_host(request))) ||
      (request.method == "POST" && is_added_path(request.path))) {
    call.rejection = unsupported("Google's " + call.name);
  }
  if (query["prettyPrint"] == "true" || query["$.xgafv"] == "2") call.notes = call.notes.with("format", query);
}

void finish(const Call& call, const Actor&, Reply& reply) {
  if (reply.text) return;
  const Value& format = call.notes["format"];
  if (format["$.xgafv"] == "2" && reply.body["error"].is_object()) {
    reply.body = reply.body.with("error", reply.body["error"].without("errors"));
  }
  if (format["prettyPrint"] == "true") reply.text = to_pretty_json(reply.body);
  reply.headers.emplace_back("Content-Type", "application/json; charset=UTF-8");
}

std::optional<RateLimit> rate_limit(const World&, const Operation& operation, const Actor& actor, const Value&) {
  const std::int64_t calls = calls_per_minute(operation);
  if (calls == 0) return {};
  const std::string_view api = api_of(operation.name);
  const bool reads_apart = api == "sheets" && operation.impact == Operation::Impact::reads;
  return RateLimit{fmt::format("{} {} {}{}", actor.handle, api, calls, reads_apart ? " reads" : ""),
                   Duration(std::chrono::minutes(1)) / calls, calls};
}

}  // namespace sandlot::google
