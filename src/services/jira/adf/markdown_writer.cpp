#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/jira/adf/wiki.hpp"

namespace sandlot::jira::adf {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string escaped(std::string_view text) {
  std::string markdown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_in_word = at > 0 && at + 1 < text.size() && is_word_byte(text[at - 1]) && is_word_byte(text[at + 1]);
    if (std::string_view("\\`*[]~|<").find(text[at]) != none || (text[at] == '_' && !is_in_word) ||
        (at == 0 && std::string_view("#>-+").find(text[at]) != none)) {
      markdown += '\\';
    }
    markdown += text[at];
  }
  return markdown;
}

/// More backticks than the code has in a row.
std::string fence_for(std::string_view code, std::size_t least) {
  std::size_t run = 0;
  for (const char character : code) {
    run = character == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string write_inline(const Value& part) {
  const std::string_view type = type_of(part);
  std::string label = label_of(part);
  if (type == "hardBreak") return "  \n";
  if (type == "mention") return fmt::format("[~accountid:{}]", part["attrs"]["id"].text());
  if (!part["attrs"]["url"].text().empty()) return fmt::format("<{}>", part["attrs"]["url"].text());
  const auto marks = part["marks"].items();
  const auto has = [&](std::string_view mark) { return std::ranges::find(marks, mark, type_of) != marks.end(); };
  // Markdown's markers must touch the words.
  const std::string_view core = trim(label);
  if (core.empty()) return label;
  std::string markdown =
      has("code") ? fmt::format("{0}{1}{2}{1}{0}", fence_for(core, 1), core.find('`') == none ? "" : " ", core)
                  : escaped(core);
  if (has("em")) markdown = "*" + markdown + "*";
  if (has("strong")) markdown = "**" + markdown + "**";
  if (has("strike")) markdown = "~~" + markdown + "~~";
  if (const auto link = std::ranges::find(marks, "link", type_of); link != marks.end()) {
    markdown = fmt::format("[{}]({})", markdown,
                           replace_all(replace_all((*link)["attrs"]["href"].text(), " ", "%20"), ")", "%29"));
  }
  const auto start = static_cast<std::size_t>(core.data() - label.data());
  return label.substr(0, start) + markdown + label.substr(start + core.size());
}

std::string write_block(const Value& block);

std::string write_children(const Value& block, std::string_view gap) {
  const bool has_inlines = may_contain(type_of(block), "text");
  std::vector<std::string> pieces;
  for (const Value& child : block["content"].items())
    pieces.push_back(has_inlines ? write_inline(child) : write_block(child));
  return join(pieces, has_inlines ? "" : gap);
}

std::string write_list(const Value& list) {
  std::vector<std::string> items;
  for (const Value& item : list["content"].items()) {
    const std::string marker = type_of(list) == "orderedList" ? fmt::format("{}. ", items.size() + 1) : "- ";
    const std::string_view state = type_of(list) == "taskList" ? item["attrs"]["state"].text() : "";
    const std::string text = (state == "DONE" ? "[x] " : state == "TODO" ? "[ ] " : "") + write_block(item);
    items.push_back(marker + replace_all(text, "\n", "\n" + std::string(marker.size(), ' ')));
  }
  return join(items, "\n");
}

std::string write_table(const Value& table) {
  std::vector<std::string> rows;
  for (const Value& row : table["content"].items()) {
    rows.push_back(fmt::format("| {} |", replace_all(write_children(row, " | "), "\n", " ")));
    if (rows.size() == 1)
      rows.push_back(fmt::format("|{}|", join(std::vector<std::string>(row["content"].size(), " --- "), "|")));
  }
  return join(rows, "\n");
}

std::string write_block(const Value& block) {
  const std::string_view type = type_of(block);
  if (type == "rule") return "---";
  if (type == "table") return write_table(block);
  if (type.ends_with("List")) return write_list(block);
  if (type == "codeBlock") {
    std::string code;
    for (const Value& text : block["content"].items()) code += text["text"].text();
    return fmt::format("{0}{1}\n{2}\n{0}", fence_for(code, 3), block["attrs"]["language"].text(), code);
  }
  const std::string content = write_children(block, type == "listItem" ? "\n" : "\n\n");
  if (type == "heading")
    return std::string(static_cast<std::size_t>(block["attrs"]["level"].integer()), '#') + " " + content;
  if (type == "blockquote" || type == "panel") return "> " + replace_all(content, "\n", "\n> ");
  const std::string label = write_inline(block);
  return label + (label.empty() || content.empty() ? "" : "\n\n") + content;
}

}  // namespace

std::string to_markdown(const Value& document) { return write_block(document); }

}  // namespace sandlot::jira::adf
