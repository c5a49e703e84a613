#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/text.hpp"
#include "services/jira/adf/wiki.hpp"

namespace sandlot::jira::adf {
namespace {

constexpr std::size_t none = std::string_view::npos;

enum class Care : bool {
  little,  ///< As a person would write it, which may not read back the same
  full,
};

std::string entity(char character) { return fmt::format("&#{};", static_cast<int>(character)); }

/// For code and addresses, where only these characters mean anything.
std::string escaped_literal(std::string_view text) {
  std::string markup;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (std::string_view("{}[]|").find(text[at]) != none || text.substr(at).starts_with("&#")) markup += '\\';
    markup += text[at] == '\\' ? entity('\\') : std::string(1, text[at] == '\n' ? ' ' : text[at]);
  }
  return markup;
}

bool needs_backslash(std::string_view text, std::size_t at, bool is_first) {
  const char before = at > 0 ? text[at - 1] : '\0';
  const char after = at + 1 < text.size() ? text[at + 1] : '\0';
  if (text[at] == '#') return is_first || before == '&';
  if (text[at] == '!') return after != ' ';
  if (std::ranges::find(effects, text[at], &Effect::marker) == effects.end()) {
    return std::string_view("{}[]|").find(text[at]) != none;
  }
  return is_first || !((is_word_byte(before) && is_word_byte(after)) || (before == ' ' && after == ' '));
}

std::string escaped(std::string_view text, bool is_label) {
  const std::size_t first = text.find_first_not_of(' ');
  const std::string_view start = text.substr(std::min(first, text.size()));
  const bool is_like_block = start.starts_with("bq.") || (start.size() > 2 && start[0] == 'h' && start[2] == '.');
  std::string markup;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (const std::size_t length = is_label ? 0 : url_length(text, at); length > 0) {
      markup += text.substr(at, length);
      at += length - 1;
    } else if (text[at] == '\\' || (at == first && is_like_block)) {
      markup += entity(text[at]);
    } else {
      if (needs_backslash(text, at, at == first)) markup += '\\';
      markup += text[at];
    }
  }
  return markup;
}

/// `is_apart` says that spaces or the ends of the line are on both sides.
std::string write_text(const Value& text, Care care, bool is_apart) {
  const auto marks = text["marks"].items();
  const auto link = std::ranges::find(marks, "link", type_of);
  const std::string_view plain = text["text"].text();
  const bool is_code = std::ranges::find(marks, "code", type_of) != marks.end();
  std::string markup = care == Care::little ? std::string(plain)
                       : is_code            ? escaped_literal(plain)
                                            : escaped(plain, link != marks.end());
  const bool is_bare = care == Care::little || (is_apart && is_word_byte(plain.front()) && is_word_byte(plain.back()));
  for (const Value& mark : marks) {
    const std::string_view type = type_of(mark);
    if (type == "code") markup = fmt::format("{{{{{}}}}}", markup);
    if (type == "textColor") markup = fmt::format("{{color:{}}}{}{{color}}", mark["attrs"]["color"].text(), markup);
    for (const Effect& effect : effects) {
      if (effect.mark != type || effect.variant != mark["attrs"]["type"].text()) continue;
      markup = is_bare ? fmt::format("{0}{1}{0}", effect.marker, markup)
                       : fmt::format("{{{0}}}{1}{{{0}}}", effect.marker, markup);
    }
  }
  if (link == marks.end()) return markup;
  const Value& attrs = (*link)["attrs"];
  const std::string title = attrs["title"].text().empty() ? "" : "|" + escaped_literal(attrs["title"].text());
  return fmt::format("[{}|{}{}]", markup, replace_all(escaped_literal(attrs["href"].text()), " ", "%20"), title);
}

std::string write_card(const Value& card, std::string_view kind) {
  return fmt::format("[{0}|{0}|{1}]", escaped_literal(label_of(card)), kind);
}

/// Only what wiki markup can tell apart: texts without line breaks, breaks, mentions and cards.
Nodes simplified(const Value& block) {
  Inlines content;
  for (const Value& part : block["content"].items()) {
    const std::string_view type = type_of(part);
    if (is_listed(type, "hardBreak mention inlineCard")) {
      content.add(part);
      continue;
    }
    Nodes marks(part["marks"].items().begin(), part["marks"].items().end());
    if (type == "date") marks.push_back(leaf("code"));
    if (type == "status") marks.push_back(leaf("strong"));
    const std::string label = label_of(part);
    const auto lines = split(label, '\n');
    for (const std::string_view& line : lines) {
      if (&line != lines.data()) content.add(leaf("hardBreak"));
      content.add_text(line, marks);
    }
  }
  return content.take();
}

std::string write_parts(const Nodes& parts, Care care) {
  std::string markup;
  std::size_t line_start = 0;
  for (std::size_t place = 0; place < parts.size(); ++place) {
    const Value& part = parts[place];
    const Value next = place + 1 < parts.size() ? parts[place + 1] : Value();
    const std::string_view type = type_of(part);
    if (type == "hardBreak") {
      // A blank line would end the paragraph.
      const bool is_blank = trim(std::string_view(markup).substr(line_start)).empty() || next.is_null() ||
                            (type_of(next) == "text" && trim(next["text"].text()).empty());
      markup += is_blank ? "\\\\" : "\n";
      if (!is_blank) line_start = markup.size();
    } else if (type == "text") {
      const bool ends_apart =
          type_of(next) != "text" || (next["marks"].is_null() && next["text"].text().front() == ' ');
      markup += write_text(part, care, ends_apart && (markup.size() == line_start || markup.back() == ' '));
    } else {
      markup += type == "mention" ? fmt::format("[~accountid:{}]", escaped_literal(part["attrs"]["id"].text()))
                                  : write_card(part, "smart-link");
    }
  }
  return markup;
}

/// Escapes nothing if the text reads back the same without.
std::string write_inlines(const Value& block, bool is_in_table) {
  const Nodes parts = simplified(block);
  std::string careful = write_parts(parts, Care::full);
  std::string plain = write_parts(parts, Care::little);
  if (plain == careful || (is_in_table && (plain.find_first_of("|[!{") != none || plain.ends_with('\\'))))
    return careful;
  const Value read = from_wiki(plain)["content"];
  const bool is_same = read.size() == 1 && type_of(read.items().front()) == "paragraph" &&
                       write_parts(simplified(read.items().front()), Care::full) == careful && !plain.ends_with('\\');
  return is_same ? plain : careful;
}

std::string write_code(const Value& block) {
  std::string code;
  for (const Value& text : block["content"].items()) code += text["text"].text();
  const std::string_view language = block["attrs"]["language"].text();
  const bool has_language = !language.empty() && language.find_first_of("{}|=\n") == none;
  if (code.starts_with('\n') || code.ends_with('\n')) code = "\n" + code + "\n";
  if (has_language ? code.find("{code}") != none : code.find("{noformat}") == none) {
    return "{noformat}" + code + "{noformat}";
  }
  return fmt::format("{{code{}{}}}{}{{code}}", has_language ? ":" : "", has_language ? language : "", code);
}

/// Where a block stands.
struct Place {
  std::string list_marker = {};
  bool is_in_table = false;
};

std::string write_block(const Value& block, const Place& place);

std::string write_children(const Value& block, std::string_view gap, const Place& place) {
  std::vector<std::string> pieces;
  for (const Value& child : block["content"].items()) pieces.push_back(write_block(child, place));
  // An item's own line must stay, even if it is empty.
  pieces.erase(std::remove(pieces.begin() + (type_of(block) == "listItem" ? 1 : 0), pieces.end(), ""), pieces.end());
  return join(pieces, gap);
}

std::string write_item(const Value& item, const Place& place) {
  const std::string text =
      may_contain(type_of(item), "text") ? write_inlines(item, place.is_in_table) : write_children(item, "\n", place);
  const std::string_view state = item["attrs"]["state"].text();
  const bool starts_nested = item["content"].size() > 0 && type_of(item["content"].items().front()).ends_with("List");
  const std::string_view sign = state == "DONE" ? "(/) " : type_of(item) == "decisionItem" ? "<> " : "";
  return fmt::format("{} {}{}{}", place.list_marker, sign, starts_nested ? "\n" : "", text);
}

std::string write_row(const Value& row) {
  std::string markup;
  std::string_view bar = "|";
  for (const Value& cell : row["content"].items()) {
    const std::string text = write_children(cell, "\n", {.is_in_table = true});
    bar = type_of(cell) == "tableHeader" ? "||" : "|";
    markup.append(bar).append(text.empty() ? " " : text);
  }
  return markup.append(bar);
}

std::string write_block(const Value& block, const Place& place) {
  const std::string_view type = type_of(block);
  const Value& attrs = block["attrs"];
  const std::string_view gap = place.is_in_table ? "\n" : "\n\n";
  if (type == "paragraph" || type == "caption") return write_inlines(block, place.is_in_table);
  if (type == "heading") {
    return fmt::format("h{}. {}", attrs["level"].integer(),
                       replace_all(write_inlines(block, place.is_in_table), "\n", "\\\\"));
  }
  if (type == "codeBlock") return write_code(block);
  if (type == "rule") return "----";
  if (type.ends_with("List")) {
    return write_children(block, "\n", {place.list_marker + (type == "orderedList" ? '#' : '*'), place.is_in_table});
  }
  if (type.ends_with("Item")) return write_item(block, place);
  if (type == "table") return write_children(block, "\n", {});
  if (type == "tableRow") return write_row(block);
  if (type == "blockquote") return "{quote}" + write_children(block, "\n\n", {}) + "{quote}";
  if (type == "panel") {
    const auto* known = std::ranges::find(panel_colors, attrs["panelType"].text(), &PanelColor::type);
    return fmt::format("{{panel:bgColor={}}}\n{}\n{{panel}}",
                       (known == panel_colors.end() ? panel_colors.front() : *known).color,
                       write_children(block, "\n\n", {}));
  }
  if (type == "blockCard" || type == "embedCard")
    return write_card(block, type == "blockCard" ? "smart-card" : "smart-embed");
  const std::string label = label_of(block);
  if (type == "media") return "!" + escaped_literal(label.empty() ? attrs["id"].text() : label) + "!";
  const std::string title = label.empty() ? "" : fmt::format("*{}*{}", escaped(label, false), gap);
  return title + write_children(block, gap, place);
}

}  // namespace

std::string to_wiki(const Value& document) { return write_children(document, "\n\n", {}); }

}  // namespace sandlot::jira::adf
