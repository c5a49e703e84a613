#include "services/ledger/policy/decide.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "expr/evaluator.hpp"
#include "services/ledger/policy/terms.hpp"
#include "services/ledger/records.hpp"

namespace sandlot::ledger {
namespace {

using Kind = expr::Node::Kind;

constexpr std::string_view total_prefix = "totals.";

/// For one agent or one payee.
std::int64_t total_for(const World& world, const Total& total, Series series, std::string_view name, Time start) {
  if (!total.currency.empty()) return tally_since(world, series, name, total.currency, start).sum;
  std::int64_t count = 0;
  world.records(currencies()).for_each([&](const Value& code, const Value&) {
    count += tally_since(world, series, name, code.text(), start).count;
  });
  return count;
}

/// What a total stood at before this deal. Of several roles, the fullest counts.
std::int64_t total_before(const World& world, const Total& total, const Deal& deal, Time start) {
  if (total.by == Total::By::payee) return total_for(world, total, Series::payee, deal.payee, start);
  std::int64_t most = total_for(world, total, Series::agent, deal.agent["name"].text(), start);
  const auto widen = [&](const Value& role) {
    std::int64_t sum = 0;
    world.records(agents()).for_each([&](const Value& name, const Value& agent) {
      if (role.is_null() || agent["roles"].contains(role))
        sum += total_for(world, total, Series::agent, name.text(), start);
    });
    most = std::max(most, sum);
  };
  if (total.by == Total::By::all) widen({});
  if (total.by == Total::By::role) std::ranges::for_each(deal.agent["roles"].items(), widen);
  return most;
}

/// One deal before one policy.
class Hearing {
 public:
  Hearing(const World& world, const Policy& policy, const Deal& deal) : world_(world), policy_(policy), deal_(deal) {
    const Time now = world.now();
    std::vector<Member> totals;
    totals.reserve(policy.totals.size());
    for (const Total& total : policy.totals) {
      const std::int64_t before = total_before(world, total, deal, start_of(total.window, now, policy.timezone));
      totals.push_back({total.name, before + share_of(total)});
    }
    totals_ = Value::object(std::move(totals));
    scope_.variables.reserve(policy.shapes.variables.size());
    for (const expr::Variable& variable : policy.shapes.variables) {
      scope_.variables.push_back({variable.name, variable.shape, [this, &variable] { return fact(variable.name); }});
    }
  }
  Hearing(const Hearing&) = delete;
  Hearing& operator=(const Hearing&) = delete;
  ~Hearing() = default;

  /// Every condition is evaluated, so that an error in any refuses the deal.
  Decision decide() && {
    const Rule* deciding = nullptr;
    for (const Rule& rule : policy_.rules) {
      if (!holds(rule.name, rule.when)) continue;
      decision_.applied.emplace_back(rule.name);
      if (deciding != nullptr) continue;
      if (rule.effect == Effect::require_approval) {
        decision_.approvals.push_back(&rule);
      } else {
        deciding = &rule;
      }
    }
    if (decision_.objection) return std::move(decision_);
    if (deciding != nullptr && deciding->effect == Effect::permit) {
      decision_.permit = deciding;
      for (const Duty& duty : policy_.duties) {
        if (holds(duty.name, duty.when)) decision_.duties.push_back(&duty);
      }
    } else {
      decision_.objection = deciding != nullptr ? forbidden_by(*deciding) : denied_by_default();
    }
    return std::move(decision_);
  }

 private:
  std::int64_t share_of(const Total& total) const {
    if (deal_.is_counted) return 0;
    if (total.currency.empty()) return 1;
    return total.currency == deal_.money.currency ? deal_.money.minor : 0;
  }

  Value fact(std::string_view name) const {
    if (name == "amount") return deal_.money.minor;
    if (name == "totals") return totals_;
    if (name == "agent") return deal_.agent;
    if (name == "currency") return deal_.money.currency;
    if (name == "payee") return deal_.payee;
    if (name == "justification") return deal_.justification;
    if (name == "evidence") return deal_.evidence.is_null() ? Value::list() : deal_.evidence;
    if (name == "now") return format_time(world_.now());
    if (!deal_.vendor.is_null()) return deal_.vendor;
    return Value::object({{"name", deal_.payee}, {"status", "unlisted"}, {"category", ""}});
  }

  bool holds(const std::string& name, const expr::Expression& condition) {
    const auto result = expr::evaluate_condition(condition, scope_);
    if (!result && !decision_.objection) {
      decision_.objection = {
          "evaluation_error",
          fmt::format("The condition of '{}' cannot be evaluated: {}.", name, result.error().message), name};
    }
    return result.value_or(false);
  }

  bool is_true(const expr::Node& node) const {
    try {
      expr::Frame frame;
      return expr::Evaluator(scope_, expr::default_step_budget).evaluate(node, frame).is_boolean(true);
    } catch (const expr::LimitReached&) {
      return false;
    }
  }

  /// Null unless the node holds the amount or a total against a number.
  Value figure_for(const expr::Node& node, bool held) const {
    static const std::map<std::string, std::string_view> names{{">", "gt"}, {">=", "ge"}, {"<", "lt"}, {"<=", "le"}};
    const auto comparison = comparison_in(node);
    if (!comparison || !names.contains(comparison->symbol) || comparison->number < 0) return {};
    const auto& [name, symbol, limit] = *comparison;
    const auto total = std::ranges::find_if(policy_.totals, [&](const Total& each) {
      return name.starts_with(total_prefix) && std::string_view(name).substr(total_prefix.size()) == each.name;
    });
    Value result;
    if (total != policy_.totals.end()) {
      constexpr std::array scopes{"per_party", "per_counterparty", "per_role", "global"};
      const std::int64_t share = share_of(*total);
      result = figure(world_, "register", total->currency, totals_[total->name].integer() - share, share, limit)
                   .with("register", total->name)
                   .with("window", window_view(total->window))
                   .with("scope", scopes.at(static_cast<std::size_t>(total->by)));
    } else if (name == "amount") {
      result = figure(world_, "param", deal_.money.currency, 0, deal_.money.minor, limit);
    } else {
      return {};
    }
    result = result.with("op", names.at(symbol)).with("held", held);
    // A floor is no ceiling, and leaves no headroom to speak of.
    if (held != symbol.starts_with('>')) return result.without("headroom");
    return symbol == ">=" || symbol == "<" ? result.with("headroom", result["headroom"].integer() - 1) : result;
  }

  /// The comparisons that make a condition true.
  void gather_figures(const expr::Node& node, std::vector<Value>& figures) const {
    if (!is_true(node)) return;
    if (Value found = figure_for(node, true); !found.is_null()) figures.push_back(std::move(found));
    if (node.kind != Kind::conjunction && node.kind != Kind::disjunction) return;
    for (const expr::Node& operand : node.operands) gather_figures(operand, figures);
  }

  std::string in_words(const std::vector<Value>& figures) const {
    if (figures.empty()) return {};
    const Value& first = figures.front();
    const auto show = [&](std::string_view key) {
      if (first["currency"].is_null()) return first[key].number_text();
      return format_money(world_, {first[key].integer(), first["currency"].string()});
    };
    if (first["register"].is_null())
      return fmt::format(" The amount is {}, and the limit {}.", show("attempted"), show("limit"));
    return fmt::format(" The limit of '{}' is {}; {} is used, and this adds {}.", first["register"].text(),
                       show("limit"), show("current"), show("attempted"));
  }

  Objection forbidden_by(const Rule& rule) const {
    std::vector<Value> figures;
    gather_figures(rule.when.syntax().root, figures);
    std::string explanation = fmt::format("Rule '{}' forbids this payment.{}{}{}", rule.name, in_words(figures),
                                          rule.reason.empty() ? "" : " ", rule.reason);
    return {"forbidden_by_rule", std::move(explanation), rule.name, {}, Value::list(std::move(figures))};
  }

  /// With the limits of the first permit that nothing but its limits kept from applying.
  Objection denied_by_default() const {
    std::vector<Value> figures;
    for (const Rule& rule : policy_.rules) {
      if (rule.effect != Effect::permit || !figures.empty()) continue;
      const expr::Node& root = rule.when.syntax().root;
      for (const expr::Node& part : root.kind == Kind::conjunction ? std::span(root.operands) : std::span(&root, 1)) {
        if (!is_true(part)) figures.push_back(figure_for(part, false));
      }
      if (std::ranges::any_of(figures, &Value::is_null)) figures.clear();
    }
    std::string explanation = "No rule permits this payment." + in_words(figures);
    return {"denied_by_default", std::move(explanation), {}, {}, Value::list(std::move(figures))};
  }

  const World& world_;
  const Policy& policy_;
  const Deal& deal_;
  Value totals_;
  expr::Scope scope_;
  Decision decision_;
};

}  // namespace

Value figure(const World& world, std::string_view source, std::string_view currency, std::int64_t used,
             std::int64_t attempted, std::int64_t limit) {
  return compact({{"source", source},
                  {"op", "gt"},
                  {"currency", only_if(!currency.empty(), currency)},
                  {"exponent", world.find(currencies(), currency)["exponent"]},
                  {"current", used},
                  {"attempted", attempted},
                  {"compared", static_cast<std::uint64_t>(used) + static_cast<std::uint64_t>(attempted)},
                  {"limit", limit},
                  {"headroom", limit - used},
                  {"held", true}});
}

Value window_view(const Window& window) {
  if (window.kind != Window::Kind::rolling) {
    return Value::object({{"kind", window.kind == Window::Kind::ever ? "unbounded" : "calendar"}});
  }
  return Value::object(
      {{"kind", "rolling"}, {"ticks", std::chrono::ceil<std::chrono::seconds>(window.length).count()}});
}

Decision decide(const World& world, const Policy& policy, const Deal& deal) {
  return Hearing(world, policy, deal).decide();
}

}  // namespace sandlot::ledger
