#include "services/jira/adf/adf.hpp"

#include <string>
#include <utility>
#include <vector>

#include "property.hpp"
#include "services/jira/adf/nodes.hpp"
#include "value/json.hpp"

namespace sandlot::jira::adf {
namespace {

Value doc(const std::string& blocks) { return *parse_json(R"({"type":"doc","version":1,"content":[)" + blocks + "]}"); }
Value inline_doc(const std::string& parts) { return doc(R"({"type":"paragraph","content":[)" + parts + "]}"); }
std::string problem(const Value& document) { return problem_in(document).value_or("valid"); }

int below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }

std::string soup(const std::vector<std::string>& pieces, int most) {
  std::string text;
  for (int left = below(most) + 1; left > 0; --left) text += *rc::gen::elementOf(pieces);
  return text;
}

const std::vector<std::string> awkward = {"a", "word", "é",    " ",      "*",       "_",     "-",    "+",     "^",
                                          "~", "{",    "}",    "[",      "]",       "|",     "!",    "#",     "\\",
                                          "&", "h1. ", "bq. ", "{code}", "{quote}", "&#92;", "----", "x.png", "* "};

Nodes any_inlines() {
  const Nodes marks = {leaf("strong"),
                       leaf("em"),
                       leaf("strike"),
                       leaf("underline"),
                       leaf("code"),
                       leaf("subsup", Value::object({{"type", "sub"}})),
                       leaf("textColor", Value::object({{"color", "#ff5630"}})),
                       leaf("link", Value::object({{"href", "https://acme.test/a_b?c=[1]"}}))};
  Inlines content;
  content.add_text(soup(awkward, 3).insert(0, below(2) == 0 ? "a" : "#"), {});
  for (int left = below(4); left > 0; --left) {
    if (below(6) == 0) content.add(below(2) == 0 ? leaf("hardBreak") : mention("5b10:a-1", {}));
    Nodes chosen;
    for (int count = below(3); count > 0; --count) chosen.push_back(marks[static_cast<std::size_t>(below(8))]);
    content.add_text(soup(awkward, 4), chosen);
  }
  content.add_text(below(2) == 0 ? "z" : "*", {});
  return content.take();
}

Value any_paragraph() { return node("paragraph", any_inlines()); }

Value any_list(int depth) {
  Nodes items;
  for (int left = below(2) + 1; left > 0; --left) {
    items.push_back(node(
        "listItem", depth > 0 && below(2) == 0 ? Nodes{any_paragraph(), any_list(depth - 1)} : Nodes{any_paragraph()}));
  }
  return node(below(2) == 0 ? "bulletList" : "orderedList", items);
}

Value any_block() {
  const auto row = [](std::string_view cell) {
    return node("tableRow",
                {node(cell, {any_paragraph()}, Value::object()), node(cell, {any_paragraph()}, Value::object())});
  };
  switch (below(8)) {
    case 0:
      return node("heading", any_inlines(), Value::object({{"level", below(6) + 1}}));
    case 1:
      return any_list(2);
    case 2:
      return code_block(soup({"x", "\n", " ", "*", "{", "|", "{quote}", "\\"}, 6), below(2) == 0 ? "" : "python");
    case 3:
      return node("blockquote", {any_paragraph(), any_list(0)});
    case 4:
      return node("panel", {any_paragraph()}, Value::object({{"panelType", "warning"}}));
    case 5:
      return node("table", {row("tableHeader"), row("tableCell")});
    case 6:
      return leaf("rule");
    default:
      return any_paragraph();
  }
}

}  // namespace

TEST_CASE("a document that breaks Atlassian's rules is refused with the place and the cause") {
  CHECK(problem(doc("")) == "valid");
  CHECK(problem(doc(R"({"type":"paragraph"})")) == "valid");
  CHECK(problem("text") == R"(doc: the root needs type "doc" and version 1)");
  CHECK(problem(doc("").without("version")) != "valid");
  CHECK(problem(doc("").without("content")) == "doc: content must be a list");
  CHECK(problem(inline_doc(R"({"type":"text","text":""})")) ==
        "doc.content[0].content[0]: text must be a string that is not empty");
  for (const auto& [blocks, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"type":"text","text":"a"})", "doc cannot contain text"},
           {R"({"type":"paragraph","content":[{"type":"paragraph"}]})", "paragraph cannot contain paragraph"},
           {R"({"type":"paragraph","text":"a"})", R"(paragraph cannot have "text")"},
           {R"({"type":"bulletList","content":[]})", "bulletList cannot be empty"},
           {R"({"type":"heading"})", "heading needs attrs.level"},
           {R"({"type":"heading","attrs":{"level":7}})", "attrs.level of heading is not valid"},
           {R"({"type":"rule","attrs":{"width":1}})", "rule has no attribute width"},
           {R"({"type":"common"})", "is not a type of node"},
           {R"({"type":"codeBlock","content":[{"type":"text","text":"a","marks":[{"type":"em"}]}]})",
            "cannot have marks"},
           {R"({"type":"paragraph","content":[{"type":"text","text":"a","marks":[{"type":"bold"}]}]})",
            R"(mark "bold")"},
           {R"({"type":"paragraph","content":[{"type":"text","text":"a","marks":[{"type":"link"}]}]})",
            "needs attrs.href"},
           {R"({"type":"paragraph","content":[{"type":"text","text":"a","marks":[{"type":"code"},{"type":"em"}]}]})",
            "code cannot also be em"},
       }) {
    CHECK_MESSAGE(problem(doc(blocks)).find(cause) != std::string::npos, problem(doc(blocks)));
  }
  Value deep = node("paragraph", {});
  for (int level = 0; level < max_depth; ++level) deep = node("bulletList", {node("listItem", {deep})});
  CHECK(problem(doc("").with("content", Value::list({deep}))).ends_with("nodes nest more than 40 deep"));
}

TEST_CASE("everyday wiki markup reads back as it was written") {
  for (const std::string markup :
       {"ENG-1 is a well-known bug in snake_case_name - see C:\\temp, [WIP] {braces} a|b, C++ and --force!",
        "h2. Steps\n\n# Open *checkout*, then _wait_\n## {{pay()}}\n#* [the log|https://acme.test/log]\n# Done",
        "||Name||Count||\n|a|1|", "{code:python}x = a * b * c{code}", "{quote}It broke{quote}\n\n----",
        "Ask [~accountid:5b10:1]!\nSecond line", "!shot.png!"}) {
    CHECK(to_wiki(from_wiki(markup)) == markup);
  }
  CHECK(from_wiki("a *b*") ==
        inline_doc(R"({"type":"text","text":"a "},{"type":"text","text":"b","marks":[{"type":"strong"}]})"));
  CHECK(to_wiki(inline_doc(R"({"type":"text","text":"*not bold*"})")) == "\\*not bold\\*");
  CHECK(to_plain_text(from_wiki("[~accountid:7]", [](std::string_view) { return "Omar"; })) == "@Omar\n7");
}

TEST_CASE("a document survives the trip through wiki markup") {
  check_property(
      [] {
        const Value document = document_of({any_block(), any_block()});
        const std::string markup = to_wiki(document);
        RC_LOG() << markup;
        RC_ASSERT(problem(document) == "valid");
        RC_ASSERT(from_wiki(markup) == document);
      },
      500);
}

TEST_CASE("any wiki markup or Markdown gives a valid document that keeps its words") {
  std::vector<std::string> pieces = awkward;
  pieces.insert(pieces.end(), {"\n", "\n", "\n\n", "||", "{panel}", "{{", "}}", "> ", "1. ", "```", "|-|",
                               "https://a.test", "- [x] "});
  check_property(
      [&] {
        const std::string text = soup(pieces, 25) + "\n\nneedle\n\n" + soup(pieces, 25);
        for (const Value& document : {from_wiki(text), from_markdown(text)}) {
          RC_ASSERT(problem(document) == "valid");
          RC_ASSERT(to_plain_text(document).find("needle") != std::string::npos);
          RC_ASSERT(to_wiki(document).find("needle") != std::string::npos);
        }
      },
      500);
  for (const std::string unit : {"> ", "* ", "*", "[", "{quote}{panel}|", "{{"}) {
    std::string text;
    for (int count = 0; count < 3000; ++count) text += unit;
    CHECK(problem(from_wiki(text + " a")) == "valid");
    CHECK(problem(from_markdown(text + " a")) == "valid");
  }
}

TEST_CASE("plain text has every string that can be seen or followed, and marks do not split a word") {
  const Value document = doc(R"({"type":"expand","attrs":{"title":"More"},"content":[{"type":"paragraph","content":[
      {"type":"text","text":"sec","marks":[{"type":"link","attrs":{"href":"https://x.test","title":"tip"}}]},
      {"type":"text","text":"ret "},{"type":"mention","attrs":{"id":"7","text":"@Dana"}},
      {"type":"status","attrs":{"text":" LATE ","color":"red"}},{"type":"date","attrs":{"timestamp":"1767603600000"}}]},
      {"type":"blockCard","attrs":{"data":{"name":"card"}}}]})");
  REQUIRE(problem(document) == "valid");
  CHECK(to_plain_text(document) == "More\nsecret @Dana LATE 2026-01-05\nhttps://x.test\ntip\n7\ncard");
}

TEST_CASE("in HTML, text stays text and a link cannot run a script") {
  CHECK(to_html(from_wiki("h1. *<b>*\n* [x|javascript:alert(1)]")) == "<h1><b>&lt;b&gt;</b></h1>\n<ul><li>x</li></ul>");
  CHECK(to_html(from_wiki("[x|https://a.test/\"]")).find(R"(href="https://a.test/&quot;")") != std::string::npos);
}

TEST_CASE("Markdown keeps its structure") {
  const std::string written = "# A \\* b\n\n- **x** [~accountid:7]\n  1. `y`\n\n> q\n\n| a |\n| --- |\n| 1 |";
  CHECK(to_markdown(from_markdown(written)) == written);
  CHECK(to_wiki(from_markdown("## Steps\n1. **Pay** with `card`\n   - [log](https://a.test)\n\n```sh\nls\n```\n"
                              "|a|b|\n|-|-|\n|1|~~2~~|")) ==
        "h2. Steps\n\n# *Pay* with {{card}}\n#* [log|https://a.test]\n\n{code:sh}ls{code}\n\n||a||b||\n|1|-2-|");
}

}  // namespace sandlot::jira::adf
