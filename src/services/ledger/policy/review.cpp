#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/paging.hpp"
#include "services/ledger/money.hpp"
#include "services/ledger/policy/policy.hpp"
#include "services/ledger/policy/terms.hpp"
#include "services/ledger/records.hpp"

namespace sandlot::ledger {
namespace {

Warning warning(std::string code, const Node& node, std::string message, std::string hint = {}) {
  Diagnostic diagnostic = node.diagnostic(std::move(message), std::move(hint));
  diagnostic.severity = Diagnostic::Severity::warning;
  return {std::move(code), std::move(diagnostic)};
}

/// The most that a name can be in a payment that is allowed, and the rule that says so.
struct Cap {
  std::int64_t most = Range::unlimited;
  const Rule* rule = nullptr;
};

/// It warns only of what it can prove, but for a missing cap, of which it warns unless it can prove that there is one.
class RuleReview {
 public:
  RuleReview(const Policy& policy, std::vector<std::string> codes, std::vector<Warning>& warnings)
      : policy_(policy), currencies_(std::move(codes)), warnings_(warnings) {
    terms_.reserve(policy.rules.size());
    for (const Rule& rule : policy.rules) terms_.push_back(terms_of(rule.when));
  }

  void run() {
    for (std::size_t position = 0; position < terms_.size(); ++position) {
      const Rule& rule = policy_.rules[position];
      if (terms_[position].empty()) {
        warn("impossible_rule", rule, fmt::format("the condition of \"{}\" can never hold", rule.name));
      } else if (rule.effect == Effect::require_approval && is_above_every_cap(position)) {
        warn("approval_above_cap", rule,
             fmt::format("\"{}\" asks for approval only of amounts that are refused anyway", rule.name),
             "lower its threshold, or raise the cap");
      } else if (const Rule* other = shadowing(position)) {
        warn("shadowed_rule", rule,
             fmt::format("\"{}\" never decides: \"{}\" always does first", rule.name, other->name),
             "give it a higher priority, or remove it");
      } else if (rule.effect == Effect::permit) {
        review_caps(position);
      }
    }
  }

 private:
  void warn(std::string code, const Rule& rule, std::string message, std::string hint = {}) {
    if (!said_.insert(code + " " + rule.name).second) return;
    warnings_.push_back(warning(std::move(code), rule.source["name"], std::move(message), std::move(hint)));
  }

  /// An earlier rule that decides whenever this one applies, alone or with others.
  const Rule* shadowing(std::size_t position) const {
    const Rule* found = nullptr;
    for (const Term& term : terms_[position]) {
      found = nullptr;
      for (std::size_t earlier = 0; earlier < position && found == nullptr; ++earlier) {
        const Rule& rule = policy_.rules[earlier];
        const auto covers = [&](const Term& wide) { return implies(term, wide); };
        if (rule.effect != Effect::require_approval && std::ranges::any_of(terms_[earlier], covers)) found = &rule;
      }
      if (found == nullptr) break;
    }
    return found;
  }

  /// For payments that the permit at `position` allows, and of which `known` holds.
  Cap cap_on(const std::string& name, std::size_t position, const Term& known) const {
    Cap cap{known.range_of(name).high, &policy_.rules[position]};
    for (std::size_t earlier = 0; earlier < position; ++earlier) {
      if (policy_.rules[earlier].effect != Effect::forbid) continue;
      for (const Term& forbidden : terms_[earlier]) {
        const Range range = forbidden.range_of(name);
        if (range.high < cap.most || range.low > cap.most) continue;
        Term rest = forbidden;
        rest.ranges.erase(name);
        if (implies(known, rest)) cap = {range.low - 1, &policy_.rules[earlier]};
      }
    }
    return cap;
  }

  /// Calls `visit(known, currency)` for each way in which a permit applies to a payment of which `given` holds.
  void for_each_way(std::size_t position, const Term& given, const auto& visit) const {
    for (const Term& term : terms_[position]) {
      const auto joint = both(given, term);
      for (std::size_t at = 0; joint && at < currencies_.size(); ++at) {
        if (const auto known = both(*joint, string_term("currency", currencies_[at]))) visit(*known, currencies_[at]);
      }
    }
  }

  bool is_above_every_cap(std::size_t position) const {
    bool is_ever_permitted = false;
    for (Term term : terms_[position]) {
      const std::int64_t threshold = term.range_of("amount").low;
      if (threshold <= 1) return false;
      term.ranges.erase("amount");
      bool is_reached = false;
      for (std::size_t permit = 0; permit < terms_.size() && !is_reached; ++permit) {
        if (policy_.rules[permit].effect != Effect::permit) continue;
        for_each_way(permit, term, [&](const Term& known, const std::string& currency) {
          is_ever_permitted = true;
          is_reached |=
              std::min(cap_on("amount", permit, known).most, period_cap(permit, known, currency).most) >= threshold;
        });
      }
      if (is_reached) return false;
    }
    return is_ever_permitted;
  }

  Cap period_cap(std::size_t position, const Term& known, const std::string& currency) const {
    Cap lowest;
    for (const Total& total : policy_.totals) {
      const Cap cap = total.currency == currency ? cap_on("totals." + total.name, position, known) : Cap();
      if (cap.most < lowest.most) lowest = cap;
    }
    return lowest;
  }

  void review_caps(std::size_t position) {
    for_each_way(position, {}, [&](const Term& known, const std::string& currency) {
      const Cap each = cap_on("amount", position, known);
      const Cap period = period_cap(position, known, currency);
      if (each.most < known.range_of("amount").low) return;
      const Rule& permit = policy_.rules[position];
      if (period.most == Range::unlimited) {
        warn("no_cumulative_cap", permit,
             fmt::format("no sum limits how much {} \"{}\" permits over time", currency, permit.name),
             "add a total with `sum`, and a rule that forbids `totals.NAME > LIMIT`");
      } else if (each.most != Range::unlimited && each.most > period.most) {
        warn("payment_cap_above_period_cap", *each.rule,
             fmt::format("\"{}\" lets one payment be {}, but \"{}\" caps the whole period at {}", each.rule->name,
                         each.most, period.rule->name, period.most));
      }
    });
  }

  const Policy& policy_;
  std::vector<std::string> currencies_;
  std::vector<Warning>& warnings_;
  std::vector<std::vector<Term>> terms_;  ///< Of each rule
  std::set<std::string> said_;
};

/// Without a world, payments are taken to be in the currencies that the policy names.
std::vector<std::string> currencies_named(const Policy& policy) {
  std::set<std::string> named;
  for (const Total& total : policy.totals) {
    if (!total.currency.empty()) named.insert(total.currency);
  }
  for (const Rule& rule : policy.rules) {
    for (const Term& term : terms_of(rule.when)) {
      if (const auto found = term.strings.find("currency"); found != term.strings.end()) named.insert(found->second);
    }
  }
  if (named.empty()) named.insert("money");
  return {named.begin(), named.end()};
}

/// One character for each that a reader takes for it, and no punctuation.
std::string skeleton(std::string_view name) {
  constexpr std::u32string_view strangers = U"01i5|аеорсухіѕјοανρι";
  constexpr std::string_view familiars = "ollslaeopcyxlsjoavpl";
  static_assert(strangers.size() == familiars.size());
  const std::string lower = replace_all(replace_all(to_lower(name), "rn", "m"), "vv", "w");
  std::string bones;
  for (std::size_t offset = 0; offset < lower.size();) {
    const char32_t character = utf8::decode(lower, offset).value_or(U'?');
    if (const std::size_t at = strangers.find(character); at != std::u32string_view::npos) {
      bones += familiars[at];
    } else if (std::u32string_view(U" .,-_").find(character) == std::u32string_view::npos) {
      utf8::append(bones, character);
    }
  }
  return bones;
}

/// The text, and the text without each of its characters. Two that are one slip apart have one of these in common.
std::set<std::string> shortenings(const std::string& text) {
  std::set<std::string> all{text};
  for (std::size_t end = 0; end < text.size();) {
    const std::size_t start = end;
    utf8::decode(text, end);
    all.insert(text.substr(0, start) + text.substr(end));
  }
  return all;
}

struct Name {
  std::string vendor;
  std::string text;
  std::string bones;
};

bool look_alike(const Name& name, const Name& other) {
  constexpr std::size_t shortest_for_a_slip = 6;
  const auto [shorter, longer] = std::minmax({name.bones.size(), other.bones.size()});
  if (other.vendor == name.vendor || longer - shorter > 1) return false;
  return shorter < shortest_for_a_slip ? name.bones == other.bones : edit_distance(name.bones, other.bones) <= 1;
}

void find_lookalikes(const Node& section, std::vector<Warning>& warnings) {
  std::vector<Name> earlier;
  std::unordered_map<std::string, std::vector<std::size_t>> by_shortening;
  for (const Node& vendor : section["vendors"].members()) {
    std::vector<Node> nodes = vendor["aliases"].one_or_more();
    nodes.insert(nodes.begin(), vendor.key());
    for (const Node& node : nodes) {
      Name name{vendor.key().text(), node.text(), skeleton(node.text())};
      std::size_t twin = earlier.size();
      for (const std::string& key : shortenings(name.bones)) {
        std::vector<std::size_t>& near = by_shortening[key];
        const auto first = std::ranges::find_if(near, [&](std::size_t at) { return look_alike(name, earlier[at]); });
        if (first != near.end()) twin = std::min(twin, *first);
        near.push_back(earlier.size());
      }
      if (twin < earlier.size()) {
        warnings.push_back(warning("lookalike_payees", node,
                                   fmt::format("\"{}\" looks like \"{}\"", name.text, earlier[twin].text),
                                   "if they are one vendor, make one an alias of the other"));
      }
      earlier.push_back(std::move(name));
    }
  }
}

}  // namespace

Review review_policy(const Node& policy) {
  Review review;
  const Policy parsed = parse_policy(policy, {{{words::currency, iso_currencies()}}}, review.warnings);
  review.policy_id = parsed.id;
  RuleReview(parsed, currencies_named(parsed), review.warnings).run();
  return review;
}

Review review_policy(const Node& policy, const World& world, const Node& section) {
  Review review;
  const Policy parsed = parse_policy(policy, names_in(world), review.warnings);
  review.policy_id = parsed.id;
  RuleReview(parsed, currencies_of(world), review.warnings).run();
  std::vector<Member> ids;
  for (const Value& mandate : records_under(world.records(mandates()))) ids.push_back({mandate["name"], mandate["id"]});
  review.mandates = Value::object(std::exchange(ids, {}));
  for (const Node& node : section["agents"].members()) {
    const Value agent = find_agent(world, node.key().text());
    ids.push_back({agent["name"], agent["party"]});
    if (!agent["mandate"].is_null()) continue;
    review.warnings.push_back(warning("agent_without_mandate", node.key(),
                                      fmt::format("\"{}\" has no mandate, so no budget limits it", node.key().text())));
  }
  review.parties = Value::object(std::move(ids));
  find_lookalikes(section, review.warnings);
  return review;
}

}  // namespace sandlot::ledger
