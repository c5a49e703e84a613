#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/document.hpp"
#include "world/outbound.hpp"
#include "world/transaction.hpp"

/// Webhooks for a service whose handlers say what happened. They leave a short note in the journal, and the payload is
/// made from it only if an app listens. A refused call leaves none.
///
/// An event's type is "kind.action" or just "kind": "issues.opened", "push".
namespace sandlot {

/// The hidden collection "SERVICE.outbox", which the service keeps and lists among its own.
Collection outbox_collection(std::string_view service);

/// Reads `webhook: {events, url}` of a service's section, which may be absent. `events` names types or their kinds, and
/// all are sent without it. Throws InvalidInput.
void seed_webhook(Transaction& tx, const Collection& outbox, const Node& webhook, std::span<const std::string> types);

/// Keep `note` small: it counts towards the world's size.
void emit(Transaction& tx, const Collection& outbox, std::string_view type, Value note);

/// An event that is about to be sent.
struct Emitted {
  const World& world;  ///< Just after the call
  const Entry& entry;  ///< The call, with its `actor` and `changes`
  std::string_view type;
  const Value& note;
  std::string_view id;  ///< A UUID that depends on the seed and the place in the journal alone
};

/// An Outbound that lacks only `webhook`, and the vendor's `retry_delays` if it has any. An effect is named
/// "SERVICE.event.TYPE", and has the type as its `form`. `payload` may return null to send nothing.
Outbound outbound_of(const Collection& outbox, std::span<const std::string> types,
                     std::function<Value(const Emitted&)> payload);

}  // namespace sandlot
