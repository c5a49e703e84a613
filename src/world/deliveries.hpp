#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "world/outbound.hpp"
#include "world/service.hpp"

/// Deliveries as the journal knows them. One that is acknowledged at the first attempt leaves no entry.
namespace sandlot {

/// A delivery failed, or a `duplicate` fault counted it.
inline constexpr std::string_view delivery_op = "sandlot.delivery";
/// An event went out again: after a failure, or because a `duplicate` fault fired.
inline constexpr std::string_view redelivery_op = "sandlot.redelivery";

/// An effect on its way.
struct Parcel {
  Effect effect;
  std::int64_t cause = 0;    ///< The `seq` of the entry that it tells of
  std::size_t position = 0;  ///< Among that entry's effects
  Attempt attempt;
  bool is_duplicate = false;
};

struct Mailing {
  std::vector<Parcel> parcels;
  std::vector<std::string> bugs;  ///< For each entry of which the service failed to tell, why
};

/// What a service sends for the entries that `later` has beyond `earlier`, in order and with the duplicates.
Mailing mailing_between(const Service& service, const World& earlier, const World& later);

/// `later` with those same events counted against its `duplicate` faults, and that journaled.
World count_duplicates(const Service& service, const World& earlier, World later);

/// The world with one more entry. `detail` must be free of hosts and ports.
World journal_miss(World world, const Parcel& parcel, std::string_view error, std::string_view detail);
World journal_retry(World world, const Parcel& parcel);
World journal_delivery_bug(World world, std::string_view detail);

/// The names of the services that send anything.
std::vector<std::string> sender_names(const Blueprint& blueprint);
/// The one that is meant where none is named: the only one, or else the one that has sockets. Null if there is none.
const Service* usual_sender(const Blueprint& blueprint);

}  // namespace sandlot
