#include "services/jira/jql/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "services/jira/jql/history.hpp"
#include "services/jira/jql/operands.hpp"
#include "services/jira/jql/text_query.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"

namespace sandlot::jira::jql {
namespace {

using Test = std::function<bool(const Value& issue)>;

/// Saved filters count with all their clauses, each time that they are named.
constexpr int most_clauses = 2000;
constexpr std::size_t deepest_filter = 10;
constexpr std::size_t most_sort_keys = 7;

bool never(const Value&) { return false; }
bool precedes(const Value& left, const Value& right) { return compare(left, right) < 0; }

/// Jira does not negate a result: it turns the operator round. So `NOT labels = x` leaves out issues without labels.
std::string_view opposite(std::string_view op) {
  constexpr auto pairs =
      std::to_array<std::string_view>({"=", "!=", "in", "not in", "is", "is not", "~", "!~", "<", ">=", ">",
                                       "<=", "was", "was not", "was in", "was not in", "changed", "not changed"});
  return pairs.at(static_cast<std::size_t>(std::ranges::find(pairs, op) - pairs.begin()) ^ 1U);
}

bool is_negative(std::string_view op) { return op.starts_with('!') || op.find("not") != std::string_view::npos; }
bool is_range(std::string_view op) { return op.starts_with('<') || op.starts_with('>'); }
bool is_historical(std::string_view op) { return op.starts_with("was") || op.ends_with("changed"); }

/// Whether a field holds one of the values, or is empty and null is among them.
HistoryQuestion::Test holds_any(Values wanted) {
  std::ranges::sort(wanted, precedes);
  return [wanted = std::move(wanted)](const Values& held) {
    const auto is_wanted = [&](const Value& value) { return std::ranges::binary_search(wanted, value, precedes); };
    return held.empty() ? is_wanted({}) : std::ranges::any_of(held, is_wanted);
  };
}

Test joined(std::vector<Test> tests, bool needs_all) {
  return [tests = std::move(tests), needs_all](const Value& issue) {
    const auto passes = [&](const Test& test) { return test(issue); };
    return needs_all ? std::ranges::all_of(tests, passes) : std::ranges::any_of(tests, passes);
  };
}

Test in_range(const Subject& subject, std::string_view op, Values limits) {
  std::ranges::transform(limits, limits.begin(), subject.order);
  const bool is_by_project = subject.domain == Domain::issue || subject.domain == Domain::version;
  const auto project = [](const Value& order) { return order.text().substr(0, order.text().find('/')); };
  return [=, below = op.starts_with('<'), or_equal = op.ends_with('=')](const Value& issue) {
    for (const Value& held : subject.read(issue)) {
      const Value place = subject.order(held);
      for (const Value& limit : limits) {
        const int side = compare(place, limit);
        if (is_by_project && project(place) != project(limit)) continue;
        if (side == 0 ? or_equal : (side < 0) == below) return true;
      }
    }
    return false;
  };
}

bool takes_operator(const Subject& subject, std::string_view op) {
  if (op.starts_with("is")) return subject.can_be_empty;
  if (subject.id == "attachment") return false;
  if (subject.domain == Domain::text) return op == "~" || (op == "!~" && subject.id != "text");
  return is_range(op) ? subject.is_ranged : !op.ends_with('~');
}

/// What is wrong with an operand for an operator, whatever the field is.
std::optional<std::string> fault_in_operand(const Clause& clause) {
  const Operand& operand = clause.operand;
  const std::string shown =
      operand.kind == Operand::Kind::value ? fmt::format("\"{}\"", operand.text) : encode(operand);
  const bool is_unknown = operand.kind == Operand::Kind::function && find_function(operand.text) == nullptr;
  if (clause.op == "changed" || is_unknown) return {};
  if (clause.op.ends_with("in") != is_list(operand)) {
    return fmt::format("Operator '{}' does not support the {}list value '{}' for field '{}'.", clause.op,
                       is_list(operand) ? "" : "non-", shown, clause.field);
  }
  const bool is_empty = operand.kind == Operand::Kind::empty;
  if (clause.op.starts_with("is") ? !is_empty : is_range(clause.op) && is_empty) {
    return fmt::format("Operator '{}' does not support searching for {}empty values for field '{}'.", clause.op,
                       is_empty ? "" : "non-", clause.field);
  }
  return {};
}

/// Where a clause stands in its query.
struct Position {
  bool is_negated = false;
  bool is_required = true;  ///< Every match of the whole query matches it
};

class Planner {
 public:
  Planner(const Scope& scope, Plan& plan) : scope_(scope), plan_(plan) {}

  Test compile(const Clause& clause, Position position) {
    if (++clauses_ > most_clauses) return clauses_ == most_clauses + 1 ? fail("The query is too complex.") : never;
    if (clause.op == "not") return compile(clause.clauses.front(), {!position.is_negated, position.is_required});
    if (clause.clauses.empty()) return condition(clause, position);
    const bool needs_all = (clause.op == "and") != position.is_negated;
    std::vector<Test> tests;
    tests.reserve(clause.clauses.size());
    for (const Clause& part : clause.clauses)
      tests.push_back(compile(part, {position.is_negated, position.is_required && needs_all}));
    return joined(std::move(tests), needs_all);
  }

 private:
  Test fail(std::string message) {
    plan_.errors.push_back(std::move(message));
    return never;
  }

  Test refuse_operator(const Clause& clause) {
    return fail(fmt::format("The operator '{}' is not supported by the '{}' field.", clause.op, clause.field));
  }

  Test condition(const Clause& clause, Position position) {
    if (auto fault = fault_in_operand(clause)) return fail(std::move(*fault));
    const std::string_view op = position.is_negated ? opposite(clause.op) : std::string_view(clause.op);
    if (is_listed(to_lower(clause.field), "filter savedfilter request searchrequest")) return saved(clause, op);
    const auto subject = find_subject(scope_, clause.field);
    if (!subject)
      return fail(fmt::format("Field '{}' does not exist or you do not have permission to view it.", clause.field));
    const OperandReader reader{scope_, plan_, *subject, clause.field};
    if (is_historical(op)) return historical(clause, op, reader);
    if (!takes_operator(*subject, clause.op)) return refuse_operator(clause);
    Values wanted = reader.read(clause.operand);
    if (is_range(op)) return in_range(*subject, op, std::move(wanted));
    if (position.is_required && !is_negative(op)) narrow(subject->id, wanted);
    const bool is_text = wanted.size() == 1 && subject->domain == Domain::text && wanted.front().is_string();
    const auto holds = is_text ? has_text(clause, wanted.front().text()) : holds_any(std::move(wanted));
    // A comparison with nothing is not true, so `!=` leaves out the issues whose field is empty.
    return [read = subject->read, holds, negative = is_negative(op)](const Value& issue) {
      const Values held = read(issue);
      return negative ? !held.empty() && !holds(held) : holds(held);
    };
  }

  void narrow(std::string_view field, const Values& wanted) {
    if (std::ranges::find(wanted, Value()) != wanted.end()) return;
    if (field == "key") plan_.ids = wanted;
    if (field == "project") plan_.project_ids = wanted;
    if (field == "parent") plan_.parent_ids = wanted;
  }

  HistoryQuestion::Test has_text(const Clause& clause, std::string_view text) {
    auto query = TextQuery::parse(text);
    if (!query) fail(fmt::format("Unable to parse the text '{}' for field '{}'.", text, clause.field));
    return [query = std::move(query)](const Values& held) {
      return query && std::ranges::any_of(held, [&](const Value& each) { return query->matches(each.text()); });
    };
  }

  Test saved(const Clause& clause, std::string_view op) {
    if (!is_listed(clause.op, "= != in") && clause.op != "not in") return refuse_operator(clause);
    const Subject filters_by_name{.find = [&](std::string_view word) -> std::optional<Values> {
                                    const Value filter = find_filter(scope_.viewer, word);
                                    if (filter.is_null()) return {};
                                    return Values{filter};
                                  },
                                  .can_be_empty = false};
    std::vector<Test> tests;
    for (const Value& filter : OperandReader{scope_, plan_, filters_by_name, clause.field}.read(clause.operand)) {
      if (open_filters_.size() >= deepest_filter ||
          std::ranges::find(open_filters_, filter["id"]) != open_filters_.end()) {
        return fail(
            fmt::format("Field '{}' with value '{}' matches filter '{}' and causes a cyclical reference, this "
                        "query can not be executed and should be edited.",
                        clause.field, filter["id"].text(), filter["name"].text()));
      }
      if (++clauses_ > most_clauses) return fail("The query is too complex.");
      const auto query = parse(filter["jql"].text());
      open_filters_.push_back(filter["id"]);
      tests.push_back(query && query->where ? compile(*query->where, {is_negative(op), false})
                                            : joined({}, !is_negative(op)));
      open_filters_.pop_back();
    }
    return joined(std::move(tests), is_negative(op));
  }

  Test historical(const Clause& clause, std::string_view op, const OperandReader& reader) {
    if (!has_history(reader.subject))
      return fail(fmt::format("History searches do not support the '{}' field.", clause.field));
    const bool is_was = op.starts_with("was");
    HistoryQuestion question;
    if (is_was) question.to = holds_any(reader.read(clause.operand));
    for (const auto& [name, operand] : clause.predicates) {
      if (name == "from" || name == "to") {
        if (is_was) return fail(fmt::format("The '{}' predicate is not supported by the 'was' operator.", name));
        (name == "from" ? question.from : question.to) = holds_any(reader.read(operand));
      } else if (name == "by") {
        question.by = holds_any(OperandReader{scope_, plan_, *find_subject(scope_, "creator"), name}.read(operand));
      } else {
        limit_period(question, name, operand);
      }
    }
    return [&world = scope_.viewer.world, subject = reader.subject, question, is_was, negative = is_negative(op)](
               const Value& issue) { return (is_was ? was : changed)(world, subject, question, issue) != negative; };
  }

  void limit_period(HistoryQuestion& question, std::string_view name, const Operand& operand) {
    const Values times =
        OperandReader{scope_, plan_, {.domain = Domain::time, .can_be_empty = false}, name}.read(operand);
    if (times.size() != (name == "during" ? 2U : 1U)) {
      fail(fmt::format("The {} predicate must be supplied with {}.", to_upper(name),
                       name == "during" ? "exactly 2 date values" : "only 1 date value"));
      return;
    }
    Time first = from_unix_micros(times.front().integer());
    Time last = from_unix_micros(times.back().integer());
    if (name == "on") {
      const Calendar then{first, scope_.calendar.zone};
      first = then.boundary('d', false, "").value_or(first);
      last = then.boundary('d', true, "").value_or(last);
    }
    if (name != "before") question.earliest = std::max(question.earliest, first);
    if (name != "after") question.latest = std::min(question.latest, name == "before" ? last - Duration(1) : last);
  }

  const Scope& scope_;
  Plan& plan_;
  int clauses_ = 0;
  Values open_filters_;
};

}  // namespace

Plan make_plan(const Scope& scope, const Query& query) {
  Plan plan;
  plan.matches = query.where ? Planner(scope, plan).compile(*query.where, {}) : joined({}, true);
  if (query.order.size() > most_sort_keys) {
    plan.errors.push_back(fmt::format("The ORDER BY clause can contain a maximum of {} fields.", most_sort_keys));
    return plan;
  }
  for (const auto& [field, direction] : query.order) {
    const auto subject = find_subject(scope, field);
    if (!subject) {
      plan.errors.push_back(fmt::format("Not able to sort using field '{}'.", field));
    } else if (!subject->order) {
      plan.errors.push_back(fmt::format("Field '{}' does not support sorting.", field));
    } else {
      plan.order.push_back({*subject, direction.empty() ? subject->descends : direction == "desc"});
    }
  }
  return plan;
}

int compare(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) return left.kind() > right.kind() ? -1 : 1;
  if (!left.is_number()) return left.text().compare(right.text());
  return left.number() < right.number() ? -1 : left.number() > right.number() ? 1 : 0;
}

}  // namespace sandlot::jira::jql
