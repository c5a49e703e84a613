#include "services/common/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <string>
#include <utility>

#include "base/text.hpp"
#include "services/jira/adf/nodes.hpp"

namespace sandlot::jira::adf {
namespace {

std::string_view view(const char* text) { return text != nullptr ? text : ""; }
std::string_view kind_of(cmark_node* source) { return cmark_node_get_type_string(source); }

std::vector<cmark_node*> children_of(cmark_node* parent) {
  std::vector<cmark_node*> children;
  for (cmark_node* child = cmark_node_first_child(parent); child != nullptr; child = cmark_node_next(child)) {
    children.push_back(child);
  }
  return children;
}

/// All the text of a node that nests too deep to keep its form.
void add_flattened(Inlines& content, cmark_node* source, const Nodes& marks) {
  for (cmark_node* part : nodes_of(source)) {
    const std::string_view url = view(cmark_node_get_url(part));
    if (!url.empty()) content.add_text(std::string(url) + " ", marks);
    content.add_text(view(cmark_node_get_literal(part)), marks);
  }
}

void add_prose(Inlines& content, std::string_view text, const Nodes& marks, const NameOf& name_of) {
  constexpr std::string_view opening = "[~accountid:";
  for (std::size_t start = text.find(opening); start != std::string_view::npos; start = text.find(opening)) {
    const std::size_t end = text.find(']', start);
    if (end == std::string_view::npos) break;
    content.add_text(text.substr(0, start), marks);
    content.add(mention(text.substr(0, end).substr(start + opening.size()), name_of));
    text.remove_prefix(end + 1);
  }
  content.add_text(text, marks);
}

void add_inline(Inlines& content, cmark_node* source, Nodes marks, int depth, const NameOf& name_of) {
  const std::string_view kind = kind_of(source);
  const std::string_view url = view(cmark_node_get_url(source));
  if (kind == "text") {
    add_prose(content, view(cmark_node_get_literal(source)), marks, name_of);
    return;
  }
  if (kind == "softbreak") content.add_text(" ", marks);
  if (kind == "linebreak") content.add(leaf("hardBreak"));
  if (kind == "strong" || kind == "code") marks.push_back(leaf(kind));
  if (kind == "emph") marks.push_back(leaf("em"));
  if (kind == "strikethrough") marks.push_back(leaf("strike"));
  if (!url.empty()) marks.push_back(leaf("link", Value::object({{"href", url}})));
  if (depth > max_depth) {
    add_flattened(content, source, marks);
    return;
  }
  const auto children = children_of(source);
  content.add_text(children.empty() && !url.empty() ? url : view(cmark_node_get_literal(source)), marks);
  for (cmark_node* child : children) add_inline(content, child, marks, depth + 1, name_of);
}

Value paragraph_of(cmark_node* source, const NameOf& name_of) {
  Inlines content;
  const bool is_task = kind_of(cmark_node_parent(source)) == "tasklist" && cmark_node_previous(source) == nullptr;
  if (is_task) {
    content.add_text(cmark_gfm_extensions_get_tasklist_item_checked(cmark_node_parent(source)) ? "[x] " : "[ ] ", {});
  }
  add_inline(content, source, {}, 0, name_of);
  return node("paragraph", content.take());
}

Value block_of(cmark_node* source, int depth, const NameOf& name_of) {
  const std::string_view kind = kind_of(source);
  if (kind == "paragraph" || kind == "html_block" || depth > max_depth) return paragraph_of(source, name_of);
  if (kind == "thematic_break") return leaf("rule");
  if (kind == "heading") {
    return paragraph_of(source, name_of)
        .with("type", "heading")
        .with("attrs", Value::object({{"level", cmark_node_get_heading_level(source)}}));
  }
  if (kind == "code_block") {
    const std::string_view code = view(cmark_node_get_literal(source));
    const std::string_view info = view(cmark_node_get_fence_info(source));
    return code_block(code.substr(0, code.size() - (code.ends_with('\n') ? 1 : 0)), info.substr(0, info.find(' ')));
  }
  if (kind == "table_cell") {
    const bool is_header = kind_of(cmark_node_parent(source)) == "table_header";
    return node(is_header ? "tableHeader" : "tableCell", {paragraph_of(source, name_of)}, Value::object());
  }
  Nodes content;
  for (cmark_node* child : children_of(source)) content.push_back(block_of(child, depth + 1, name_of));
  if (kind == "list" && cmark_node_get_list_type(source) == CMARK_ORDERED_LIST) {
    return node("orderedList", std::move(content), Value::object({{"order", cmark_node_get_list_start(source)}}));
  }
  if (kind == "list") return node("bulletList", std::move(content));
  if (kind == "table") return node("table", std::move(content));
  if (kind.starts_with("table_")) return node("tableRow", std::move(content));
  return node(kind == "block_quote" ? "blockquote" : "listItem", std::move(content));
}

}  // namespace

Value from_markdown(std::string_view markdown, const NameOf& name_of) {
  const MarkdownTree tree(markdown);
  Nodes blocks;
  for (cmark_node* child : children_of(tree.root())) blocks.push_back(block_of(child, 1, name_of));
  return document_of(blocks);
}

}  // namespace sandlot::jira::adf
