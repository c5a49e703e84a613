#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

/// A canvas's markdown.
namespace sandlot::slack {

/// A block at the top level, or one item of a list there.
struct MarkdownBlock {
  /// h1, h2, h3, paragraph, list, code, blockquote, table or horizontal_line.
  std::string type;
  std::string list_style;  ///< Of an item: bulleted, numbered or checklist
  std::string markdown;    ///< As it was written
  std::string text;        ///< Without its markup
  std::string html;        ///< One element, in which any HTML of the author's is text
};

struct MarkdownError {
  std::string message;          ///< "line 3: …"
  bool is_unsupported = false;  ///< The limit is Sandlot's, and not Slack's
};

/// The blocks together hold all of the source. Refuses what a canvas cannot show.
Result<std::vector<MarkdownBlock>, MarkdownError> read_markdown(std::string_view source);

/// `<h1>` around the text, escaped.
std::string html_heading(std::string_view text);

}  // namespace sandlot::slack
