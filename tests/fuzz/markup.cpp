// An input is read as Jira's wiki markup, as Markdown, as HTML, and as the JSON of an Atlassian document.

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/html.hpp"
#include "services/jira/adf/adf.hpp"
#include "support/target.hpp"
#include "value/json.hpp"

namespace sandlot::fuzz {
namespace {

namespace adf = jira::adf;

void require_text(const std::string& text) { require(utf8::is_valid(text), "what is written is UTF-8", text); }

void require_valid(const Value& document) {
  if (const auto problem = adf::problem_in(document)) fail("any text gives a valid document", *problem);
  require(static_cast<bool>(parse_json(to_json(document))), "a document is shallow enough to be sent back");
}

void write(const Value& document) {
  const std::string html = adf::to_html(document);
  require(html.find("<script") == std::string::npos, "text stays text in HTML", html);
  require_text(html);
  require_text(adf::to_plain_text(document));
  require_text(adf::to_markdown(document));
  require_text(adf::to_wiki(document));
}

}  // namespace

void try_input(std::string_view input) {
  const std::string text = utf8::repair(input);
  if (const auto document = parse_json(text); document && document->is_object()) {
    if (!adf::problem_in(*document)) write(*document);
    return;
  }
  for (const Value& document : {adf::from_wiki(text), adf::from_markdown(text)}) {
    require_valid(document);
    write(document);
  }
  require_text(html_to_text(text));
  require(escape_html(text).find_first_of("<>\"") == std::string::npos, "escaped text has no markup");
}

}  // namespace sandlot::fuzz
