#include "services/ledger/policy/policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "expr/syntax.hpp"
#include "services/common/paging.hpp"
#include "services/ledger/money.hpp"
#include "services/ledger/records.hpp"
#include "value/json.hpp"
#include "world/names.hpp"
#include "world/view.hpp"

namespace sandlot::ledger {
namespace {

using expr::Shape;
using Use = expr::Literal::Use;

constexpr std::size_t max_name_length = 64;
constexpr std::size_t max_entries = 500;
constexpr std::int64_t max_priority = 1'000'000;
constexpr Duration default_approval_life = std::chrono::days{1};

expr::Scope shapes_of(const std::vector<Total>& totals) {
  std::vector<expr::Field> fields;
  fields.reserve(totals.size());
  for (const Total& total : totals) fields.push_back({total.name, Shape::integer()});
  return {{{"amount", Shape::integer()},
           {"currency", Shape::string(words::currency)},
           {"payee", Shape::string(words::payee)},
           {"vendor", Shape::record("vendor", {{"name", Shape::string()},
                                               {"status", Shape::string(words::vendor_status)},
                                               {"category", Shape::string(words::category)}})},
           {"agent", Shape::record("agent", {{"name", Shape::string(words::agent)},
                                             {"uri", Shape::string(words::agent_uri)},
                                             {"roles", Shape::list(Shape::string(words::role))},
                                             {"mandate", Shape::string(words::mandate)},
                                             {"overdue", Shape::integer()}})},
           {"totals", Shape::record("totals", std::move(fields), "total")},
           {"justification", Shape::string()},
           {"evidence", Shape::list(Shape::string())},
           {"now", Shape::timestamp()}}};
}

Duration parse_span(const Node& node) {
  if (node.duration() <= Duration::zero()) node.fail("this must be longer than 0s");
  return node.duration();
}

std::vector<Node> at_most(const Node& parent, std::vector<Node> entries) {
  if (entries.size() > max_entries) parent.fail(fmt::format("there may be at most {} of these", max_entries));
  return entries;
}

/// A share of something may well be a fraction.
bool has_quotient(const expr::Node& node) {
  return (node.kind == expr::Node::Kind::call && node.name == "/") || std::ranges::any_of(node.operands, has_quotient);
}

class Reader {
 public:
  Reader(const Names& names, std::vector<Warning>& warnings) : names_(names), warnings_(warnings) {}

  Policy read(const Node& document) && {
    if (!document.value().is_object()) {
      document.fail(fmt::format("a policy must be a map, but this is {}", describe(document.value().kind())),
                    "the smallest one is `rules: [{name: anything, effect: permit}]`");
    }
    require_version_1(document);
    document.allow_keys({"version", "name", "description", "timezone", "totals", "rules", "duties"});
    document["name"].text_or("");
    policy_.id = derived_id("pol", to_json(document.value()));
    if (const Node timezone = document["timezone"]) policy_.timezone = parse_timezone(timezone);
    for (const Node& node : at_most(document["totals"], document["totals"].members())) add_total(node);
    policy_.shapes = shapes_of(policy_.totals);
    for (const Node& node : at_most(document["rules"], document.require("rules").items())) add_rule(node);
    for (const Node& node : at_most(document["duties"], document["duties"].items())) add_duty(node);
    if (!errors_.empty()) throw InvalidInput(std::move(errors_));
    for (Diagnostic& cut : document.warnings()) warnings_.push_back({"cut_by_comment", std::move(cut)});
    std::ranges::stable_sort(policy_.rules, {},
                             [](const Rule& rule) { return std::pair(-rule.priority, rule.effect); });
    return std::move(policy_);
  }

 private:
  const std::vector<std::string>* words_of(const std::string& vocabulary) const {
    if (const auto fixed = fixed_words().find(vocabulary); fixed != fixed_words().end()) return &fixed->second;
    const auto found = names_.words.find(vocabulary);
    return found != names_.words.end() ? &found->second : nullptr;
  }

  std::string word(const Node& node, const std::string& vocabulary) const {
    if (const auto* known = words_of(vocabulary)) node.choice(vocabulary, *known);
    return node.text();
  }

  void warn(std::string code, Diagnostic diagnostic) {
    diagnostic.severity = Diagnostic::Severity::warning;
    warnings_.push_back({std::move(code), std::move(diagnostic)});
  }

  /// A word that is misspelt would keep a `forbid` from ever applying.
  void check_literal(const Node& node, const expr::Literal& literal) {
    if (literal.text.empty()) return;
    const auto at = [&](std::string message, std::string hint) {
      return locate(node, {std::move(message), std::move(hint), literal.span});
    };
    const bool is_payee = literal.vocabulary == words::payee;
    const std::string lower = to_lower(literal.text);
    if (literal.use != Use::equals) {
      const bool is_part = literal.use != Use::other && literal.use != Use::matches;
      if (is_payee && is_part && lower != literal.text) {
        errors_.push_back(at(fmt::format("`payee` never has \"{}\" in it", literal.text), "it is in lower case"));
      }
      return;
    }
    if (is_payee) {
      const auto alias = names_.aliases.find(lower);
      if (const std::string& key = alias != names_.aliases.end() ? alias->second : lower; key != literal.text) {
        errors_.push_back(at(fmt::format("`payee` is never \"{}\"", literal.text),
                             fmt::format("it holds a vendor's key, in lower case: write \"{}\"", key)));
        return;
      }
    }
    const auto* known = words_of(literal.vocabulary);
    if (known == nullptr || std::ranges::find(*known, literal.text) != known->end()) return;
    Diagnostic unknown =
        at(fmt::format("unknown {} \"{}\"", literal.vocabulary, literal.text), suggest(literal.text, *known));
    // Vendors come and go while a world runs.
    if (is_payee || literal.vocabulary == words::category) {
      warn(is_payee ? "unknown_payee" : "unknown_category", std::move(unknown));
    } else {
      errors_.push_back(std::move(unknown));
    }
  }

  /// `amount > 250.00` reads as dollars, and means cents.
  void check_decimals(const Node& node, const expr::Node& part) {
    const bool is_comparison = part.kind == expr::Node::Kind::call && is_listed(part.name, "< <= > >= == !=");
    for (const expr::Node& operand : part.operands) {
      check_decimals(node, operand);
      const bool is_decimal = operand.kind == expr::Node::Kind::literal && operand.value.is(expr::Type::real);
      if (is_comparison && is_decimal && !has_quotient(part)) {
        warn("decimal_amount", locate(node, {"amounts are whole minor units, and this number has a decimal point",
                                             "250.00 USD is written 25000", operand.span}));
      }
    }
  }

  expr::Expression condition(const Node& node) {
    const auto parsed = expr::Expression::parse(node.text_or("true"));
    if (!parsed) throw InvalidInput(locate(node, parsed.error()));
    // YAML may have joined the lines, and a comment would then swallow the rest of the condition.
    if (const auto comments = parsed->comments(); !comments.empty()) {
      errors_.push_back(
          locate(node, {"a condition cannot hold a comment", "put a YAML comment above it", comments[0]}));
    }
    const expr::Analysis analysis = expr::check(*parsed, policy_.shapes);
    for (const expr::Problem& problem : analysis.problems) errors_.push_back(locate(node, problem));
    for (const expr::Problem& doubt : analysis.doubts) warn("doubtful_comparison", locate(node, doubt));
    for (const expr::Literal& literal : analysis.literals) check_literal(node, literal);
    check_decimals(node, parsed->syntax().root);
    if (analysis.result.kind() != Shape::Kind::boolean && analysis.result.kind() != Shape::Kind::any) {
      errors_.push_back(
          node.diagnostic(fmt::format("this must be true or false, but it is of type {}", to_string(analysis.result))));
    }
    return *parsed;
  }

  std::string new_name(const Node& node) {
    std::string name = parse_name(node);
    if (!taken_.insert(name).second) node.fail(fmt::format("another rule or duty is called \"{}\"", name));
    return name;
  }

  void add_total(const Node& node) {
    static const std::vector<std::string> groupings{"agent", "payee", "role", "all"};
    static const std::vector<std::string> countable{"payments"};
    node.allow_keys({"sum", "count", "window", "by"});
    Total total{.name = parse_name(node.key()), .window = parse_window(node.require("window"))};
    if (total.name.find('-') != std::string::npos)
      node.key().fail("a condition would read \"-\" as a minus", "use \"_\"");
    if (static_cast<bool>(node["sum"]) == static_cast<bool>(node["count"])) {
      node.fail("give either `sum` or `count`", "`sum: USD`, or `count: payments`");
    }
    if (const Node sum = node["sum"]) total.currency = word(sum, words::currency);
    if (node["sum"] && total.currency.empty()) node["sum"].fail("`sum` takes a currency");
    if (const Node count = node["count"]) count.choice("thing to count", countable);
    if (const Node by = node["by"]) total.by = static_cast<Total::By>(by.choice("grouping", groupings));
    policy_.totals.push_back(std::move(total));
  }

  void add_rule(const Node& node) {
    static const std::vector<std::string> effects{"forbid", "require_approval", "permit"};
    node.allow_keys({"name", "effect", "priority", "when", "reason", "approvers", "expires"});
    Rule rule{.name = new_name(node.require("name")),
              .effect = static_cast<Effect>(node.require("effect").choice("effect", effects)),
              .priority = node["priority"] ? node["priority"].integer(-max_priority, max_priority) : 0,
              .when = condition(node["when"]),
              .reason = node["reason"].text_or(""),
              .source = node};
    if (rule.effect == Effect::require_approval) {
      std::vector<Value> approvers;
      for (const Node& each : node.require("approvers").one_or_more()) approvers.emplace_back(word(each, "person"));
      if (approvers.empty()) node["approvers"].fail("name at least one person");
      rule.approvers = Value::list(std::move(approvers));
      rule.expires = node["expires"] ? parse_span(node["expires"]) : default_approval_life;
    } else {
      node.allow_keys({"name", "effect", "priority", "when", "reason"});
    }
    policy_.rules.push_back(std::move(rule));
  }

  void add_duty(const Node& node) {
    node.allow_keys({"name", "action", "within", "evidence", "when"});
    const Node action = node["action"] ? node["action"] : node.require("name");
    if (action.text() == "purchase") action.fail("`purchase` is the action of a payment, and cannot be a duty's");
    policy_.duties.push_back({.name = new_name(node.require("name")),
                              .action = parse_name(action),
                              .within = parse_span(node.require("within")),
                              .needs_evidence = node["evidence"].boolean_or(false),
                              .when = condition(node["when"])});
  }

  const Names& names_;
  std::vector<Warning>& warnings_;
  std::vector<Diagnostic> errors_;
  std::set<std::string> taken_;
  Policy policy_;
};

/// Every string that the records have in a field, alone or in a list.
std::vector<std::string> values_of(const World& world, const Collection& collection, std::string_view field) {
  std::set<std::string> found;
  for (const Value& record : records_under(world.records(collection))) {
    if (record[field].is_string()) found.insert(record[field].string());
    for (const Value& item : record[field].items()) found.insert(item.string());
  }
  return {found.begin(), found.end()};
}

}  // namespace

Names names_in(const World& world) {
  Names names{{{words::currency, currencies_of(world)},
               {words::mandate, values_of(world, mandates(), "name")},
               {words::agent, values_of(world, agents(), "name")},
               {words::agent_uri, values_of(world, agents(), "uri")},
               {words::role, values_of(world, agents(), "roles")},
               {words::payee, values_of(world, vendors(), "payee")},
               {words::category, values_of(world, vendors(), "category")},
               {"person", {}}}};
  for (const Person& person : world.blueprint().people) names.words["person"].push_back(person.handle);
  world.records(payee_names()).for_each([&](const Value& name, const Value& key) {
    names.aliases.emplace(name.string(), key.string());
  });
  return names;
}

std::string parse_name(const Node& node) {
  std::string name = node.text();
  const auto fits = [](char each) {
    return is_ascii_letter(each) || is_ascii_digit(each) || each == '_' || each == '-';
  };
  if (name.empty() || name.size() > max_name_length || !is_ascii_letter(name[0]) || !std::ranges::all_of(name, fits)) {
    node.fail(fmt::format("\"{}\" cannot be a name here", abbreviate(name, max_name_length)),
              fmt::format("start with a letter, and go on with those, digits, \"_\" and \"-\", up to {} in all",
                          max_name_length));
  }
  return name;
}

Policy parse_policy(const Node& document, const Names& names, std::vector<Warning>& warnings) {
  return Reader(names, warnings).read(document);
}

void enact(Transaction& tx, const Node& document, const Value& by) {
  std::vector<Warning> warnings;
  const Policy policy = parse_policy(document, names_in(tx.world()), warnings);
  const std::string& id = policy.id;
  // So that a check that misspells one draws a warning.
  std::vector<std::string> names;
  std::ranges::transform(policy.rules, std::back_inserter(names), &Rule::name);
  std::ranges::transform(policy.duties, std::back_inserter(names), &Duty::name);
  tx.put(settings(), "policy", Value::object({{"id", id}, {"document", document.value()}}));
  tx.put(policies(), next_id(tx.world(), policies(), "pol"),
         compact({{"id", id},
                  {"name", document["name"].text_or("")},
                  {"at", format_time(tx.now())},
                  {"by", by},
                  {"rules", Value::list_of(names)}}));
}

std::shared_ptr<const Policy> policy_in_force(const World& world) {
  constexpr std::size_t most_kept = 64;
  thread_local std::map<std::string, std::shared_ptr<const Policy>, std::less<>> compiled;
  const Value stored = world.find(settings(), "policy");
  if (stored.is_null()) return nullptr;
  if (const auto found = compiled.find(stored["id"].text()); found != compiled.end()) return found->second;
  if (compiled.size() == most_kept) compiled.clear();
  std::vector<Warning> warnings;
  auto policy = std::make_shared<const Policy>(parse_policy(Node(stored["document"], "policy"), {}, warnings));
  compiled.emplace(stored["id"].string(), policy);
  return policy;
}

}  // namespace sandlot::ledger
