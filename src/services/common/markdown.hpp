#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

struct cmark_node;

namespace sandlot {

/// GitHub-flavoured Markdown, parsed. cmark-gfm keeps its extensions' state in global tables, so there is one tree at a
/// time in the process: all parsing goes through this.
///
/// A small text can stand for gigabytes. One that might is not parsed, and its tree is a code block that holds it.
class MarkdownTree {
 public:
  /// Why a text was not parsed, if it was not.
  struct Excess {
    std::size_t table_line = 0;  ///< From 1, where a table gets out of hand
    bool references = false;     ///< See `has_huge_references`
  };

  explicit MarkdownTree(std::string_view text);
  ~MarkdownTree();
  MarkdownTree(const MarkdownTree&) = delete;
  MarkdownTree& operator=(const MarkdownTree&) = delete;

  cmark_node* root() const { return root_; }
  const Excess& excess() const { return excess_; }

 private:
  std::unique_lock<std::mutex> lock_;
  Excess excess_;
  cmark_node* root_ = nullptr;
};

/// With "\n" for each line ending that Markdown knows.
std::string with_plain_newlines(std::string_view text);

/// The node and all below it, in the order of the text.
std::vector<cmark_node*> nodes_of(cmark_node* root);

}  // namespace sandlot
