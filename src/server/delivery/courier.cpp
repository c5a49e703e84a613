#include "server/delivery/courier.hpp"

#include <algorithm>
#include <utility>

#include "server/placeholders.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

/// Webhooks go one at a time, as nothing else keeps them in order.
constexpr std::size_t max_envelopes_under_way = 256;

}  // namespace

Courier::Courier(const Site& site, net::Dispatcher& dispatcher, std::shared_ptr<const Identity> identity,
                 const Service& service, std::shared_ptr<LiveWorld> live)
    : site_(site),
      dispatcher_(dispatcher),
      identity_(std::move(identity)),
      service_(service),
      outbound_(*service.outbound),
      live_(std::move(live)) {}

void Courier::catch_up() {
  if (!following_) return;
  const std::scoped_lock lock(mutex_);
  carry_on();
}

void Courier::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  drop_pending();
  seen_.reset();
  for (auto& [id, socket] : std::exchange(sockets_, {})) say_goodbye(socket, SocketProtocol::Parting::world_gone);
}

void Courier::set_url(std::string url, std::string authority, Verify when) {
  guarded([&] {
    start_following();
    target_ = Target{++last_id_, std::move(url), std::move(authority)};
    if (when == Verify::now) challenge();
  })();
}

void Courier::forget_url() {
  guarded([&] {
    target_.reset();
    if (!sockets_.empty()) return;
    live_->stop_counting(service_);
    following_ = false;
    seen_.reset();
    drop_pending();
  })();
}

Courier::Status Courier::status() {
  const std::scoped_lock lock(mutex_);
  carry_on();
  return {seen_ ? *seen_ : live_->current(), progress()};
}

Courier::Progress Courier::progress() const {
  const Target target = target_.value_or(Target());
  const auto unclaimed = std::ranges::count_if(flights_, [](const auto& each) { return each.second.is_unclaimed(); });
  return {.url = target.url,
          .is_verified = target.is_verified,
          .problem = target.problem,
          .sockets = open_sockets(),
          .unacknowledged = queue_.size() + flights_.size(),
          .unclaimed = static_cast<std::size_t>(unclaimed),
          .exchanges = exchanges_,
          .retries = retries_.size(),
          .next_retry = retries_.empty() ? std::nullopt : std::optional(retries_.begin()->first)};
}

void Courier::start_following() {
  if (seen_) return;
  // In this order, whoever changes the world after that moment sees the flag.
  following_ = true;
  LiveWorld::Moment moment = live_->start_counting(service_);
  seen_ = std::move(moment.world);
  era_ = moment.era;
}

void Courier::drop_pending() {
  queue_.clear();
  flights_.clear();
  retries_.clear();
}

void Courier::carry_on() {
  read_journal();
  while (!queue_.empty() && can_send()) {
    send_next();
    read_journal();
  }
}

void Courier::read_journal() {
  if (!seen_) return;
  LiveWorld::Moment moment = live_->moment();
  if (moment.era != std::exchange(era_, moment.era)) {
    drop_pending();
    seen_ = std::move(moment.origin);
  }
  while (!retries_.empty() && retries_.begin()->first <= moment.world.now()) {
    queue_.push_back(std::move(retries_.extract(retries_.begin()).mapped()));
  }
  Mailing mailing = mailing_between(service_, *seen_, moment.world);
  seen_ = std::move(moment.world);
  for (Parcel& parcel : mailing.parcels) queue_.push_back({std::move(parcel)});
  for (const std::string& bug : mailing.bugs) {
    live_->amend(era_, [&](World world) { return journal_delivery_bug(std::move(world), bug); });
  }
}

bool Courier::can_send() {
  if (!may_send()) return false;
  if (open_sockets() > 0) return flights_.size() < max_envelopes_under_way;
  if (!target_) return false;
  if (!target_->is_verified && target_->challenges == 0) challenge();
  return target_->is_verified && flights_.empty();
}

void Courier::send_next() {
  Job job = std::move(queue_.front());
  queue_.pop_front();
  if (job.parcel.attempt.retry == 0) {
    job.due = seen_->now();
  } else if (!job.parcel.is_duplicate) {
    live_->amend(era_, [&](World world) { return journal_retry(std::move(world), job.parcel); });
  }
  if (!job.was_ignored) ++exchanges_;
  const Id flight = ++last_id_;
  flights_.emplace(flight, Flight{std::move(job)});
  if (open_sockets() > 0) {
    send_envelope(flight);
  } else {
    send_webhook(flight);
  }
}

Effect Courier::rendered(Effect effect, std::string_view authority) const {
  const std::string text = Placeholders(site_, *identity_, authority).render(to_json(effect.payload), std::nullopt);
  // A payload wraps what may itself be nested as deeply as is allowed.
  effect.payload = *parse_json(text, 2 * max_nesting);
  return effect;
}

void Courier::acknowledged(Id flight, const Value& body, std::string_view authority) {
  const auto landed = flights_.extract(flight);
  if (!landed) return;
  ++exchanges_;
  const Effect& effect = landed.mapped().job.parcel.effect;
  if (effect.answers.is_null()) return;
  auto implied = outbound_.answer(effect, Placeholders(site_, *identity_, authority).scrub(body));
  if (!implied) return;
  Call call{.service = &service_,
            .operation = service_.find_operation(implied->operation),
            .name = implied->operation,
            .args = std::move(implied->args),
            .actor = Actor{.handle = std::string(agent_handle), .graded = true},
            .had_credential = true};
  if (call.operation == nullptr) call.rejection = Refusal(Reason::unsupported, "Sandlot cannot act on this reply");
  live_->perform(call, era_);
}

void Courier::missed(Id flight, Miss miss, std::string detail, Response response) {
  auto landed = flights_.extract(flight);
  if (!landed) return;
  const bool is_ignored = response == Response::no_listener && landed.mapped().may_be_ignored();
  Job job = std::move(landed.mapped().job);
  Parcel& parcel = job.parcel;
  job.was_ignored = is_ignored;
  if (is_ignored) {
    detail.append("; ").append(parcel.effect.if_ignored);
  } else {
    ++exchanges_;
  }
  live_->amend(era_,
               [&](World world) { return journal_miss(std::move(world), parcel, outbound_.spell(miss), detail); });
  if (response == Response::no_retry || !parcel.effect.is_event || parcel.is_duplicate ||
      parcel.attempt.retry == outbound_.retry_delays.size()) {
    return;
  }
  job.due += outbound_.retry_delays[parcel.attempt.retry];
  parcel.attempt = {parcel.attempt.retry + 1, miss};
  if (job.due <= seen_->now()) {
    queue_.push_front(std::move(job));
  } else {
    retries_.emplace(job.due, std::move(job));
  }
}

}  // namespace sandlot::server
