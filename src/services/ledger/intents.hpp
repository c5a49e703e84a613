#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/ledger/policy/decide.hpp"

namespace sandlot::ledger {

/// What an agent asks of the ledger, by whichever route.
struct Intent {
  std::string_view kind;  ///< One of `words::intent_kind`
  Value agent;
  Value transaction;  ///< The idempotency key; null if the caller gave none
  Value justification = "";
  Value evidence;
  Value pin;  ///< The policy that the caller believes to be in force, if it says

  std::string payee;           ///< Of a purchase or a hold, as it was sent
  std::optional<Money> money;  ///< Without it, a capture or a refund is of all that there is
  Duration lasts{};            ///< Of a hold
  Value subject;               ///< The hold or the payment that it is about
  Value fulfills;              ///< A list of duties' ids
  Value action;                ///< What it does to fulfil them; null for whatever they ask
  Value usage_moves;           ///< Each `{field, usage, amount}`
  bool is_by_operator = false;
};

/// An intent with the `transaction`, `justification` and `evidence` of a call's arguments. Throws a Refusal.
Intent begin_intent(const Context& context, std::string_view kind, Value agent);
/// Throws a Refusal unless the value can be a payee.
std::string read_payee(const Value& sent);

/// Judges an intent, carries it out if it is allowed, and records it either way. One that was seen before gets the same
/// answer again.
Reply submit(Transaction& tx, const Intent& intent);

/// Records a payment of a world's past. It has no intent, and no policy judges it. Returns what the limits have against
/// it, if anything.
std::optional<Objection> backdate(Transaction& tx, const Deal& deal, Time at);

/// A stored intent as Axorum's outcome, with the id of what it made or concerns as `subject`.
Value outcome_view(const World& world, const Value& intent);
/// A duty as Axorum's obligation.
Value obligation_view(const World& world, const Value& duty);

/// Gathers the approvals that these rules ask for. If one is lacking, it is requested. Otherwise they are used up.
struct Consent {
  std::optional<Objection> objection;
  Value ids;          ///< Of the approvals
  Value approved_by;  ///< Their givers
};
Consent seek_consent(Transaction& tx, const std::vector<const Rule*>& rules, const Value& deal);

/// Ends the open requests and unused approvals of each rule that `after` does not have just as `before` had it.
void lapse_approvals(Transaction& tx, const Policy& before, const Policy& after);

/// Throws a Refusal unless `0 <= billed <= metered <= consumed` still holds afterwards.
void move_usage(Transaction& tx, const Intent& intent);

}  // namespace sandlot::ledger
