#include "integrations/api.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "value/json.hpp"

namespace sandlot::integrations {
namespace {

/// A build is not held up for longer than this by one refusal.
constexpr std::chrono::seconds longest_wait{150};

Answer send_once(const Api& api, std::string_view method, std::string_view path, const Value& body) {
  std::string_view base = trim(api.url);
  while (base.ends_with('/')) base.remove_suffix(1);
  net::Outgoing request{.method = std::string(method), .url = fmt::format("{}{}", base, path), .headers = api.headers};
  request.headers.emplace_back("User-Agent", "sandlot");
  if (!body.is_null()) {
    request.headers.emplace_back("Content-Type", "application/json");
    request.body = to_json(body);
  }
  auto reply = net::send(request, api.terms);
  if (!reply) return {.silence = reply.error()};
  return {.status = reply->status, .headers = std::move(reply->headers), .body = parse_json(reply->body).value_or({})};
}

/// False if it was cut short.
bool pause(Duration duration, int cancel_descriptor) {
  const auto until = std::chrono::steady_clock::now() + duration;
  pollfd cancel{cancel_descriptor, POLLIN, 0};
  for (auto now = until - duration; now < until; now = std::chrono::steady_clock::now()) {
    if (poll(&cancel, 1, static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(until - now).count())) > 0)
      return false;
  }
  return true;
}

/// Whether another attempt is due now.
bool await_retry(const Api& api, const Answer& answer, int failures) {
  if (answer.ok() || failures > api.retries) return false;
  const auto wait = api.wait_after(answer, failures);
  return wait && *wait <= longest_wait && pause(*wait, api.terms.cancel_descriptor);
}

}  // namespace

bool Answer::is_in_doubt() const { return silence ? silence->kind == net::NoReply::Kind::lost : status >= 500; }

bool Answer::is_passing_failure() const {
  return silence ? silence->kind != net::NoReply::Kind::hopeless : status >= 500 && status != 501;
}

std::optional<Duration> Answer::retry_after() const {
  const std::string_view text = trim(header("Retry-After"));
  const std::size_t point = text.find('.');
  const auto seconds = parse_decimal(text.substr(0, point));
  if (!seconds) return {};
  return std::chrono::seconds(std::clamp<std::int64_t>(*seconds, 0, 86'400) +
                              (point == std::string_view::npos ? 0 : 1));
}

Answer Api::call(std::string_view method, std::string_view path, const Value& body) const {
  for (int failures = 1;; ++failures) {
    Answer answer = send_once(*this, method, path, body);
    if (!await_retry(*this, answer, failures)) return answer;
  }
}

Answer Api::create(std::string_view path, const Value& body,
                   const std::function<std::optional<Value>()>& find_made) const {
  for (int failures = 1;; ++failures) {
    Answer answer = send_once(*this, "POST", path, body);
    // The wait comes first: the server may still be at work on the request.
    const bool again = await_retry(*this, answer, failures);
    if (answer.is_in_doubt()) {
      if (auto made = find_made()) return {.status = 201, .body = *std::move(made)};
    }
    if (!again) return answer;
  }
}

Value Api::require(const Answer& answer, std::string_view purpose) const {
  constexpr std::size_t complaint_length = 300;
  if (answer.ok() && !answer.body.is_null()) return answer.body;
  std::string cause = answer.silence ? answer.silence->message : fmt::format("{} answered {}", vendor, answer.status);
  if (answer.ok()) {
    cause += ", but not with JSON";
  } else if (const std::string words = complaint(answer.body); !words.empty()) {
    cause += ": " + abbreviate(words, complaint_length);
  }
  throw ApiFailure(fmt::format("could not {}: {}", purpose, cause));
}

Duration backoff(Duration first, int failures) {
  const Duration wait = first * (1 << std::clamp(failures - 1, 0, 8));
  return wait + (wait * static_cast<unsigned char>(random_bytes(1)[0]) / 1024);
}

}  // namespace sandlot::integrations
