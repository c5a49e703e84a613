// Balances of a metered resource: what was consumed, what of that was measured, and what of that was billed.

#include <fmt/core.h>

#include "services/ledger/endpoints.hpp"
#include "services/ledger/intents.hpp"

namespace sandlot::ledger {
namespace {

std::string in_words(const World& world, const Value& usage) {
  const auto show = [&](std::string_view field) {
    return format_money(world, {usage[field].integer(), usage["currency"].string()});
  };
  return fmt::format("{} consumed, {} metered and {} billed", show("consumed"), show("metered"), show("billed"));
}

Reply get_usage(Context& context) {
  const Value usage = context.tx.find(usages(), context.args["usage"].text());
  if (!may_see(context, usage)) throw failure(404, "unknown_usage", "there is no such usage balance");
  std::vector<Member> members{{"usage", usage["id"]}};
  copy_members(members, usage, {"currency", "consumed", "metered", "billed"});
  members.insert(members.end(), {{"unmetered", usage["consumed"].integer() - usage["metered"].integer()},
                                 {"unbilled", usage["metered"].integer() - usage["billed"].integer()},
                                 {"reconciled", usage["consumed"] == usage["billed"]},
                                 {"text", in_words(context.tx.world(), usage) + "."}});
  return Value::object(std::move(members));
}

}  // namespace

void move_usage(Transaction& tx, const Intent& intent) {
  for (const Value& move : intent.usage_moves.items()) {
    const Value usage = tx.find(usages(), move["usage"].text());
    if (usage["agent"] != intent.agent["name"]) throw unfit("unknown_usage", "you have no such usage balance");
    if (usage["currency"] != move["amount"]["currency"]) {
      throw unfit("currency_mismatch", fmt::format("the usage balance is in {}", usage["currency"].text()));
    }
    const std::int64_t before = usage[move["field"].text()].integer();
    const std::int64_t amount = move["amount"]["minor"].integer();
    if (amount > largest_amount - before) throw unfit("amount_overflow", "the usage balance would overflow");
    amend(tx, usages(), usage, Value::object({{move["field"], before + amount}}));
  }
  for (const Value& move : intent.usage_moves.items()) {
    const Value usage = tx.find(usages(), move["usage"].text());
    const std::int64_t metered = usage["metered"].integer();
    if (usage["billed"].integer() <= metered && metered <= usage["consumed"].integer()) continue;
    throw failure(422, "substrate_rejected", fmt::format("that would leave {}", in_words(tx.world(), usage)),
                  Value::object({{"law", "usage_balance_conservation"}}));
  }
}

Endpoints usage_endpoints() {
  return {{.name = "getUsage",
           .route = "GET /api/v1/usages/{usage}",
           .summary = "Gives what was consumed, metered and billed on one of your usage balances.",
           .handle = get_usage}};
}

}  // namespace sandlot::ledger
