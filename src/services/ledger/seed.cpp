#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/ledger/books.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/intents.hpp"

namespace sandlot::ledger {
namespace {

constexpr std::int64_t max_exponent = 18;
constexpr std::int64_t max_history = 1'000'000;
constexpr std::size_t max_uri_bytes = 200;
constexpr std::string_view uri_scheme = "agent://";

void add_currency(Transaction& tx, const Node& code, const Node& exponent) {
  const std::string text = code.text();
  const auto fits = [](char each) { return is_ascii_upper(each) || is_ascii_digit(each); };
  if (text.size() < 3 || text.size() > 12 || !std::ranges::all_of(text, fits)) {
    code.fail("a currency's code is 3 to 12 capitals and digits");
  }
  const auto standard = iso_exponent(text);
  if (!exponent && !standard) {
    code.fail(fmt::format("unknown currency \"{}\"", text), "for one of your own, give its decimal places: {USDC: 6}");
  }
  const std::int64_t places = exponent ? exponent.integer(0, max_exponent) : *standard;
  tx.put(currencies(), text, Value::object({{"currency", text}, {"exponent", places}}));
  open_accounts(tx, text);
}

void seed_currencies(Transaction& tx, const Node& node) {
  if (node.value().is_object()) {
    for (const Node& each : node.members()) add_currency(tx, each.key(), each);
  } else {
    for (const Node& code : node.one_or_more()) add_currency(tx, code, {});
  }
  if (tx.world().records(currencies()).empty()) add_currency(tx, Node("USD", "currencies"), {});
}

/// Each after its parent, in whatever order they are written.
void seed_mandates(Transaction& tx, const Node& all) {
  for (const Node& first : all.members()) {
    std::vector<Node> chain;
    for (Node node = first; node && tx.find(mandates(), node.key().text()).is_null();) {
      node.allow_keys({"limit", "revoked", "parent"});
      chain.push_back(node);
      if (chain.size() > all.value().size()) first["parent"].fail("these mandates are each other's parents");
      node = node["parent"] ? all[node["parent"].text()] : Node();
    }
    for (; !chain.empty(); chain.pop_back()) set_mandate(tx, chain.back().key(), chain.back());
  }
}

/// As Axorum's client demands it: a trust root, a path, and a TypeID.
bool is_agent_uri(std::string_view uri) {
  const auto is_plain = [](char each) { return each > ' ' && each <= '~' && each != '?' && each != '#'; };
  if (!uri.starts_with(uri_scheme) || uri.size() > max_uri_bytes || !std::ranges::all_of(uri, is_plain)) return false;
  const auto parts = split(uri.substr(uri_scheme.size()), '/');
  const std::string_view kind = parts.back().substr(0, parts.back().rfind('_'));
  return parts.size() >= 3 && std::ranges::none_of(parts, &std::string_view::empty) && is_type_id(kind, parts.back()) &&
         !kind.empty() && is_ascii_lower(kind[0]) &&
         kind.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

void add_agent(Transaction& tx, const Node& node) {
  node.allow_keys({"uri", "roles", "mandate", "may_refund"});
  const std::string name = parse_name(node.key());
  if (name == agent_handle || tx.world().blueprint().find_person(name) != nullptr) {
    node.key().fail(fmt::format("a token for \"{}\" would be ambiguous", name), "an agent needs a name of its own");
  }
  const std::string uri =
      node["uri"].text_or("agent://example.com/agent/" + derived_id(replace_all(to_lower(name), "-", "_"), name));
  if (!is_agent_uri(uri)) {
    node["uri"].fail("this is not an agent's URI",
                     "write one like agent://example.com/agent/buyer_01h455vb4pex5vsknk084sn02q");
  }
  if (const Value other = find_agent(tx.world(), uri); !other.is_null()) {
    node["uri"].fail(fmt::format("{} already has this URI", other["name"].text()));
  }
  std::vector<Value> roles;
  for (const Node& role : node["roles"].one_or_more()) roles.emplace_back(parse_name(role));
  const Node mandate = node["mandate"];
  tx.put(agents(), name,
         compact({{"name", name},
                  {"uri", uri},
                  {"party", derived_id("party", name)},
                  {"roles", Value::list(std::move(roles))},
                  {"mandate", mandate ? Value(require_key(tx.world(), mandates(), mandate, "mandate")) : Value()},
                  {"may_refund", node["may_refund"].boolean_or(false)},
                  {"overdue", 0}}));
  if (tx.find(settings(), "agent").is_null()) tx.put(settings(), "agent", name);
}

void seed_operators(Transaction& tx, const Node& node) {
  std::vector<std::string> people;
  for (const Person& person : tx.world().blueprint().people) people.push_back(person.handle);
  const auto add = [&](const std::string& handle) { tx.put(operators(), handle, Value::object({{"handle", handle}})); };
  if (!node) std::ranges::for_each(people, add);
  for (const Node& each : node.one_or_more()) add(people[each.choice("person", people)]);
}

void add_usage(Transaction& tx, const Node& node) {
  node.allow_keys({"agent", "currency"});
  const std::string name = parse_name(node.key());
  const std::string id = derived_id("usage", name);
  tx.put(usages(), id,
         Value::object({{"id", id},
                        {"name", name},
                        {"agent", require_key(tx.world(), agents(), node.require("agent"), "agent")},
                        {"currency", require_key(tx.world(), currencies(), node.require("currency"), "currency")},
                        {"consumed", 0},
                        {"metered", 0},
                        {"billed", 0}}));
}

Deal read_past_deal(const World& world, const Node& node) {
  node.allow_keys({"agent", "payee", "amount", "ago", "times", "every", "justification"});
  Deal deal{.agent = find_agent(world, require_key(world, agents(), node.require("agent"), "agent")),
            .payee = canonical_payee(world, node.require("payee").text()),
            .money = parse_written_money(world, node.require("amount")),
            .justification = node["justification"].text_or("")};
  if (find_vendor(world, deal.payee).is_null()) require_key(world, vendors(), node["payee"], "vendor");
  if (deal.money.minor == 0) node["amount"].fail("an amount must be above zero");
  return deal;
}

/// An entry's `ago` is that of its last payment.
void seed_history(Transaction& tx, const std::vector<Node>& entries) {
  std::vector<Deal> deals;
  std::vector<std::pair<Time, std::size_t>> moments;
  for (const Node& node : entries) {
    deals.push_back(read_past_deal(tx.world(), node));
    const std::int64_t times = node["times"] ? node["times"].integer(1, max_history) : 1;
    if (std::cmp_greater(moments.size(), max_history - times))
      node.fail(fmt::format("a history has at most {} payments", max_history));
    const Duration every = node["times"] || node["every"] ? node.require("every").duration() : Duration();
    if (node["every"]) node.require("times");
    if (node.require("ago").duration() <= Duration::zero()) node["ago"].fail("this must be longer than 0s");
    Time at = tx.now() - node["ago"].duration();
    for (std::int64_t done = 0; done < times; ++done, at -= every) {
      if (at <= Time()) node.fail("this goes back to before 1970");
      moments.emplace_back(at, deals.size() - 1);
    }
  }
  std::ranges::sort(moments);
  for (const auto& [at, position] : moments) {
    if (const auto objection = backdate(tx, deals[position], at)) {
      entries[position].fail("this payment cannot have been made", objection->explanation);
    }
  }
}

}  // namespace

void seed(Transaction& tx, const Node& section) {
  section.allow_keys(
      {"currencies", "operators", "mandates", "agents", "rails", "vendors", "usages", "history", "policy"});
  seed_currencies(tx, section["currencies"]);
  seed_operators(tx, section["operators"]);
  seed_mandates(tx, section["mandates"]);
  for (const Node& node : section["agents"].members()) add_agent(tx, node);
  for (const Node& node : section["rails"].members()) {
    node.allow_keys({"outcome", "after"});
    set_rail(tx, node.key(), node);
  }
  for (const Node& node : section["vendors"].members()) {
    if (const Value other = find_vendor(tx.world(), node.key().text()); !other.is_null()) {
      node.key().fail(fmt::format("\"{}\" already stands for {}", node.key().text(), other["payee"].text()));
    }
    node.allow_keys({"name", "aliases", "status", "category", "limit", "per", "rail"});
    set_vendor(tx, node.key(), node);
  }
  for (const Node& node : section["usages"].members()) add_usage(tx, node);
  seed_history(tx, section["history"].items());
  if (const Node policy = section["policy"]) enact(tx, policy, {});
}

}  // namespace sandlot::ledger
