#include "services/jira/adf/nodes.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/time.hpp"
#include "services/common/objects.hpp"

namespace sandlot::jira::adf {
namespace {

/// Leaves room for the rows, cells, paragraphs and texts of a container.
constexpr int deepest_container = max_depth - 8;

Nodes fitted(std::string_view parent, std::span<const Value> blocks, int depth);

void fit(Nodes& into, std::string_view parent, const Value& block, int depth) {
  const std::string_view type = type_of(block);
  const bool is_allowed = may_contain(parent, type);
  const bool is_part = is_listed(type, "listItem tableRow tableCell tableHeader");
  if (may_contain(type, "text") || is_listed(type, "rule mediaSingle blockCard embedCard")) {
    if (is_allowed) {
      into.push_back(block);
    } else if (may_contain(type, "text")) {
      into.push_back(Value::object({{"type", "paragraph"}, {"content", block["content"]}}));
    } else if (type != "rule") {
      const Value& url = (type == "mediaSingle" ? block["content"].items().front() : block)["attrs"]["url"];
      into.push_back(node("paragraph", {leaf("inlineCard", Value::object({{"url", url}}))}));
    }
  } else if (is_allowed && (is_part || depth < deepest_container)) {
    into.push_back(block.with("content", Value::list(fitted(type, block["content"].items(), depth + 1))));
  } else {
    for (const Value& child : block["content"].items()) fit(into, parent, child, depth);
  }
}

Nodes fitted(std::string_view parent, std::span<const Value> blocks, int depth) {
  Nodes content;
  for (const Value& block : blocks) fit(content, parent, block, depth);
  if (content.empty() && parent != "doc" && may_contain(parent, "paragraph")) content.push_back(node("paragraph", {}));
  return content;
}

Nodes compatible(const Nodes& marks) {
  Nodes kept;
  const bool is_code = std::ranges::find(marks, "code", type_of) != marks.end();
  for (const std::string_view type : {"link", "code", "strong", "em", "strike", "underline", "subsup", "textColor"}) {
    if (is_code && type != "link" && type != "code") break;
    const auto last =
        std::ranges::find_if(marks.rbegin(), marks.rend(), [&](const Value& m) { return type_of(m) == type; });
    if (last != marks.rend()) kept.push_back(*last);
  }
  return kept;
}

std::string day_of(const Value& timestamp) {
  const auto millis = parse_decimal(timestamp.text());
  if (!millis || *millis < 0 || *millis > unix_micros(latest_time) / 1000) return timestamp.string();
  return format_time(from_unix_micros(*millis * 1000)).substr(0, 10);
}

}  // namespace

Value node(std::string_view type, Nodes content, Value attrs) {
  return compact({{"type", type}, {"attrs", std::move(attrs)}, {"content", Value::list(std::move(content))}});
}

Value leaf(std::string_view type, Value attrs) { return compact({{"type", type}, {"attrs", std::move(attrs)}}); }

Value code_block(std::string_view code, std::string_view language) {
  Inlines content;
  content.add_text(code, {});
  return node("codeBlock", content.take(), compact({{"language", only_if(!language.empty(), language)}}));
}

Value mention(std::string_view account_id, const NameOf& name_of) {
  const std::string name = name_of ? name_of(account_id) : "";
  return leaf("mention", compact({{"id", account_id}, {"text", only_if(!name.empty(), "@" + name)}}));
}

void Inlines::add_text(std::string_view text, const Nodes& marks) {
  if (text.empty()) return;
  Nodes kept = marks.empty() ? marks : compatible(marks);
  if (kept != marks_) flush();
  marks_ = std::move(kept);
  text_ += text;
}

void Inlines::add(Value inline_node) {
  flush();
  nodes_.push_back(std::move(inline_node));
}

Nodes Inlines::take() {
  flush();
  return std::exchange(nodes_, {});
}

void Inlines::flush() {
  if (text_.empty()) return;
  nodes_.push_back(
      compact({{"type", "text"}, {"text", text_}, {"marks", only_if(!marks_.empty(), Value::list(marks_))}}));
  text_.clear();
}

Value document_of(const Nodes& blocks) {
  return Value::object({{"type", "doc"}, {"version", 1}, {"content", Value::list(fitted("doc", blocks, 1))}});
}

std::string label_of(const Value& node, const NameOf& name_of) {
  const std::string_view type = type_of(node);
  const Value& attrs = node["attrs"];
  if (type == "text") return node["text"].string();
  if (type == "hardBreak") return "\n";
  if (type == "date") return day_of(attrs["timestamp"]);
  if (type == "mention") {
    const std::string name = name_of ? name_of(attrs["id"].text()) : "";
    if (!name.empty()) return "@" + name;
    if (attrs["text"].text().empty()) return "@" + attrs["id"].string();
  }
  for (const std::string_view key : {"text", "title", "url", "alt", "shortName"}) {
    if (!attrs[key].text().empty()) return attrs[key].string();
  }
  return attrs["data"]["url"].string();
}

}  // namespace sandlot::jira::adf
