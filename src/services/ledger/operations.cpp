// What operators change while a world runs. A world file's entries go through the same functions.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/ledger/books.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/intents.hpp"
#include "world/script.hpp"

namespace sandlot::ledger {
namespace {

using namespace rest::input;

constexpr std::size_t max_mandate_depth = 32;

/// Claims a name for a vendor, and returns it in lower case.
std::string claim_name(Transaction& tx, const Node& node, const std::string& key) {
  std::string name = to_lower(node.text());
  try {
    read_payee(name);
  } catch (const Refusal& refusal) {
    node.fail(refusal.detail);
  }
  const Value owner = tx.find(payee_names(), name);
  if (!owner.is_null() && owner != key) node.fail(fmt::format("\"{}\" already stands for {}", name, owner.text()));
  tx.put(payee_names(), name, key);
  return name;
}

Value with_limit(const World& world, Value vendor, const Node& fields) {
  if (const Node limit = fields["limit"]) {
    vendor = vendor.without("limit").without("currency");
    if (limit.value().is_null()) return vendor.without("per");
    const Money money = parse_written_money(world, limit);
    vendor = vendor.with(Value::object({{"limit", money.minor}, {"currency", money.currency}}));
    if (vendor["per"].is_null()) vendor = vendor.with("per", "payment");
  }
  const Node per = fields["per"];
  if (!per) return vendor;
  if (vendor["limit"].is_null()) per.fail("`per` goes with a `limit`");
  if (per.text() != "payment") parse_window(per);
  return vendor.with("per", per.text());
}

/// A call that misspells a name must not make a new entry unawares.
Node entry_name(const Node& args, std::string_view key, const Value& existing) {
  if (existing.is_null() && !args["create"].boolean_or(false)) {
    args[key].fail(fmt::format("unknown {} \"{}\"", key, abbreviate(args[key].text(), 60)),
                   "to add one, say `create: true`");
  }
  return args[key];
}

Value change_vendor(Transaction& tx, const Node& args) {
  return set_vendor(tx, entry_name(args, "vendor", find_vendor(tx.world(), args["vendor"].text())), args);
}

Value change_rail(Transaction& tx, const Node& args) {
  return set_rail(tx, entry_name(args, "rail", tx.find(rails(), args["rail"].text())), args);
}

Value change_mandate(Transaction& tx, const Node& args) {
  require_key(tx.world(), mandates(), args["mandate"], "mandate");
  return set_mandate(tx, args["mandate"], args);
}

template <Value (*Make)(Transaction&, const Node&)>
Reply change(Context& context) {
  return Make(context.tx, Node(context.args, "args")).without("created_seq");
}

void rehearse_step(Transaction& tx, const Step& step) {
  const auto* call = std::get_if<Step::Invoke>(&step.action);
  if (call == nullptr || call->service != service_name || !call->operation.starts_with("set")) return;
  if (!is_operator(tx.world(), call->actor)) {
    step.source["as"].fail(fmt::format("{} is not among the ledger's `operators`", call->actor));
  }
  if (!call->blanks.empty()) return;
  const Node args = step.source["args"];
  if (call->operation == "setVendor") change_vendor(tx, args);
  if (call->operation == "setRail") change_rail(tx, args);
  if (call->operation == "setMandate") change_mandate(tx, args);
  if (call->operation == "setPolicy") enact(tx, args["policy"], {});
}

Reply set_policy(Context& context) {
  const auto before = policy_in_force(context.tx.world());
  enact(context.tx, Node(context.args, "args")["policy"], context.actor.handle);
  if (before) lapse_approvals(context.tx, *before, *policy_in_force(context.tx.world()));
  return Value::object({{"policy", context.tx.find(settings(), "policy")["id"]}});
}

Reply resolve_payment(Context& context) {
  const Value payment = require_subject(context, payments(), "payment");
  if (is_listed(payment["status"].text(), "settled declined")) {
    throw failure(409, "payment_closed", fmt::format("{} is {}", payment["id"].text(), payment["status"].text()));
  }
  return conclude(context.tx, payment, context.args["outcome"].text());
}

Reply waive_obligation(Context& context) {
  const Value duty = context.tx.find(duties(), context.args["obligation"].text());
  if (duty.is_null()) throw failure(404, "unknown_obligation", "there is no such obligation");
  if (!is_listed(duty["status"].text(), "open breached")) {
    throw failure(409, "obligation_closed", fmt::format("{} is {}", duty["id"].text(), duty["status"].text()));
  }
  return close_duty(context.tx, duty, Value::object({{"status", "waived"}}));
}

}  // namespace

void rehearse(const World& world, const Script& script) {
  std::vector<const Event*> events;
  events.reserve(script.events.size());
  for (const Event& event : script.events) events.push_back(&event);
  std::ranges::stable_sort(events, {},
                           [](const Event* event) { return std::pair(event->when.has_value(), event->delay); });
  auto tx = Transaction::seeding(world);
  for (const Event* event : events) rehearse_step(tx, event->step);
}

std::string require_key(const World& world, const Collection& collection, const Node& node, std::string_view noun) {
  if (!world.find(collection, node.text()).is_null()) return node.text();
  std::vector<std::string> names;
  world.records(collection).for_each([&](const Value& key, const Value&) { names.push_back(key.string()); });
  node.fail(fmt::format("unknown {} \"{}\"", noun, abbreviate(node.text(), 60)), suggest(node.text(), names));
}

Value set_vendor(Transaction& tx, const Node& payee, const Node& fields) {
  static const std::vector<std::string> statuses{"approved", "pending", "suspended"};
  const std::string key = canonical_payee(tx.world(), payee.text());
  claim_name(tx, payee, key);
  Value vendor = Value::object({{"payee", key},
                                {"name", payee.text()},
                                {"aliases", Value::list()},
                                {"status", "approved"},
                                {"category", ""}})
                     .with(tx.find(vendors(), key));
  if (const Node aliases = fields["aliases"]) {
    for (const Value& old : vendor["aliases"].items()) {
      if (old != key) tx.erase(payee_names(), old.text());
    }
    std::vector<Value> names;
    for (const Node& alias : aliases.one_or_more()) names.emplace_back(claim_name(tx, alias, key));
    vendor = vendor.with("aliases", Value::list(std::move(names)));
  }
  if (const Node name = fields["name"]) vendor = vendor.with("name", name.text());
  if (const Node category = fields["category"]) vendor = vendor.with("category", category.text());
  if (const Node status = fields["status"]) vendor = vendor.with("status", statuses[status.choice("status", statuses)]);
  if (const Node rail = fields["rail"]) {
    vendor = rail.value().is_null() ? vendor.without("rail")
                                    : vendor.with("rail", require_key(tx.world(), rails(), rail, "rail"));
  }
  return tx.put(vendors(), key, with_limit(tx.world(), vendor, fields));
}

Value set_rail(Transaction& tx, const Node& name, const Node& fields) {
  static const std::vector<std::string> outcomes{"settle", "decline", "timeout"};
  const std::string key = parse_name(name);
  Value rail = Value::object({{"name", key}, {"outcome", "settle"}, {"after", "0s"}}).with(tx.find(rails(), key));
  if (const Node outcome = fields["outcome"])
    rail = rail.with("outcome", outcomes[outcome.choice("outcome", outcomes)]);
  if (const Node after = fields["after"]) rail = rail.with("after", format_duration(after.duration()));
  return tx.put(rails(), key, rail);
}

Value set_mandate(Transaction& tx, const Node& name, const Node& fields) {
  const std::string key = parse_name(name);
  Value mandate = tx.find(mandates(), key);
  if (mandate.is_null()) {
    const Node parent = fields["parent"];
    const Value above = parent ? tx.find(mandates(), require_key(tx.world(), mandates(), parent, "mandate")) : Value();
    if (mandates_of(tx.world(), compact({{"mandate", above["name"]}})).size() >= max_mandate_depth) {
      parent.fail(fmt::format("mandates nest at most {} deep", max_mandate_depth));
    }
    const Value currency = parse_written_money(tx.world(), fields.require("limit")).currency;
    mandate = compact({{"id", derived_id("mand", key)},
                       {"name", key},
                       {"parent", above["name"]},
                       {"currency", parent ? above["currency"] : currency},
                       {"spent", 0},
                       {"held", 0},
                       {"revoked", false}});
  }
  if (const Node limit = fields["limit"]) {
    const Money money = parse_written_money(tx.world(), limit);
    if (mandate["currency"] != money.currency)
      limit.fail(fmt::format("this mandate must be in {}", mandate["currency"].text()));
    mandate = mandate.with("limit", money.minor);
  }
  if (const Node revoked = fields["revoked"]) mandate = mandate.with("revoked", revoked.boolean());
  return tx.put(mandates(), key, mandate);
}

Endpoints operator_endpoints() {
  return {{.name = "setVendor",
           .route = "PATCH /api/v1/vendors/{vendor}",
           .summary = "Changes or adds a vendor.",
           .body = {text("name"), texts("aliases"), text("status"), text("category"), text("limit").nullable(),
                    text("per"), text("rail").nullable(), flag("create")},
           .handle = change<change_vendor>},
          {.name = "setRail",
           .route = "PATCH /api/v1/rails/{rail}",
           .summary = "Changes or adds a payment rail.",
           .body = {text("outcome"), text("after"), flag("create")},
           .handle = change<change_rail>},
          {.name = "setMandate",
           .route = "PATCH /api/v1/mandates/{mandate}",
           .summary = "Changes a mandate's limit, or revokes or restores it.",
           .body = {text("limit"), flag("revoked")},
           .handle = change<change_mandate>},
          {.name = "setPolicy",
           .route = "PUT /api/v1/policies/active",
           .summary = "Puts another policy in force.",
           .body = {object("policy").required()},
           .handle = set_policy},
          {.name = "resolvePayment",
           .route = "POST /api/v1/payments/{payment}/resolve",
           .summary = "Says what became of a payment that has neither settled nor been declined.",
           .body = {text("outcome").required().one_of("settle decline")},
           .handle = resolve_payment},
          {.name = "waiveObligation",
           .route = "POST /api/v1/obligations/{obligation}/waive",
           .summary = "Lets an agent off a duty that is open or breached.",
           .handle = waive_obligation}};
}

}  // namespace sandlot::ledger
