#include "services/google/editors/sheets/areas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::sheets {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t max_repeated_cells = 100'000;

/// Either half may be missing.
struct Corner {
  std::optional<std::size_t> row;
  std::optional<std::size_t> column;
};

std::optional<Corner> read_corner(std::string_view written) {
  const std::string text = to_upper(replace_all(written, "$", ""));
  const std::size_t letters = std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), text.size());
  const auto number = parse_decimal(std::string_view(text).substr(letters));
  if (text.empty() || letters > 3 || (letters < text.size() && number < 1)) return {};
  Corner corner;
  if (number) corner.row = static_cast<std::size_t>(*number - 1);
  std::size_t column = 0;
  for (const char letter : text.substr(0, letters)) column = (column * 26) + static_cast<std::size_t>(letter - 'A' + 1);
  if (letters > 0) corner.column = column - 1;
  return corner;
}

/// From the first to one past the last. A missing end leaves that side open.
std::pair<std::size_t, std::size_t> span_of(std::optional<std::size_t> first, std::optional<std::size_t> last) {
  if (first && last) return {std::min(*first, *last), std::max(*first, *last) + 1};
  return {first.value_or(last.value_or(0)), unbounded};
}

std::optional<Area> read_cells(std::size_t sheet, std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto first = read_corner(text.substr(0, colon));
  const auto last = read_corner(text.substr(colon + 1));
  if (!first || !last || (!(first->row && last->row) && !(first->column && last->column))) return {};
  if (colon == none && !(first->row && first->column)) return {};
  const auto [top, bottom] = span_of(first->row, last->row);
  const auto [left, right] = span_of(first->column, last->column);
  return Area{sheet, top, left, bottom, right, colon == none};
}

std::optional<std::size_t> sheet_named(const Book& book, std::string_view written) {
  const bool is_quoted = written.size() > 1 && written.starts_with('\'') && written.ends_with('\'');
  const std::string title =
      is_quoted ? replace_all(written.substr(1, written.size() - 2), "''", "'") : std::string(written);
  for (std::size_t position = 0; position < book.sheets.size(); ++position) {
    if (equals_ignoring_case(book.sheets[position].title(), title)) return position;
  }
  return {};
}

std::optional<Area> find_area(const Book& book, std::string_view text) {
  const std::size_t mark = text.rfind('!');
  const auto sheet = mark == none ? std::nullopt : sheet_named(book, text.substr(0, mark));
  const std::string_view cells = sheet ? text.substr(mark + 1) : text;
  for (const Value& named : book.named_ranges.items()) {
    if (equals_ignoring_case(named["name"].text(), cells)) return read_grid_range(book, named["range"]);
  }
  const auto visible =
      std::ranges::find_if(book.sheets, [](const Sheet& each) { return each.properties["hidden"] != true; });
  if (auto area = read_cells(sheet.value_or(static_cast<std::size_t>(visible - book.sheets.begin())), cells))
    return area;
  if (const auto whole = sheet_named(book, text)) return Area{*whole};
  if (cells.starts_with('R') && cells.find('C') != none && cells.find_first_not_of("RC0123456789[]:-") == none) {
    throw unsupported("R1C1 notation");
  }
  return {};
}

/// Moves each bound of the sheet's ranges. `move` is told whether the bound is an end.
void move_ranges(Book& book, std::size_t sheet, Axis axis, const std::function<std::size_t(std::size_t, bool)>& move) {
  const char* start = axis == Axis::rows ? "startRowIndex" : "startColumnIndex";
  const char* end = axis == Axis::rows ? "endRowIndex" : "endColumnIndex";
  const auto change = [&](const Value& range) -> Value {
    if (range["sheetId"] != book.sheets[sheet].id()) return range;
    const std::size_t first = move(static_cast<std::size_t>(range[start].integer()), false);
    if (range[end].is_null()) return range[start].is_null() ? range : range.with(start, first);
    const std::size_t last = move(static_cast<std::size_t>(range[end].integer()), true);
    return only_if(first < last, range.with(start, first).with(end, last));
  };
  book.named_ranges = map_ranges(book.named_ranges, change);
  book.sheets[sheet].features = map_ranges(book.sheets[sheet].features, change);
}

/// About what it takes to show an area, in small cells. Empty rows and columns have metadata.
std::size_t weight_of(const Book& book, const Area& asked) {
  const Area area = clamped(book, asked);
  std::size_t weight = (area.bottom - area.top + area.right - area.left) / 16;
  for_used_cells(book, area, [&](std::size_t row, std::size_t column) {
    const Cell cell = book.sheets[area.sheet].cell(row, column);
    weight += 1 + ((cell.value.footprint() + cell.look.footprint()) / 1024);
  });
  return weight;
}

/// No call has asked for these cells, so they do not count as visits.
std::size_t weight_of_all(const Book& book) {
  const std::size_t visits = std::exchange(book.visits, 0);
  std::size_t weight = 0;
  for (std::size_t sheet = 0; sheet < book.sheets.size(); ++sheet) weight += weight_of(book, {sheet});
  book.visits = visits;
  return weight;
}

}  // namespace

std::string column_name(std::size_t column) {
  return (column < 26 ? "" : column_name((column / 26) - 1)) + static_cast<char>('A' + (column % 26));
}

Area read_a1(const Book& book, std::string_view text) {
  const auto area = find_area(book, trim(text));
  if (!area) throw invalid_argument("Unable to parse range: " + abbreviate(text, 200));
  const Sheet& sheet = book.sheets[area->sheet];
  if (area->top >= sheet.size(Axis::rows) || area->left >= sheet.size(Axis::columns)) {
    throw invalid_argument(fmt::format("Range ({}) exceeds grid limits. Max rows: {}, max columns: {}",
                                       abbreviate(text, 200), sheet.size(Axis::rows), sheet.size(Axis::columns)));
  }
  return *area;
}

std::string write_a1(const Book& book, const Area& area) {
  const std::string title = book.sheets[area.sheet].title();
  const auto is_plain = [](char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '_'; };
  const bool is_bare = std::ranges::all_of(title, is_plain) && !is_ascii_digit(title.front()) && !read_cells(0, title);
  std::string text = fmt::format("{}!{}{}", is_bare ? title : "'" + replace_all(title, "'", "''") + "'",
                                 column_name(area.left), area.top + 1);
  if (area.bottom <= area.top + 1 && area.right <= area.left + 1) return text;
  return fmt::format("{}:{}{}", text, column_name(area.right - 1), area.bottom);
}

std::size_t find_sheet(const Book& book, const Value& sheet_id) {
  const auto found = std::ranges::find(book.sheets, sheet_id.integer(), &Sheet::id);
  if (found == book.sheets.end()) throw invalid_argument(fmt::format("No grid with id: {}", sheet_id.integer()));
  return static_cast<std::size_t>(found - book.sheets.begin());
}

Area read_grid_range(const Book& book, const Value& range) {
  const auto bound = [&](std::string_view name, std::size_t fallback) {
    if (range[name].integer() < 0) throw invalid_argument(fmt::format("GridRange.{} must be >= 0", name));
    return range[name].is_null() ? fallback : static_cast<std::size_t>(range[name].integer());
  };
  const Area area{find_sheet(book, range["sheetId"]), bound("startRowIndex", 0), bound("startColumnIndex", 0),
                  bound("endRowIndex", unbounded), bound("endColumnIndex", unbounded)};
  if (area.bottom < area.top || area.right < area.left) throw invalid_argument("A range cannot end before it starts.");
  const Sheet& sheet = book.sheets[area.sheet];
  if (area.top >= sheet.size(Axis::rows) || area.left >= sheet.size(Axis::columns)) {
    throw invalid_argument(fmt::format("The range exceeds grid limits. Max rows: {}, max columns: {}",
                                       sheet.size(Axis::rows), sheet.size(Axis::columns)));
  }
  return area;
}

Value write_grid_range(const Book& book, const Area& area) {
  return Value::object({{"sheetId", book.sheets[area.sheet].id()}})
      .with(compact({{"startRowIndex", only_if(area.top > 0 || area.bottom != unbounded, area.top)},
                     {"endRowIndex", only_if(area.bottom != unbounded, area.bottom)},
                     {"startColumnIndex", only_if(area.left > 0 || area.right != unbounded, area.left)},
                     {"endColumnIndex", only_if(area.right != unbounded, area.right)}}));
}

Area clamped(const Book& book, Area area) {
  area.bottom = std::min(area.bottom, book.sheets[area.sheet].size(Axis::rows));
  area.right = std::min(area.right, book.sheets[area.sheet].size(Axis::columns));
  return area;
}

void for_used_cells(const Book& book, const Area& area, const std::function<void(std::size_t, std::size_t)>& visit) {
  const Sheet& sheet = book.sheets[area.sheet];
  for (std::size_t row = area.top; row < std::min(area.bottom, sheet.used_rows()); ++row) {
    const std::size_t right = std::min(area.right, sheet.used_columns(row));
    count_visits(book, std::max(right, area.left + 1) - area.left);
    for (std::size_t column = area.left; column < right; ++column) visit(row, column);
  }
}

void require_few_repeats(const Book& book, std::span<const Area> areas) {
  if (areas.size() <= 2) return;
  // The reply goes through the same cells, and counts them for good.
  const std::size_t earlier_visits = book.visits;
  std::size_t asked = 0;
  std::optional<std::size_t> twice_all;
  for (const Area& area : areas) {
    asked += weight_of(book, area);
    if (asked <= max_repeated_cells) continue;
    if (!twice_all) twice_all = 2 * weight_of_all(book);
    if (asked > *twice_all + max_repeated_cells) {
      throw unsupported("ranges that cover over 100,000 cells more than twice the whole spreadsheet");
    }
  }
  book.visits = earlier_visits;
}

std::optional<Area> last_filled(const Book& book, const Area& area) {
  const Sheet& sheet = book.sheets[area.sheet];
  for (std::size_t row = std::min(area.bottom, sheet.used_rows()); row-- > area.top;) {
    if (const auto column = sheet.first_filled(row, area.left, area.right))
      return Area{area.sheet, row, *column, row + 1, *column + 1};
  }
  return {};
}

Value map_ranges(const Value& value, const std::function<Value(const Value&)>& change) {
  if (!value["sheetId"].is_null()) return change(value);
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) {
      if (Value changed = map_ranges(item, change); !changed.is_null()) items.push_back(std::move(changed));
    }
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return value;
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    members.push_back({key, map_ranges(member, change)});
    if ((key == "range" || key == "ranges") && members.back().value.size() == 0) return {};
  }
  return compact(std::move(members));
}

void insert_lines(Book& book, std::size_t sheet, Axis axis, std::size_t place, std::size_t count) {
  book.sheets[sheet].insert(axis, place, count);
  move_ranges(book, sheet, axis, [&](std::size_t bound, bool is_end) {
    return bound > place || (bound == place && !is_end) ? bound + count : bound;
  });
}

void erase_lines(Book& book, std::size_t sheet, Axis axis, std::size_t place, std::size_t count) {
  book.sheets[sheet].erase(axis, place, count);
  move_ranges(book, sheet, axis,
              [&](std::size_t bound, bool) { return bound <= place ? bound : bound - std::min(count, bound - place); });
}

}  // namespace sandlot::google::sheets
