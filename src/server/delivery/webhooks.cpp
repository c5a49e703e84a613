#include <fmt/core.h>

#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "server/delivery/courier.hpp"
#include "server/delivery/receivers.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

using namespace std::chrono_literals;
using Answer = Result<net::Response, net::Unanswered>;
using Cause = net::Unanswered::Cause;

constexpr std::size_t nonce_bytes = 24;
/// An app that is starting is asked often, so that its start is noticed at once, and any other seldom.
constexpr Duration quick_pause = 20ms;
constexpr std::size_t quick_challenges = 500;
constexpr Duration slow_pause = 1s;

bool is_success(const Answer& answer) { return answer && answer->status / 100 == 2; }

Miss miss_of(const Answer& answer) {
  if (answer) return Miss::bad_reply;
  return answer.error().cause == Cause::timeout ? Miss::timeout : Miss::unreachable;
}

std::string describe_failure(const Answer& answer) {
  if (!answer) return answer.error().message;
  return fmt::format("the app answered with status {}{}", answer->status,
                     answer->status / 100 == 3 ? ", and redirects are not followed" : "");
}

Value body_of(const net::Response& response) {
  if (trim(response.body).empty()) return {};
  const std::string text = utf8::repair(response.body);
  const auto json = parse_json(text);
  return json && json->is_object() ? *json : Value(text);
}

}  // namespace

void Courier::post(const Effect& effect, const Attempt& attempt, net::Dispatcher::Done done) {
  Webhook webhook = outbound_.webhook(effect, attempt, identity_->secrets.at(service_.name), wall_clock());
  dispatcher_.post(target_->url, std::move(webhook.headers), std::move(webhook.body), reach_of(site_),
                   outbound_.time_to_acknowledge, std::move(done));
}

void Courier::send_webhook(Id flight) {
  const Parcel& parcel = flights_.at(flight).job.parcel;
  const std::string authority = target_->authority.empty() ? site_.authorities.front() : target_->authority;
  post(rendered(parcel.effect, authority), parcel.attempt, guarded([this, flight, authority](const Answer& answer) {
         if (is_success(answer)) {
           acknowledged(flight, body_of(*answer), authority);
           return;
         }
         const bool declined = answer && outbound_.declines_retry && outbound_.declines_retry(answer->headers);
         const Response response = answer && answer->status == 404 ? Response::no_listener : Response::failure;
         missed(flight, miss_of(answer), describe_failure(answer), declined ? Response::no_retry : response);
       }));
}

void Courier::challenge() {
  ++target_->challenges;
  const std::string nonce = to_hex(random_bytes(nonce_bytes));
  auto done = guarded([this, id = target_->id, nonce](const Answer& answer) {
    if (!target_ || target_->id != id) return;
    if (!answer && answer.error().cause == Cause::out_of_reach) {
      target_->problem = fmt::format("{}; {}", answer.error().message, reach_hint);
    } else if (!answer || (outbound_.challenge && !is_success(answer))) {
      challenge_failed(describe_failure(answer), !answer);
    } else if (outbound_.challenge && !outbound_.meets_challenge(answer->body, nonce)) {
      challenge_failed("the app's reply does not repeat the challenge", false);
    } else {
      target_->is_verified = true;
      target_->problem.clear();
    }
  });
  if (outbound_.challenge) {
    post(outbound_.challenge(*seen_, nonce), {}, std::move(done));
  } else {
    dispatcher_.knock(target_->url, reach_of(site_), outbound_.time_to_acknowledge, std::move(done));
  }
}

void Courier::challenge_failed(std::string problem, bool is_absent) {
  target_->problem = std::move(problem);
  const Duration pause = is_absent && target_->challenges < quick_challenges ? quick_pause : slow_pause;
  dispatcher_.after(pause, guarded([this, id = target_->id] {
                      if (target_ && target_->id == id) challenge();
                    }));
}

}  // namespace sandlot::server
