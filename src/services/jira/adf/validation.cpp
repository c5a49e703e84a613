#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/jira/adf/nodes.hpp"

namespace sandlot::jira::adf {
namespace {

using Problem = std::optional<std::string>;

/// A type of node or mark. Each field lists words.
///
/// An attribute is `name`, a string, or `name=KIND`, with "!" after a name that is required. A kind is `filled` (a
/// string that is not empty), `number`, `level` (1 to 6), `flag`, `color`, `list`, `any`, or choices with "|" after
/// each.
struct Rule {
  std::string_view type;
  std::string_view attrs = {};
  std::string_view children = {};  ///< "inline" and "common" stand for the groups below
  bool needs_children = false;
  std::string_view marks = {};
};

constexpr std::string_view inline_nodes =
    "text date emoji hardBreak inlineCard mention placeholder status inlineExtension mediaInline";
constexpr std::string_view common_blocks = "paragraph bulletList orderedList codeBlock mediaSingle extension";
constexpr std::string_view cell_blocks =
    "common heading mediaGroup taskList decisionList rule panel blockquote blockCard embedCard nestedExpand";
constexpr std::string_view cell_attrs = "colspan=number rowspan=number colwidth=list background valign";
constexpr std::string_view extension_attrs = "extensionKey!=filled extensionType!=filled parameters=any text layout";
constexpr std::string_view media_marks = "dataConsumer link annotation border";

constexpr auto node_rules = std::to_array<Rule>({
    {"text", "", "", false, "link em strong strike subsup underline textColor backgroundColor annotation code"},
    {"paragraph", "", "inline", false, "alignment indentation fontSize"},
    {"doc", "",
     "common heading mediaGroup taskList decisionList rule panel blockquote blockCard embedCard table expand "
     "bodiedExtension layoutSection"},
    {"heading", "level!=level", "inline", false, "alignment indentation"},
    {"bulletList", "", "listItem", true},
    {"orderedList", "order=number", "listItem", true},
    {"listItem", "", "common taskList", true},
    {"codeBlock", "language uniqueId wrap=flag hideLineNumbers=flag", "text", false, "breakout"},
    {"blockquote", "", "common mediaGroup", true},
    {"panel", "panelType!=info|note|tip|warning|error|success|custom| panelIcon panelIconId panelIconText panelColor",
     "common heading mediaGroup taskList decisionList rule blockCard", true},
    {"rule"},
    {"table", "displayMode=default|fixed| isNumberColumnEnabled=flag layout width=number", "tableRow", true,
     "fragment"},
    {"tableRow", "", "tableCell tableHeader"},
    {"tableCell", cell_attrs, cell_blocks, true},
    {"tableHeader", cell_attrs, cell_blocks, true},
    {"taskList", "localId!", "taskItem taskList blockTaskItem", true},
    {"taskItem", "localId! state!=TODO|DONE|", "inline"},
    {"blockTaskItem", "localId! state!=TODO|DONE|", "paragraph extension", true},
    {"decisionList", "localId!", "decisionItem", true},
    {"decisionItem", "localId! state!", "inline"},
    {"expand", "title",
     "common heading mediaGroup taskList decisionList rule panel blockquote blockCard embedCard table nestedExpand",
     true, "breakout"},
    {"nestedExpand", "title", "common heading mediaGroup taskList decisionList rule panel blockquote", true},
    {"layoutSection", "", "layoutColumn", true, "breakout"},
    {"layoutColumn", "width!=number valign",
     "common heading mediaGroup taskList decisionList rule panel blockquote blockCard embedCard table expand "
     "bodiedExtension",
     true},
    {"mediaSingle", "layout width=number widthType=percentage|pixel|", "media caption", true, "link"},
    {"mediaGroup", "", "media", true},
    {"media", "type!=file|link|external| id=filled collection url alt width=number height=number occurrenceKey=filled",
     "", false, media_marks},
    {"mediaInline",
     "id!=filled collection! type=file|link|image| alt width=number height=number occurrenceKey=filled data=any", "",
     false, media_marks},
    {"caption", "", "text hardBreak mention emoji date placeholder inlineCard status"},
    {"blockCard", "url data=any datasource=any width=number layout"},
    {"embedCard", "url! layout! width=number originalWidth=number originalHeight=number"},
    {"inlineCard", "url data=any"},
    {"extension", extension_attrs, "", false, "dataConsumer fragment"},
    {"inlineExtension", extension_attrs, "", false, "dataConsumer fragment"},
    {"bodiedExtension", extension_attrs,
     "common heading mediaGroup taskList decisionList rule panel blockquote blockCard embedCard table", true,
     "dataConsumer fragment"},
    {"hardBreak", "text=\n|"},
    {"mention", "id! text accessLevel userType=DEFAULT|SPECIAL|APP|"},
    {"emoji", "shortName! id text"},
    {"date", "timestamp!=filled"},
    {"status", "text!=filled color!=neutral|purple|blue|red|yellow|green| style"},
    {"placeholder", "text!"},
});

constexpr auto mark_rules = std::to_array<Rule>({
    {"strong"},
    {"em"},
    {"code"},
    {"strike"},
    {"underline"},
    {"link", "href! title id collection occurrenceKey"},
    {"subsup", "type!=sub|sup|"},
    {"textColor", "color!=color"},
    {"backgroundColor", "color!=color"},
    {"annotation", "id! annotationType!=inlineComment|"},
    {"alignment", "align!=center|end|"},
    {"indentation", "level!=level"},
    {"fontSize", "fontSize!=small|"},
    {"breakout", "mode!=wide|full-width| width=number"},
    {"border", "size!=number color!"},
    {"dataConsumer", "sources!=list"},
    {"fragment", "localId!=filled name"},
});

const Rule* find_rule(std::span<const Rule> rules, std::string_view type) {
  const auto found = std::ranges::find(rules, type, &Rule::type);
  return found == rules.end() ? nullptr : &*found;
}

bool is_of_kind(const Value& value, std::string_view kind) {
  const std::string_view text = value.text();
  if (kind.empty()) return value.is_string();
  if (kind == "filled") return !text.empty();
  if (kind == "number") return value.is_number() && value.number() >= 0;
  if (kind == "level") return value.integer() >= 1 && value.integer() <= 6;
  if (kind == "flag") return value.is_bool();
  if (kind == "list") return value.is_list();
  if (kind == "color") return text.size() == 7 && text.front() == '#' && from_hex(text.substr(1)).has_value();
  if (kind == "any") return true;
  const auto choices = split(kind, '|');
  return !text.empty() && std::ranges::find(choices, text) != choices.end();
}

Problem problem_in_attrs(const Value& attrs, const Rule& rule) {
  if (!attrs.is_null() && !attrs.is_object()) return "attrs must be an object";
  std::vector<std::string_view> known{"localId"};
  for (const std::string_view word : split(rule.attrs, ' ')) {
    if (word.empty()) continue;
    const std::string_view name = word.substr(0, word.find_first_of("!="));
    const std::size_t equals = word.find('=');
    const Value* value = attrs.find(name);
    if (value == nullptr && word.find('!') != std::string_view::npos) {
      return fmt::format("{} needs attrs.{}", rule.type, name);
    }
    if (value != nullptr && !is_of_kind(*value, equals == std::string_view::npos ? "" : word.substr(equals + 1))) {
      return fmt::format("attrs.{} of {} is not valid", name, rule.type);
    }
    known.push_back(name);
  }
  for (const auto& [key, value] : attrs.members()) {
    if (std::ranges::find(known, key.text()) == known.end()) {
      return fmt::format("{} has no attribute {}", rule.type, key.text());
    }
  }
  if (attrs.find("localId") != nullptr && !attrs["localId"].is_string()) return "attrs.localId must be a string";
  return {};
}

Problem problem_in_marks(const Value& marks, const Rule& owner, std::string_view parent) {
  if (!marks.is_null() && !marks.is_list()) return "marks must be a list";
  if (marks.size() > 0 && parent == "codeBlock") return "text in a codeBlock cannot have marks";
  const bool is_code = std::ranges::find(marks.items(), "code", type_of) != marks.items().end();
  for (const Value& mark : marks.items()) {
    const std::string_view type = type_of(mark);
    const Rule* rule = find_rule(mark_rules, type);
    const bool is_misplaced =
        (type == "breakout" && parent != "doc") ||
        (is_listed(type, "alignment indentation") && !is_listed(parent, "doc layoutColumn tableCell tableHeader"));
    if (rule == nullptr || !is_listed(type, owner.marks) || is_misplaced) {
      return fmt::format("{} cannot have the mark \"{}\" here", owner.type, type);
    }
    if (is_code && !is_listed(type, "code link annotation")) return fmt::format("code cannot also be {}", type);
    if (mark.without("type").without("attrs").size() > 0) return "a mark has only a type and attrs";
    if (auto problem = problem_in_attrs(mark["attrs"], *rule)) return problem;
  }
  return {};
}

/// The rules that tie one attribute or child to another.
Problem problem_in_combination(const Value& node) {
  const std::string_view type = type_of(node);
  const Value& attrs = node["attrs"];
  const auto has = [&](std::string_view name) { return attrs.find(name) != nullptr; };
  const auto children = node["content"].items();
  if (type == "text" && node["text"].text().empty()) return "text must be a string that is not empty";
  if (type == "media" && !(attrs["type"] == "external" ? has("url") : has("id") && has("collection"))) {
    return "media needs an id and a collection, or else a url if it is external";
  }
  if (is_listed(type, "inlineCard blockCard") && !has("datasource") && has("url") == has("data")) {
    return "a card needs either a url or data";
  }
  if (type == "mediaSingle" && (type_of(children.front()) != "media" || children.size() > 2 ||
                                (children.size() == 2 && type_of(children.back()) != "caption"))) {
    return "mediaSingle holds one media node, and perhaps a caption";
  }
  if (type == "layoutSection" && (children.size() < 2 || children.size() > 3)) return "a layout has 2 or 3 columns";
  return {};
}

Problem problem_in_node(const Value& node, const Rule& rule, std::string_view parent) {
  for (const auto& [name, value] : node.members()) {
    const std::string_view key = name.text();
    const bool is_known = is_listed(key, "type attrs marks") || (key == "content" && !rule.children.empty()) ||
                          (key == "text" && rule.type == "text") || (key == "version" && rule.type == "doc");
    if (!is_known) return fmt::format("{} cannot have \"{}\"", rule.type, key);
  }
  const Value* content = node.find("content");
  if (content != nullptr ? !content->is_list() : is_listed(rule.type, "doc tableRow")) return "content must be a list";
  if (rule.needs_children && node["content"].size() == 0) return fmt::format("{} cannot be empty", rule.type);
  if (auto problem = problem_in_attrs(node["attrs"], rule)) return problem;
  if (auto problem = problem_in_marks(node["marks"], rule, parent)) return problem;
  return problem_in_combination(node);
}

/// The problem starts with the path from this node.
Problem problem_below(const Value& node, std::string_view parent, int depth) {
  const std::string_view type = type_of(node);
  const Rule* rule = find_rule(node_rules, type);
  if (rule == nullptr) return fmt::format(": \"{}\" is not a type of node", type);
  if (depth > 0 && !may_contain(parent, type)) return fmt::format(": {} cannot contain {}", parent, type);
  if (depth > max_depth) return fmt::format(": nodes nest more than {} deep", max_depth);
  if (const auto problem = problem_in_node(node, *rule, parent)) return ": " + *problem;
  std::size_t place = 0;
  for (const Value& child : node["content"].items()) {
    if (const auto problem = problem_below(child, type, depth + 1))
      return fmt::format(".content[{}]{}", place, *problem);
    ++place;
  }
  return {};
}

}  // namespace

bool may_contain(std::string_view parent, std::string_view child) {
  const Rule* rule = find_rule(node_rules, parent);
  if (rule == nullptr || child.empty()) return false;
  if (rule->children == "inline") return is_listed(child, inline_nodes);
  return is_listed(child, rule->children) || (rule->children.starts_with("common") && is_listed(child, common_blocks));
}

std::optional<std::string> problem_in(const Value& document) {
  if (type_of(document) != "doc" || document["version"] != 1) return "doc: the root needs type \"doc\" and version 1";
  const auto problem = problem_below(document, "", 0);
  if (!problem) return {};
  return "doc" + *problem;
}

}  // namespace sandlot::jira::adf
