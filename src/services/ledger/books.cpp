#include "services/ledger/books.hpp"

#include <fmt/core.h>

#include <utility>

#include "services/ledger/records.hpp"

namespace sandlot::ledger {
namespace {

/// The only way in which a balance changes, so debits equal credits.
void post(Transaction& tx, const Value& subject, const Value& at, std::string_view debit, std::string_view credit,
          std::int64_t amount) {
  if (amount == 0) return;
  const auto add = [&](std::string_view role, std::int64_t change) {
    Value name = account_name(role, subject["currency"].text());
    const Value account = tx.find(accounts(), name.text());
    tx.put(accounts(), name, account.with("balance", account["balance"].integer() + change), Authorship::derived);
    return name;
  };
  tx.put(postings(), next_id(tx.world(), postings(), "pst"),
         Value::object({{"at", at},
                        {"subject", subject["id"]},
                        {"debit", add(debit, amount)},
                        {"credit", add(credit, -amount)},
                        {"amount", amount},
                        {"currency", subject["currency"]}}),
         Authorship::derived);
}

/// `field` is "spent" or "held".
void draw_on_mandates(Transaction& tx, const Value& deal, std::string_view field, std::int64_t amount) {
  for (const Value& mandate : mandates_of(tx.world(), tx.find(agents(), deal["agent"].text()))) {
    tx.put(mandates(), mandate["name"], mandate.with(field, mandate[field].integer() + amount), Authorship::derived);
  }
}

std::optional<Objection> vendor_objection(const World& world, const Deal& deal, const std::string& timezone) {
  const Value& vendor = deal.vendor;
  if (vendor["status"] == "suspended") {
    return Objection{"vendor_suspended", fmt::format("The vendor '{}' is suspended.", deal.payee)};
  }
  if (vendor["limit"].is_null() || deal.is_counted) return {};
  const Money limit{vendor["limit"].integer(), vendor["currency"].string()};
  if (limit.currency != deal.money.currency) {
    return Objection{"currency_mismatch", fmt::format("The vendor '{}' is paid in {}.", deal.payee, limit.currency)};
  }
  const bool is_each = vendor["per"] == "payment";
  const Window window = is_each ? Window() : parse_window(Node(vendor["per"], "per"));
  const Time start = start_of(window, world.now(), timezone);
  const std::int64_t used = is_each ? 0 : tally_since(world, Series::payee, deal.payee, limit.currency, start).sum;
  if (deal.money.minor <= limit.minor - used) return {};
  const Value numbers =
      figure(world, "register", limit.currency, used, deal.money.minor, limit.minor)
          .with(compact({{"scope", "per_counterparty"},
                         {"counterparty", Value::object({{"key", deal.payee}, {"display_name", vendor["name"]}})},
                         {"window", only_if(!is_each, window_view(window))}}));
  return Objection{
      "vendor_limit_exceeded",
      fmt::format("The vendor '{}' may have {} per {}, of which {} is used.", deal.payee, format_money(world, limit),
                  vendor["per"].text(), format_money(world, {used, limit.currency})),
      {},
      {},
      Value::list({numbers})};
}

std::optional<Objection> mandate_objection(const World& world, const Deal& deal, const Value& mandate) {
  const Value& name = mandate["name"];
  if (mandate["revoked"].is_true()) {
    return Objection{"mandate_revoked", fmt::format("The mandate '{}' is revoked.", name.text()), {}, name};
  }
  const Money limit{mandate["limit"].integer(), mandate["currency"].string()};
  if (limit.currency != deal.money.currency) {
    return Objection{
        "currency_mismatch", fmt::format("The mandate '{}' is in {}.", name.text(), limit.currency), {}, name};
  }
  const std::int64_t used = mandate["spent"].integer() + mandate["held"].integer();
  if (deal.is_counted || deal.money.minor <= limit.minor - used) return {};
  const Value numbers = figure(world, "mandate", limit.currency, used, deal.money.minor, limit.minor)
                            .with(Value::object({{"mandate", mandate["id"]}, {"quantity", "projected"}}));
  return Objection{"mandate_exceeded",
                   fmt::format("The mandate '{}' has a limit of {}, of which {} is spent or held.", name.text(),
                               format_money(world, limit), format_money(world, {used, limit.currency})),
                   {},
                   name,
                   Value::list({numbers})};
}

Value impose(Transaction& tx, const Value& deal, const Value& payment, const Duty& duty) {
  Value id = fmt::format("obl_{:026}", tx.world().records(duties()).size() + 1);
  const Time due = tx.now() + duty.within;
  tx.put(duties(), id,
         deal.with(Value::object({{"id", id},
                                  {"status", "open"},
                                  {"name", duty.name},
                                  {"action", duty.action},
                                  {"payment", payment},
                                  {"policy", tx.find(settings(), "policy")["id"]},
                                  {"due_at", format_time(due)},
                                  {"needs_evidence", duty.needs_evidence}})),
         Authorship::echoed);
  schedule(tx, due, "breachDuty", id);
  return id;
}

/// A payment whose amount the totals have already. One of a world's history, from before now, is on no rail.
Value book_payment(Transaction& tx, const Value& deal, const Value& extra, const std::vector<const Duty*>& owed) {
  const Value id = next_id(tx.world(), payments(), "pay");
  Value rail = tx.find(rails(), find_vendor(tx.world(), deal["payee"].text())["rail"].text());
  if (!rail.is_null() && time_of(deal["at"]) < tx.now()) rail = {};
  std::vector<Value> duty_ids;
  duty_ids.reserve(owed.size());
  for (const Duty* duty : owed) duty_ids.push_back(impose(tx, deal, id, *duty));
  Value payment = tx.put(payments(), id,
                         deal.with(compact({{"id", id},
                                            {"status", rail.is_null() ? "posted" : "pending"},
                                            {"refunded", 0},
                                            {"rail", rail["name"]},
                                            {"charged_at", deal["at"]},
                                            {"approved_by", Value::list()},
                                            {"duties", Value::list(std::move(duty_ids))}})
                                       .with(extra)));
  draw_on_mandates(tx, deal, "spent", deal["amount"].integer());
  post(tx, payment, deal["at"], "spend", "payable", deal["amount"].integer());
  if (!rail.is_null())
    schedule(tx, tx.now() + parse_duration(rail["after"].text()).value_or(Duration()), "concludePayment", id);
  return payment;
}

/// `kept` stays charged, as a payment.
void close_hold(Transaction& tx, const Value& hold, std::string_view status, std::int64_t kept) {
  const std::int64_t amount = hold["amount"].integer();
  amend(tx, holds(), hold, Value::object({{"status", status}, {"captured", kept}}));
  draw_on_mandates(tx, hold, "held", -amount);
  post(tx, hold, format_time(tx.now()), "reserved", "held", amount);
  if (kept < amount) release(tx, hold, time_of(hold["at"]), {amount - kept, kept == 0 ? 1 : 0});
}

/// For money that comes back, or that never left. Once all of it has, the payment's open duties lapse.
void take_back(Transaction& tx, const Value& payment, Tally part) {
  draw_on_mandates(tx, payment, "spent", -part.sum);
  post(tx, payment, format_time(tx.now()), payment["status"] == "settled" ? "cash" : "payable", "spend", part.sum);
  release(tx, payment, time_of(payment["charged_at"]), part);
  if (payment["refunded"].integer() + part.sum < payment["amount"].integer()) return;
  for (const Value& id : payment["duties"].items()) {
    const Value duty = tx.find(duties(), id.text());
    if (duty["status"] == "open") close_duty(tx, duty, Value::object({{"status", "waived"}}), Authorship::echoed);
  }
}

Value subject_of(const Context& context, const Collection& collection) {
  return context.tx.find(collection, context.args["id"].text());
}

void conclude_payment(Context& context) {
  const Value payment = subject_of(context, payments());
  if (payment["status"] != "pending") return;
  conclude(context.tx, payment, context.tx.find(rails(), payment["rail"].text())["outcome"].string());
}

void expire_hold(Context& context) {
  if (const Value hold = subject_of(context, holds()); hold["status"] == "open")
    close_hold(context.tx, hold, "expired", 0);
}

void breach_duty(Context& context) {
  const Value duty = subject_of(context, duties());
  if (duty["status"] == "open") close_duty(context.tx, duty, Value::object({{"status", "breached"}}));
}

}  // namespace

void open_accounts(Transaction& tx, std::string_view currency) {
  for (const std::string_view role : {"spend", "payable", "cash", "held", "reserved"}) {
    const std::string name = account_name(role, currency);
    tx.put(accounts(), name,
           Value::object({{"id", account_id(role, currency)}, {"name", name}, {"currency", currency}, {"balance", 0}}));
  }
}

std::vector<Value> mandates_of(const World& world, const Value& agent) {
  std::vector<Value> chain;
  for (Value name = agent["mandate"]; !name.is_null(); name = chain.back()["parent"]) {
    chain.push_back(world.find(mandates(), name.text()));
  }
  return chain;
}

std::optional<Objection> overflow_objection(const World& world, const Money& money) {
  const auto balance = [&](std::string_view role) {
    return world.find(accounts(), account_name(role, money.currency))["balance"].integer();
  };
  if (money.minor <= largest_amount - balance("spend") - balance("held")) return {};
  return Objection{"amount_overflow",
                   fmt::format("The ledger holds at most {} minor units of {}.", largest_amount, money.currency)};
}

std::optional<Objection> limit_objection(const World& world, const Deal& deal, const std::string& timezone) {
  if (auto objection = vendor_objection(world, deal, timezone)) return objection;
  for (const Value& mandate : mandates_of(world, deal.agent)) {
    if (auto objection = mandate_objection(world, deal, mandate)) return objection;
  }
  return {};
}

Value pay(Transaction& tx, const Value& deal, const Value& extra, const std::vector<const Duty*>& owed) {
  charge(tx, deal, time_of(deal["at"]));
  return book_payment(tx, deal, extra, owed);
}

Value place_hold(Transaction& tx, const Value& deal, const Value& extra, Duration lasts) {
  const Value id = next_id(tx.world(), holds(), "hold");
  const Time end = tx.now() + lasts;
  Value hold = tx.put(holds(), id,
                      deal.with(Value::object({{"id", id},
                                               {"status", "open"},
                                               {"expires_at", format_time(end)},
                                               {"captured", 0},
                                               {"approved_by", Value::list()}})
                                    .with(extra)));
  charge(tx, deal, tx.now());
  draw_on_mandates(tx, deal, "held", deal["amount"].integer());
  post(tx, hold, deal["at"], "held", "reserved", deal["amount"].integer());
  schedule(tx, end, "expireHold", id);
  return hold;
}

Value refund(Transaction& tx, const Value& payment, const Value& deal) {
  const std::int64_t amount = deal["amount"].integer();
  take_back(tx, payment, {amount, 0});
  amend(tx, payments(), payment, Value::object({{"refunded", payment["refunded"].integer() + amount}}));
  const Value id = next_id(tx.world(), refunds(), "ref");
  return tx.put(refunds(), id, deal.with(Value::object({{"id", id}, {"payment", payment["id"]}})));
}

Value capture(Transaction& tx, const Value& hold, const Value& deal, const Value& extra,
              const std::vector<const Duty*>& owed) {
  close_hold(tx, hold, "captured", deal["amount"].integer());
  return book_payment(tx, deal, Value::object({{"hold", hold["id"]}, {"charged_at", hold["at"]}}).with(extra), owed);
}

void void_hold(Transaction& tx, const Value& hold) { close_hold(tx, hold, "voided", 0); }

Value conclude(Transaction& tx, const Value& payment, std::string_view outcome) {
  const Value now = format_time(tx.now());
  const std::int64_t rest = payment["amount"].integer() - payment["refunded"].integer();
  if (outcome == "settle") post(tx, payment, now, "payable", "cash", rest);
  if (outcome == "decline") take_back(tx, payment, {rest, 1});
  const std::string_view status = outcome == "settle" ? "settled" : outcome == "decline" ? "declined" : "timed_out";
  return amend(tx, payments(), payment, Value::object({{"status", status}, {"closed_at", now}}));
}

Value close_duty(Transaction& tx, const Value& duty, const Value& changes, Authorship authorship) {
  const Value agent = tx.find(agents(), duty["agent"].text());
  const int change = (changes["status"] == "breached" ? 1 : 0) - (duty["status"] == "breached" ? 1 : 0);
  tx.put(agents(), agent["name"], agent.with("overdue", agent["overdue"].integer() + change), Authorship::derived);
  return amend(tx, duties(), duty, changes.with("closed_at", format_time(tx.now())), authorship);
}

std::vector<TimerAction> book_timers() {
  return {{"concludePayment", conclude_payment}, {"expireHold", expire_hold}, {"breachDuty", breach_duty}};
}

}  // namespace sandlot::ledger
