#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/jql/lexer.hpp"
#include "services/jira/jql/syntax.hpp"

namespace sandlot::jira::jql {
namespace {

template <typename Item>
Value list_of(const std::vector<Item>& items, const auto& show) {
  std::vector<Value> shown;
  shown.reserve(items.size());
  for (const Item& item : items) shown.emplace_back(show(item));
  return Value::list(std::move(shown));
}

Value show_name(const std::string& field) {
  return Value::object({{"name", field}, {"encodedName", field.starts_with("cf[") ? field : encode(field)}});
}

Value show_operand(const Operand& operand) {
  if (operand.kind == Operand::Kind::empty) return Value::object({{"keyword", "empty"}});
  if (operand.kind == Operand::Kind::value) {
    return Value::object({{"value", operand.text}, {"encodedValue", encode(operand)}});
  }
  const Value shown =
      operand.kind == Operand::Kind::list
          ? Value::object({{"values", list_of(operand.items, show_operand)}})
          : Value::object({{"function", operand.text},
                           {"arguments", list_of(operand.items, [](const Operand& a) { return a.text; })}});
  return shown.with("encodedOperand", encode(operand));
}

Value show_predicate(const Predicate& predicate) {
  return Value::object({{"operator", predicate.name}, {"operand", show_operand(predicate.operand)}});
}

Value show_clause(const Clause& clause) {
  if (!clause.clauses.empty()) {
    return Value::object({{"clauses", list_of(clause.clauses, show_clause)}, {"operator", clause.op}});
  }
  const bool has_history = clause.op == "changed" || clause.op.starts_with("was");
  return compact({{"field", show_name(clause.field)},
                  {"operator", clause.op},
                  {"operand", only_if(clause.op != "changed", show_operand(clause.operand))},
                  {"predicates", only_if(has_history, list_of(clause.predicates, show_predicate))}});
}

Value show_sort_key(const SortKey& key) {
  return compact({{"field", show_name(key.field)}, {"direction", only_if(!key.direction.empty(), key.direction)}});
}

}  // namespace

std::string encode(std::string_view value) {
  const auto is_plain = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '-' || c == '_'; };
  if (!value.empty() && std::ranges::all_of(value, is_plain) && !is_reserved(value)) return std::string(value);
  std::string quoted = "\"";
  for (const char character : value) {
    const auto code = static_cast<unsigned char>(character);
    if (character == '"' || character == '\\') quoted += '\\';
    quoted += code < ' ' ? fmt::format("\\u{:04x}", code) : std::string(1, character);
  }
  return quoted + '"';
}

std::string encode(const Operand& operand) {
  if (operand.kind == Operand::Kind::empty) return "EMPTY";
  if (operand.kind == Operand::Kind::value) return encode(operand.text);
  std::vector<std::string> items;
  items.reserve(operand.items.size());
  for (const Operand& item : operand.items) items.push_back(encode(item));
  return fmt::format("{}({})", operand.text, join(items, ", "));
}

Value show_structure(const Query& query) {
  const Value order = Value::object({{"fields", list_of(query.order, show_sort_key)}});
  return compact({{"where", query.where ? show_clause(*query.where) : Value()},
                  {"orderBy", only_if(!query.order.empty(), order)}});
}

}  // namespace sandlot::jira::jql
