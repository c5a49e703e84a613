// An input is a query, which is parsed, written out again, and run.

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/jira/jql/syntax.hpp"
#include "support/play.hpp"
#include "support/target.hpp"

namespace sandlot::fuzz {
namespace {

namespace jql = jira::jql;

std::string spell(const jql::Clause& clause) {
  std::vector<std::string> parts;
  parts.reserve(clause.clauses.size());
  for (const jql::Clause& inner : clause.clauses) parts.push_back("(" + spell(inner) + ")");
  if (clause.op == "not") return "not " + parts.front();
  if (!parts.empty()) return join(parts, " " + clause.op + " ");
  std::string text = fmt::format("{} {}", jql::encode(clause.field), clause.op);
  if (clause.op != "changed") text += " " + jql::encode(clause.operand);
  for (const auto& [name, operand] : clause.predicates) text += fmt::format(" {} {}", name, jql::encode(operand));
  return text;
}

/// The issues, or null if the query is refused.
Value search(const std::string& query) {
  const Value args = Value::object({{"jql", query}});
  const Value move =
      Value::object({{"call", "jira.searchAndReconsileIssuesUsingJql"}, {"as", "marcus"}, {"args", args}});
  return play(company(), move).reply["issues"];
}

}  // namespace

void try_input(std::string_view input) {
  const std::string text = utf8::repair(input);
  const auto query = jql::parse(text);
  if (!query) {
    require(!query.error().empty() && utf8::is_valid(query.error()), "an error is text", query.error());
    return;
  }
  jql::show_structure(*query);
  const Value found = search(text);
  if (found.is_null() || !query->where || !query->order.empty()) return;
  // The planner looks only at the projects and keys that a query names, but cannot tell them through a double NOT.
  const Value again = search(fmt::format("not (not ({}))", spell(*query->where)));
  if (!again.is_null()) require_same(found, again, "a query finds the same when it is respelt and not narrowed");
}

}  // namespace sandlot::fuzz
