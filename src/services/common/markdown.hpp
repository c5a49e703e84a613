#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

struct cmark_node;

namespace sandlot {

/// GitHub-flavoured Markdown, parsed. cmark-gfm keeps its extensions' state in global tables, so there is one tree at a
/// time in the process: every use of the library goes through this.
class MarkdownTree {
 public:
  /// Ask `line_of_huge_table` and `has_huge_references` first.
  explicit MarkdownTree(std::string_view text);
  ~MarkdownTree();
  MarkdownTree(const MarkdownTree&) = delete;
  MarkdownTree& operator=(const MarkdownTree&) = delete;

  cmark_node* root() const { return root_; }

 private:
  std::scoped_lock<std::mutex> lock_;
  cmark_node* root_;
};

/// The node and all below it, in the order of the text.
std::vector<cmark_node*> nodes_of(cmark_node* root);

/// The parser fills short rows up to the header's width, so a small text can stand for billions of cells. This gives
/// the line, from 1, where that would get out of hand, by taking every line after a row of dashes for a row of a table.
std::optional<std::size_t> line_of_huge_table(std::span<const std::string_view> lines);

}  // namespace sandlot
