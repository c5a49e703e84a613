#include "services/openapi/section/csv.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "value/text_file.hpp"

namespace sandlot::openapi::section {
namespace {

constexpr std::string_view separators = ",;\t|";

/// In the first line.
char commonest_separator(std::string_view text) {
  std::string found;
  bool in_quotes = false;
  for (const char character : text) {
    if (character == '"') in_quotes = !in_quotes;
    if (in_quotes) continue;
    if (separators.find(character) != std::string_view::npos) found += character;
    if (character == '\n' || character == '\r') break;
  }
  return *std::ranges::max_element(separators, {}, [&](char each) { return std::ranges::count(found, each); });
}

/// The separator that a first line of "sep=;" names, or else a NUL.
char declared_separator(std::string_view text) {
  const std::string first = replace_all(to_lower(line_from(text, text.find_first_not_of(" \r\n"))), "\"", "");
  return first.size() == 5 && first.starts_with("sep=") ? first.back() : '\0';
}

class Reader {
 public:
  Reader(const Source& source, std::size_t offset)
      : source_(source), text_(source.text()), at_(offset), separator_(declared_separator(text_)) {
    if (separator_ == '\0') separator_ = commonest_separator(text_.substr(at_));
  }

  Row row() {
    // Files that were joined each bring their own.
    if (text_.substr(at_).starts_with(byte_order_mark)) at_ += byte_order_mark.size();
    Row row{cell()};
    while (take(separator_)) row.push_back(cell());
    take('\r');
    take('\n');
    return row;
  }

  Table table() {
    Table table{.separator = separator_};
    while (at_ < text_.size()) {
      if (Row next = row(); filled_cells(next) > 0) table.rows.push_back(std::move(next));
    }
    return table;
  }

 private:
  bool take(char character) {
    if (at_ >= text_.size() || text_[at_] != character) return false;
    ++at_;
    return true;
  }

  bool ends_cell() const {
    return at_ >= text_.size() || text_[at_] == separator_ || text_[at_] == '\r' || text_[at_] == '\n';
  }

  Cell cell() {
    while (take(' ')) {
    }
    Cell cell{.begin = at_};
    if (take('"')) return quoted(std::move(cell));
    while (!ends_cell()) ++at_;
    cell.text = trim(text_.substr(cell.begin, at_ - cell.begin));
    cell.end = at_;
    return cell;
  }

  Cell quoted(Cell cell) {
    for (bool more = true; more;) {
      const std::size_t quote = text_.find('"', at_);
      if (quote == std::string_view::npos) source_.fail(cell.begin, cell.begin + 1, "this quote is never closed");
      cell.text += text_.substr(at_, quote - at_);
      at_ = quote + 1;
      more = take('"');
      if (more) cell.text += '"';
    }
    cell.end = at_;
    cell.text = replace_all(cell.text, "\r\n", "\n");
    while (take(' ')) {
    }
    if (!ends_cell()) {
      source_.fail(at_, at_ + 1,
                   fmt::format("text follows the end of the cell that opens with a quote on line {}",
                               source_.locate(cell.begin).line),
                   "write a quote inside a cell as two");
    }
    return cell;
  }

  const Source& source_;
  std::string_view text_;
  std::size_t at_;
  char separator_;
};

}  // namespace

std::size_t filled_cells(const Row& row) {
  return static_cast<std::size_t>(
      std::ranges::count_if(row, [](const Cell& cell) { return !trim(cell.text).empty(); }));
}

std::vector<Row> opening_lines(const Source& source) {
  constexpr std::size_t most = 30;
  const std::string_view text = source.text();
  std::size_t at = text.find_first_not_of(" \r\n");
  if (declared_separator(text) != '\0') at += line_from(text, at).size();
  std::vector<Row> lines;
  while (lines.size() < most && (at = text.find_first_not_of("\r\n", at)) != std::string_view::npos) {
    const std::string_view line = line_from(text, at);
    try {
      if (Row row = Reader(source, at).row(); filled_cells(row) > 0) lines.push_back(std::move(row));
    } catch (const InvalidInput&) {
      lines.push_back({Cell{std::string(line), at, at + line.size()}});
    }
    at += line.size();
  }
  return lines;
}

Table read_csv(const Source& source, std::size_t offset) {
  return Reader(source, offset - line_before(source.text(), offset).size()).table();
}

}  // namespace sandlot::openapi::section
