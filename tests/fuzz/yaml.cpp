// An input is a file that someone saved. It is read as YAML, as JSON and as CSV, and its texts as typed values.

#include <limits>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/openapi/section/csv.hpp"
#include "support/target.hpp"
#include "value/foreign.hpp"
#include "value/json.hpp"
#include "value/source.hpp"

namespace sandlot::fuzz {
namespace {

/// Aliases let a small file stand for a value that would take minutes to walk under the sanitizers.
constexpr std::size_t max_walked_bytes = 20'000;

void require_readable(const Diagnostic& diagnostic) {
  const std::string text = render(diagnostic);
  require(!diagnostic.message.empty() && diagnostic.location.file == input_name, "a diagnostic names its file", text);
  require(utf8::is_valid(text) && text.find('\x1b') == std::string::npos, "a diagnostic is safe to print", text);
}

/// Whether it went through without InvalidInput.
bool accepts(const auto& read) {
  try {
    read();
    return true;
  } catch (const InvalidInput& invalid) {
    std::ranges::for_each(invalid.diagnostics(), require_readable);
    return false;
  }
}

void read_spellings(std::string_view text) {
  if (const auto number = spellings::respell_number(text, spellings::decimal_mark_of(text)))
    require(parse_json(*number).value_or({}).is_number(), "a respelt number is JSON", *number);
  if (const auto time = spellings::respell_time(text, spellings::day_order_of(text)))
    require(parse_time(*time) || parse_time(*time + "Z"), "a respelt time is RFC 3339", *time);
  if (const auto duration = spellings::read_duration(text))
    require(parse_duration(format_duration(*duration)) == *duration, "a duration reads back", text);
  if (const auto time = parse_time(text)) require(parse_time(format_time(*time)) == time, "a time reads back", text);
}

void read_scalar(const Node& node) {
  const std::string_view text = node.value().text();
  require_readable(node.diagnostic_within(text.size() / 2, text.size() / 4, "within"));
  read_spellings(text);
  accepts([&] { node.boolean(); });
  accepts([&] { node.integer(std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max()); });
  accepts([&] { node.number(-1e300, 1e300); });
  accepts([&] { node.duration(); });
  accepts([&] { node.time(); });
}

/// Reads the first and last parts of each list and map, as exceptions are slow.
void walk(const Node& node, int& scalars_left) {
  const Value& value = node.value();
  if (!value.is_list() && !value.is_object()) {
    if (scalars_left-- > 0) read_scalar(node);
    return;
  }
  const std::vector<Node> parts = value.is_list() ? node.items() : node.members();
  if (parts.empty()) return;
  require_readable((value.is_list() ? node : parts.back().key()).diagnostic("here"));
  walk(parts.back(), scalars_left);
  if (parts.size() > 1) walk(parts.front(), scalars_left);
}

std::string as_utf16(std::string_view text) {
  std::string bytes = "\xFF\xFE";
  const auto add = [&](char32_t unit) { bytes += {static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)}; };
  for (std::size_t at = 0; at < text.size();) {
    const char32_t point = *utf8::decode(text, at);
    if (point > 0xFFFF) add(0xD800 + ((point - 0x10000) >> 10U));
    add(point > 0xFFFF ? 0xDC00 + (point & 0x3FFU) : point);
  }
  return bytes;
}

void require_yaml(const Value& expected, const std::string& text, std::string_view rule) {
  Value found = "refused";
  accepts([&] { found = parse_yaml_document(text, input_name).value(); });
  require_same(expected, found, rule);
}

void read_yaml(const std::string& input) {
  Node document;
  if (!accepts([&] { document = parse_yaml_document(input, input_name); })) {
    accepts([&] { parse_yaml_stream(input, input_name); });
    return;
  }
  const Value& value = document.value();
  if (value.footprint() > max_walked_bytes) return;
  std::ranges::for_each(document.warnings(), require_readable);
  int scalars_left = 3;
  walk(document, scalars_left);

  const std::string json = to_json(value);
  require_same(value, parse_json(json).value_or("refused"), "what YAML gives reads back from JSON");
  // YAML has no long keys in flow style, and does not take every character unescaped.
  if (json.size() < 1000 && printable(json) == json && utf8::length(json) == json.size())
    require_yaml(value, json, "JSON is YAML");

  const std::string text(Source(input_name, input).text());
  if (text.starts_with("\xEF\xBB\xBF")) return;
  if (text.find('\r') == std::string::npos && input.size() % 2 == 0) {
    require_yaml(value, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"), "a byte-order mark and CRLF change nothing");
  } else {
    require_yaml(value, as_utf16(text), "UTF-16 changes nothing");
  }
}

void read_json(const std::string& input) {
  const auto plain = parse_json(input);
  if (plain) require_same(*plain, parse_json(to_pretty_json(*plain)).value_or("refused"), "JSON reads back");
  accepts([&] {
    const Node document = parse_json_document(input, input_name);
    if (plain) require_same(*plain, document.value(), "the two readers of JSON agree");
  });
  accepts([&] {
    const ForeignDocument foreign(input, input_name);
    const std::vector<Flaw> flaws{{&foreign.value(), "flawed"}};
    std::ranges::for_each(foreign.warnings(flaws), require_readable);
    if (plain && plain->is_object()) require_same(*plain, foreign.value(), "the lenient reader agrees on strict JSON");
  });
}

Value cells_of(const openapi::section::Table& table) {
  std::vector<Value> rows;
  for (const auto& row : table.rows) {
    std::vector<Value> cells;
    cells.reserve(row.size());
    for (const auto& cell : row) cells.emplace_back(replace_all(cell.text, "\r", ""));
    rows.push_back(Value::list(std::move(cells)));
  }
  return Value::list(std::move(rows));
}

void read_csv(const std::string& input) {
  Value rows;
  accepts([&] {
    const Source source(input_name, input);
    const auto lines = openapi::section::opening_lines(source);
    if (!lines.empty()) rows = cells_of(openapi::section::read_csv(source, lines.front().front().begin));
  });
  if (rows.size() == 0) return;
  read_spellings(rows.items().back().items().back().text());
  const std::string head = "sep=;\r\n";
  std::string text = head;
  for (const Value& row : rows.items()) {
    for (const Value& cell : row.items()) text += "\"" + replace_all(cell.text(), "\"", "\"\"") + "\";";
    text.back() = '\n';
  }
  require_same(rows, cells_of(openapi::section::read_csv(Source(input_name, text), head.size())), "CSV reads back");
}

}  // namespace

void try_input(std::string_view input) {
  const std::string bytes(input);
  read_yaml(bytes);
  read_json(bytes);
  read_csv(bytes);
}

}  // namespace sandlot::fuzz
