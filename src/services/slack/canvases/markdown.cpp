#include "services/slack/canvases/markdown.hpp"

#include <cmark-gfm.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <optional>

#include "base/text.hpp"
#include "services/common/link_references.hpp"
#include "services/common/markdown.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_table_cells = 300;
constexpr int deepest_heading = 3;

template <auto release>
struct Deleter {
  void operator()(auto* pointer) const { release(pointer); }
};
using Tree = std::unique_ptr<cmark_node, Deleter<cmark_node_free>>;

std::string_view view(const char* text) { return text != nullptr ? text : ""; }
std::string_view type_of(cmark_node* node) { return cmark_node_get_type_string(node); }

cmark_node* new_text(std::string_view text) {
  cmark_node* node = cmark_node_new(CMARK_NODE_TEXT);
  cmark_node_set_literal(node, std::string(text).c_str());
  return node;
}

cmark_node* around_text(cmark_node_type type, std::string_view text) {
  cmark_node* node = cmark_node_new(type);
  cmark_node_append_child(node, new_text(text));
  return node;
}

/// What a canvas shows in place of the node, or null if that is the node itself: HTML is text, and `![](@U…)` and
/// `![](#C…)` are mentions.
cmark_node* stand_in_for(cmark_node* node) {
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_HTML_INLINE) return new_text(view(cmark_node_get_literal(node)));
  if (type == CMARK_NODE_HTML_BLOCK) return around_text(CMARK_NODE_PARAGRAPH, trim(view(cmark_node_get_literal(node))));
  const std::string_view target = type == CMARK_NODE_IMAGE ? view(cmark_node_get_url(node)) : "";
  return target.starts_with('@') || target.starts_with('#') ? new_text(target) : nullptr;
}

/// Returns the block, or what has taken its place.
cmark_node* as_shown(cmark_node* block) {
  const auto nodes = nodes_of(block);
  // From the last, so that a node goes only after all that is in it.
  for (std::size_t left = nodes.size(); left > 0; --left) {
    cmark_node* node = nodes[left - 1];
    if (cmark_node_get_type(node) == CMARK_NODE_HEADING) {
      cmark_node_set_heading_level(node, std::min(cmark_node_get_heading_level(node), deepest_heading));
    }
    cmark_node* stand_in = stand_in_for(node);
    if (stand_in == nullptr) continue;
    Tree unused(cmark_node_replace(node, stand_in) != 0 ? node : stand_in);
    if (unused.get() == block) block = stand_in;
  }
  return block;
}

std::string plain_text(cmark_node* block) {
  std::string text;
  for (cmark_node* node : nodes_of(block)) {
    const cmark_node_type type = cmark_node_get_type(node);
    const bool starts_line = (type & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK || type == CMARK_NODE_SOFTBREAK ||
                             type == CMARK_NODE_LINEBREAK;
    if (starts_line && !text.empty() && text.back() != '\n') text += '\n';
    text += view(cmark_node_get_literal(node));
  }
  return std::string(trim(text));
}

std::string html_of(cmark_node* node) {
  const std::unique_ptr<char, Deleter<free>> html(cmark_render_html(node, CMARK_OPT_HARDBREAKS, nullptr));
  return std::string(trim(html.get()));
}

std::optional<MarkdownError> fault_in(cmark_node* block) {
  std::size_t cells = 0;
  for (cmark_node* node : nodes_of(block)) {
    const auto fault = [&](std::string_view message) {
      return MarkdownError{fmt::format("line {}: {}", cmark_node_get_start_line(node), message)};
    };
    if (type_of(node) == "list" && type_of(cmark_node_parent(node)) == "block_quote") {
      return fault("Unsupported block type (List) within block quote");
    }
    if (type_of(node) == "table") cells = 0;
    if (type_of(node) == "table_cell" && ++cells > max_table_cells) {
      return fault(fmt::format("A table has at most {} cells", max_table_cells));
    }
  }
  return {};
}

MarkdownBlock describe_block(cmark_node* node) {
  MarkdownBlock block{.type = "paragraph", .text = plain_text(node), .html = html_of(node)};
  const std::string_view type = type_of(node);
  if (type == "heading") block.type = fmt::format("h{}", cmark_node_get_heading_level(node));
  if (type == "code_block") block.type = "code";
  if (type == "block_quote") block.type = "blockquote";
  if (type == "table") block.type = "table";
  if (type == "thematic_break") block.type = "horizontal_line";
  if (cmark_node_get_type(node) == CMARK_NODE_ITEM) {
    const bool is_numbered = cmark_node_get_list_type(cmark_node_parent(node)) == CMARK_ORDERED_LIST;
    block.type = "list";
    block.list_style = type == "tasklist" ? "checklist" : is_numbered ? "numbered" : "bulleted";
  }
  return block;
}

std::vector<cmark_node*> top_blocks(cmark_node* document) {
  std::vector<cmark_node*> blocks;
  for (cmark_node* node = cmark_node_first_child(document); node != nullptr; node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) != CMARK_NODE_LIST) {
      blocks.push_back(node);
      continue;
    }
    for (cmark_node* item = cmark_node_first_child(node); item != nullptr; item = cmark_node_next(item)) {
      blocks.push_back(item);
    }
  }
  return blocks;
}

/// The line, from 0, on which a block starts. A table that interrupts a paragraph claims that paragraph's lines too, so
/// its start is counted back from its end; the paragraph then has no position, and starts where the table claims to.
std::size_t first_line(cmark_node* block) {
  int line = cmark_node_get_start_line(block);
  if (line == 0 && cmark_node_next(block) != nullptr) line = cmark_node_get_start_line(cmark_node_next(block));
  if (type_of(block) == "table") {
    line = cmark_node_get_end_line(block);
    for (cmark_node* row = cmark_node_first_child(block); row != nullptr; row = cmark_node_next(row)) --line;
  }
  return static_cast<std::size_t>(std::max(line, 1) - 1);
}

/// Without the blank lines at either end.
std::string join_lines(std::span<const std::string_view> lines) {
  std::string text;
  for (const std::string_view line : lines) {
    if (!text.empty() || !trim(line).empty()) text.append(line).append("\n");
  }
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text;
}

}  // namespace

Result<std::vector<MarkdownBlock>, MarkdownError> read_markdown(std::string_view source) {
  const std::string text = with_plain_newlines(source);
  const auto lines = split(text, '\n');
  const MarkdownTree document(text);
  if (const std::size_t line = document.excess().table_line; line > 0) {
    return MarkdownError{fmt::format("line {}: A table has at most {} cells", line, max_table_cells)};
  }
  if (document.excess().references) {
    return MarkdownError{.message = fmt::format("Sandlot does not read markdown whose link references, such as [x], "
                                                "stand for over {} MiB of URLs and titles",
                                                max_reference_bytes >> 20U),
                         .is_unsupported = true};
  }
  const auto nodes = top_blocks(document.root());

  std::vector<MarkdownBlock> blocks;
  std::size_t start = 0;
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    if (auto fault = fault_in(nodes[place])) return std::move(*fault);
    const std::size_t end =
        place + 1 < nodes.size() ? std::clamp(first_line(nodes[place + 1]), start, lines.size()) : lines.size();
    blocks.push_back(describe_block(as_shown(nodes[place])));
    blocks.back().markdown = join_lines(std::span(lines).subspan(start, end - start));
    start = end;
  }
  // Definitions of links, with nothing that uses them.
  if (blocks.empty() && !trim(text).empty()) {
    blocks.push_back({.type = "paragraph", .markdown = join_lines(lines), .html = "<p></p>"});
  }
  return blocks;
}

std::string html_heading(std::string_view text) { return html_of(Tree(around_text(CMARK_NODE_HEADING, text)).get()); }

}  // namespace sandlot::slack
