#include "services/common/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <memory>

#include "base/text.hpp"
#include "services/common/link_references.hpp"

namespace sandlot {
namespace {

std::mutex parsing;

cmark_node* parse(std::string_view text) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(CMARK_OPT_DEFAULT),
                                                                      cmark_parser_free);
  for (const char* name : {"table", "strikethrough", "tasklist"}) {
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return cmark_parser_finish(parser.get());
}

/// The parser fills short rows up to the header's width. This takes every line after a row of dashes for a row of a
/// table, and gives 0 if there are still few cells.
std::size_t line_of_huge_table(std::string_view text) {
  constexpr std::size_t max_columns = 1000;
  constexpr std::size_t max_cells = 500'000;
  const auto lines = split(text, '\n');
  std::size_t columns = 0;
  std::size_t cells = 0;
  for (std::size_t place = 0; place < lines.size(); ++place) {
    const std::string_view line = trim(lines[place]);
    if (line.empty()) columns = 0;
    if (line.find_first_not_of("|-:> \t\v\f") == std::string_view::npos) {
      columns = std::max(columns, static_cast<std::size_t>(std::ranges::count(line, '|')));
    }
    cells += columns;
    if (columns > max_columns || cells > max_cells) return place + 1;
  }
  return 0;
}

cmark_node* as_code(std::string_view text) {
  cmark_node* code = cmark_node_new(CMARK_NODE_CODE_BLOCK);
  cmark_node_set_literal(code, replace_all(text, std::string(1, '\0'), "\uFFFD").c_str());
  cmark_node* document = cmark_node_new(CMARK_NODE_DOCUMENT);
  cmark_node_append_child(document, code);
  return document;
}

}  // namespace

MarkdownTree::MarkdownTree(std::string_view text) {
  const std::string plain = with_plain_newlines(text);
  excess_ = {.table_line = line_of_huge_table(plain), .references = has_huge_references(plain)};
  lock_ = std::unique_lock(parsing);
  root_ = excess_.table_line > 0 || excess_.references ? as_code(plain) : parse(plain);
}

MarkdownTree::~MarkdownTree() { cmark_node_free(root_); }

std::string with_plain_newlines(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::vector<cmark_node*> nodes_of(cmark_node* root) {
  std::vector<cmark_node*> nodes;
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root), cmark_iter_free);
  for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE; event = cmark_iter_next(walk.get())) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

}  // namespace sandlot
