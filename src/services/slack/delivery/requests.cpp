#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/slack/delivery/delivery.hpp"
#include "services/slack/environment.hpp"
#include "services/slack/events/envelope.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::slack {
namespace {

std::string form_of(const Value& fields) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : fields.members()) {
    pairs.push_back(percent_encode(name.text()) + "=" + percent_encode(plain_text(value)));
  }
  return join(pairs, "&");
}

std::string body_of(const Effect& effect) {
  if (effect.form == form::event) return to_json(effect.payload);
  return form_of(effect.form == form::command ? effect.payload : Value::object({{"payload", effect.payload}}));
}

}  // namespace

Webhook signed_request(const Effect& effect, const Attempt& attempt, std::string_view secret, Time now) {
  std::string body = body_of(effect);
  const std::string timestamp = std::to_string(unix_seconds(now));
  const std::string signature = hmac_sha256(signing_secret(secret), fmt::format("v0:{}:{}", timestamp, body));
  Headers headers{
      {"User-Agent", "Slackbot 1.0 (+https://api.slack.com/robots)"},
      {"Accept", "*/*"},
      {"Content-Type", effect.form == form::event ? "application/json" : "application/x-www-form-urlencoded"},
      {"X-Slack-Request-Timestamp", timestamp},
      {"X-Slack-Signature", "v0=" + to_hex(signature)}};
  if (attempt.retry > 0) {
    headers.emplace_back("X-Slack-Retry-Num", std::to_string(attempt.retry));
    headers.emplace_back("X-Slack-Retry-Reason", retry_reason(attempt.after));
  }
  return {std::move(headers), std::move(body)};
}

std::string retry_reason(Miss miss) {
  if (miss == Miss::timeout) return "http_timeout";
  return miss == Miss::unreachable ? "connection_failed" : "http_error";
}

bool declines_retry(const Headers& headers) { return find_header(headers, "X-Slack-No-Retry") == "1"; }

Effect url_verification(const World&, std::string_view nonce) {
  return {.name = "slack.url_verification",
          .payload = Value::object({{"token", verification_token}, {"challenge", nonce}, {"type", "url_verification"}}),
          .form = form::event};
}

/// As plain text, in a form or in JSON.
bool repeats_challenge(std::string_view body, std::string_view nonce) {
  if (trim(body) == nonce || trim(body) == fmt::format("challenge={}", nonce)) return true;
  const auto json = parse_json(body);
  return json && (*json)["challenge"].text() == nonce;
}

}  // namespace sandlot::slack
