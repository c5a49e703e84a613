#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/shared/world_log.hpp"
#include "server/standing.hpp"
#include "world/outbound.hpp"

/// What the couriers of one service of one world keep in Redis. Everything throws Unavailable.
namespace sandlot::server::shared {

/// How long a duty, and a report of open sockets, last unless they are renewed.
inline constexpr Duration duty_term = std::chrono::seconds(4);

/// An effect of a journal's entry.
struct ParcelPlace {
  std::int64_t cause = 0;
  std::size_t position = 0;

  auto operator<=>(const ParcelPlace&) const = default;
};

/// How far deliveries have got. The parcels themselves follow from the journal.
struct Handover {
  struct Retry {
    ParcelPlace place;
    Attempt attempt;
    Time due;
  };

  std::int64_t listener = 0;  ///< Its `began`. Of any other, the rest means nothing.
  Standing::Era era = 0;
  ParcelPlace next;  ///< The first whose first attempt has not ended
  std::vector<Retry> retries;
  std::int64_t target = 0;  ///< Of the two below
  bool is_verified = false;
  std::string problem;
};

std::string write_handover(const Handover& handover);

struct DutyRequest {
  std::string_view service;
  std::string_view courier;
  bool wants_duty = false;  ///< If not, it gives up any that it has
  std::size_t open_sockets = 0;
  std::string handover;  ///< Saved if the duty was this courier's; empty for no change
};

struct DutyAnswer {
  bool had_duty = false;  ///< Without a break
  bool has_duty = false;
  bool is_vacant = false;  ///< It would have been given
  std::size_t sockets_elsewhere = 0;
  Handover handover;
};

/// The duty goes to whoever asks while nobody has it, but never to a courier with no socket while another has one.
DutyAnswer ask_for_duty(const WorldLog& log, const DutyRequest& request);

void keep_ticket(const WorldLog& log, std::string_view service, std::string_view ticket, std::string_view authority);
/// The authority; nothing unless the ticket was good, which it then no longer is.
std::optional<std::string> take_ticket(const WorldLog& log, std::string_view service, std::string_view ticket);

}  // namespace sandlot::server::shared
