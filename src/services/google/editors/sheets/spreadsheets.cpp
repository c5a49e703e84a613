#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/editors/content.hpp"
#include "services/google/editors/editors.hpp"
#include "services/google/editors/messages.hpp"
#include "services/google/editors/sheets/calls.hpp"

namespace sandlot::google::sheets {
namespace {

using namespace rest::input;
using drive::Need;

Value line_metadata(const Sheet& sheet, Axis axis, std::size_t begin, std::size_t end) {
  const Value usual = Value::object({{"pixelSize", axis == Axis::rows ? 21 : 100}});
  const std::vector<Value>& lines = sheet.lines(axis);
  std::vector<Value> all;
  for (std::size_t line = begin; line < end; ++line)
    all.push_back(line < lines.size() ? usual.with(lines[line]) : usual);
  return Value::list(std::move(all));
}

Value grid_data(const Book& book, const Area& asked) {
  const Area area = clamped(book, asked);
  const Sheet& sheet = book.sheets[area.sheet];
  std::vector<std::vector<Value>> table;
  for_used_cells(book, area, [&](std::size_t row, std::size_t column) {
    Value data = full_data(sheet.cell(row, column));
    if (data.size() == 0) return;
    table.resize(row - area.top + 1);
    table.back().resize(column - area.left, Value::object());
    table.back().push_back(std::move(data));
  });
  std::vector<Value> rows;
  rows.reserve(table.size());
  for (const auto& cells : table) rows.push_back(compact({{"values", only_if(!cells.empty(), Value::list(cells))}}));
  return compact({{"startRow", only_if(area.top > 0, area.top)},
                  {"startColumn", only_if(area.left > 0, area.left)},
                  {"rowData", only_if(!rows.empty(), Value::list(rows))},
                  {"rowMetadata", line_metadata(sheet, Axis::rows, area.top, area.bottom)},
                  {"columnMetadata", line_metadata(sheet, Axis::columns, area.left, area.right)}});
}

/// With `ranges`, only the sheets that they are on.
Value describe(const Session& session, const Value& ranges, bool has_data) {
  const Book& book = session.book;
  std::vector<Area> areas = read_ranges(book, ranges);
  if (has_data) require_few_repeats(book, areas);
  const bool is_whole = areas.empty();
  std::vector<Value> sheets;
  for (std::size_t position = 0; position < book.sheets.size(); ++position) {
    if (is_whole) areas.push_back({position});
    if (std::ranges::find(areas, position, &Area::sheet) == areas.end()) continue;
    std::vector<Member> members{{"properties", sheet_properties(book, position)}};
    for (const Member& feature : book.sheets[position].features.members()) {
      if (feature.value.size() > 0) members.push_back(feature);
    }
    std::vector<Value> data;
    for (const Area& area : areas) {
      if (has_data && area.sheet == position) data.push_back(grid_data(book, area));
    }
    members.push_back({"data", only_if(has_data, Value::list(std::move(data)))});
    sheets.push_back(compact(std::move(members)));
  }
  return compact({{"spreadsheetId", book.id},
                  {"properties", Value::object({{"title", session.title}}).with(book.properties)},
                  {"sheets", Value::list(std::move(sheets))},
                  {"namedRanges", only_if(book.named_ranges.size() > 0, book.named_ranges)},
                  {"spreadsheetUrl", fmt::format("https://docs.google.com/spreadsheets/d/{}/edit", book.id)}});
}

void create_sheet(Session& session, const Value& sent) {
  for (const Member& member : sent.members()) {
    if (member.key != "properties" && member.key != "data") editors::require_none_of(sent, member.key.text());
  }
  const std::size_t position = add_sheet(session.context.tx, session.book, sent["properties"].without("index"));
  for (const Value& data : sent["data"].items()) {
    editors::require_none_of(data, "rowMetadata columnMetadata");
    const Value start = Value::object({{"sheetId", session.book.sheets[position].id()},
                                       {"startRowIndex", data["startRow"]},
                                       {"startColumnIndex", data["startColumn"]}});
    write_rows(session.book, read_grid_range(session.book, start), data["rowData"], {.is_whole = true});
    require_room(session.book);
  }
}

Reply create(Context& context) {
  const Value sent =
      editors::read_message(context.args.without("fields").without("alt"), "sheets", "Spreadsheet", "spreadsheet");
  const std::string_view title = sent["properties"]["title"].text();
  const auto file =
      drive::create_native(context, editors::spreadsheet_type, title.empty() ? "Untitled spreadsheet" : title);
  Session session{context, file.name, new_book(file.id)};
  session.book.properties = session.book.properties.with(sent["properties"]).without("title");
  require_usual_locale(session.book);
  for (const Value& sheet : sent["sheets"].items()) create_sheet(session, sheet);
  if (session.book.sheets.empty()) add_sheet(context.tx, session.book, Value::object());
  for (const Value& named : sent["namedRanges"].items()) {
    change_layout(session, "addNamedRange", Value::object({{"namedRange", named}}));
  }
  commit(session);
  return describe(session, {}, false);
}

Reply get(Context& context) {
  const Value& args = context.args;
  // With a mask, Google passes over includeGridData.
  const std::string_view mask = args["fields"].text();
  const bool has_data = mask.empty() ? args["includeGridData"].is_true()
                                     : select(Value::object({{"sheets", Value::object({{"data", Value::list()}})}}),
                                              parse_mask(mask, "sheets", "Spreadsheet"))
                                               .size() > 0;
  return describe(open_session(context, Need::read), args["ranges"], has_data);
}

Reply batch_update(Context& context) {
  Session session = open_session(context, Need::write);
  const Value& args = context.args;
  const Value replies =
      editors::apply_requests(args["requests"], "sheets", [&](std::string_view kind, const Value& request) {
        require_room(session.book);
        auto reply = change_layout(session, kind, request);
        return reply ? reply : change_cells(session, kind, request);
      });
  commit(session);
  Value reply = Value::object({{"spreadsheetId", session.book.id}, {"replies", replies}});
  if (!args["includeSpreadsheetInResponse"].is_true()) return reply;
  return reply.with("updatedSpreadsheet",
                    describe(session, args["responseRanges"], args["responseIncludeGridData"].is_true()));
}

Reply copy_to(Context& context) {
  const Session source = open_session(context, Need::read);
  const auto sheet_id = editors::read_message(context.args["sheetId"], "sheets", "i", "sheet_id");
  const Sheet& original = source.book.sheets[find_sheet(source.book, sheet_id)];
  Session target = open_session(context, context.args["destinationSpreadsheetId"].text(), Need::write);
  const std::size_t position = add_copy(context.tx, target.book, original, Value::object());
  commit(target);
  return sheet_properties(target.book, position);
}

Endpoints endpoints() {
  Endpoints all{
      {.name = "sheets.spreadsheets.create",
       .route = "POST /v4/spreadsheets",
       .summary = "Creates a spreadsheet in the caller's Drive.",
       .body = {object("properties").nullable().about("Such as {title}"), objects("sheets").nullable(),
                objects("namedRanges").nullable(), text("spreadsheetId").nullable(), text("spreadsheetUrl").nullable(),
                list("developerMetadata").unsupported(), list("dataSources").unsupported(),
                list("dataSourceSchedules").unsupported()},
       .handle = create},
      {.name = "sheets.spreadsheets.get",
       .route = "GET /v4/spreadsheets/{spreadsheetId}",
       .summary = "Describes a spreadsheet and its sheets, with their cells if asked.",
       .query = {anything("ranges"), flag("includeGridData"), flag("excludeTablesInBandedRanges")},
       .gaps = "No default format or theme",
       .handle = get},
      {.name = "sheets.spreadsheets.batchUpdate",
       .route = "POST /v4/spreadsheets/{spreadsheetId}:batchUpdate",
       .summary = "Changes sheets, rows, columns, cells and formats: all or nothing.",
       .body = {anything("requests"), flag("includeSpreadsheetInResponse").nullable(), anything("responseRanges"),
                flag("responseIncludeGridData").nullable()},
       .gaps = "No charts, pivot tables, protection, banding or pasting; references in formulas never move",
       .destroys = true,
       .handle = batch_update},
      {.name = "sheets.spreadsheets.sheets.copyTo",
       .route = "POST /v4/spreadsheets/{spreadsheetId}/sheets/{sheetId}:copyTo",
       .summary = "Copies a sheet into a spreadsheet.",
       .body = {text("destinationSpreadsheetId").required().identifies("file")},
       .handle = copy_to},
  };
  std::ranges::move(value_endpoints(), std::back_inserter(all));
  return all;
}

}  // namespace

Session open_session(Context& context, std::string_view id, Need need) {
  const drive::NativeFile file = drive::open_native(context, id, editors::spreadsheet_type, need);
  return {context, file.name, load_book(context.tx.world(), file.id)};
}

Session open_session(Context& context, Need need) {
  return open_session(context, context.args["spreadsheetId"].text(), need);
}

void commit(Session& session) {
  save_book(session.context.tx, session.book);
  if (session.context.tx.wrote()) drive::content_changed(session.context, session.book.id);
}

void require_usual_locale(const Book& book) {
  if (book.properties["locale"] != "en_US" && book.properties["locale"] != "en") {
    throw unsupported("a spreadsheet whose locale is not en_US");
  }
}

std::vector<Area> read_ranges(const Book& book, const Value& ranges) {
  const Value all = ranges.is_null() ? Value() : editors::read_message(ranges, "sheets", "[s", "ranges");
  std::vector<Area> areas;
  areas.reserve(all.size());
  for (const Value& range : all.items()) areas.push_back(read_a1(book, range.text()));
  return areas;
}

}  // namespace sandlot::google::sheets

namespace sandlot::google::editors {

Part sheets_part() {
  return {.name = "sheets",
          .collections = {&sheets::spreadsheets(), &sheets::sheet_records()},
          .endpoints = sheets::endpoints(),
          .tools = sheets_tools(),
          .path_kinds = {{"spreadsheetId", "file"}}};
}

}  // namespace sandlot::google::editors
