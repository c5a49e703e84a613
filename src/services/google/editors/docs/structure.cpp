#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/google/editors/docs/document.hpp"

namespace sandlot::google::docs {
namespace {

class Outliner {
 public:
  explicit Outliner(const Document& document) : document_(document), units_(document.units) {}

  /// Paragraphs and tables, up to the end of the body or of a cell.
  std::vector<Value> content() {
    std::vector<Value> elements;
    while (next_ < units_.size() && (units_[next_].code == mark::table || !units_[next_].is_structure())) {
      const std::size_t begin = next_;
      const bool is_table = take(mark::table);
      const Value element = is_table ? table() : paragraph();
      elements.push_back(span_from(begin).with(is_table ? "table" : "paragraph", element));
    }
    return elements;
  }

 private:
  bool take(char32_t code) {
    if (units_[next_].code != code) return false;
    ++next_;
    return true;
  }

  Value span_from(std::size_t begin) const { return Value::object({{"startIndex", begin}, {"endIndex", next_}}); }

  Value paragraph() {
    std::vector<Value> elements;
    for (bool is_done = false; !is_done;) {
      const std::size_t begin = next_;
      const Look look = units_[begin].style;
      const Value& style = document_.looks[look];
      if (take(mark::page_break)) {
        elements.push_back(span_from(begin).with("pageBreak", Value::object({{"textStyle", style}})));
        continue;
      }
      while (!is_done && document_.are_alike(units_[next_].style, look) && units_[next_].code != mark::page_break) {
        is_done = units_[next_++].code == '\n';
      }
      const std::string text = characters_of(units_.subspan(begin, next_ - begin));
      elements.push_back(span_from(begin).with("textRun", Value::object({{"content", text}, {"textStyle", style}})));
    }
    return Value::object({{"elements", Value::list(std::move(elements))}})
        .with(document_.looks[units_[next_ - 1].paragraph]);
  }

  Value table() {
    std::vector<Value> rows;
    for (std::size_t row = next_; take(mark::row); row = next_) {
      std::vector<Value> cells;
      for (std::size_t cell = next_; take(mark::cell); cell = next_) {
        const Value inside = Value::list(content());
        cells.push_back(span_from(cell)
                            .with("content", inside)
                            .with("tableCellStyle", Value::object({{"rowSpan", 1}, {"columnSpan", 1}})));
      }
      rows.push_back(span_from(row).with("tableCells", Value::list(std::move(cells))));
    }
    take(mark::table_end);
    return Value::object(
        {{"rows", rows.size()}, {"columns", rows.front()["tableCells"].size()}, {"tableRows", Value::list(rows)}});
  }

  const Document& document_;
  std::span<const Unit> units_;
  std::size_t next_ = 1;
};

/// 0 if it is no heading.
std::size_t heading_level(const Value& paragraph) {
  const std::string_view style = paragraph["paragraphStyle"]["namedStyleType"].text();
  if (style.starts_with("HEADING_")) return static_cast<std::size_t>(style.back() - '0');
  return style == "TITLE" ? 1 : 0;
}

/// A paragraph's text, with each run as `write` spells it.
std::string runs_as(const Value& paragraph, std::string (*write)(std::string text, const Value& style)) {
  std::string text;
  for (const Value& element : paragraph["elements"].items()) {
    std::string run = element["textRun"]["content"].string();
    if (run.ends_with('\n')) run.pop_back();
    if (!run.empty()) text += write(std::move(run), element["textRun"]["textStyle"]);
  }
  return text;
}

std::string markdown_run(std::string text, const Value& style) {
  if (style["italic"].is_true()) text = fmt::format("*{}*", text);
  if (style["bold"].is_true()) text = fmt::format("**{}**", text);
  if (style["link"]["url"].is_string()) text = fmt::format("[{}]({})", text, style["link"]["url"].text());
  return replace_all(text, "\v", "  \n");
}

std::string html_run(std::string text, const Value& style) {
  text = replace_all(escape_html(text), "\v", "<br>");
  if (style["italic"].is_true()) text = fmt::format("<i>{}</i>", text);
  if (style["bold"].is_true()) text = fmt::format("<b>{}</b>", text);
  if (!style["link"]["url"].is_string()) return text;
  return fmt::format("<a href=\"{}\">{}</a>", escape_html(style["link"]["url"].text()), text);
}

std::string markdown_table(const Value& table) {
  std::string text;
  for (const Value& row : table["tableRows"].items()) {
    const bool is_first = text.empty();
    for (const Value& cell : row["tableCells"].items()) {
      text += "|";
      for (const Value& element : cell["content"].items()) text += " " + runs_as(element["paragraph"], markdown_run);
      text += " ";
    }
    text += "|\n";
    if (is_first) text += replace_all(std::string(row["tableCells"].size(), '-'), "-", "| --- ") + "|\n";
  }
  return text;
}

std::string html_of(const Value& content) {
  std::string html;
  for (const Value& element : content.items()) {
    if (const Value& paragraph = element["paragraph"]; !paragraph.is_null()) {
      const std::size_t level = heading_level(paragraph);
      const std::string block = fmt::format("<{0}>{1}</{0}>", level > 0 ? fmt::format("h{}", level) : std::string("p"),
                                            runs_as(paragraph, html_run));
      html += paragraph["bullet"].is_null() ? block : fmt::format("<ul><li>{}</li></ul>", block);
      continue;
    }
    html += "<table>";
    for (const Value& row : element["table"]["tableRows"].items()) {
      html += "<tr>";
      for (const Value& cell : row["tableCells"].items()) html += fmt::format("<td>{}</td>", html_of(cell["content"]));
      html += "</tr>";
    }
    html += "</table>";
  }
  return html;
}

}  // namespace

Value body_content(const Document& document) {
  const Value style = Value::object(
      {{"columnSeparatorStyle", "NONE"}, {"contentDirection", "LEFT_TO_RIGHT"}, {"sectionType", "CONTINUOUS"}});
  std::vector<Value> elements = Outliner(document).content();
  elements.insert(elements.begin(),
                  Value::object({{"endIndex", 1}, {"sectionBreak", Value::object({{"sectionStyle", style}})}}));
  return Value::list(std::move(elements));
}

std::string to_markdown(const Document& document) {
  std::vector<std::string> blocks;
  for (const Value& element : Outliner(document).content()) {
    const Value& paragraph = element["paragraph"];
    std::string start(heading_level(paragraph), '#');
    if (const Value& bullet = paragraph["bullet"]; !bullet.is_null()) {
      const Value& levels = document.lists[bullet["listId"].text()]["listProperties"]["nestingLevels"];
      start.assign(4 * static_cast<std::size_t>(bullet["nestingLevel"].integer()), ' ');
      start += levels.items().front()["glyphType"].is_null() ? "*" : "1.";
    }
    const std::string text =
        paragraph.is_null() ? markdown_table(element["table"]) : runs_as(paragraph, markdown_run) + "\n";
    if (text != "\n") blocks.push_back(start.empty() ? text : fmt::format("{} {}", start, text));
  }
  return join(blocks, "\n");
}

std::string to_html(const Document& document) {
  return fmt::format("<html><head><meta charset=\"UTF-8\"></head><body>{}</body></html>",
                     html_of(Value::list(Outliner(document).content())));
}

}  // namespace sandlot::google::docs
