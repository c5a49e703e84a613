#include "services/google/editors/sheets/cells.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/editors/messages.hpp"

namespace sandlot::google::sheets {
namespace {

constexpr std::size_t max_cell_characters = 50000;

struct Typed {
  double number = 0;
  const char* type = nullptr;  ///< Of its NumberFormat, if it implies one
  std::string pattern;
};

std::optional<Typed> read_amount(const std::string& typed) {
  static const RE2 form(R"(([-+]?)(\$?)((?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?)(%?))");
  std::string sign;
  std::string currency;
  std::string digits;
  std::string percent;
  if (!RE2::FullMatch(typed, form, &sign, &currency, &digits, &percent)) return {};
  const bool is_grouped = std::erase(digits, ',') > 0;
  double number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) return {};
  if (sign == "-") number = -number;
  const std::string places = digits.find('.') == std::string::npos ? "" : ".00";
  if (!percent.empty()) return Typed{number / 100, "PERCENT", "0" + places + "%"};
  if (!currency.empty()) return Typed{number, "CURRENCY", "\"$\"#,##0" + places};
  return is_grouped ? Typed{number, "NUMBER", "#,##0" + places} : Typed{number};
}

std::optional<Typed> read_date(const std::string& typed) {
  static const RE2 iso(R"((\d{4})-(\d\d?)-(\d\d?))");
  static const RE2 american(R"((\d\d?)/(\d\d?)/(\d{4}))");
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  const bool is_iso = RE2::FullMatch(typed, iso, &year, &month, &day);
  if (!is_iso && !RE2::FullMatch(typed, american, &month, &day, &year)) return {};
  const auto date = std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day);
  if (!date.ok()) return {};
  const auto days = std::chrono::sys_days(date) - std::chrono::sys_days(std::chrono::year(1899) / 12 / 30);
  const char* slashed = typed.starts_with('0') ? "mm/dd/yyyy" : "m/d/yyyy";
  return Typed{static_cast<double>(days.count()), "DATE", is_iso ? "yyyy-mm-dd" : slashed};
}

std::optional<Typed> read_clock(const std::string& typed) {
  static const RE2 form(R"(([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)");
  int hours = 0;
  int minutes = 0;
  std::string seconds;
  if (!RE2::FullMatch(typed, form, &hours, &minutes, &seconds)) return {};
  const auto elapsed = static_cast<double>((hours * 3600) + (minutes * 60) + parse_decimal(seconds).value_or(0));
  return Typed{elapsed / 86400, "TIME", seconds.empty() ? "h:mm" : "h:mm:ss"};
}

std::optional<Typed> read_typed(const std::string& typed) {
  if (typed.empty() || is_ascii_letter(typed.front())) return {};
  for (const auto read : {read_amount, read_date, read_clock}) {
    if (auto found = read(typed)) return found;
  }
  const std::size_t space = typed.find(' ');
  const auto date = read_date(typed.substr(0, space));
  const auto clock = read_clock(typed.substr(space + 1));
  if (!date || !clock) return {};
  return Typed{date->number + clock->number, "DATE_TIME", date->pattern + " " + clock->pattern};
}

const Value& number_format(const Cell& cell) { return cell.look["userEnteredFormat"]["numberFormat"]; }

Value extended_value(const Value& value) {
  if (value.is_null() || value.is_object()) return value;
  return Value::object({{value.is_string() ? "stringValue" : value.is_bool() ? "boolValue" : "numberValue", value}});
}

std::string read_field(std::string_view& rest, char separator) {
  std::string field;
  bool is_quoted = rest.starts_with('"');
  for (rest.remove_prefix(is_quoted ? 1 : 0); !rest.empty(); rest.remove_prefix(1)) {
    const char byte = rest.front();
    if (!is_quoted && (byte == separator || byte == '\n' || byte == '\r')) break;
    if (is_quoted && rest.starts_with("\"\"")) {
      rest.remove_prefix(1);
    } else if (is_quoted && byte == '"') {
      is_quoted = false;
      continue;
    }
    field += byte;
  }
  return field;
}

}  // namespace

Value number_value(double number) {
  const bool is_whole = std::abs(number) < 9e15 && number == std::floor(number);
  return is_whole ? Value(static_cast<std::int64_t>(number)) : Value::from_double(number);
}

void enter(Cell& cell, std::string_view typed) {
  const std::string word(trim(typed));
  cell.value = only_if(!typed.empty(), typed);
  if (typed.starts_with('\'')) {
    cell.value = only_if(typed.size() > 1, typed.substr(1));
  } else if (number_format(cell)["type"] == "TEXT") {
    return;
  } else if (typed.starts_with('=') && typed.size() > 1) {
    cell.value = Value::object({{"formulaValue", typed}});
  } else if (equals_ignoring_case(word, "true") || equals_ignoring_case(word, "false")) {
    cell.value = equals_ignoring_case(word, "true");
  } else if (const auto found = read_typed(word)) {
    cell.value = number_value(found->number);
    if (found->type == nullptr || !number_format(cell).is_null()) return;
    const Value format = Value::object({{"type", found->type}, {"pattern", found->pattern}});
    cell.look = cell.look.with("userEnteredFormat", cell.look["userEnteredFormat"].with("numberFormat", format));
  }
}

std::string displayed(const Cell& cell) {
  const Value& value = cell.value;
  if (value.is_bool()) return value.is_true() ? "TRUE" : "FALSE";
  if (value.is_number()) return format_number(value.number(), number_format(cell));
  const std::string_view text = (value.is_object() ? value["formulaValue"] : value).text();
  require_fit_for_cell(text);
  return std::string(text);
}

void require_fit_for_cell(std::string_view text) {
  if (text.size() > max_cell_characters && utf8::length(text) > max_cell_characters) {
    throw invalid_argument("Your input contains more than the maximum of 50000 characters in a single cell.");
  }
}

bool is_moment(const Cell& cell) {
  return cell.value.is_number() && is_listed(number_format(cell)["type"].text(), "DATE TIME DATE_TIME");
}

Cell from_data(const Value& data) {
  editors::require_none_of(data, "pivotTable dataSourceTable dataSourceFormula chipRuns");
  const Value& entered = data["userEnteredValue"];
  if (entered.size() > 1 || !entered["errorValue"].is_null()) {
    throw invalid_argument("A userEnteredValue holds one string, number, boolean or formula.");
  }
  Cell cell;
  if (entered.size() == 1) cell.value = entered["formulaValue"].is_null() ? entered.members().front().value : entered;
  if (cell.value == "") cell.value = {};
  std::vector<Member> look;
  copy_members(look, data, {"userEnteredFormat", "note", "dataValidation", "textFormatRuns"});
  if (!look.empty()) cell.look = Value::object(std::move(look));
  return cell;
}

Value entered_data(const Cell& cell) {
  return compact({{"userEnteredValue", extended_value(cell.value)}}).with(cell.look);
}

Value full_data(const Cell& cell) {
  const Value& format = cell.look["userEnteredFormat"];
  return entered_data(cell).with(
      compact({{"effectiveValue", only_if(!cell.value.is_object(), extended_value(cell.value))},
               {"formattedValue", only_if(!cell.value.is_null(), displayed(cell))},
               {"effectiveFormat", format},
               {"hyperlink", format["textFormat"]["link"]["uri"]}}));
}

std::vector<std::vector<std::string>> read_table(std::string_view text, char separator) {
  std::vector<std::vector<std::string>> rows;
  while (!text.empty()) {
    auto& row = rows.emplace_back();
    row.push_back(read_field(text, separator));
    while (text.starts_with(separator)) {
      text.remove_prefix(1);
      row.push_back(read_field(text, separator));
    }
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return rows;
}

std::string write_table(const Value& rows, char separator) {
  std::size_t width = 0;
  for (const Value& row : rows.items()) width = std::max(width, row.size());
  const std::string special{separator, '"', '\r', '\n'};
  std::vector<std::string> lines;
  for (const Value& row : rows.items()) {
    std::vector<std::string> fields;
    for (const Value& field : row.items()) {
      const bool is_plain = field.text().find_first_of(special) == std::string_view::npos;
      fields.push_back(is_plain ? field.string() : '"' + replace_all(field.text(), "\"", "\"\"") + '"');
    }
    fields.resize(width);
    lines.push_back(join(fields, {&separator, 1}));
  }
  return join(lines, "\r\n");
}

}  // namespace sandlot::google::sheets
