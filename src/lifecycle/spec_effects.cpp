#include "lifecycle/spec_effects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "lifecycle/shared_files.hpp"
#include "process/snapshot.hpp"
#include "value/json.hpp"
#include "value/pointer.hpp"

namespace sandlot::lifecycle {
namespace {

using Kind = Effect::Kind;

// Headings in Markdown and comments in most other formats. Blank lines, odd spaces and accents are there to be lost.
constexpr const char* text_above = "# The user's notes\n\n\n#\tkeep  this, with the caf\u00e9 \n## Above";
constexpr const char* text_below = "## Below\n# More of the user's notes\n\n\n#   and keep this too";

std::string parse_marker(const Node& node) {
  std::string marker(trim(parse_words(node)));
  if (marker.find('\n') != std::string::npos) node.fail("a marker is one line");
  return marker;
}

std::string parse_passage(const Node& node, std::string_view fallback) {
  return std::string(without_outer_newlines(node ? parse_words(node) : std::string(fallback)));
}

Section parse_section(const Node& node) {
  Section section{.start = parse_marker(node.require("start")), .until = parse_each(node["until"], parse_marker)};
  if (node["end"]) section.end = parse_marker(node["end"]);
  if (section.end.empty() == section.until.empty())
    node.fail("a section needs one of `end` and `until`", "`end` is its last line, and `until` the first after it");
  section.stale = parse_passage(node["stale"], fmt::format("{}\n{}\n{}", section.start, stale_line, section.end));
  section.any_order = node["any_order"].boolean_or(false);
  section.above = parse_passage(node["above"], text_above);
  section.below = parse_passage(node["below"], text_below);
  if (!node["stale"] && (section.start + section.end).find_first_of("*?") != std::string::npos)
    node["start"].fail("a marker with a wildcard needs `stale`", "give a whole section as an earlier version wrote it");
  const std::string planted = fmt::format("{}\n{}\n{}\n", section.above, section.stale, section.below);
  const auto found = find_sections(planted, section);
  if (found.size() != 1 || trim(found.front()) != trim(section.stale)) {
    node.fail("these markers do not tell the stale section from the user's text around it",
              "`stale` must be one whole section, and `below` must start with a line that `until` matches");
  }
  return section;
}

JsonEntries parse_entries(const Node& node) {
  JsonEntries entries{.stale = node["stale"].value(), .neighbour = node["neighbour"].value()};
  const Node at = node.require("at");
  const std::string pointer = at.text();
  if (!pointer.starts_with('/')) at.fail("`at` is a JSON pointer", "such as /hooks/PreToolUse");
  for (const std::string_view key : split(std::string_view(pointer).substr(1), '/'))
    entries.at.push_back(unescape_pointer_key(key));
  if (entries.at.size() > max_nesting / 2) at.fail("this pointer is too long");
  if (node["match"]) entries.match = parse_words(node["match"]);
  if (node["count"] && entries.match.empty()) node["count"].key().fail("`count` needs `match`");
  if (node["count"]) entries.count = static_cast<std::size_t>(node["count"].integer(1, 1000));
  if (entries.neighbour.is_null()) entries.neighbour = Value::object({{"command", "users-own"}});
  if (entries.match.empty()) return entries;
  if (is_owned_item(entries.neighbour, entries)) node["match"].fail("this matches the user's `neighbour` too");
  if (node["stale"] && !is_owned_item(entries.stale, entries)) node["stale"].fail("`match` does not find this entry");
  return entries;
}

Kind parse_kind(const Node& node) {
  static const std::vector<std::vector<std::string>> keys{
      {"file", "payload", "contains", "excludes", "mode", "kept", "damage"},
      {"folder", "payload", "contains", "excludes", "mode", "kept", "damage"},
      {"section", "start", "end", "until", "stale", "above", "below", "any_order", "payload", "contains", "excludes",
       "kept", "damage"},
      {"json", "at", "match", "count", "stale", "neighbour", "contains", "excludes", "kept", "damage"},
      {"backup", "of", "kept"},
      {"link", "to", "kept", "damage"}};
  std::vector<std::string> all;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    all.insert(all.end(), keys[at].begin(), keys[at].end());
    if (!node[keys[at].front()]) continue;
    node.allow_keys(keys[at]);
    return static_cast<Kind>(at);
  }
  node.allow_keys(all);
  node.fail("an effect needs one of " + join(effect_kind_names(), ", "));
}

Effect parse_effect(const Node& node) {
  static const std::vector<std::string> damages{"edit", "delete", "none"};
  Effect effect{.kind = parse_kind(node), .source = node};
  effect.path = parse_path(node[effect_kind_names().at(static_cast<std::size_t>(effect.kind))]);
  if (node["payload"]) effect.payload = parse_inner_path(node["payload"]);
  effect.contains = parse_each(node["contains"], parse_words);
  effect.excludes = parse_each(node["excludes"], parse_words);
  effect.kept = node["kept"].boolean_or(false);
  if (const Node damage = node["damage"]) effect.damage = static_cast<Effect::Damage>(damage.choice("damage", damages));
  if (const Node mode = node["mode"]) {
    effect.mode = process::parse_mode(mode.text());
    if (!effect.mode) mode.fail("a mode is three or four octal digits", "such as \"755\"");
  }
  if (effect.kind == Kind::section) effect.section = parse_section(node);
  if (effect.kind == Kind::json) effect.json = parse_entries(node);
  if (effect.kind == Kind::backup) effect.original = parse_path(node.require("of"));
  if (effect.kind == Kind::link) effect.target = parse_words(node.require("to"));
  return effect;
}

bool clashes(const Effect& one, const Effect& other) {
  if (one.path != other.path) return one.kind != Kind::folder && process::is_within(other.path, one.path);
  return one.kind != other.kind || !one.is_shared() || one.is_same_part(other);
}

}  // namespace

const std::vector<std::string>& effect_kind_names() {
  static const std::vector<std::string> names{"file", "folder", "section", "json", "backup", "link"};
  return names;
}

std::string parse_inner_path(const Node& node) {
  if (const std::string flaw = process::path_flaw(node.text()); !flaw.empty()) node.fail(flaw);
  if (node.text().find('\\') != std::string::npos)
    node.fail("a path cannot hold a backslash", "write / between folders");
  return node.text();
}

std::string parse_path(const Node& node) {
  std::string path = parse_inner_path(node);
  const std::size_t slash = path.find('/');
  if (slash == std::string::npos || !is_listed(path.substr(0, slash), "home xdg project cwd tmp"))
    node.fail("a path starts with home/, xdg/, project/, cwd/ or tmp/", "such as home/.config/tool/settings.json");
  return path;
}

std::string parse_words(const Node& node) {
  if (node.value().is_bool() || trim(node.text()).empty()) node.fail("this needs some text");
  if (node.text().find('\0') != std::string::npos) node.fail("this cannot hold a NUL");
  return node.text();
}

std::vector<std::string> parse_each(const Node& list, std::string (*parse)(const Node&)) {
  std::vector<std::string> texts;
  std::ranges::transform(list.one_or_more(), std::back_inserter(texts), parse);
  return texts;
}

std::vector<Effect> parse_effects(const Node& list) {
  std::vector<Effect> effects;
  for (const Node& node : list.items()) {
    Effect effect = parse_effect(node);
    for (const Effect& earlier : effects) {
      if (clashes(earlier, effect) || clashes(effect, earlier))
        node.fail(fmt::format("this clashes with the effect on line {}", earlier.source.location().line));
    }
    effects.push_back(std::move(effect));
  }
  for (const Effect& effect : effects) {
    if (effect.kind == Kind::backup &&
        (effect.original == effect.path || std::ranges::count(effects, effect.original, &Effect::path) == 0))
      effect.source["of"].fail("no other effect has this path");
  }
  return effects;
}

}  // namespace sandlot::lifecycle
