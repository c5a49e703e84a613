#include "world/deliveries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "world/fault.hpp"

namespace sandlot {
namespace {

Entry entry_about(const World& world, std::string_view op, const Parcel& parcel) {
  return {.at = world.now(),
          .kind = Entry::Kind::control,
          .applied = true,
          .op = op,
          .args = Value::object({{"event", parcel.effect.name},
                                 {"event_id", parcel.effect.id},
                                 {"cause", parcel.cause},
                                 {"position", parcel.position},
                                 {"retry", parcel.attempt.retry}})};
}

/// A duplicate looks like a retry, because that is how vendors come to send one: they missed the acknowledgement.
Parcel duplicate_of(Parcel parcel) {
  parcel.attempt = {.retry = 1};
  parcel.is_duplicate = true;
  return parcel;
}

/// The entry is in the same change of the world as the event that it repeats, so that event is among the parcels.
void add_duplicate(const Entry& entry, std::vector<Parcel>& parcels) {
  const auto original = std::ranges::find_if(parcels, [&](const Parcel& parcel) {
    return entry.args["cause"] == parcel.cause && entry.args["position"] == parcel.position &&
           entry.args["event"].text() == parcel.effect.name;
  });
  if (original != parcels.end()) parcels.push_back(duplicate_of(*original));
}

}  // namespace

Mailing mailing_between(const Service& service, const World& earlier, const World& later) {
  Mailing mailing;
  World world = earlier;
  later.journal().ascend(earlier.last_seq() + 1, [&](std::int64_t seq, const std::shared_ptr<const Entry>& entry) {
    world = seq == later.last_seq() ? later : world.replay(entry);
    if (entry->kind == Entry::Kind::control && (entry->op == redelivery_op || entry->op == delivery_op)) {
      if (!entry->fault.is_null()) add_duplicate(*entry, mailing.parcels);
      return true;
    }
    try {
      std::size_t position = 0;
      for (Effect& effect : service.outbound->effects(world, *entry)) {
        mailing.parcels.push_back({std::move(effect), seq, position++});
      }
    } catch (const std::exception& bug) {
      mailing.bugs.push_back(fmt::format("the app cannot be told of entry {}: {}", seq, bug.what()));
    }
    return true;
  });
  return mailing;
}

World count_duplicates(const Service& service, const World& earlier, World later) {
  if (!awaits_events(later)) return later;
  for (const Parcel& parcel : mailing_between(service, earlier, later).parcels) {
    if (!parcel.effect.is_event || parcel.is_duplicate) continue;
    Transaction tx(later);
    const bool fired = trigger_duplicate(tx, parcel.effect.name, **later.journal().find(parcel.cause));
    if (tx.changes().empty()) continue;
    Entry entry =
        fired ? entry_about(later, redelivery_op, duplicate_of(parcel)) : entry_about(later, delivery_op, parcel);
    entry.detail = fmt::format("{} {}", parcel.effect.name, fired ? "is sent twice" : "is counted by a fault");
    if (fired) entry.fault = to_string(Failure::duplicate);
    later = std::move(tx).commit(std::move(entry));
  }
  return later;
}

World journal_miss(World world, const Parcel& parcel, std::string_view error, std::string_view detail) {
  Entry entry = entry_about(world, delivery_op, parcel);
  entry.applied = false;
  entry.error = error;
  entry.detail = fmt::format("{} was not acknowledged: {}", parcel.effect.name, detail);
  return Transaction(std::move(world)).commit(std::move(entry));
}

World journal_retry(World world, const Parcel& parcel) {
  Entry entry = entry_about(world, redelivery_op, parcel);
  entry.detail = fmt::format("retry {} of {}", parcel.attempt.retry, parcel.effect.name);
  return Transaction(std::move(world)).commit(std::move(entry));
}

World journal_delivery_bug(World world, std::string_view detail) {
  Entry entry{.at = world.now(),
              .kind = Entry::Kind::control,
              .refused = Reason::internal_error,
              .op = delivery_op,
              .args = Value::object(),
              .error = Refusal(Reason::internal_error).code,
              .detail = detail};
  return Transaction(std::move(world)).commit(std::move(entry));
}

std::vector<std::string> sender_names(const Blueprint& blueprint) {
  std::vector<std::string> names;
  for (const auto& service : blueprint.services) {
    if (service->outbound) names.push_back(service->name);
  }
  return names;
}

const Service* usual_sender(const Blueprint& blueprint) {
  const bool is_alone = sender_names(blueprint).size() == 1;
  for (const auto& service : blueprint.services) {
    if (service->outbound && (is_alone || service->outbound->socket)) return service.get();
  }
  return nullptr;
}

}  // namespace sandlot
