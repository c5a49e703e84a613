#include "services/openapi/section/csv_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "base/scan.hpp"
#include "base/text.hpp"
#include "services/openapi/section/csv_cells.hpp"
#include "value/origin.hpp"

namespace sandlot::openapi::section {
namespace {

using schema::Type;

/// "Customer ID" and "customer_id" are the same.
std::string squeezed(std::string_view name) {
  std::string letters = to_lower(name);
  std::erase_if(letters, [](char each) { return each == ' ' || each == '_' || each == '-'; });
  return letters;
}

bool is_digits(std::string_view text) { return !scan::take_digits(text).empty() && text.empty(); }

/// The one name that is this heading but for case and spacing; or else the heading.
std::string match_name(std::string_view heading, const std::vector<std::string>& names) {
  if (std::ranges::find(names, heading) != names.end()) return std::string(heading);
  const auto is_alike = [&](const std::string& name) { return squeezed(name) == squeezed(heading); };
  return std::ranges::count_if(names, is_alike) == 1 ? *std::ranges::find_if(names, is_alike) : std::string(heading);
}

Column read_heading(const Source& source, const Cell& cell, const Fields& fields) {
  Column column{cell};
  const std::string_view heading = trim(cell.text);
  if (heading.empty()) return column;
  const auto names = fields.names();
  const bool is_plain = std::ranges::find(names, heading) != names.end();
  const std::string dotted = replace_all(replace_all(heading, "[", "."), "]", "");
  FieldPath keys;
  for (const std::string_view step : is_plain ? std::vector{heading} : split(dotted, '.')) {
    const bool in_list = !keys.empty() && column.schema.outline().type == Type::array;
    if (in_list && !is_digits(step)) {
      source.fail(cell.begin, cell.end, fmt::format("{} is a list", join(keys, ".")),
                  fmt::format("name an item of it, as in {}[0].{}", join(keys, "."), step));
    }
    const auto known = keys.empty() ? names : property_names(column.schema);
    column.path.push_back(in_list ? fmt::format("[{}", step) : match_name(trim(step), known));
    if (!in_list) keys.push_back(column.path.back());
    if (const auto unknown = fields.unknown(keys)) source.fail(cell.begin, cell.end, unknown->message, unknown->hint);
    column.schema = in_list ? column.schema.outline().items : *fields.find(keys);
  }
  return column;
}

/// The first line that mostly names fields, or nearly so. Above it may be a title and notes, but no record.
const Row& find_header(const Source& source, const std::vector<Row>& lines, const Fields& fields) {
  const auto names = fields.names();
  const auto names_field = [&](const Cell& cell) {
    const std::string first = match_name(trim(cell.text.substr(0, cell.text.find_first_of(".["))), names);
    return !first.empty() && (std::ranges::count(names, first) > 0 || nearest(cell.text, names));
  };
  const auto named = [&](const Row& line) {
    return static_cast<std::size_t>(std::ranges::count_if(line, names_field));
  };
  const auto is_header = [&](const Row& line) {
    return 2 * named(line) > filled_cells(line) || (named(line) > 0 && filled_cells(line) > 2);
  };
  auto header = std::ranges::find_if(lines, is_header);
  // A title may be a field's name.
  if (header != lines.end() && filled_cells(*header) == 1) {
    const auto wider =
        std::ranges::find_if(header, lines.end(), [](const Row& line) { return filled_cells(line) > 1; });
    if (wider != lines.end() && is_header(*wider)) header = wider;
  }
  if (header == lines.end()) {
    const Row& first = lines.front();
    if (named(first) > 0 || fields.find(first.front().text) != nullptr) return first;
    source.fail(first.front().begin, first.back().end,
                fmt::format("no line names the fields of {}", fields.resource().name),
                "the file needs a header; " + suggest("", names));
  }
  const std::size_t width = filled_cells(*header);
  for (const Row& line : std::span(lines.begin(), header)) {
    const std::size_t filled = filled_cells(line);
    if (line.size() == header->size() && filled > 1 && (filled >= width || (filled > 2 && 2 * filled > width))) {
      source.fail(line.front().begin, line.back().end,
                  fmt::format("this may be a record, but the header is below it, on line {}",
                              source.locate(header->front().begin).line),
                  "move it below the header, or remove it");
    }
  }
  return *header;
}

std::vector<Column> read_header(const Source& source, const Row& row, const Fields& fields) {
  std::vector<Column> columns;
  for (const Cell& cell : row) {
    Column column = read_heading(source, cell, fields);
    for (const Column& other : columns) {
      const auto [mine, theirs] = std::ranges::mismatch(column.path, other.path);
      if (!column.path.empty() && !other.path.empty() && (mine == column.path.end() || theirs == other.path.end()))
        source.fail(cell.begin, cell.end,
                    fmt::format("the column \"{}\" already fills this field", other.heading.text));
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

/// As database clients and Markdown draw below a header.
bool is_rule(const Row& row) {
  return std::ranges::all_of(row,
                             [](const Cell& cell) { return cell.text.find_first_not_of("-=:") == std::string::npos; });
}

/// Notices a spreadsheet's row of totals, which would otherwise be one more record.
class Totals {
 public:
  void add(const Source& source, const Row& row, const Value& record) {
    const std::string label =
        to_lower(std::ranges::find_if(row, [](const Cell& cell) { return !cell.text.empty(); })->text);
    const auto words = split(trim(std::string_view(label).substr(0, label.find(':'))), ' ');
    const bool is_labelled = std::ranges::any_of(words, [](std::string_view word) {
      return is_listed(word, "total totals subtotal sum summe gesamt ergebnis gesamtergebnis somme totale totaal");
    });
    const auto is_sum = [&](const Member& field) {
      const double sum = sums_[field.key.string()];
      // A total may be shown rounded.
      return field.value.is_number() && sum != 0 && std::abs(sum - field.value.number()) < 0.01;
    };
    const auto fields = record.members();
    const bool has_only_sums =
        rows_ > 1 && row.front().text.empty() && !fields.empty() && std::ranges::all_of(fields, is_sum);
    if (has_only_sums || (is_labelled && std::ranges::any_of(fields, is_sum)))
      source.fail(row.front().begin, row.back().end, "this row is a total of those above it", "remove it");
    for (const auto& [field, value] : fields) {
      if (value.is_number()) sums_[field.string()] += value.number();
    }
    ++rows_;
  }

 private:
  std::size_t rows_ = 0;
  std::map<std::string, double> sums_;
};

/// A value that is being put together from cells, with where each was.
struct Draft {
  std::string key;  ///< Starts with "[" for an item of a list
  Origin place;
  Value value;
  std::vector<Draft> parts;

  Draft& part(const std::string& name, const Origin& where) {
    const auto found = std::ranges::find(parts, name, &Draft::key);
    return found != parts.end() ? *found : parts.emplace_back(Draft{name, where});
  }

  /// Sets `value` and `place` from the parts.
  void finish(OriginStore& store, bool is_record = false) {
    if (parts.empty() && !is_record) return;
    const bool is_list = !is_record && parts.front().key.starts_with('[');
    if (is_list) std::ranges::sort(parts, {}, [](const Draft& each) { return std::pair(each.key.size(), each.key); });
    std::vector<Origin> origins;
    std::vector<Member> members;
    std::vector<Value> items;
    for (Draft& each : parts) {
      each.finish(store);
      origins.insert(origins.end(), is_list ? 1 : 2, each.place);
      members.push_back({each.key, each.value});
      items.push_back(each.value);
    }
    value = is_list ? Value::list(std::move(items)) : Value::object(std::move(members));
    place.children = store.add(origins);
  }
};

Origin origin_of(const Source& source, const Cell& cell) {
  return {.source = &source,
          .begin = static_cast<std::uint32_t>(cell.begin),
          .end = static_cast<std::uint32_t>(cell.end),
          .form = Origin::Form::double_quoted};
}

}  // namespace

std::vector<Node> read_csv_records(std::string name, std::string text, const Fields& fields) {
  const auto store = std::make_shared<OriginStore>();
  const Source& source = store->add_source(std::move(name), std::move(text));
  const std::vector<Row> lines = opening_lines(source);
  if (lines.empty()) source.fail(0, 0, "the file is empty", "its first line names the fields");
  const Table table = read_csv(source, find_header(source, lines, fields).front().begin);
  const auto rows = std::span(table.rows).subspan(1);
  const std::vector<Column> columns = read_header(source, table.rows.front(), fields);
  std::size_t width = columns.size();
  while (width > 0 && columns[width - 1].path.empty()) --width;
  const Typist typist(source, table.separator, columns, rows);

  Totals totals;
  std::vector<Node> records;
  for (const Row& row : rows) {
    if (std::ranges::equal(row, table.rows.front(), {}, &Cell::text, &Cell::text))
      source.fail(row.front().begin, row.back().end, "the header is repeated here");
    if (is_rule(row)) source.fail(row.front().begin, row.back().end, "this row is only a line of dashes", "remove it");
    if (row.size() < width) {
      source.fail(row.front().begin, row.back().end,
                  fmt::format("this row has {}, but the header has {}", count_of(row.size(), "cell"), width));
    }
    Draft record{.place = origin_of(source, row.front())};
    for (std::size_t at = 0; at < row.size(); ++at) {
      const Cell& cell = row[at];
      if (cell.text.empty()) continue;
      if (at >= columns.size() || columns[at].path.empty()) {
        source.fail(cell.begin, cell.end, "this cell is in no named column",
                    fmt::format("put a cell that holds \"{}\" in double quotes", printable({&table.separator, 1})));
      }
      Draft* draft = &record;
      for (const std::string& key : columns[at].path) draft = &draft->part(key, origin_of(source, cell));
      draft->value = typist.value(cell, columns[at]);
    }
    record.finish(*store, true);
    totals.add(source, row, record.value);
    records.emplace_back(std::move(record.value), store->add_root(record.place));
  }
  return records;
}

}  // namespace sandlot::openapi::section
