#include "services/google/editors/content.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/html.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/editors/docs/document.hpp"
#include "services/google/editors/finder.hpp"
#include "services/google/editors/messages.hpp"
#include "services/google/editors/sheets/book.hpp"
#include "value/text_file.hpp"

namespace sandlot::google::editors {
namespace {

constexpr std::string_view tab_separated = "text/tab-separated-values";

/// The formats that Google converts and Sandlot does not.
constexpr std::string_view other_document_formats =
    "application/pdf application/rtf application/zip application/epub+zip application/msword image/png image/jpeg "
    "application/vnd.oasis.opendocument.text application/vnd.openxmlformats-officedocument.wordprocessingml.document";
constexpr std::string_view other_spreadsheet_formats =
    "application/pdf application/zip application/vnd.ms-excel application/vnd.oasis.opendocument.spreadsheet "
    "application/x-vnd.oasis.opendocument.spreadsheet "
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

Refusal no_conversion(std::string_view format, std::string_view others) {
  if (is_listed(format, others)) return unsupported(fmt::format("converting to or from {}", format));
  return at(failure(400, "badRequest", "The requested conversion is not supported."), "convertTo");
}

std::string text_in(const Media& media) { return utf8::repair(without_byte_order_mark(media.bytes)); }

docs::Document document_of(std::string_view id, std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return docs::new_document(id, text);
}

docs::Document import_document(std::string_view id, const Media& media) {
  if (!media.type.starts_with("text/")) throw no_conversion(media.type, other_document_formats);
  const std::string text = text_in(media);
  if (media.type != "text/html") return document_of(id, text);
  docs::Document document = document_of(id, html_to_text(text));
  std::vector<Value> links;
  for (const auto& match : Finder(R"((?:href|src)\s*=\s*["']?([^"'\s>]+))", {.is_pattern = true}).matches(text)) {
    links.emplace_back(html_to_text(match.groups[1]));
  }
  document.links = Value::list(std::move(links));
  return document;
}

void fill_from_text(sheets::Sheet& sheet, std::string_view text, char separator) {
  const auto rows = sheets::read_table(text, separator);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[row].size(); ++column) enter(sheet.edit(row, column), rows[row][column]);
  }
}

void seed_sheet(sheets::Sheet& sheet, const Node& content) {
  if (content.value().is_string()) {
    fill_from_text(sheet, content.text(), ',');
    return;
  }
  std::size_t row = 0;
  for (const Node& cells : content.items()) {
    std::size_t column = 0;
    for (const Node& entry : cells.items()) {
      sheets::Cell& cell = sheet.edit(row, column++);
      const Value& value = entry.value();
      if (value.is_list() || value.is_object()) entry.fail("a cell holds text, a number, true or false");
      cell.value = value;
      if (value == "" || value.text().starts_with('=')) enter(cell, value.text());
    }
    ++row;
  }
}

void seed_book(Transaction& tx, std::string_view id, const Node& content) {
  sheets::Book book = sheets::new_book(id);
  if (content.value().is_object()) {
    for (const Node& sheet : content.members()) {
      const std::size_t position = add_sheet(tx, book, Value::object({{"title", sheet.key().text()}}));
      seed_sheet(book.sheets[position], sheet);
    }
  }
  if (book.sheets.empty()) {
    add_sheet(tx, book, Value::object());
    if (!content.value().is_object()) seed_sheet(book.sheets.front(), content);
  }
  save_book(tx, book);
}

std::string export_document(const World& world, std::string_view id, std::string_view format) {
  if (format == "text/html") return to_html(docs::load_document(world, id));
  if (is_listed(format, "text/markdown text/x-markdown")) return to_markdown(docs::load_document(world, id));
  if (format != "text/plain") throw no_conversion(format, other_document_formats);
  std::string text = world.find(docs::documents(), id)["text"].string();
  if (text.ends_with('\n')) text.pop_back();
  return std::string(byte_order_mark) + replace_all(text, "\n", "\r\n");
}

}  // namespace

void import_content(Transaction& tx, std::string_view id, std::string_view type, const std::optional<Media>& media) {
  if (type == document_type) {
    save_document(tx, media ? import_document(id, *media) : docs::new_document(id));
    return;
  }
  if (media && !media->type.starts_with("text/")) throw no_conversion(media->type, other_spreadsheet_formats);
  sheets::Book book = sheets::new_book(id);
  add_sheet(tx, book, Value::object());
  if (media) fill_from_text(book.sheets.front(), text_in(*media), media->type == tab_separated ? '\t' : ',');
  save_book(tx, book);
}

void seed_content(Transaction& tx, std::string_view id, std::string_view type, const Node& content) {
  try {
    if (type == document_type) {
      save_document(tx, document_of(id, content.value().is_null() ? "" : content.text()));
    } else {
      seed_book(tx, id, content);
    }
  } catch (const Refusal& refusal) {
    content.fail(refusal.detail);
  }
}

void copy_content(Transaction& tx, std::string_view from_id, std::string_view to_id) {
  if (const Value document = tx.find(docs::documents(), from_id); !document.is_null()) {
    tx.put(docs::documents(), to_id, document.with("documentId", to_id));
  }
  sheets::Book book = sheets::load_book(tx.world(), from_id);
  book.id = to_id;
  save_book(tx, book);
}

void erase_content(Transaction& tx, std::string_view id) {
  tx.erase(docs::documents(), id);
  save_book(tx, sheets::new_book(id));
}

std::string export_content(const World& world, std::string_view id, std::string_view format) {
  const std::vector<Value> sheets = sheets::stored_sheets(world, id);
  if (sheets.empty()) return export_document(world, id, format);
  if (format != "text/csv" && format != tab_separated) throw no_conversion(format, other_spreadsheet_formats);
  return sheets::write_table(sheets.front()["values"], format == tab_separated ? '\t' : ',');
}

Value content_text(const World& world, std::string_view id) {
  if (const Value document = world.find(docs::documents(), id); !document.is_null()) return document["all_text"];
  const std::vector<Value> sheets = sheets::stored_sheets(world, id);
  std::string names;
  add_lines(names, world.find(sheets::spreadsheets(), id)["namedRanges"], "name");
  if (sheets.size() == 1 && names.empty()) return sheets.front()["all_text"];
  std::size_t size = names.size();
  for (const Value& sheet : sheets) size += sheet["all_text"].text().size() + 1;
  std::string text;
  text.reserve(size);
  for (const Value& sheet : sheets) text.append(text.empty() ? "" : "\n").append(sheet["all_text"].text());
  return text.append(names);
}

}  // namespace sandlot::google::editors
