#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "value/document.hpp"
#include "value/json.hpp"
#include "value/lenient.hpp"
#include "value/origin.hpp"
#include "value/yaml_events.hpp"
#include "value/yaml_hints.hpp"
#include "value/yaml_scalar.hpp"

namespace sandlot {
namespace {

constexpr std::string_view standard_tag_prefix = "tag:yaml.org,2002:";

/// A finished value, and what an alias to it would add.
struct Part {
  Value value;
  Origin origin;
  std::size_t height = 0;
  std::size_t bytes = sizeof(Value);
};

/// A list or map whose end is still to come.
struct OpenCollection {
  bool is_map = false;
  std::string anchor;
  Part whole;
  std::vector<Value> values;  ///< For a map, keys and values in turn
  std::vector<Origin> origins;
  std::optional<std::size_t> merge_key;  ///< Its position in `values`

  bool expects_key() const { return is_map && values.size() % 2 == 0; }
};

[[noreturn]] void fail_at(const Origin& origin, std::string message, std::string hint = {}) {
  origin.source->fail(origin.begin, origin.end, std::move(message), std::move(hint));
}

[[noreturn]] void refuse_tag(const YamlEvent& event, std::string_view complaint, std::string hint) {
  const Source& source = *event.origin.source;
  const std::string_view rest = line_from(source.text(), event.tag_offset);
  const std::string_view tag = rest.substr(0, rest.find_first_of(" \t"));
  source.fail(event.tag_offset, event.tag_offset + tag.size(), fmt::format("{} \"{}\"", complaint, abbreviate(tag, 60)),
              std::move(hint));
}

/// The last part of the event's tag, or nothing without a standard one.
std::string_view standard_type(const YamlEvent& event) {
  if (!event.tag) return {};
  for (const std::string_view type :
       {"str", "int", "float", "bool", "null", "map", "seq", "binary", "timestamp", "merge"}) {
    if (event.tag->starts_with(standard_tag_prefix) && event.tag->substr(standard_tag_prefix.size()) == type) {
      return type;
    }
  }
  return {};
}

/// The members of a map that is being put together, and their origins.
struct MapParts {
  std::vector<Member> members;
  std::vector<Origin> origins;

  void add(Member member, const Origin* key_and_value) {
    members.push_back(std::move(member));
    origins.insert(origins.end(), key_and_value, key_and_value + 2);
  }

  /// Keeps the last of each repeated key, in the place of the first.
  void drop_repeats() {
    std::map<std::string, std::size_t> positions;
    MapParts kept;
    for (std::size_t at = 0; at < members.size(); ++at) {
      const auto [first, is_new] = positions.try_emplace(members[at].key.string(), kept.members.size());
      if (is_new) kept.add(members[at], &origins[2 * at]);
      kept.members[first->second] = members[at];
      std::copy_n(&origins[2 * at], 2, &kept.origins[2 * first->second]);
    }
    *this = std::move(kept);
  }

  /// Adds what a merge key offers, except for keys that are taken.
  void merge(const Value& map, const Origin& origin, std::set<std::string_view>& taken) {
    if (!map.is_object())
      fail_at(origin, fmt::format("<< takes a map or a list of maps, not {}", describe(map.kind())));
    for (std::size_t at = 0; at < map.size(); ++at) {
      const Member& member = map.members()[at];
      if (taken.insert(member.key.text()).second) add(member, &origin.children[2 * at]);
    }
  }
};

MapParts assemble_map(const OpenCollection& open, std::span<const std::string_view> keys) {
  MapParts parts;
  for (std::size_t at = 0; at < open.values.size(); at += 2) {
    const Value& value = open.values[at + 1];
    if (at != open.merge_key) {
      parts.add({open.values[at], value}, &open.origins[at]);
      continue;
    }
    std::set<std::string_view> taken(keys.begin(), keys.end());
    const Origin& origin = open.origins[at + 1];
    if (!value.is_list()) parts.merge(value, origin, taken);
    for (std::size_t item = 0; item < value.items().size(); ++item) {
      parts.merge(value.items()[item], origin.children[item], taken);
    }
  }
  return parts;
}

/// `{price: 1,5}` is valid YAML: a price of 1, and a key "5" without a value.
void refuse_split_numbers(const OpenCollection& map) {
  for (std::size_t at = 2; at < map.values.size(); at += 2) {
    const Origin& key = map.origins[at];
    const Origin& before = map.origins[at - 1];
    if (before.end + 1 == key.begin && map.values[at - 1].is_number() && map.values[at + 1].is_null() &&
        key.text().find_first_of("0123456789") == 0) {
      fail_at(key, "between braces, the comma before this ends the number",
              "write it as 1234.5, or put the whole value in quotes");
    }
  }
}

/// Turns events into documents.
class Composer {
 public:
  /// With `faults`, those that can be passed over are put there instead of being thrown.
  explicit Composer(OriginStore& store, std::vector<Diagnostic>* faults = nullptr) : store_(store), faults_(faults) {}

  std::vector<Node> take_documents() { return std::move(documents_); }

  void receive(const YamlEvent& event) {
    switch (event.kind) {
      case YamlEvent::Kind::document:
        anchors_.clear();
        break;
      case YamlEvent::Kind::scalar:
        add_scalar(event);
        break;
      case YamlEvent::Kind::alias:
        add_alias(event);
        break;
      case YamlEvent::Kind::list:
      case YamlEvent::Kind::map:
        open(event);
        break;
      case YamlEvent::Kind::end:
        close();
        break;
    }
  }

 private:
  bool expects_key() const { return !open_.empty() && open_.back().expects_key(); }

  /// Runs a check that throws InvalidInput. Returns whether it is known to have passed.
  bool passes(const auto& check) {
    if (faults_ != nullptr && faults_->size() >= max_noted_faults) return false;
    try {
      check();
      return true;
    } catch (const InvalidInput& fault) {
      if (faults_ == nullptr) throw;
      faults_->push_back(fault.diagnostics().front());
      return false;
    }
  }

  void check_nesting(const Origin& origin, std::size_t height) const {
    if (open_.size() + height > max_nesting) {
      fail_at(origin, fmt::format("lists and maps nest more than {} deep", max_nesting));
    }
  }

  [[noreturn]] static void refuse_as_key(const Origin& origin) {
    fail_at(origin, "a key cannot be a list or a map", "if this is meant as text, put the whole value in quotes");
  }

  /// `never: !calls.exists(...)` must not lose its "not".
  std::string_view checked_type(const YamlEvent& event) {
    const std::string_view type = standard_type(event);
    if (event.tag && type.empty()) passes([&] { refuse_tag(event, "unknown YAML tag", quoting_hint('!')); });
    return type;
  }

  void add_scalar(const YamlEvent& event) {
    const std::string_view type = checked_type(event);
    const bool is_untyped = type.empty() && event.origin.form == Origin::Form::plain;
    Part part{.origin = event.origin, .bytes = sizeof(Value) + event.text.size()};
    if (type.empty()) {
      part.value = is_untyped ? resolve_plain_scalar(event.text) : Value(event.text);
    } else if (auto value = resolve_tagged_scalar(type, event.text)) {
      part.value = std::move(*value);
    } else {
      passes([&] { refuse_tag(event, "the value does not fit the tag", {}); });
      part.value = event.text;
    }
    if (!event.anchor.empty()) anchors_[std::string(event.anchor)] = part;
    if (expects_key()) {
      if (type == "merge" || (is_untyped && event.text == "<<")) open_.back().merge_key = open_.back().values.size();
      if (!part.value.is_string()) part.value = event.text;
    }
    add(std::move(part));
  }

  void add_alias(const YamlEvent& event) {
    const auto found = anchors_.find(event.anchor);
    if (found == anchors_.end()) {
      fail_at(event.origin, fmt::format("no anchor &{} comes before this alias", event.anchor), quoting_hint('*'));
    }
    if (!found->second) fail_at(event.origin, fmt::format("the alias *{} is inside its own anchor", event.anchor));
    Part part = *found->second;
    check_nesting(event.origin, part.height);
    expanded_bytes_ += part.bytes;
    if (expanded_bytes_ > max_alias_expansion_bytes) {
      fail_at(event.origin, fmt::format("aliases expand to more than {} MiB", max_alias_expansion_bytes >> 20U));
    }
    if (expects_key()) {
      if (part.height > 0) refuse_as_key(event.origin);
      if (!part.value.is_string()) part.value = part.origin.text();
    }
    add(std::move(part));
  }

  void open(const YamlEvent& event) {
    const bool is_map = event.kind == YamlEvent::Kind::map;
    const std::string_view type = checked_type(event);
    if (!type.empty() && type != (is_map ? "map" : "seq")) {
      passes([&] { refuse_tag(event, "the value does not fit the tag", {}); });
    }
    if (expects_key()) passes([&] { refuse_as_key(event.origin); });
    check_nesting(event.origin, 1);
    if (!event.anchor.empty()) anchors_[std::string(event.anchor)].reset();
    open_.push_back(
        {.is_map = is_map, .anchor = std::string(event.anchor), .whole = {.origin = event.origin, .height = 1}});
  }

  void close() {
    OpenCollection open = std::move(open_.back());
    open_.pop_back();
    Part& whole = open.whole;
    if (open.is_map) {
      if (whole.origin.text().empty() && !open.origins.empty()) {
        whole.origin.begin = open.origins.front().begin;
        whole.origin.end = open.origins.front().end;
      }
      std::vector<std::string_view> keys;
      for (std::size_t at = 0; at < open.values.size(); at += 2) keys.push_back(open.values[at].text());
      const bool is_free_of_repeats = passes([&] { refuse_repeated_keys(keys, open.origins); });
      if (faults_ == nullptr) refuse_split_numbers(open);
      MapParts parts = assemble_map(open, keys);
      if (!is_free_of_repeats) parts.drop_repeats();
      whole.value = Value::object(std::move(parts.members));
      whole.origin.children = store_.add(parts.origins);
    } else {
      whole.value = Value::list(std::move(open.values));
      whole.origin.children = store_.add(open.origins);
    }
    // An anchor of the same name inside this one came later, and wins.
    if (!open.anchor.empty() && !anchors_[open.anchor]) anchors_[open.anchor] = whole;
    if (expects_key()) whole = {.value = whole.origin.text(), .origin = whole.origin};
    add(std::move(whole));
  }

  void add(Part part) {
    if (open_.empty()) {
      documents_.emplace_back(std::move(part.value), store_.add_root(part.origin));
      return;
    }
    OpenCollection& parent = open_.back();
    parent.whole.height = std::max(parent.whole.height, part.height + 1);
    parent.whole.bytes += part.bytes;
    parent.values.push_back(std::move(part.value));
    parent.origins.push_back(part.origin);
  }

  OriginStore& store_;
  std::vector<Diagnostic>* faults_;
  std::vector<OpenCollection> open_;
  std::map<std::string, std::optional<Part>, std::less<>> anchors_;  ///< Empty while the anchor's value is open
  std::size_t expanded_bytes_ = 0;
  std::vector<Node> documents_;
};

std::vector<Node> compose(std::string text, std::string file, std::vector<Diagnostic>* faults) {
  const auto store = std::make_shared<OriginStore>();
  Composer composer(*store, faults);
  read_yaml_events(store->add_source(std::move(file), std::move(text)),
                   [&](const YamlEvent& event) { composer.receive(event); });
  return composer.take_documents();
}

Node compose_one(std::string text, std::string file, std::vector<Diagnostic>* faults) {
  std::vector<Node> documents = compose(std::move(text), file, faults);
  // A stray --- at either end of the file leaves an empty document.
  std::erase_if(documents, [](const Node& document) { return document.value().is_null(); });
  if (documents.empty()) return {nullptr, std::move(file)};
  if (documents.size() > 1) {
    Diagnostic fault = documents[1].diagnostic("a second YAML document starts here",
                                               "remove the --- above it, or move it to a file of its own");
    if (faults == nullptr) throw InvalidInput(std::move(fault));
    faults->push_back(std::move(fault));
  }
  return std::move(documents.front());
}

}  // namespace

std::vector<Node> parse_yaml_stream(std::string text, std::string file) {
  return compose(std::move(text), std::move(file), nullptr);
}

Node parse_yaml_document(std::string text, std::string file) {
  return compose_one(std::move(text), std::move(file), nullptr);
}

Node parse_yaml_leniently(std::string text, std::string file, std::vector<Diagnostic>& faults) {
  return compose_one(std::move(text), std::move(file), &faults);
}

}  // namespace sandlot
