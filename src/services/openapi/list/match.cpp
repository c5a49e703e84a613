#include "services/openapi/list/match.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/list/compare.hpp"
#include "services/openapi/list/expression.hpp"

namespace sandlot::openapi::list {
namespace {

constexpr std::size_t max_name_length = 200;
constexpr std::size_t max_search_terms = 64;

bool equals(const Value& held, const Value& asked, bool ignores_case) {
  if (held.is_list()) {
    return std::ranges::any_of(held.items(), [&](const Value& item) { return equals(item, asked, ignores_case); });
  }
  if (held.is_object()) {
    return std::ranges::any_of(held.members(), [&](const Member& member) {
      return is_listed(member.key.text(), "id sid gid uuid key slug name login username email code data") &&
             equals(member.value, asked, ignores_case);
    });
  }
  if (held.is_bool()) return is_listed(to_lower(text_of(asked)), held.is_true() ? "true 1 yes" : "false 0 no");
  if (held.is_string() && asked.is_string()) {
    if (ignores_case ? equals_ignoring_case(held.text(), asked.text()) : held.text() == asked.text()) return true;
    // "007" is not "7", but one time has many spellings.
    if (held.text().size() < 10 || held.text()[4] != '-') return false;
  }
  return compare(held, asked) == 0;
}

bool passes(const Value& held, Operator test, const Value& asked) {
  if (test == Operator::contains || test == Operator::prefix) {
    std::string part = to_lower(text_of(asked));
    std::erase_if(part, [](char c) { return c == '%' || c == '*'; });
    const auto at = to_lower(text_of(held)).find(part);
    return test == Operator::prefix ? at == 0 : at != std::string::npos;
  }
  const auto order = compare(held, asked);
  if (!order) return false;
  if (*order == 0) return test == Operator::gte || test == Operator::lte;
  return (*order > 0) == (test == Operator::gt || test == Operator::gte);
}

bool holds_text(const Value& value, const std::string& word) {
  if (value.is_string()) return to_lower(value.text()).find(word) != std::string::npos;
  if (value.is_integer()) return value.number_text() == word;
  return std::ranges::any_of(value.items(), [&](const Value& item) { return holds_text(item, word); }) ||
         std::ranges::any_of(value.members(), [&](const Member& member) {
           return member.key != "created_seq" && member.key != "created_nth" && holds_text(member.value, word);
         });
}

/// "all" lifts a filter where the parameter offers it and the field does not.
bool means_any(const Filter& filter, const Value& asked) {
  const auto offers = [&](const schema::Schema& schema) {
    const auto& choices = element_of(schema).choices;
    return std::ranges::find(choices, asked) != choices.end();
  };
  if (!is_listed(to_lower(asked.text()), "all any both *") || offers(filter.field.schema)) return false;
  return offers(filter.option.schema) || !element_of(filter.field.schema).choices.empty() ||
         mentions(filter.option.description, fmt::format("`{0}`|'{0}'|\"{0}\"| or {0}", to_lower(asked.text())));
}

std::vector<Value> alternatives(const Filter& filter, const Value& asked) {
  std::vector<Value> values;
  for (const Value& value : asked.is_list() ? asked.items() : std::span(&asked, 1)) {
    if (value.is_null() || value == "") continue;
    values.push_back(value);
    if (!filter.splits || value.text().find(',') == std::string_view::npos) continue;
    for (const std::string_view piece : split(value.text(), ',')) values.emplace_back(trim(piece));
  }
  return values;
}

/// The pieces between spaces, where quotes hold a piece together and are dropped.
std::vector<std::string> terms_of(std::string_view text) {
  std::vector<std::string> terms(1);
  char quote = 0;
  for (const char c : text) {
    const bool may_open = terms.back().empty() || terms.back().ends_with(':') || terms.back().ends_with('=');
    if (quote != 0 ? c == quote : may_open && (c == '"' || c == '\'')) {
      quote = quote != 0 ? '\0' : c;
    } else if (c == ' ' && quote == 0) {
      terms.emplace_back();
    } else {
      terms.back() += c;
    }
  }
  std::erase_if(terms, [](const std::string& term) { return term.empty() || term == "AND"; });
  return terms;
}

}  // namespace

Matcher::Matcher(const Listing& listing, const Value& query, std::vector<std::string>& ignored) {
  for (const Filter& filter : listing.filters) {
    const Value& asked = filter.option.in(query);
    if (!asked.is_null()) {
      // An object's declared properties are options of their own.
      if (!asked.is_object() || properties_of(filter.option.schema).empty()) add(filter, asked);
    } else if (!filter.hidden_by_default.empty()) {
      conditions_.push_back({filter.field, Operator::ne, filter.hidden_by_default, true});
    }
  }
  for (const Option& option : listing.open_filters) add_open(option, option.in(query), listing.fields, ignored);
  const auto& search = listing.option(Purpose::search);
  if (!search) return;
  const Value& asked = search->in(query);
  for (const Value& text : asked.is_list() ? asked.items() : std::span(&asked, 1)) {
    if (add_clauses(text.text(), listing.fields)) continue;
    if (!add_search(text_of(text), listing.fields)) ignored.push_back(search->name);
  }
}

void Matcher::add(const Filter& filter, const Value& asked) {
  for (const Member& member : asked.members()) {
    Filter inner = filter;
    if (const auto test = operator_of(squash(member.key.text()));
        test && filter.field.schema.outline().type != schema::Type::object) {
      inner.test = *test;
    } else {
      for (Path& path : inner.field.paths) path.push_back(member.key.string());
    }
    add(inner, member.value);
  }
  if (asked.is_object()) return;
  std::vector<Value> values = alternatives(filter, asked);
  if (values.empty() || std::ranges::any_of(values, [&](const Value& value) { return means_any(filter, value); }))
    return;
  if (filter.test >= Operator::only) {
    const bool is_on = equals(true, values.front(), true);
    if (is_on == (filter.test == Operator::include)) return;
    conditions_.push_back({filter.field, filter.test == Operator::only ? Operator::eq : Operator::ne, {true}});
    return;
  }
  const bool ignores_case = !element_of(filter.option.schema).choices.empty() ||
                            mentions(filter.option.name, "email") ||
                            mentions(filter.option.description, "case insensitive|case-insensitive");
  conditions_.push_back({filter.field, filter.test, std::move(values),
                         ignores_case && !mentions(filter.option.description, "case-sensitive|case sensitive")});
}

void Matcher::add_open(const Option& option, const Value& asked, const Fields& fields,
                       std::vector<std::string>& ignored) {
  if (!asked.is_object() && !asked.is_null() && !add_clauses(asked.text(), fields)) ignored.push_back(option.name);
  for (const Member& member : asked.members()) {
    const Option inner{.name = fmt::format("{}[{}]", option.name, abbreviate(member.key.text(), max_name_length))};
    if (const auto filter = infer_filter(inner, fields)) {
      add(*filter, member.value);
    } else {
      ignored.push_back(inner.name);
    }
  }
}

bool Matcher::add_clauses(std::string_view text, const Fields& fields) {
  auto clauses = parse_clauses(text, fields);
  if (!clauses) return false;
  for (Clause& clause : *clauses)
    conditions_.push_back({std::move(clause.field), clause.test, std::move(clause.values)});
  return true;
}

/// Reads words, "phrases" and `field:value`. Anything of a richer language makes it give up the whole text.
bool Matcher::add_search(std::string_view text, const Fields& fields) {
  std::vector<std::string> words;
  std::vector<Condition> conditions;
  const auto terms = terms_of(text);
  for (const std::string& term : terms) {
    if (is_listed(term, "OR NOT = != ~ < > <= >= eq ne") || terms.size() > max_search_terms) return false;
    const auto mark = term.find_first_of(":=<>~");
    if (mark == std::string::npos || mark + 1 == term.size() || term.compare(mark, 3, "://") == 0 ||
        term.front() < 'A') {
      words.push_back(to_lower(replace_all(term, "*", "")));
      continue;
    }
    const auto field = mark < max_name_length ? fields.find(words_of(term.substr(0, mark))) : std::nullopt;
    if (!field || term.find_first_of("<>~!") <= mark + 1) return false;
    conditions.push_back({*field, Operator::eq, {term.substr(mark + 1)}, true});
  }
  words_.insert(words_.end(), words.begin(), words.end());
  conditions_.insert(conditions_.end(), conditions.begin(), conditions.end());
  return true;
}

bool Matcher::Condition::holds_for(const Value& record) const {
  const std::vector<const Value*> held = values_of(record, field);
  if (test == Operator::present) return held.empty() != equals(true, values.front(), true);
  const bool is_equality = test == Operator::eq || test == Operator::ne;
  const bool matches = std::ranges::any_of(values, [&](const Value& asked) {
    if (held.empty()) return is_equality && is_listed(text_of(asked), "false none null");
    return std::ranges::any_of(held, [&](const Value* value) {
      return is_equality ? equals(*value, asked, ignores_case) : passes(*value, test, asked);
    });
  });
  return matches != (test == Operator::ne);
}

bool Matcher::accepts(const Value& record) const {
  return std::ranges::all_of(conditions_, [&](const Condition& condition) { return condition.holds_for(record); }) &&
         std::ranges::all_of(words_, [&](const std::string& word) { return holds_text(record, word); });
}

}  // namespace sandlot::openapi::list
