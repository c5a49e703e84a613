#include <fmt/core.h>

#include <algorithm>

#include "base/authorization.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/slack/files/transfer.hpp"
#include "services/slack/methods.hpp"
#include "services/slack/oauth/oauth.hpp"
#include "services/slack/people/people.hpp"
#include "services/slack/ui/ui.hpp"
#include "services/slack/wire.hpp"

namespace sandlot::slack {
namespace {

using Body = WireRequest::Body;

bool is_plain_text(const WireRequest& request) { return request.media_type == "text/plain"; }
bool is_form(const WireRequest& request) { return request.kind == Body::form || request.kind == Body::multipart; }

std::string unescape(std::string_view text) { return utf8::repair(percent_decode(text, Plus::is_space)); }

/// The fields of the query and of a form, which may also come as plain text. Of a repeated name, the last counts.
Value form_fields(const WireRequest& request) {
  std::vector<Member> fields;
  const auto add_all = [&](const Value& form) {
    for (const auto& [name, value] : form.members()) {
      fields.push_back({name, value.items().empty() ? value : value.items().back()});
    }
  };
  add_all(request.query);
  if (is_form(request)) add_all(request.body);
  if (is_plain_text(request)) {
    for (const std::string_view field : split(request.body.text(), '&')) {
      const auto equals = field.find('=');
      if (equals == std::string_view::npos) continue;
      fields.push_back({unescape(field.substr(0, equals)), unescape(field.substr(equals + 1))});
    }
  }
  return Value::object(std::move(fields));
}

std::optional<Refusal> fault_in_body(const WireRequest& request, bool reads_json) {
  if (request.kind == Body::none) return {};
  if (request.kind == Body::too_large) return Refusal(Reason::body_too_large, request.body_error);
  if (request.media_type.empty()) return Refusal("missing_post_type", "the request has a body but no Content-Type");
  if (request.kind == Body::other && !is_plain_text(request)) {
    return Refusal("invalid_post_type", fmt::format("Slack does not read bodies of type {}", request.media_type));
  }
  if (!request.charset.empty() && request.charset != "utf-8" && request.charset != "iso-8859-1") {
    return Refusal("invalid_charset", "the charset must be utf-8 or iso-8859-1");
  }
  if (is_form(request) && !request.body_error.empty()) return Refusal("invalid_form_data", request.body_error);
  if (!reads_json) return {};
  if (!request.body_error.empty()) return Refusal("invalid_json", request.body_error);
  if (!request.body.is_object()) return Refusal("json_not_object", "the body is JSON, but not an object");
  return {};
}

Value charset_warning(const WireRequest& request) {
  if (request.charset.empty() && (request.kind == Body::json || is_plain_text(request))) return "missing_charset";
  if (!request.charset.empty() && request.kind == Body::multipart) return "superfluous_charset";
  return {};
}

Refusal refuse_method(const Call& call) {
  if (call.name == "files.upload") return Refusal("method_deprecated", "Slack has retired files.upload");
  const auto& missing = call.service->missing_operations;
  if (std::ranges::find(missing, call.name) != missing.end()) {
    return Refusal(Reason::unsupported, fmt::format("Sandlot does not emulate Slack's {}", call.name));
  }
  return Refusal(Reason::unknown_operation, fmt::format("Slack has no method \"{}\"", call.name),
                 Value::object({{"req_method", call.name}}));
}

/// SLACK_API_URL ends in a slash, to which code written for "https://slack.com/api" adds another.
std::string_view method_name(std::string_view path) {
  if (!path.starts_with(api_path)) return path;
  return path.substr(std::min(path.find_first_not_of('/', api_path.size()), path.size()));
}

std::string_view authorization(const WireRequest& request) {
  return request.headers != nullptr ? find_header(*request.headers, "Authorization") : "";
}

/// The app's id and secret, from HTTP Basic authentication or else from the form.
std::pair<std::string, std::string> client_of(const WireRequest& request) {
  if (const auto pair = basic_credentials(authorization(request))) {
    const std::size_t colon = pair->find(':');
    return {utf8::repair(percent_decode(pair->substr(0, colon))),
            colon == std::string::npos ? "" : percent_decode(pair->substr(colon + 1))};
  }
  const Value fields = form_fields(request);
  return {fields["client_id"].string(), fields["client_secret"].string()};
}

std::string token_of(const WireRequest& request) {
  if (method_name(request.path) == access_operation) return client_of(request).second;
  if (const auto token = after_scheme(authorization(request), "Bearer")) return std::string(*token);
  return form_fields(request)["token"].string();
}

/// Only a POST decides, so that following a link never installs an app.
void decode_consent(const WireRequest& request, Call& call) {
  call.name = authorize_operation;
  call.operation = call.service->find_operation(call.name);
  call.args = form_fields(request).without("token");
  if (request.method != "POST") call.args = call.args.without("person").without("decision");
  call.rejection = fault_in_body(request, false);
}

}  // namespace

std::vector<std::string> credentials(const WireRequest& request) {
  std::vector<std::string> found;
  if (std::string token = token_of(request); !token.empty()) found.push_back(std::move(token));
  return found;
}

void decode(const WireRequest& request, Call& call) {
  if (request.path.starts_with(response_url_path)) {
    decode_response(request, call);
    return;
  }
  if (decode_transfer(request, call)) return;
  if (request.path == authorize_path) {
    decode_consent(request, call);
    return;
  }
  call.name = utf8::repair(method_name(request.path));
  call.operation = call.service->find_operation(call.name);
  // Otherwise an agent could click its own button in a person's name.
  if (call.operation != nullptr && !call.operation->route.starts_with(api_path)) call.operation = nullptr;
  const bool reads_json = request.kind == Body::json && accepts_json(call.name);
  call.args = (reads_json ? form_fields(request).with(request.body) : form_fields(request)).without("token");
  call.rejection = call.operation != nullptr ? fault_in_body(request, reads_json) : refuse_method(call);
  call.notes = charset_warning(request);
  if (call.name == "users.setPhoto") decode_photo(request, call);
  if (call.name == access_operation) {
    const std::string id = request.scrub(client_of(request).first);
    call.args = (id.empty() ? call.args : call.args.with("client_id", id)).without("client_secret");
  }
}

}  // namespace sandlot::slack
