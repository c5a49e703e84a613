#include <fmt/core.h>

#include <stdexcept>

#include "base/text.hpp"
#include "catalog/build.hpp"
#include "connection.hpp"
#include "suites.hpp"
#include "value/json.hpp"
#include "world/pipeline.hpp"
#include "world/toolset.hpp"

namespace bench {
namespace {

using sandlot::Value;

constexpr std::size_t decisions = 50'000;
constexpr int rounds = 1001;
constexpr std::size_t events = 10'000;

/// Four totals, five rules, a vendor's limit and two mandates stand before each payment.
constexpr std::string_view world_pattern = R"({"world": {
  "max_bytes": 8000000000,
  "tick": "1ms",
  "people": {"morgan": {"email": "morgan@example.com"}},
  "events": [EVENTS],
  "services": {"ledger": {
    "mandates": {"company": {"limit": "900000000 USD"}, "team": {"limit": "800000000 USD", "parent": "company"}},
    "agents": {"buyer": {"roles": ["purchaser"], "mandate": "team"}},
    "rails": {"card": {"after": "2d"}},
    "vendors": {"api.example.com": {"limit": "700000000 USD", "per": "30d"}, "shop.example.com": {"rail": "card"}},
    "history": [{"agent": "buyer", "payee": "api.example.com", "amount": "1 USD", "ago": "1s", "every": "1s",
                 "times": HISTORY}],
    "policy": {
      "totals": {"today": {"sum": "USD", "window": "day"}, "month": {"sum": "USD", "window": "30d"},
                 "payee": {"sum": "USD", "window": "30d", "by": "payee"},
                 "role": {"count": "payments", "window": "30d", "by": "role"}},
      "rules": [{"name": "each", "effect": "forbid", "when": "amount > 50000"},
                {"name": "sums", "effect": "forbid", "when": "totals.today > 9000000000 || totals.month > 9000000000"},
                {"name": "counts", "effect": "forbid", "when": "totals.role > 5000000"},
                {"name": "large", "effect": "require_approval", "when": "totals.payee > 8000000000", "approvers": "morgan"},
                {"name": "listed", "effect": "permit", "when": "vendor.status == 'approved' && 'purchaser' in agent.roles"}],
      "duties": [{"name": "receipt", "within": "30d", "when": "amount > 10000"}]}}}}})";

/// Axorum's envelope, with the accounts of its default chart in USD.
constexpr std::string_view intent_pattern =
    R"({{"agent":"{0}","attestation":"{1}","transaction":"txn_01kdr1c2m0e{2:015}",
"entries":[{{"account":"acc_0jffxpndb9a2garx5fj166tc4c","side":"Debit","amount":{{"minor":{3},"currency":"USD"}}}},
{{"account":"acc_118q65km28a9zrw0dbexkpd43v","side":"Credit","amount":{{"minor":{3},"currency":"USD"}}}}],
"action":{{"action":"purchase","bindings":{{"amount":{{"Amount":{{"minor":{3},"currency":"USD"}}}},"payee":{{"Text":"api.example.com"}}}}}},
"evidence":[],"justification":"API credits","policy":"{4}","minted_at_ms":1767603600000}})";

std::string world_body(std::size_t history, std::string_view event_list = {}) {
  return sandlot::replace_all(sandlot::replace_all(world_pattern, "HISTORY", std::to_string(history)), "EVENTS",
                              event_list);
}

/// Every tenth is over the cap.
int cents_of(std::size_t number) { return number % 10 == 0 ? 60'000 : 100; }

bool is_posted(std::string_view reply) { return reply.find(R"("posted":true)") != std::string_view::npos; }

double rate_of(std::size_t posted, double seconds) {
  if (posted != decisions / 10 * 9) throw std::runtime_error("the ledger decided wrongly");
  return static_cast<double>(decisions) / seconds;
}

/// All that a call costs between its decoded request and its reply's text: it is authorized, judged, booked and
/// journaled.
double pipeline_rate() {
  using namespace sandlot;
  const Node document((*parse_json(world_body(1'000)))["world"], "world");
  World world = build_world(load_world(document, std::nullopt), 1, {}).ready;
  const Service& service = *world.blueprint().find_service("ledger");
  const auto call_of = [&](const std::string& name, Value args) {
    Call call{.service = &service,
              .operation = service.find_operation(name),
              .name = name,
              .args = std::move(args),
              .actor = service.token_actor(world, {.handle = "buyer"})};
    prepare_call(call);
    return call;
  };
  const Value policy = perform(world, call_of("getActivePolicy", Value::object())).reply.body["policy"];
  std::vector<Call> calls;
  calls.reserve(decisions);
  for (std::size_t number = 0; number < decisions; ++number) {
    const Value envelope =
        *parse_json(fmt::format(intent_pattern, "buyer", "", number, cents_of(number), policy.text()));
    calls.push_back(call_of("submitIntent", envelope.without("attestation").without("minted_at_ms")));
  }
  std::size_t posted = 0;
  const auto start = Clock::now();
  for (const Call& call : calls) {
    Outcome outcome = perform(world, call);
    posted += is_posted(outcome.text) ? 1U : 0U;
    world = std::move(outcome.world);
  }
  return rate_of(posted, seconds_since(start));
}

class Ledger {
 public:
  Ledger(const Value& server, std::size_t history, std::string_view event_list = {})
      : connection_(server["url"].text()),
        key_(server["token"].string()),
        root_(server["url"].string() + "/_sandlot/v1/worlds") {
    world_ = connection_.exchange(post_request(root_, key_, "application/json", world_body(history, event_list)));
    policy_ = connection_.exchange(get_request(url() + "/api/v1/policies/active", token()))["policy"].string();
  }

  std::string url() const { return world_["env"]["LEDGER_URL"].string(); }

  std::string intent(std::size_t number, int cents) const {
    return post_request(
        url() + "/api/v1/intents", token(), "application/json",
        fmt::format(intent_pattern, world_["env"]["LEDGER_AGENT"].text(), token(), number, cents, policy_));
  }

  double time_payment(int round) {
    const std::string request = intent(static_cast<std::size_t>(round), 100);
    const auto start = Clock::now();
    connection_.send(request);
    const std::string_view reply = connection_.receive();
    const double seconds = seconds_since(start);
    if (!is_posted(reply)) throw std::runtime_error("a payment was refused");
    return seconds;
  }

  Value control(std::string_view path, std::string_view body) {
    return connection_.exchange(
        post_request(fmt::format("{}/{}{}", root_, world_["id"].text(), path), key_, "application/json", body));
  }

 private:
  std::string_view token() const { return world_["env"]["LEDGER_TOKEN"].text(); }

  Connection connection_;
  std::string key_;
  std::string root_;
  Value world_;
  std::string policy_;
};

double http_rate(const Value& server) {
  const Ledger ledger(server, 1'000);
  std::vector<std::string> requests;
  requests.reserve(decisions);
  for (std::size_t number = 0; number < decisions; ++number)
    requests.push_back(ledger.intent(number, cents_of(number)));
  std::size_t posted = 0;
  const double seconds =
      send_all(ledger.url(), requests, [&](std::string_view reply) { posted += is_posted(reply) ? 1U : 0U; });
  return rate_of(posted, seconds);
}

/// Payments that settle two days later and whose receipts fall due, between changes of a vendor, a rail and a budget.
std::string year_of_events() {
  const std::vector<std::string> steps{
      R"("call":"ledger.pay","args":{"agent":"buyer","payee":"shop.example.com","amount":"150 USD"})",
      R"("call":"ledger.setVendor","args":{"vendor":"api.example.com","status":"suspended"})",
      R"("call":"ledger.pay","args":{"agent":"buyer","payee":"api.example.com","amount":"1 USD"})",
      R"("call":"ledger.setRail","args":{"rail":"card","outcome":"settle"})",
      R"("call":"ledger.setMandate","args":{"mandate":"team","limit":"700000000 USD"})"};
  std::vector<std::string> all;
  all.reserve(events);
  for (std::size_t number = 0; number < events; ++number) {
    all.push_back(fmt::format(R"({{"at":"{}m","as":"morgan",{}}})", 1 + (number * 52), steps[number % steps.size()]));
  }
  return sandlot::join(all, ",");
}

void measure_year(const Value& server, Scorecard& card) {
  const std::string list = year_of_events();
  const auto start = Clock::now();
  Ledger ledger(server, 1, list);
  Scorecard::note("Ledger: making a world with 10,000 events", 1000 * seconds_since(start), "ms");
  const auto new_year = Clock::now();
  ledger.control("/advance", R"({"by":"365d"})");
  const double seconds = seconds_since(new_year);
  const Value taken = ledger.control("/eval", R"js({"expr":"journal.filter(e, e.kind == 'step' && e.ok).size()"})js");
  if (taken["value"] != events) throw std::runtime_error("some events did not fire");
  card.under("Ledger: a year with 10,000 events", 1000 * seconds, 1000, "ms");
}

}  // namespace

void measure_ledger(const Setup& setup, Scorecard& card) {
  const auto server = setup.start_pinned({});
  card.at_least("Ledger decisions on one core, without HTTP",
                median({pipeline_rate(), pipeline_rate(), pipeline_rate()}), 20'000, "/s");
  Scorecard::note("The same over HTTP", http_rate(server->announcement()), "/s");
  measure_year(server->announcement(), card);
  Ledger many(server->announcement(), 1'000'000);
  Ledger few(server->announcement(), 1'000);
  card.compare(
      "Ledger decision at 1,000,000 / 1,000 payments", rounds, [&](int round) { return few.time_payment(round); },
      [&](int round) { return many.time_payment(round); });
}

}  // namespace bench
