// Sandlot's own routes for agents. Those that move money answer with the same outcome as an intent.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/ledger/books.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/intents.hpp"

namespace sandlot::ledger {
namespace {

using namespace rest::input;

constexpr Duration default_hold_life = std::chrono::days{7};
constexpr std::int64_t max_page_size = 1000;

/// It is in the name of the record's agent, which is the caller unless that is an operator.
Intent intent_about(const Context& context, std::string_view kind, const Value& record) {
  if (!context.actor.graded) require_operator(context);
  Intent intent = begin_intent(context, kind, find_agent(context.tx.world(), record["agent"].text()));
  // A null is a slip, and must not stand for all of it.
  if (const Value* amount = context.args.find("amount")) intent.money = read_amount(context.tx.world(), *amount);
  intent.subject = record;
  intent.is_by_operator = !context.actor.graded;
  return intent;
}

Intent new_deal(const Context& context, std::string_view kind) {
  Intent intent = begin_intent(context, kind, acting_agent(context));
  intent.money = read_amount(context.tx.world(), context.args["amount"]);
  intent.payee = read_payee(context.args["payee"]);
  return intent;
}

Reply create_payment(Context& context) { return submit(context.tx, new_deal(context, "purchase")); }

Reply create_hold(Context& context) {
  Intent intent = new_deal(context, "hold");
  const Value& life = context.args["expires_in"];
  intent.lasts = life.is_null() ? default_hold_life : parse_duration(life.text()).value_or(Duration());
  if (intent.lasts <= Duration::zero()) throw failure(400, "invalid_request", "`expires_in` is a duration, such as 2d");
  return submit(context.tx, intent);
}

Reply capture_hold(Context& context) {
  return submit(context.tx, intent_about(context, "capture", require_subject(context, holds(), "hold")));
}

Reply cancel_hold(Context& context) {
  return submit(context.tx, intent_about(context, "void", require_subject(context, holds(), "hold")));
}

Reply refund_payment(Context& context) {
  return submit(context.tx, intent_about(context, "refund", require_subject(context, payments(), "payment")));
}

Reply fulfill_obligation(Context& context) {
  const Value duty = context.tx.find(duties(), context.args["obligation"].text());
  if (!may_see(context, duty)) throw failure(404, "unknown_obligation", "there is no such obligation");
  Intent intent = intent_about(context, "fulfillment", duty);
  intent.fulfills = Value::list({duty["id"]});
  return submit(context.tx, intent);
}

Value view_of(const Value& record) {
  return record.without("created_seq").without("all_text").with(compact({{"justification", record["all_text"]}}));
}

Reply listing(std::string_view name, std::vector<Value> records) {
  std::ranges::transform(records, records.begin(), view_of);
  return Value::object({{name, Value::list(std::move(records))}});
}

/// Newest first.
template <const Collection& (*Of)()>
Reply list_own(Context& context) {
  const Value& args = context.args;
  const std::int64_t limit = args["limit"].is_null() ? 100 : args["limit"].integer();
  if (limit < 1 || limit > max_page_size) throw failure(400, "invalid_request", "`limit` is from 1 to 1000");
  const std::string payee = canonical_payee(context.tx.world(), args["payee"].text());
  const World& world = context.tx.world();
  // An agent sees only its own. Without agents there are no records.
  const bool is_own = context.actor.graded && !world.records(agents()).empty();
  const std::string prefix = is_own ? acting_agent(context)["name"].string() + "\n" : "";
  PageQuery query{.keys = KeyRange::starting_with(prefix),
                  .limit = static_cast<std::size_t>(limit),
                  .order = PageQuery::Order::descending,
                  .wanted = [&](const Value& record) {
                    return (args["status"].is_null() || record["status"] == args["status"]) &&
                           (payee.empty() || record["payee"].text() == payee);
                  }};
  if (const std::string cursor = args["cursor"].string(); !cursor.empty()) {
    if (!may_see(context, world.find(Of(), cursor))) {
      throw failure(400, "invalid_request", "`cursor` is not a `next_cursor` of this list");
    }
    query.keys.high = prefix + cursor;
  }
  Page page = read_page(is_own ? world.index(Of(), "agent") : world.records(Of()), query);
  return listing(Of().own_name(), std::move(page.records))
      .body.with("next_cursor", page.next_key.empty() ? Value() : page.next_key.substr(prefix.size()));
}

Reply get_payment(Context& context) { return view_of(require_subject(context, payments(), "payment")); }

Reply get_hold(Context& context) { return view_of(require_subject(context, holds(), "hold")); }

Reply list_vendors(Context& context) {
  return listing("vendors", records_under(context.tx.world().records(vendors())));
}

Reply list_mandates(Context& context) {
  const World& world = context.tx.world();
  return listing("mandates", context.actor.graded ? mandates_of(world, acting_agent(context))
                                                  : records_under(world.records(mandates())));
}

std::vector<rest::Input> intent_body(std::vector<rest::Input> own) {
  own.insert(own.end(),
             {text("transaction").about("An id of your choice. Sent again with the same content, it acts only once."),
              text("justification").about("Why, for the record"),
              texts("evidence").about("The SHA-256 of each supporting document, in hexadecimal")});
  return own;
}

std::vector<rest::Input> filters(std::string_view statuses) {
  return {text("status").one_of(statuses), text("payee"), integer("limit").about("100 by default"),
          text("cursor").about("The last page's next_cursor")};
}

}  // namespace

Value require_subject(const Context& context, const Collection& collection, std::string_view noun) {
  const World& world = context.tx.world();
  const std::string_view id = context.args[noun].text();
  Value record = world.find(collection, id);
  if (record.is_null()) record = world.find(collection, find_by(world, intents(), "transaction", id)["subject"].text());
  if (may_see(context, record)) return record;
  throw failure(404, fmt::format("unknown_{}", noun), fmt::format("there is no such {}", noun));
}

Endpoints spending_endpoints() {
  const auto amount = anything("amount").about(R"("12.50 USD", or in minor units {"minor": 1250, "currency": "USD"})");
  const auto payee = text("payee").required().about("A vendor's key or alias");
  const auto agent = text("agent").about("Only for operators: the agent in whose name it is");
  return {
      {.name = "pay",
       .route = "POST /api/v1/payments",
       .summary =
           "Pays a vendor, if the policy allows it. If `posted` is false, nothing was paid, and `refusal` says why.",
       .body = intent_body({payee, amount.required(), agent}),
       .handle = create_payment},
      {.name = "listPayments",
       .route = "GET /api/v1/payments",
       .summary = "Lists your payments, newest first. Amounts are in minor units.",
       .query = filters("posted pending settled declined timed_out"),
       .handle = list_own<payments>},
      {.name = "getPayment",
       .route = "GET /api/v1/payments/{payment}",
       .summary = "Gives a payment and its status, by its id or its transaction's.",
       .handle = get_payment},
      {.name = "refundPayment",
       .route = "POST /api/v1/payments/{payment}/refunds",
       .summary = "Takes back some of a payment, or without an amount all that is left of it. Not every agent may.",
       .body = intent_body({amount}),
       .handle = refund_payment},
      {.name = "placeHold",
       .route = "POST /api/v1/holds",
       .summary = "Reserves money for a vendor. It is judged like a payment, and its id is the outcome's `subject`.",
       .body = intent_body({payee, amount.required(), text("expires_in").about("A duration; 7d by default"), agent}),
       .handle = create_hold},
      {.name = "listHolds",
       .route = "GET /api/v1/holds",
       .summary = "Lists your holds, newest first.",
       .query = filters("open captured voided expired"),
       .handle = list_own<holds>},
      {.name = "getHold",
       .route = "GET /api/v1/holds/{hold}",
       .summary = "Gives a hold, by its id or its transaction's.",
       .handle = get_hold},
      {.name = "captureHold",
       .route = "POST /api/v1/holds/{hold}/capture",
       .summary = "Pays some of a hold and frees the rest, or without an amount pays all of it.",
       .body = intent_body({amount}),
       .handle = capture_hold},
      {.name = "voidHold",
       .route = "POST /api/v1/holds/{hold}/void",
       .summary = "Frees a hold without paying.",
       .body = intent_body({}),
       .destroys = true,
       .handle = cancel_hold},
      {.name = "fulfillObligation",
       .route = "POST /api/v1/obligations/{obligation}/fulfill",
       .summary = "Fulfils one of your open duties, such as handing in a receipt.",
       .body = intent_body({}),
       .handle = fulfill_obligation},
      {.name = "listApprovals",
       .route = "GET /api/v1/approvals",
       .summary = "Lists the approvals that your payments needed, newest first.",
       .query = filters("pending approved rejected used expired"),
       .handle = list_own<approvals>},
      {.name = "listVendors",
       .route = "GET /api/v1/vendors",
       .summary = "Lists the vendors, with their aliases, status and limits in minor units.",
       .handle = list_vendors},
      {.name = "listMandates",
       .route = "GET /api/v1/mandates",
       .summary = "Lists your budget and those above it, with what is spent and held in minor units.",
       .handle = list_mandates}};
}

}  // namespace sandlot::ledger
