#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "services/jira/adf/wiki.hpp"

namespace sandlot::jira::adf {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t deepest_list = 15;
/// More bytes than any field holds. Longer text is about to be refused, and is not worth reading.
constexpr std::size_t longest_markup = 200'000;

using Lines = std::span<const std::string_view>;

/// `{name:parameters}body{name}`. One that is never closed runs to the end.
struct Macro {
  std::string_view name;
  std::string_view parameters;
  std::string_view body;
  std::size_t length;
};

bool is_verbatim(std::string_view name) { return name == "code" || name == "noformat"; }

std::optional<Macro> macro_at(std::string_view text, bool only_verbatim = false) {
  const std::size_t end = text.starts_with('{') ? text.find_first_of("{}\n", 1) : none;
  if (end == none || text[end] != '}') return {};
  const std::string_view head = text.substr(1, end - 1);
  const std::string_view name = head.substr(0, head.find(':'));
  if (!is_verbatim(name) && (only_verbatim || (name != "quote" && name != "panel"))) return {};
  const std::string closer = "{" + std::string(name) + "}";
  std::size_t at = is_verbatim(name) ? std::min(text.find(closer, end + 1), text.size()) : end + 1;
  while (at < text.size() && !text.substr(at).starts_with(closer)) {
    const auto inner = macro_at(text.substr(at), true);
    at += inner ? inner->length : std::max<std::size_t>(enclosed_length(text.substr(at)), 1);
  }
  return Macro{name, head.substr(std::min(name.size() + 1, head.size())), text.substr(end + 1, at - end - 1),
               std::min(at + closer.size(), text.size())};
}

/// Splits at a separator, but not inside a macro, a link or the like.
std::vector<std::string_view> split_outside(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == separator) {
      pieces.push_back(text.substr(start, at - start));
      start = at + 1;
    }
    const auto macro = macro_at(text.substr(at));
    at += macro ? macro->length : std::max<std::size_t>(enclosed_length(text.substr(at)), 1);
  }
  pieces.push_back(text.substr(start));
  return pieces;
}

/// The value of `name=value` among a macro's parameters. The name "" finds one that has no name.
std::string_view parameter(const Macro& macro, std::string_view name) {
  for (const std::string_view pair : split(macro.parameters, '|')) {
    const std::size_t equals = pair.find('=');
    if (equals == none ? name.empty() : pair.substr(0, equals) == name) return pair.substr(equals + 1);
  }
  return {};
}

std::string_view list_marker(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view marker = line.substr(0, line.find_first_not_of("*#-"));
  const bool is_dashes = marker.size() > 1 && marker.find('-') != none;
  return !is_dashes && line.substr(marker.size()).starts_with(' ') ? marker : "";
}

int heading_level(std::string_view line) {
  line = trim(line);
  return line.size() > 2 && line[0] == 'h' && line[1] >= '1' && line[1] <= '6' && line[2] == '.' ? line[1] - '0' : 0;
}

bool is_rule(std::string_view line) { return trim(line) == "----" || trim(line) == "-----"; }
bool is_row(std::string_view line) { return trim(line).starts_with('|'); }

bool continues_text(std::string_view line) {
  return !trim(line).empty() && list_marker(line).empty() && heading_level(line) == 0 && !is_rule(line) &&
         !is_row(line) && !trim(line).starts_with("bq. ");
}

/// Removes the first line and those after it that `continues` accepts, and returns their text.
std::string_view take_lines(Lines& lines, const auto& continues) {
  std::size_t count = 1;
  while (count < lines.size() && continues(lines[count - 1], lines[count])) ++count;
  const std::string_view text(lines.front().begin(), lines[count - 1].end());
  lines = lines.subspan(count);
  return text;
}

std::string_view take_paragraph(Lines& lines) {
  return take_lines(lines, [](std::string_view, std::string_view next) { return continues_text(next); });
}

void append(Nodes& nodes, const Nodes& more) { nodes.insert(nodes.end(), more.begin(), more.end()); }

class BlockReader {
 public:
  explicit BlockReader(const NameOf& name_of) : name_of_(name_of) {}

  Nodes blocks(std::string_view text) const {
    const auto all = split_outside(text, '\n');
    Nodes found;
    for (Lines lines = all; !lines.empty();) {
      const std::string_view line = trim(lines.front());
      if (!list_marker(lines.front()).empty()) {
        found.push_back(list(lines, 1));
      } else if (is_row(line)) {
        found.push_back(table(lines));
      } else if (continues_text(lines.front())) {
        append(found, flow(take_paragraph(lines)));
      } else {
        append(found, one_line(line));
        lines = lines.subspan(1);
      }
    }
    return found;
  }

 private:
  Nodes one_line(std::string_view line) const {
    if (line.empty()) return {};
    if (is_rule(line)) return {leaf("rule")};
    Nodes content = flow(trim(line.substr(3)));
    const int level = heading_level(line);
    if (level == 0) return {node("blockquote", std::move(content))};
    if (content.empty() || type_of(content.front()) != "paragraph")
      content.insert(content.begin(), node("paragraph", {}));
    content.front() = content.front().with("type", "heading").with("attrs", Value::object({{"level", level}}));
    return content;
  }

  /// Paragraphs, and the macros that interrupt them.
  Nodes flow(std::string_view text) const {
    Nodes found;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size();) {
      const auto macro = macro_at(text.substr(at));
      if (macro) {
        add_paragraphs(found, trim(text.substr(start, at - start)));
        append(found, expand(*macro));
        start = at + macro->length;
      }
      at += macro ? macro->length : std::max<std::size_t>(enclosed_length(text.substr(at)), 1);
    }
    add_paragraphs(found, start == 0 ? text : trim(text.substr(start)));
    return found;
  }

  void add_paragraphs(Nodes& found, std::string_view text) const {
    Nodes content;
    const auto end_paragraph = [&] {
      if (!content.empty()) found.push_back(node("paragraph", std::exchange(content, {})));
    };
    for (const Value& part : read_inlines(text, name_of_)) {
      const bool is_image = type_of(part) == "mediaSingle";
      if (is_image) end_paragraph();
      (is_image ? found : content).push_back(part);
    }
    end_paragraph();
  }

  Nodes expand(const Macro& macro) const {
    Nodes found;
    Inlines title;
    title.add_text(parameter(macro, "title"), {leaf("strong")});
    if (!parameter(macro, "title").empty()) found.push_back(node("paragraph", title.take()));
    if (is_verbatim(macro.name)) {
      std::string_view code = macro.body.substr(macro.body.starts_with('\n') ? 1 : 0);
      if (code.ends_with('\n')) code.remove_suffix(1);
      const std::string_view language = parameter(macro, "language");
      found.push_back(code_block(code, language.empty() ? parameter(macro, "") : language));
      return found;
    }
    append(found, blocks(macro.body));
    if (macro.name == "quote") return {node("blockquote", std::move(found))};
    const auto* known = std::ranges::find(panel_colors, to_lower(parameter(macro, "bgColor")), &PanelColor::color);
    return {node("panel", std::move(found),
                 Value::object({{"panelType", known == panel_colors.end() ? "info" : known->type}}))};
  }

  /// The items from here on whose markers have this list's kind at `level`.
  Value list(Lines& lines, std::size_t level) const {
    const auto marker = [&] { return lines.empty() ? "" : list_marker(lines.front()).substr(0, deepest_list); };
    const bool is_ordered = marker()[level - 1] == '#';
    Nodes items;
    while (marker().size() >= level && (marker()[level - 1] == '#') == is_ordered) {
      Nodes content;
      if (marker().size() == level) {
        const std::string_view whole = list_marker(lines.front());
        content = flow({whole.end() + 1, take_paragraph(lines).end()});
      }
      if (content.empty()) content.push_back(node("paragraph", {}));
      while (marker().size() > level) content.push_back(list(lines, level + 1));
      items.push_back(node("listItem", std::move(content)));
    }
    return node(is_ordered ? "orderedList" : "bulletList", std::move(items));
  }

  Value table(Lines& lines) const {
    const auto continues_row = [](std::string_view last, std::string_view next) {
      const bool is_closed = trim(last).ends_with('|') && !trim(last).ends_with("\\|");
      return !is_closed && !trim(next).empty() && !is_row(next);
    };
    Nodes rows;
    while (!lines.empty() && is_row(lines.front())) {
      const auto pieces = split_outside(trim(take_lines(lines, continues_row)), '|');
      Nodes cells;
      for (std::size_t place = 1; place < pieces.size(); ++place) {
        if (pieces[place].empty()) continue;
        const bool is_header = place > 1 && pieces[place - 1].empty();
        cells.push_back(node(is_header ? "tableHeader" : "tableCell", blocks(trim(pieces[place])), Value::object()));
      }
      rows.push_back(node("tableRow", std::move(cells)));
    }
    return node("table", std::move(rows));
  }

  const NameOf& name_of_;
};

}  // namespace

Value from_wiki(std::string_view markup, const NameOf& name_of) {
  if (markup.size() > longest_markup) return document_of({code_block(markup, "")});
  return document_of(BlockReader(name_of).blocks(replace_all(replace_all(markup, "\r\n", "\n"), "\r", "\n")));
}

}  // namespace sandlot::jira::adf
