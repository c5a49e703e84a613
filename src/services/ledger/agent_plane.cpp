// Axorum's agent plane, as its client speaks it.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/intents.hpp"
#include "world/unplaced.hpp"

namespace sandlot::ledger {
namespace {

using namespace rest::input;

constexpr std::size_t max_fulfilled = 64;

Value find_account(const World& world, std::string_view id) {
  const auto all = records_under(world.records(accounts()));
  const auto found = std::ranges::find_if(all, [&](const Value& account) { return account["id"].text() == id; });
  return found != all.end() ? *found : Value();
}

const Value& binding(const Value& action, std::string_view name, std::string_view kind) {
  const Value& bound = action["bindings"][name];
  if (bound.is_null()) throw unfit("missing_param", fmt::format("a purchase needs the parameter `{}`", name));
  if (bound.size() != 1 || bound[kind].is_null()) {
    throw unfit("param_type_mismatch", fmt::format("the parameter `{}` is of the kind {}", name, kind));
  }
  return bound[kind];
}

/// What is judged must be what is posted: the amount, from spend to payable.
void check_legs(const World& world, const Value& entries, const Money& money) {
  if (entries.size() != 2) throw unfit("entry_count", "a purchase has two entries");
  const auto has_leg = [&](std::string_view side, std::string_view role) {
    const Value account = world.find(accounts(), account_name(role, money.currency));
    return std::ranges::any_of(entries.items(), [&](const Value& entry) {
      return entry["side"].text() == side && entry["account"] == account["id"] &&
             entry["amount"]["minor"] == money.minor && entry["amount"]["currency"].text() == money.currency;
    });
  };
  if (has_leg("Debit", "spend") && has_leg("Credit", "payable")) return;
  for (const Value& entry : entries.items()) {
    if (!find_account(world, entry["account"].text()).is_null()) continue;
    throw unfit("unknown_account", fmt::format("there is no account \"{}\"", abbreviate(entry["account"].text(), 60)));
  }
  throw failure(422, "substrate_rejected", "a purchase debits spend and credits payable, each with its amount",
                Value::object({{"law", "conservative"}}));
}

void read_purchase(const World& world, const Value& args, Intent& intent) {
  const Value& action = args["action"];
  intent.money = read_amount(world, binding(action, "amount", "Amount"));
  intent.payee = read_payee(binding(action, "payee", "Text"));
  if (action["bindings"].size() != 2) throw unfit("unexpected_param", "a purchase has an `amount` and a `payee` only");
  if (args["fulfills"].size() > 0) throw failure(422, "invalid_fulfillment", "a purchase fulfils no duty");
  check_legs(world, args["entries"], *intent.money);
}

void read_fulfillment(const Value& args, Intent& intent) {
  const Value& action = args["action"];
  if (args["fulfills"].size() == 0 || args["entries"].size() > 0) {
    throw Refusal(Reason::unsupported,
                  fmt::format("Sandlot emulates the action `purchase`, and actions without entries that name duties in "
                              "`fulfills`; this `{}` is neither",
                              abbreviate(action["action"].text(), 60)));
  }
  if (args["fulfills"].size() > max_fulfilled || action["bindings"].size() > 0) {
    throw failure(422, "invalid_fulfillment", "an intent fulfils at most 64 duties, whose actions have no parameters");
  }
  intent.fulfills = args["fulfills"];
  intent.action = action["action"];
}

Value usage_moves_in(const World& world, const Value& args) {
  constexpr std::array<std::pair<const char*, const char*>, 3> moves{
      {{"consume_usage", "consumed"}, {"meter_usage", "metered"}, {"bill_usage", "billed"}}};
  std::vector<Value> found;
  for (const auto& [name, field] : moves) {
    if (args[name].is_null()) continue;
    found.push_back(Value::object({{"field", field},
                                   {"usage", args[name]["usage"]},
                                   {"amount", to_value(read_amount(world, args[name]["amount"]))}}));
  }
  return found.empty() ? Value() : Value::list(std::move(found));
}

Reply submit_intent(Context& context) {
  const Value& args = context.args;
  const World& world = context.tx.world();
  const Value& action = args["action"];
  const bool is_purchase = action["action"] == "purchase";
  Intent intent = begin_intent(context, is_purchase ? "purchase" : "fulfillment", acting_agent(context));
  if (!is_type_id("txn", intent.transaction.text())) {
    throw failure(400, "invalid_transaction_id", "a transaction id is txn_ and 26 digits of base 32");
  }
  if (!action["action"].is_string()) throw failure(400, "invalid_request", "`action` is {action, bindings}");
  if (is_purchase) {
    read_purchase(world, args, intent);
  } else {
    read_fulfillment(args, intent);
  }
  intent.usage_moves = usage_moves_in(world, args);
  intent.pin = args["policy"];
  return submit(context.tx, intent);
}

/// The client asks without a token, so at the server's root no world is known. It must pin something all the same.
Reply get_active_policy(Context& context) {
  if (!context.tx.world().records(currencies()).empty()) {
    return Value::object({{"policy", context.tx.find(settings(), "policy")["id"]}});
  }
  Reply reply = Value::object({{"policy", any_policy}});
  reply.headers = {{unplaced_header, "true"}};
  return reply;
}

Reply list_currencies(Context& context) {
  std::vector<Value> all = records_under(context.tx.world().records(currencies()));
  for (Value& currency : all) currency = currency.without("created_seq");
  return Value::object({{"currencies", Value::list(std::move(all))}});
}

Reply get_transaction(Context& context) {
  const Value intent = require_intent(context);
  const World& world = context.tx.world();
  const std::string_view subject = intent["subject"].text();
  return outcome_view(world, intent)
      .with(compact({{"kind", intent["kind"]},
                     {"agent", find_agent(world, intent["agent"].text())["uri"]},
                     {"at", intent["at"]},
                     {"payee", intent["payee"]},
                     {"amount", to_value(money_of(intent))},
                     {"justification", intent["all_text"]},
                     {"status", world.find(subject.starts_with("hold") ? holds() : payments(), subject)["status"]}}));
}

Reply list_obligations(Context& context) {
  const World& world = context.tx.world();
  const Value agent = acting_agent(context);
  const Value& claimed = context.args["actor"];
  if (!claimed.is_null() && claimed != agent["party"] && claimed != agent["name"]) {
    throw Refusal(Reason::forbidden, "`actor` is not the party of this token");
  }
  std::vector<Value> pending = records_under(world.index(duties(), "status"), agent["name"].string() + "\nopen\n");
  for (Value& duty : pending) duty = obligation_view(world, duty);
  return Value::object(
      {{"actor", claimed.is_null() ? agent["party"] : claimed}, {"pending", Value::list(std::move(pending))}});
}

Reply get_balance(Context& context) {
  const Value& id = context.args["account"];
  Value account = context.tx.find(accounts(), id.text());
  if (account.is_null() && !is_type_id("acc", id.text())) {
    throw failure(400, "invalid_account_id",
                  "an account is acc_ and 26 digits of base 32, or a name such as spend/USD");
  }
  if (account.is_null()) account = find_account(context.tx.world(), id.text());
  if (account.is_null()) throw failure(404, "unknown_account", "there is no such account");
  return Value::object({{"account", id}, {"balance", account["balance"]}});
}

Value describe_operation(const Service& service, const Operation& operation) {
  const Value schema = service.toolset->input_schema(operation);
  const bool has_body = operation.method != "GET";
  Value body = Value::object();
  std::vector<Value> parameters;
  std::vector<Value> required;
  for (const auto& [name, property] : schema["properties"].members()) {
    const bool is_in_path = operation.route.find(fmt::format("{{{}}}", name.text())) != std::string::npos;
    const bool is_required = schema["required"].contains(name);
    if (is_in_path || !has_body) {
      parameters.push_back(Value::object(
          {{"name", name}, {"in", is_in_path ? "path" : "query"}, {"required", is_required}, {"schema", property}}));
      continue;
    }
    body = body.with(name.text(), property);
    if (is_required) required.push_back(name);
  }
  const Value content =
      Value::object({{"schema", object_schema({body.members().begin(), body.members().end()}, required)}});
  const auto reply = [](std::string_view text) { return Value::object({{"description", text}}); };
  return compact(
      {{"operationId", operation.name},
       {"summary", operation.summary},
       {"parameters", Value::list(std::move(parameters))},
       {"requestBody",
        only_if(body.size() > 0, Value::object({{"content", Value::object({{"application/json", content}})}}))},
       {"responses", Value::object({{"2XX", reply("Done, or judged")}, {"default", reply("{error, message}")}})}});
}

/// The client reads its headers. Ids are remembered for ever, which a century stands for.
Reply get_description(Context& context) {
  const Service& service = *context.tx.world().blueprint().find_service(service_name);
  Value paths = Value::object();
  for (const Operation& operation : service.operations) {
    const Value methods = Value::object().with(paths[operation.route]);
    paths =
        paths.with(operation.route, methods.with(to_lower(operation.method), describe_operation(service, operation)));
  }
  Reply reply = Value::object({{"openapi", "3.1.0"},
                               {"info", Value::object({{"title", "Sandlot's ledger"}, {"version", "1"}})},
                               {"paths", paths}});
  reply.headers = {{"axorum-idempotency-window-ticks", "3155760000"},
                   {"axorum-idempotency-window-seconds", "3155760000"},
                   {"axorum-idempotency-capacity", "999999999"},
                   {"axorum-submit-timeout-ms", "5000"}};
  return reply;
}

}  // namespace

Value require_intent(const Context& context) {
  const std::string_view id = context.args["transaction"].text();
  Value intent = find_by(context.tx.world(), intents(), "transaction", id);
  if (may_see(context, intent)) return intent;
  if (id.starts_with("txn_") && !is_type_id("txn", id) && intent.is_null()) {
    throw failure(400, "invalid_transaction_id", "a transaction id is txn_ and 26 digits of base 32");
  }
  throw failure(404, "unknown_transaction", "there is no such transaction");
}

Endpoints agent_plane_endpoints() {
  return {
      {.name = "submitIntent",
       .route = "POST /api/v1/intents",
       .summary = "Submits an intent in Axorum's envelope: a purchase, or the fulfilment of duties.",
       .body = {text("agent").required(), text("attestation"), text("transaction").required(),
                object("action").required(), objects("entries"), texts("evidence"), text("justification"),
                text("policy").required(), integer("minted_at_ms"), texts("fulfills"), object("consume_usage"),
                object("meter_usage"), object("bill_usage")},
       .gaps = "Other actions and accounts are unsupported, and the outcome has no inline receipt.",
       .handle = submit_intent},
      {.name = "getActivePolicy",
       .route = "GET /api/v1/policies/active",
       .summary = "Gives the id of the policy in force.",
       .is_public = true,
       .handle = get_active_policy},
      {.name = "listCurrencies",
       .route = "GET /api/v1/currencies",
       .summary = "Lists the currencies, with the decimal places of each.",
       .handle = list_currencies},
      {.name = "getTransaction",
       .route = "GET /api/v1/transactions/{transaction}",
       .summary = "Tells what became of one of your transactions, without sending it again.",
       .handle = get_transaction},
      {.name = "listObligations",
       .route = "GET /api/v1/obligations",
       .summary = "Lists your open duties. A deadline is in Unix seconds.",
       .query = {text("actor"), text("agent").about("Only for operators")},
       .handle = list_obligations},
      {.name = "getBalance",
       .route = "GET /api/v1/accounts/{account}/balance",
       .summary =
           "Gives an account's debits less its credits, in minor units. It takes an id, or a name such as spend/USD.",
       .handle = get_balance},
      {.name = "getDescription",
       .route = "GET /api/openapi.json",
       .summary = "Describes this API.",
       .is_public = true,
       .is_auxiliary = true,
       .handle = get_description}};
}

}  // namespace sandlot::ledger
