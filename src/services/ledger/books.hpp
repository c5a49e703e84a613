#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "services/ledger/policy/decide.hpp"

/// Moving money. Each function here keeps the accounts, the mandates and the totals in step.
///
/// A `deal` is the common part of a record: `transaction`, `at`, `agent`, `payee`, `amount`, `currency` and `all_text`.
namespace sandlot::ledger {

void open_accounts(Transaction& tx, std::string_view currency);

/// An agent's mandate and those above it, nearest first.
std::vector<Value> mandates_of(const World& world, const Value& agent);

std::optional<Objection> overflow_objection(const World& world, const Money& money);
/// What the vendor list and the mandates have against a deal. One that `is_counted` is within the limits already.
std::optional<Objection> limit_objection(const World& world, const Deal& deal, const std::string& timezone);

/// These three return the new record. `extra` joins it. A payment brings `owed` with it.
Value pay(Transaction& tx, const Value& deal, const Value& extra, const std::vector<const Duty*>& owed);
Value place_hold(Transaction& tx, const Value& deal, const Value& extra, Duration lasts);
Value refund(Transaction& tx, const Value& payment, const Value& deal);

/// Pays the deal's amount out of an open hold, and frees the rest.
Value capture(Transaction& tx, const Value& hold, const Value& deal, const Value& extra,
              const std::vector<const Duty*>& owed);
void void_hold(Transaction& tx, const Value& hold);

/// Ends a payment's time on its rail. `outcome` is "settle", "decline" or "timeout".
Value conclude(Transaction& tx, const Value& payment, std::string_view outcome);
/// Takes a duty that is open or breached to another status.
Value close_duty(Transaction& tx, const Value& duty, const Value& changes, Authorship authorship = Authorship::direct);

/// The rails' outcomes, and the expiry of holds and duties.
std::vector<TimerAction> book_timers();

}  // namespace sandlot::ledger
