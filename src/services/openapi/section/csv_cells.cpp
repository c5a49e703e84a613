#include "services/openapi/section/csv_cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/scan.hpp"
#include "base/text.hpp"
#include "value/json.hpp"

namespace sandlot::openapi::section {
namespace {

using schema::Schema;
using schema::Type;
using spellings::DayOrder;
using spellings::DecimalMark;

bool is_numeric(const Schema& schema) {
  return schema.outline().type == Type::integer || schema.outline().type == Type::number;
}

/// A number holds a time only if its name says so: elsewhere a date is what a spreadsheet has made of 1.5.
bool holds_times(const Column& column) {
  if (!is_numeric(column.schema)) return has_time_format(column.schema);
  if (column.path.empty()) return false;
  const std::string& name = column.path.back();
  const auto is_in_name = [&](const char* word) { return to_lower(name).find(word) != std::string::npos; };
  return column.schema.outline().keywords["format"] == "unix-time" || name.ends_with("_at") || name.ends_with("At") ||
         std::ranges::any_of(std::array{"date", "time", "created", "expires"}, is_in_name);
}

/// As a spreadsheet writes a number of twelve digits or more: 1.23457E+18.
bool is_rounded(std::string_view text) {
  if (scan::take_digits(text).size() != 1 || !scan::take(text, ".,") || scan::take_digits(text).empty()) return false;
  return text.size() == 4 && text.starts_with("E+") && parse_decimal(text.substr(2)) >= 11;
}

/// 1,234 and 12,345,678, but not 101,102.
bool looks_like_thousands(std::string_view text) {
  if (const auto first = scan::take_digits(text); first.empty() || first.size() > 2 || text.empty()) return false;
  while (scan::take(text, ",")) {
    if (scan::take_digits(text).size() != 3) return false;
  }
  return text.empty() || text.starts_with('.');
}

bool has_comma_between_digits(std::string_view text) {
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] == ',' && is_ascii_digit(text[at - 1]) && is_ascii_digit(text[at + 1])) return true;
  }
  return false;
}

/// ="01234" is how an export keeps a spreadsheet from dropping the zero.
std::string_view without_formula(std::string_view text) {
  const bool is_formula = text.starts_with("=\"") && text.find('"', 2) == text.size() - 1;
  return is_formula ? text.substr(2, text.size() - 3) : text;
}

/// Text, unless it reads back from JSON just as it is written: 007 and 1.10e5 stay text.
Value untyped(const Schema& schema, std::string_view text) {
  const std::string json = is_listed(text, "TRUE FALSE True False") ? to_lower(text) : std::string(text);
  const auto parsed = parse_json(json);
  const bool is_data = parsed && !parsed->is_string() && (parsed->size() > 0 || to_json(*parsed) == json);
  return is_data && schema::fits(schema, *parsed) ? *parsed : Value(text);
}

}  // namespace

Typist::Typist(const Source& source, char separator, std::span<const Column> columns, std::span<const Row> rows)
    : source_(source), separator_(separator) {
  std::set<DecimalMark> marks;
  std::set<DayOrder> orders;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const bool has_numbers = is_numeric(columns[at].schema);
    const bool has_times = holds_times(columns[at]);
    for (const Row& row : rows) {
      if (at >= row.size()) continue;
      if (has_numbers) marks.insert(spellings::decimal_mark_of(row[at].text));
      if (has_times) orders.insert(spellings::day_order_of(row[at].text));
    }
  }
  marks.erase(DecimalMark::unknown);
  orders.erase(DayOrder::unknown);
  if (marks.size() == 1) mark_ = *marks.begin();
  if (orders.size() == 1) order_ = *orders.begin();
  has_both_marks_ = marks.size() > 1;
}

Value Typist::value(const Cell& cell, const Column& column) const {
  const std::string_view text = without_formula(cell.text);
  if (holds_times(column)) {
    if (const auto time = usual_time(text, order_)) return *time;
  }
  return value(cell, column.schema, text);
}

Value Typist::value(const Cell& cell, const Schema& schema, std::string_view text) const {
  const schema::Outline& outline = schema.outline();
  if (outline.type != Type::number && is_rounded(text)) {
    fail(cell, fmt::format("{} has lost its last digits", text),
         "a spreadsheet shortened it: format the column as text, and enter it again");
  }
  if (is_listed(text, "#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL!"))
    fail(cell, fmt::format("{} is a spreadsheet's error", text), "mend its formula, or empty the cell");
  if (is_listed(text, "System.Object[] System.String[] System.Collections.Hashtable"))
    fail(cell, fmt::format("PowerShell wrote {} in place of the value", text), "join a list's items with commas first");
  if (outline.type == Type::string) return text;
  if (outline.nullable && equals_ignoring_case(trim(text), "null")) return {};
  if (outline.type == Type::boolean) {
    if (const auto meant = spellings::read_boolean(text)) return *meant;
    fail(cell, fmt::format("expected true or false, found \"{}\"", abbreviate(text, 60)));
  }
  if (is_numeric(schema)) return number(cell, trim(text), outline.type);
  if (outline.type == Type::any) return untyped(schema, text);
  if (outline.type == Type::array && !trim(text).starts_with('[')) return list(cell, outline.items, text);
  auto parsed = parse_json(text);
  if (!parsed) fail(cell, fmt::format("this cell must hold JSON: {}", parsed.error().message));
  return *std::move(parsed);
}

Value Typist::number(const Cell& cell, std::string_view text, Type type) const {
  if (parse_time(text)) return text;
  // Where commas separate cells the decimal mark is a point, unless that makes 1.234 no whole number, or a program that
  // quotes every cell may have meant a fraction by 1,234.
  const bool fits_point = (type == Type::integer) == (text.find(',') != std::string_view::npos);
  const bool takes_point = mark_ == DecimalMark::unknown && !has_both_marks_ && separator_ == ',' && fits_point;
  const auto spelt = spellings::respell_number(text, takes_point ? DecimalMark::point : mark_);
  const auto parsed = parse_json(spelt.value_or(""));
  if (!parsed) {
    fail(cell, fmt::format("expected a number, found \"{}\"", abbreviate(text, 60)),
         spelt ? "" : spelt.error().message);
  }
  // As text, since a double would round a long one.
  const std::size_t point = spelt->find('.');
  const bool ends_in_zeros =
      point != std::string::npos && spelt->find_first_not_of('0', point + 1) == std::string::npos;
  return type == Type::integer && ends_in_zeros ? *parse_json(spelt->substr(0, point)) : *parsed;
}

Value Typist::list(const Cell& cell, const Schema& item, std::string_view text) const {
  text = trim(text);
  const bool is_postgresql_array = text.starts_with('{') && text.ends_with('}') &&
                                   item.outline().type != Type::object && parse_json(text).value_or({}).size() == 0;
  if (is_postgresql_array) {
    text = text.substr(1, text.size() - 2);
    if (text.find_first_of("\"{") != std::string_view::npos || std::ranges::count(split(text, ','), "NULL") > 0)
      fail(cell, "this PostgreSQL array has quotes, NULL or arrays in it", "export it with array_to_json");
  }
  const auto mark = is_postgresql_array ? std::string_view::npos : text.find_first_of(";|");
  if (mark == std::string_view::npos && !is_postgresql_array && is_numeric(item)) {
    const bool has_decimal_commas = mark_ == DecimalMark::comma || (mark_ == DecimalMark::unknown && separator_ != ',');
    const bool may_be_fraction =
        item.outline().type == Type::number && has_decimal_commas && has_comma_between_digits(text);
    if (may_be_fraction || looks_like_thousands(text)) {
      fail(cell, fmt::format("a comma in {} could separate two numbers or be part of one", abbreviate(text, 60)),
           "write the list as JSON, in square brackets");
    }
  }
  std::vector<Value> items;
  for (const std::string_view piece : split(text, mark != std::string_view::npos ? text[mark] : ',')) {
    if (!trim(piece).empty()) items.push_back(value(cell, item, trim(piece)));
  }
  return Value::list(std::move(items));
}

void Typist::fail(const Cell& cell, std::string message, std::string hint) const {
  source_.fail(cell.begin, cell.end, std::move(message), std::move(hint));
}

}  // namespace sandlot::openapi::section
