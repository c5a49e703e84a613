#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/editors/messages.hpp"
#include "services/google/editors/sheets/calls.hpp"
#include "value/json.hpp"

namespace sandlot::google::sheets {
namespace {

using namespace rest::input;
using drive::Need;
using editors::read_choice;

using Table = std::vector<std::vector<Value>>;

constexpr std::string_view dimensions = "ROWS COLUMNS";
constexpr std::string_view renderings = "FORMATTED_VALUE UNFORMATTED_VALUE FORMULA";
constexpr std::string_view moment_renderings = "SERIAL_NUMBER FORMATTED_STRING";

struct Rendering {
  std::string dimension;
  bool is_formatted = true;
  bool formats_moments = false;
};

Rendering read_rendering(const Value& args) {
  return {read_choice(args, "majorDimension", dimensions, "ROWS"),
          read_choice(args, "valueRenderOption", renderings, "FORMATTED_VALUE") == "FORMATTED_VALUE",
          read_choice(args, "dateTimeRenderOption", moment_renderings, "SERIAL_NUMBER") == "FORMATTED_STRING"};
}

/// For the reply to a write of `data`.
Rendering read_response_rendering(const Value& args, const Value& data) {
  return read_rendering(Value::object({{"majorDimension", data["majorDimension"]},
                                       {"valueRenderOption", args["responseValueRenderOption"]},
                                       {"dateTimeRenderOption", args["responseDateTimeRenderOption"]}}));
}

/// Without the empty cells and rows at the ends.
Value value_range(const Book& book, const Area& asked, const Rendering& rendering) {
  const Area area = clamped(book, asked);
  const bool by_row = rendering.dimension == "ROWS";
  Table table;
  for_used_cells(book, area, [&](std::size_t row, std::size_t column) {
    const Cell cell = book.sheets[area.sheet].cell(row, column);
    if (cell.value.is_null()) return;
    const std::size_t major = by_row ? row - area.top : column - area.left;
    const std::size_t minor = by_row ? column - area.left : row - area.top;
    if (major >= table.size()) table.resize(major + 1);
    table[major].resize(minor, "");
    const bool is_shown =
        rendering.is_formatted || cell.value.is_object() || (rendering.formats_moments && is_moment(cell));
    table[major].push_back(is_shown ? Value(displayed(cell)) : cell.value);
  });
  std::vector<Value> lines;
  lines.reserve(table.size());
  for (auto& line : table) lines.push_back(Value::list(std::move(line)));
  return compact({{"range", write_a1(book, area)},
                  {"majorDimension", rendering.dimension},
                  {"values", only_if(!table.empty(), Value::list(std::move(lines)))}});
}

struct Entry {
  std::size_t row = 0;  ///< From the start of the range
  std::size_t column = 0;
  Value value;
};

/// A null leaves its cell as it is.
std::vector<Entry> read_entries(const Value& data) {
  const bool by_row = read_choice(data, "majorDimension", dimensions, "ROWS") == "ROWS";
  const Value lines =
      data["values"].is_null() ? Value() : editors::read_message(data["values"], "sheets", "[[a", "data.values");
  std::vector<Entry> entries;
  for (std::size_t major = 0; major < lines.size(); ++major) {
    const auto line = lines.items()[major].items();
    for (std::size_t minor = 0; minor < line.size(); ++minor) {
      const Value& value = line[minor];
      if (value.is_list() || value.is_object()) {
        throw invalid_argument(
            fmt::format("Invalid values[{}][{}]: {}", major, minor, abbreviate(to_json(value), 200)));
      }
      if (!value.is_null()) entries.push_back({by_row ? major : minor, by_row ? minor : major, value});
    }
  }
  return entries;
}

void require_within(const Book& book, const Area& area, const Entry& entry) {
  const std::size_t row = area.top + entry.row;
  const std::size_t column = area.left + entry.column;
  if (area.is_anchor || (row < area.bottom && column < area.right)) return;
  throw invalid_argument(fmt::format(
      "Requested writing within range [{}], but tried writing to {}", write_a1(book, clamped(book, area)),
      row < area.bottom ? fmt::format("column [{}]", column_name(column)) : fmt::format("row [{}]", row + 1)));
}

/// Returns an UpdateValuesResponse. `args` has the options.
Value write_values(Book& book, const Area& area, const Value& data, const Value& args) {
  const bool is_raw = read_choice(args, "valueInputOption", "RAW USER_ENTERED") == "RAW";
  const Rendering rendering = read_response_rendering(args, data);
  const std::vector<Entry> entries = read_entries(data);
  Area written{area.sheet, area.top, area.left, area.top + 1, area.left + 1};
  std::set<std::size_t> rows;
  std::set<std::size_t> columns;
  for (const Entry& entry : entries) {
    require_within(book, area, entry);
    Cell& cell = book.sheets[area.sheet].edit(area.top + entry.row, area.left + entry.column);
    cell.value = only_if(entry.value != "", entry.value);
    if (!is_raw && entry.value.is_string()) enter(cell, entry.value.text());
    if (entry.value.is_number()) cell.value = number_value(entry.value.number());
    rows.insert(entry.row);
    columns.insert(entry.column);
  }
  require_room(book);
  if (!entries.empty()) {
    written.bottom += *rows.rbegin();
    written.right += *columns.rbegin();
  }
  return compact(
      {{"spreadsheetId", book.id},
       {"updatedRange", write_a1(book, written)},
       {"updatedRows", only_if(!entries.empty(), rows.size())},
       {"updatedColumns", only_if(!entries.empty(), columns.size())},
       {"updatedCells", only_if(!entries.empty(), entries.size())},
       {"updatedData", args["includeValuesInResponse"].is_true() ? value_range(book, written, rendering) : Value()}});
}

/// The path's range. A body that names another is refused.
Area read_target(const Book& book, const Value& args) {
  const Area area = read_a1(book, args["range"].text());
  const std::string_view own = args["body.range"].text();
  if (!own.empty() && write_a1(book, clamped(book, read_a1(book, own))) != write_a1(book, clamped(book, area))) {
    throw invalid_argument(
        fmt::format("Request range[{}] does not match value's range[{}]", args["range"].text(), own));
  }
  return area;
}

/// The last block of touching values that reaches into the area.
std::optional<Area> find_table(const Book& book, const Area& area) {
  std::optional<Area> table = last_filled(book, area);
  if (!table) return {};
  const auto has_value = [&](std::size_t top, std::size_t left, std::size_t bottom, std::size_t right) {
    return last_filled(book, {area.sheet, top, left, bottom, right}).has_value();
  };
  Area& grown = *table;
  for (std::size_t height = 0;; height = grown.bottom - grown.top) {
    const std::size_t before = grown.left - std::min<std::size_t>(grown.left, 1);
    while (grown.top > 0 && has_value(grown.top - 1, before, grown.top, grown.right + 1)) --grown.top;
    while (has_value(grown.bottom, before, grown.bottom + 1, grown.right + 1)) ++grown.bottom;
    if (grown.bottom - grown.top == height) return table;  // The columns beside these rows have been tried
    while (grown.left > 0 && has_value(grown.top, grown.left - 1, grown.bottom, grown.left)) --grown.left;
    while (has_value(grown.top, grown.right, grown.bottom, grown.right + 1)) ++grown.right;
  }
}

std::string clear_area(Book& book, const Area& area) {
  for_used_cells(book, area,
                 [&](std::size_t row, std::size_t column) { book.sheets[area.sheet].edit(row, column).value = {}; });
  return write_a1(book, clamped(book, area));
}

Reply get(Context& context) {
  const Session session = open_session(context, Need::read);
  return value_range(session.book, read_a1(session.book, context.args["range"].text()), read_rendering(context.args));
}

Reply batch_get(Context& context) {
  const Session session = open_session(context, Need::read);
  const std::vector<Area> areas = read_ranges(session.book, context.args["ranges"]);
  require_few_repeats(session.book, areas);
  std::vector<Value> ranges;
  ranges.reserve(areas.size());
  for (const Area& area : areas) {
    ranges.push_back(value_range(session.book, area, read_rendering(context.args)));
  }
  return compact({{"spreadsheetId", session.book.id}, {"valueRanges", only_if(!ranges.empty(), Value::list(ranges))}});
}

Reply update(Context& context) {
  Session session = open_session(context, Need::write);
  Value reply = write_values(session.book, read_target(session.book, context.args), context.args, context.args);
  commit(session);
  return reply;
}

Reply batch_update(Context& context) {
  Session session = open_session(context, Need::write);
  const Value& args = context.args;
  read_choice(args, "valueInputOption", "RAW USER_ENTERED");
  const Value all =
      args["data"].is_null() ? Value() : editors::read_message(args["data"], "sheets", "[ValueRange", "data");
  std::vector<Value> responses;
  std::set<std::size_t> sheets;
  std::set<std::pair<std::size_t, std::size_t>> rows;
  std::set<std::pair<std::size_t, std::size_t>> columns;
  std::int64_t cells = 0;
  for (const Value& data : all.items()) {
    const Area area = read_a1(session.book, data["range"].text());
    responses.push_back(write_values(session.book, area, data, args));
    for (const Entry& entry : read_entries(data)) {
      sheets.insert(area.sheet);
      rows.emplace(area.sheet, area.top + entry.row);
      columns.emplace(area.sheet, area.left + entry.column);
      ++cells;
    }
  }
  commit(session);
  return compact({{"spreadsheetId", session.book.id},
                  {"totalUpdatedRows", only_if(cells > 0, rows.size())},
                  {"totalUpdatedColumns", only_if(cells > 0, columns.size())},
                  {"totalUpdatedCells", only_if(cells > 0, cells)},
                  {"totalUpdatedSheets", only_if(cells > 0, sheets.size())},
                  {"responses", only_if(!responses.empty(), Value::list(responses))}});
}

Reply append(Context& context) {
  Session session = open_session(context, Need::write);
  Book& book = session.book;
  const Area area = read_target(book, context.args);
  const std::optional<Area> table = find_table(book, area);
  const Area start{area.sheet, table ? table->bottom : area.top, table ? table->left : area.left};
  if (context.args["insertDataOption"] == "INSERT_ROWS") {
    std::size_t count = 0;
    for (const Entry& entry : read_entries(context.args)) count = std::max(count, entry.row + 1);
    insert_lines(book, area.sheet, Axis::rows, start.top, count);
  }
  const Value updates = write_values(book, start, context.args, context.args);
  commit(session);
  return compact({{"spreadsheetId", book.id},
                  {"tableRange", table ? Value(write_a1(book, *table)) : Value()},
                  {"updates", updates}});
}

Reply clear(Context& context) {
  Session session = open_session(context, Need::write);
  const std::string cleared = clear_area(session.book, read_a1(session.book, context.args["range"].text()));
  commit(session);
  return Value::object({{"spreadsheetId", session.book.id}, {"clearedRange", cleared}});
}

Reply batch_clear(Context& context) {
  Session session = open_session(context, Need::write);
  std::vector<Value> cleared;
  for (const Area& area : read_ranges(session.book, context.args["ranges"])) {
    cleared.emplace_back(clear_area(session.book, area));
  }
  commit(session);
  return compact(
      {{"spreadsheetId", session.book.id}, {"clearedRanges", only_if(!cleared.empty(), Value::list(cleared))}});
}

}  // namespace

Endpoints value_endpoints() {
  constexpr std::string_view no_formulas = "Formulas are stored, not computed";
  const rest::Input ranges = anything("ranges").about("Ranges in A1 notation");
  const std::vector<rest::Input> reading{text("majorDimension"), text("valueRenderOption").one_of(renderings),
                                         text("dateTimeRenderOption").one_of(moment_renderings)};
  const std::vector<rest::Input> writing{text("valueInputOption").nullable().about("RAW or USER_ENTERED"),
                                         flag("includeValuesInResponse").nullable(),
                                         text("responseValueRenderOption").one_of(renderings).nullable(),
                                         text("responseDateTimeRenderOption").one_of(moment_renderings).nullable()};
  const std::vector<rest::Input> data{list("values").nullable().about("A list of rows, each a list of cells"),
                                      text("majorDimension").nullable()};
  const auto with = [](std::vector<rest::Input> inputs, const rest::Input& more) {
    inputs.push_back(more);
    return inputs;
  };
  return {
      {.name = "sheets.spreadsheets.values.get",
       .route = "GET /v4/spreadsheets/{spreadsheetId}/values/{range}",
       .summary = "Reads a range of cells.",
       .query = reading,
       .gaps = no_formulas,
       .handle = get},
      {.name = "sheets.spreadsheets.values.batchGet",
       .route = "GET /v4/spreadsheets/{spreadsheetId}/values:batchGet",
       .summary = "Reads several ranges.",
       .query = with(reading, ranges),
       .gaps = no_formulas,
       .handle = batch_get},
      {.name = "sheets.spreadsheets.values.update",
       .route = "PUT /v4/spreadsheets/{spreadsheetId}/values/{range}",
       .summary = "Writes a range of cells.",
       .query = writing,
       .body = data,
       .gaps = no_formulas,
       .destroys = true,
       .handle = update},
      {.name = "sheets.spreadsheets.values.batchUpdate",
       .route = "POST /v4/spreadsheets/{spreadsheetId}/values:batchUpdate",
       .summary = "Writes several ranges.",
       .body = with(writing, anything("data").about("A list of {range, values}")),
       .gaps = no_formulas,
       .destroys = true,
       .handle = batch_update},
      {.name = "sheets.spreadsheets.values.append",
       .route = "POST /v4/spreadsheets/{spreadsheetId}/values/{range}:append",
       .summary = "Adds rows below the table that is in a range.",
       .query = with(writing, text("insertDataOption").one_of("OVERWRITE INSERT_ROWS")),
       .body = data,
       .gaps = no_formulas,
       .handle = append},
      {.name = "sheets.spreadsheets.values.clear",
       .route = "POST /v4/spreadsheets/{spreadsheetId}/values/{range}:clear",
       .summary = "Empties a range, and keeps its formats.",
       .destroys = true,
       .handle = clear},
      {.name = "sheets.spreadsheets.values.batchClear",
       .route = "POST /v4/spreadsheets/{spreadsheetId}/values:batchClear",
       .summary = "Empties several ranges.",
       .body = {ranges},
       .destroys = true,
       .handle = batch_clear},
  };
}

}  // namespace sandlot::google::sheets
