#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/jira/adf/nodes.hpp"

namespace sandlot::jira::adf {
namespace {

struct Tags {
  std::string_view type;
  std::string_view open;
  std::string_view close;
};

constexpr auto fixed_tags = std::to_array<Tags>({
    {"paragraph", "<p>", "</p>"},
    {"bulletList", "<ul>", "</ul>"},
    {"orderedList", "<ol>", "</ol>"},
    {"taskList", "<ul>", "</ul>"},
    {"decisionList", "<ul>", "</ul>"},
    {"listItem", "<li>", "</li>"},
    {"taskItem", "<li>", "</li>"},
    {"blockTaskItem", "<li>", "</li>"},
    {"decisionItem", "<li>", "</li>"},
    {"blockquote", "<blockquote>", "</blockquote>"},
    {"codeBlock", R"(<div class="code panel"><div class="codeContent panelContent"><pre>)", "</pre></div></div>"},
    {"panel", R"(<div class="panel"><div class="panelContent">)", "</div></div>"},
    {"table", R"(<div class="table-wrap"><table class="confluenceTable"><tbody>)", "</tbody></table></div>"},
    {"tableRow", "<tr>", "</tr>"},
    {"tableHeader", R"(<th class="confluenceTh">)", "</th>"},
    {"tableCell", R"(<td class="confluenceTd">)", "</td>"},
    {"rule", "<hr />", ""},
    {"strong", "<b>", "</b>"},
    {"em", "<em>", "</em>"},
    {"strike", "<del>", "</del>"},
    {"underline", "<ins>", "</ins>"},
    {"code", "<tt>", "</tt>"},
});

/// A link only for addresses that cannot run a script.
std::string linked(const std::string& html, std::string_view url) {
  if (!is_listed(to_lower(url.substr(0, url.find(':'))), "http https ftp mailto") && !url.starts_with('/')) return html;
  return fmt::format(R"(<a href="{}" class="external-link" rel="nofollow noreferrer">{}</a>)", escape_html(url), html);
}

/// Applies a node or a mark to the HTML of its contents.
std::string wrapped(const std::string& html, const Value& owner) {
  const std::string_view type = type_of(owner);
  const Value& attrs = owner["attrs"];
  const auto* tags = std::ranges::find(fixed_tags, type, &Tags::type);
  if (tags != fixed_tags.end()) return fmt::format("{}{}{}", tags->open, html, tags->close);
  if (type == "hardBreak") return "<br/>\n";
  if (type == "heading") return fmt::format("<h{0}>{1}</h{0}>", attrs["level"].integer(), html);
  if (type == "subsup") return fmt::format("<{0}>{1}</{0}>", attrs["type"].text(), html);
  if (type == "textColor") return fmt::format(R"(<font color="{}">{}</font>)", attrs["color"].text(), html);
  if (type == "link") return linked(html, attrs["href"].text());
  if (type == "mention") {
    return fmt::format(R"(<a class="user-hover" data-account-id="{}">{}</a>)", escape_html(attrs["id"].text()),
                       html.substr(html.starts_with('@') ? 1 : 0));
  }
  return attrs["url"].is_string() ? linked(html, attrs["url"].text()) : html;
}

std::string html_of(const Value& node, const NameOf& name_of, bool is_bare) {
  const std::string_view type = type_of(node);
  const auto children = node["content"].items();
  const bool is_tight = is_listed(type, "listItem tableCell tableHeader");
  const bool has_blocks = !children.empty() && !may_contain(type, "text");
  std::string html = escape_html(label_of(node, name_of));
  for (const Value& child : children) {
    if (has_blocks && !html.empty()) html += '\n';
    html += html_of(child, name_of, is_tight && &child == children.data() && type_of(child) == "paragraph");
  }
  if (!is_bare) html = wrapped(html, node);
  // Each type once: a long list of marks would otherwise copy the text for each.
  std::vector<std::string_view> applied;
  for (const Value& mark : node["marks"].items()) {
    if (std::ranges::find(applied, type_of(mark)) != applied.end()) continue;
    applied.push_back(type_of(mark));
    html = wrapped(html, mark);
  }
  return html;
}

}  // namespace

std::string to_html(const Value& document, const NameOf& name_of) { return html_of(document, name_of, true); }

}  // namespace sandlot::jira::adf
