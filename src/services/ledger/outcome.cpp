// Stored records in the shapes of Axorum's agent plane. One of its ticks is a second of the world's clock.

#include <map>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "services/ledger/intents.hpp"
#include "services/ledger/records.hpp"

namespace sandlot::ledger {
namespace {

Value or_empty(const Value& list) { return list.is_null() ? Value::list() : list; }

Value tick_of(const Value& time) { return unix_seconds(time_of(time)); }

/// Every outcome has several, and each is a hash, so a thread remembers them.
Value rule_id(const Value& name) {
  constexpr std::size_t most_kept = 4096;
  thread_local std::map<std::string, Value, std::less<>> known;
  if (name.is_null()) return {};
  if (const auto found = known.find(name.text()); found != known.end()) return found->second;
  if (known.size() == most_kept) known.clear();
  return known.emplace(name.string(), derived_id("rule", name.text())).first->second;
}

Value tagged(std::string_view tag, Value value) { return Value::object({{tag, std::move(value)}}); }

std::string_view verdict_of(const Value& intent) {
  if (!intent["allowed"].is_true()) return "ForbiddenRejected";
  if (intent["kind"] == "fulfillment") return "ObligatedFulfilled";
  return intent["duties"].size() > 0 ? "ObligatedPending" : "Permitted";
}

Value refusal_view(const World& world, const Value& intent) {
  const Value& rule = intent["rule"];
  return compact({{"code", intent["code"]},
                  {"rule", only_if(!rule.is_null(), Value::object({{"id", rule_id(rule)}, {"name", rule}}))},
                  {"mandate", world.find(mandates(), intent["mandate"].text())["id"]},
                  {"figures", only_if(intent["figures"].size() > 0, intent["figures"])},
                  {"approvals", intent["approvals"]},
                  {"explanation", intent["explanation"]}});
}

Value provenance_view(const Value& intent) {
  std::vector<Value> applied;
  applied.reserve(intent["applied"].size());
  for (const Value& name : intent["applied"].items()) applied.push_back(rule_id(name));
  const Value none = Value::list();
  const bool fulfills = intent["kind"] == "fulfillment";
  const Value owed = or_empty(intent["duties"]);
  return Value::object({{"policy", intent["policy"]},
                        {"verdict", verdict_of(intent)},
                        {"applied", Value::list(std::move(applied))},
                        {"defeated", none},
                        {"winning", rule_id(intent["rule"])},
                        {"obligations", Value::object({{"created", fulfills ? none : owed},
                                                       {"discharged", fulfills ? owed : none},
                                                       {"violated", none}})},
                        {"delegation", none},
                        {"evidence", or_empty(intent["evidence"])}});
}

}  // namespace

Value outcome_view(const World& world, const Value& intent) {
  std::vector<Value> pending;
  if (intent["kind"] != "fulfillment") {
    for (const Value& id : intent["duties"].items())
      pending.push_back(obligation_view(world, world.find(duties(), id.text())));
  }
  const bool is_allowed = intent["allowed"].is_true();
  return compact({{"transaction", intent["transaction"]},
                  {"commit_tick", tick_of(intent["at"])},
                  {"verdict", verdict_of(intent)},
                  {"posted", is_allowed},
                  {"policy", intent["policy"]},
                  {"obligations_pending", Value::list(std::move(pending))},
                  {"justification_hash", to_hex(sha256(intent["all_text"].text()))},
                  {"provenance", tagged("Recorded", provenance_view(intent))},
                  {"refusal", is_allowed ? Value() : refusal_view(world, intent)},
                  {"subject", intent["subject"]}});
}

Value obligation_view(const World& world, const Value& duty) {
  const Value party = world.find(agents(), duty["agent"].text())["party"];
  const auto term = [](const Value& action, Value bindings) {
    return Value::object({{"action", action}, {"bindings", std::move(bindings)}});
  };
  const Value purchase =
      Value::object({{"amount", tagged("Amount", to_value(money_of(duty)))}, {"payee", tagged("Text", duty["payee"])}});
  return Value::object({{"id", duty["id"]},
                        {"policy", duty["policy"]},
                        {"origin_transaction", duty["transaction"]},
                        {"origin_tick", tick_of(duty["at"])},
                        {"origin_action", term("purchase", purchase)},
                        {"parent", nullptr},
                        {"performer", party},
                        {"rule", rule_id(duty["name"])},
                        {"actor", party},
                        {"action", term(duty["action"], Value::object())},
                        {"state", "Active"},
                        {"anchor", tick_of(duty["at"])},
                        {"deadline", tick_of(duty["due_at"])}});
}

}  // namespace sandlot::ledger
