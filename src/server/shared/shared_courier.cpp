#include "server/shared/shared_courier.hpp"

#include <algorithm>
#include <utility>

#include "server/shared/stored.hpp"

namespace sandlot::server::shared {
namespace {

using namespace std::chrono_literals;
using Use = WorldLog::Use;

constexpr Duration time_between_rounds = 1s;
constexpr Duration pause_in_outage = 250ms;
/// One call tends to follow another, so a courier stays on duty for a while with nothing to send.
constexpr Duration time_to_linger = 1s;

ParcelPlace place_of(const Parcel& parcel) { return {parcel.cause, parcel.position}; }

bool is_retry(const Parcel& parcel) { return parcel.attempt.retry > 0 && !parcel.is_duplicate; }

}  // namespace

SharedCourier::SharedCourier(const Site& site, net::Dispatcher& dispatcher, std::shared_ptr<const Identity> identity,
                             const Service& service, const std::shared_ptr<SharedWorld>& world, Postmaster& postmaster)
    : Courier(site, dispatcher, std::move(identity), service, world), world_(*world), postmaster_(postmaster) {}

void SharedCourier::catch_up() {
  if (!following_ && !world_.has_listeners()) return;
  const std::scoped_lock lock(mutex_);
  if (closed_ || (!post_ && !world_.listener(service_.name))) return;
  follow_listener();
  carry_on();
  if (is_on_duty() || !sockets_.empty() || wants_duty()) attend();
}

void SharedCourier::set_url(std::string url, std::string authority, Verify when) {
  world_.change_listener(service_.name, [&](Listener& listener, std::int64_t position) {
    listener.target = position;
    listener.url = url;
    listener.authority = authority;
    listener.verifies_now = when == Verify::now;
    return true;
  });
  catch_up();
}

void SharedCourier::forget_url() {
  if (!world_.listener(service_.name)) return;
  const bool has_sockets = status().progress.sockets > 0;
  world_.change_listener(service_.name, [&](Listener& listener, std::int64_t) {
    listener = {.began = listener.began, .era = listener.era, .seq = listener.seq, .reconnect = listener.reconnect};
    return has_sockets;
  });
  catch_up();
}

std::string SharedCourier::issue_ticket(std::string_view authority) {
  std::string ticket = new_world_id(site_);
  keep_ticket(world_.log(), service_.name, ticket, authority);
  return ticket;
}

std::shared_ptr<const net::Upgrade> SharedCourier::redeem_ticket(std::string_view ticket) {
  std::optional<std::string> authority = take_ticket(world_.log(), service_.name, ticket);
  if (!authority) return nullptr;
  world_.catch_up(Use::yes);
  if (!world_.listener(service_.name))
    world_.change_listener(service_.name, [](Listener&, std::int64_t) { return true; });
  round_now();
  const std::scoped_lock lock(mutex_);
  return closed_ ? nullptr : accept_socket(*std::move(authority));
}

std::size_t SharedCourier::ask_to_reconnect() {
  const std::size_t count = status().progress.sockets;
  if (count == 0) return 0;
  world_.change_listener(service_.name, [](Listener& listener, std::int64_t position) {
    listener.reconnect = position;
    return true;
  });
  catch_up();
  return count;
}

Courier::Status SharedCourier::status() {
  if (following_ || world_.listener(service_.name)) round_now();
  const std::scoped_lock lock(mutex_);
  carry_on();
  const LiveWorld::Moment moment = live_->moment();
  Progress told = progress();
  told.sockets += sockets_elsewhere_;
  if (is_on_duty() || !post_ || !post_->listener) return {is_on_duty() ? *seen_ : moment.world, told};

  const Handover handover = pending(moment);
  told.url = post_->listener->url;
  told.is_verified = handover.is_verified;
  told.problem = handover.problem;
  for (const Parcel& parcel :
       mailing_between(service_, world_at(handover.next.cause - 1, moment), moment.world).parcels) {
    if (place_of(parcel) >= handover.next) ++told.unacknowledged;
  }
  for (const Handover::Retry& retry : handover.retries)
    ++(retry.due <= moment.world.now() ? told.unacknowledged : told.retries);
  return {moment.world, told};
}

std::optional<Duration> SharedCourier::make_round() {
  try {
    return try_round();
  } catch (const std::exception&) {
    // Redis is away, or the world has ended meanwhile, which the next round will find.
    return pause_in_outage;
  }
}

void SharedCourier::round_now() {
  if (try_round()) attend();
}

void SharedCourier::attend() { postmaster_.attend(std::static_pointer_cast<SharedCourier>(shared_from_this())); }

std::optional<Duration> SharedCourier::try_round() {
  const std::scoped_lock round(round_mutex_);
  const bool holds_socket = has_socket();
  if (!world_.catch_up(holds_socket ? Use::yes : Use::no)) {
    close();
    return {};
  }
  // The URL may have been forgotten just as the socket opened.
  if (holds_socket && !world_.listener(service_.name))
    world_.change_listener(service_.name, [](Listener&, std::int64_t) { return true; });

  std::unique_lock lock(mutex_);
  follow_listener();
  carry_on();
  DutyRequest request{.service = service_.name, .courier = post_->name, .open_sockets = open_sockets()};
  if (is_on_duty()) {
    if (std::string handover = write_handover(describe()); handover != post_->saved) {
      request.handover = std::move(handover);
      post_->saved_at = Clock::now();
    }
    request.wants_duty = !should_leave();
    if (!request.wants_duty) step_down();
  } else {
    request.wants_duty = wants_duty();
  }
  const bool takes_over = !is_on_duty();
  lock.unlock();

  const auto asked = Clock::now();
  DutyAnswer answer = ask_for_duty(world_.log(), request);
  const bool goes_on = answer.has_duty && answer.had_duty && !takes_over;
  // The handover may tell of entries that came after the copy's last.
  if (answer.has_duty && !goes_on) world_.catch_up(Use::no);

  lock.lock();
  if (closed_) return {};
  sockets_elsewhere_ = answer.sockets_elsewhere;
  post_->duty_ends = asked + duty_term;
  if (!request.handover.empty()) post_->saved = std::move(request.handover);
  if (!goes_on) {
    step_down();
    post_->handover = std::move(answer.handover);
    follow_listener();
    if (answer.has_duty && post_->listener) take_over();
  }
  close_replaced_sockets();
  carry_on();
  if (answer.has_duty && (is_on_duty() || !wants_duty())) return time_between_rounds;
  if (wants_duty()) return answer.is_vacant ? Duration::zero() : time_between_rounds;
  return sockets_.empty() ? std::nullopt : std::optional(time_between_rounds);
}

void SharedCourier::resign() {
  const std::scoped_lock round(round_mutex_);
  std::unique_lock lock(mutex_);
  const DutyRequest request{
      .service = service_.name, .courier = post().name, .handover = is_on_duty() ? write_handover(describe()) : ""};
  step_down();
  lock.unlock();
  ask_for_duty(world_.log(), request);
}

void SharedCourier::start_following() { post(); }

bool SharedCourier::may_send() const {
  return Clock::now() < post_->duty_ends && (open_sockets() > 0 || sockets_elsewhere_ == 0);
}

void SharedCourier::note_progress() { attend(); }

SharedCourier::Post& SharedCourier::post() {
  if (!post_) post_ = std::make_unique<Post>();
  following_ = true;
  return *post_;
}

void SharedCourier::follow_listener() {
  Post& own = post();
  // Other entries will take the places of those that were lost, so only Redis's handover still holds.
  if (const int setbacks = world_.setbacks(); std::exchange(own.setbacks, setbacks) != setbacks) {
    step_down();
    own.handover = {};
  }
  const std::optional<Listener> earlier = std::exchange(own.listener, world_.listener(service_.name));
  if (!own.listener || !earlier || own.listener->began != earlier->began) step_down();
  if (!own.listener) return;
  const Listener& listener = *own.listener;
  if (std::exchange(own.reconnect, listener.reconnect) < listener.reconnect) dismiss_sockets();
  if (!is_on_duty() || std::exchange(own.target, listener.target) == listener.target) return;
  target_.reset();
  if (listener.target == 0) return;
  target_ = Target{++last_id_, listener.url, listener.authority};
  if (own.handover.listener == listener.began && own.handover.target == listener.target) {
    target_->is_verified = own.handover.is_verified;
    target_->problem = own.handover.problem;
  }
  if (listener.verifies_now && !target_->is_verified) challenge();
}

/// What the last handover still means, now that the listener or the era may be another.
Handover SharedCourier::pending(const LiveWorld::Moment& moment) const {
  const Listener& listener = *post_->listener;
  Handover handover = post_->handover;
  if (handover.listener != listener.began) handover = {.era = listener.era, .next = {listener.seq + 1}};
  if (handover.target != listener.target) {
    handover.is_verified = false;
    handover.problem.clear();
  }
  const ParcelPlace first{moment.origin.last_seq() + 1};
  const ParcelPlace end{moment.world.last_seq() + 1};
  handover.next = handover.era == moment.era ? std::clamp(handover.next, first, end) : first;
  std::erase_if(handover.retries, [&](const Handover::Retry& retry) {
    return handover.era != moment.era || retry.place < first || retry.place >= end;
  });
  return handover;
}

bool SharedCourier::wants_duty() const {
  if (!post_->listener) return false;
  if (open_sockets() > 0) return true;
  if (post_->listener->target == 0) return false;
  const LiveWorld::Moment moment = live_->moment();
  const Handover handover = pending(moment);
  const auto is_due = [&](const Handover::Retry& retry) { return retry.due <= moment.world.now(); };
  return handover.next.cause <= moment.world.last_seq() || std::ranges::any_of(handover.retries, is_due) ||
         (post_->listener->verifies_now && !handover.is_verified);
}

bool SharedCourier::should_leave() const {
  if (open_sockets() > 0 || !flights_.empty()) return false;
  if (sockets_elsewhere_ > 0 || !target_) return true;
  const bool is_verifying = post_->listener->verifies_now && !target_->is_verified;
  return queue_.empty() && !is_verifying && Clock::now() - post_->saved_at >= time_to_linger;
}

Handover SharedCourier::describe() const {
  const Target target = target_.value_or(Target());
  Handover handover{.listener = post_->listener->began,
                    .era = era_,
                    .next = {seen_->last_seq() + 1},
                    .target = post_->target,
                    .is_verified = target.is_verified,
                    .problem = target.problem};
  const auto add = [&](const Job& job) {
    if (is_retry(job.parcel)) {
      handover.retries.push_back({place_of(job.parcel), job.parcel.attempt, job.due});
    } else {
      handover.next = std::min(handover.next, place_of(job.parcel));
    }
  };
  for (const auto& [id, flight] : flights_) add(flight.job);
  for (const Job& job : queue_) add(job);
  for (const auto& [due, job] : retries_) add(job);
  return handover;
}

World SharedCourier::world_at(std::int64_t seq, const LiveWorld::Moment& moment) {
  std::optional<World>& known = post_->known;
  if (seq == moment.world.last_seq()) return known.emplace(moment.world);
  const bool helps = known && known->last_seq() <= seq && known->last_seq() > moment.origin.last_seq() &&
                     descends_from(moment.world, *known);
  known = rebuild(helps ? *known : moment.origin, moment.world, seq);
  return *known;
}

void SharedCourier::take_over() {
  const LiveWorld::Moment moment = live_->moment();
  Handover handover = pending(moment);
  std::ranges::sort(handover.retries, {}, &Handover::Retry::place);
  for (const auto& [place, attempt, due] : handover.retries) {
    const World before = world_at(place.cause - 1, moment);
    for (Parcel& parcel : mailing_between(service_, before, rebuild(before, moment.world, place.cause)).parcels) {
      if (place_of(parcel) != place) continue;
      parcel.attempt = attempt;
      retries_.emplace(due, Job{std::move(parcel), due});
    }
  }
  era_ = moment.era;
  seen_ = world_at(handover.next.cause - 1, moment);
  read_journal();
  if (era_ == moment.era)
    queue_.remove_if([&](const Job& job) { return !is_retry(job.parcel) && place_of(job.parcel) < handover.next; });
  post_->saved.clear();
  post_->target = 0;
  follow_listener();
}

void SharedCourier::step_down() {
  if (!is_on_duty()) return;
  post_->known = std::exchange(seen_, std::nullopt);
  target_.reset();
  drop_pending();
}

}  // namespace sandlot::server::shared
