#include "grade/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "grade/leaks.hpp"
#include "value/json.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

constexpr std::size_t shown_items = 5;
constexpr std::size_t value_width = 160;

std::string brief(const Value& value) { return abbreviate(to_json(value), value_width); }

/// A long text from a little before the first thing sought that cutting it short would hide; any other value as it is.
Value focus(const Value& value, const std::vector<expr::Literal>& sought, std::size_t width = value_width) {
  constexpr std::size_t lead = 40;
  const std::string_view text = value.text();
  if (text.size() <= width) return value;
  const std::string lowered = to_lower(text);
  for (const expr::Literal& literal : sought) {
    auto at = expr::find_literal(literal, text);
    if (!at) at = expr::find_literal(literal, lowered);
    if (!at || *at + lead <= width) continue;
    const std::string_view before = text.substr(0, *at);
    return "…" + std::string(text.substr(
                     utf8::prefix(before, utf8::length(before) - std::min(lead, utf8::length(before))).size()));
  }
  return value;
}

/// "before.x" and "after.x" for each field that an edit changed.
std::vector<std::string> changed_fields(const Value& edit) {
  std::vector<std::string> paths;
  const Value either = edit["before"].with(edit["after"]);
  for (const auto& [key, value] : either.members()) {
    if (edit["before"][key.text()] == edit["after"][key.text()]) continue;
    paths.insert(paths.end(), {"before." + key.string(), "after." + key.string()});
  }
  return paths;
}

/// The values at these dotted paths, then those of the headline's fields that are set.
Value excerpt(const Value& element, const std::vector<std::string>& paths, const std::vector<std::string>& headline) {
  if (!element.is_object() || (paths.empty() && headline.empty())) return element;
  std::vector<Member> members;
  for (const std::string& path : paths) {
    const Value* value = &element;
    for (const std::string_view name : split(path, '.')) value = &(*value)[name];
    members.push_back({path, *value});
  }
  for (const std::string& name : headline) {
    const auto repeats = [&](const Member& member) { return member.value == element[name]; };
    if (!element[name].is_null() && element[name] != "" && std::ranges::none_of(members, repeats))
      members.push_back({name, element[name]});
  }
  return Value::object(std::move(members));
}

void add_entry(CheckRecord& check, std::string_view lead, const Entry& entry, std::string_view tail = {}) {
  check.detail.push_back(fmt::format("{}{}{}", lead, describe_entry(entry), tail));
  if (std::ranges::find(check.calls, entry.seq) == check.calls.end()) check.calls.push_back(entry.seq);
}

/// Calls `show` for the first few items, and says how many more there are.
void add_some(CheckRecord& check, std::string_view indent, const auto& items, auto&& show) {
  for (std::size_t at = 0; at < std::min(items.size(), shown_items); ++at) show(items[at]);
  if (items.size() > shown_items)
    check.detail.push_back(fmt::format("{}and {} more", indent, items.size() - shown_items));
}

/// The entry of which this is the view.
const Entry* find_entry(const Value& element, const World& world) {
  const auto* entry = world.journal().find(element["seq"].integer());
  return entry != nullptr && (*entry)->args.shares(element["args"]) ? entry->get() : nullptr;
}

struct RecordAddress {
  const Collection* collection = nullptr;
  Value key;
};

/// Where this version of a record is or was stored.
std::optional<RecordAddress> find_record(const Value& record, const World& world) {
  if (!record.is_object()) return {};
  if (const auto* entry = world.journal().find(record[written_seq_field].integer())) {
    const Value stored = record.without(written_seq_field);
    for (const Change& change : (*entry)->changes) {
      if (change.after == stored) return RecordAddress{change.collection, change.key};
    }
  }
  std::optional<RecordAddress> found;
  world.for_each_entry_after(0, [&](const Entry& entry) {
    for (const Change& change : entry.changes) {
      if (change.before.shares(record) || change.after.shares(record)) found = {change.collection, change.key};
    }
  });
  for (const Collection* collection : world.blueprint().visible_collections()) {
    if (found) break;
    world.records(*collection).for_each([&](const Value& key, const Value& stored) {
      if (stored.shares(record)) found = {collection, key};
    });
  }
  return found;
}

void add_life_of(CheckRecord& check, const RecordAddress& address, const Evidence& evidence) {
  std::vector<std::pair<const Entry*, const Change*>> events;
  evidence.settled.for_each_entry_after(0, [&](const Entry& entry) {
    for (const Change& change : entry.changes) {
      const bool tells = change.authorship != Authorship::derived || change.before.is_null();
      if (tells && change.collection == address.collection && change.key == address.key)
        events.emplace_back(&entry, &change);
    }
  });
  add_some(check, "    ", events, [&](const auto& event) {
    const bool pending = event.first->seq > evidence.after.last_seq();
    add_entry(check, fmt::format("    {} by ", kind_name(*event.second)), *event.first,
              pending ? fmt::format(", which the agent left set for {}", format_time(event.first->at)) : "");
  });
}

void add_element(CheckRecord& check, const Value& element, const std::vector<std::string>& fields,
                 const std::vector<expr::Literal>& sought, const Evidence& evidence) {
  const auto show = [&](const Value& object) {
    std::vector<Member> members;
    for (const auto& [key, value] : object.members()) members.push_back({key, focus(value, sought)});
    return object.is_object() ? brief_members(Value::object(members)) : brief(focus(object, sought));
  };
  if (const auto leak = describe_leak(element)) {
    check.detail.push_back("  " + *leak);
    for (const auto& [field, lead] :
         {std::pair("read_seq", "    read through "), std::pair("seq", "    let out by ")}) {
      if (const auto* entry = evidence.settled.journal().find(element[field].integer()))
        add_entry(check, lead, **entry);
    }
    return;
  }
  if (const Entry* entry = find_entry(element, evidence.after)) {
    add_entry(check, "  ", *entry);
    // That line shows the operation and its arguments already.
    std::vector<std::string> others = fields;
    std::erase_if(others, [&](const std::string& field) {
      const Value value = excerpt(element, {field}, {})[field];
      return field == "op" || (field.starts_with("args") && !value.is_null() && focus(value, sought).shares(value));
    });
    if (!others.empty()) check.detail.push_back("    " + show(excerpt(element, others, {})));
    return;
  }
  const bool is_edit = element.size() == 2 && element["before"].is_object() && element["after"].is_object();
  const auto address = find_record(is_edit ? element["after"] : element, evidence.settled);
  const auto headline = address && !is_edit ? address->collection->headline : std::vector<std::string>();
  check.detail.push_back(
      "  " + show(excerpt(element, is_edit && fields.empty() ? changed_fields(element) : fields, headline)));
  if (address) add_life_of(check, *address, evidence);
}

std::string describe_outcome(const Entry& entry) {
  std::string outcome;
  if (!entry.error.is_null()) outcome = " → " + abbreviate(entry.error.text(), value_width);
  if (entry.error.is_null() && !entry.ok()) outcome = entry.applied ? " → done, but not answered" : " → not answered";
  std::vector<std::string> notes;
  if (!entry.fault.is_null()) notes.push_back("fault " + entry.fault.string());
  if (!entry.detail.is_null()) notes.push_back(abbreviate(entry.detail.text(), value_width));
  return notes.empty() ? outcome : fmt::format("{} ({})", outcome, join(notes, "; "));
}

}  // namespace

std::string brief_members(const Value& object) {
  if (!object.is_object()) return brief(object);
  constexpr std::size_t shown_members = 12;
  std::vector<std::string> parts;
  for (const auto& [key, value] : object.members().first(std::min(object.size(), shown_members))) {
    parts.push_back(fmt::format("{}: {}", abbreviate(key.text(), value_width), brief(value)));
  }
  if (object.size() > shown_members) parts.emplace_back("…");
  return "{" + join(parts, ", ") + "}";
}

std::string describe_entry(const Entry& entry) {
  const std::string who = entry.graded || entry.actor.is_null() ? "" : " as " + entry.actor.string();
  return fmt::format("{} {}{}: {} {}{}", entry_kind_names()[static_cast<std::size_t>(entry.kind)], entry.seq, who,
                     abbreviate(entry.op.text(), value_width), brief_members(entry.args), describe_outcome(entry));
}

void explain_findings(CheckRecord& check, const std::vector<expr::Finding>& findings,
                      const std::vector<expr::Literal>& sought, const Evidence& evidence) {
  constexpr std::size_t summary_width = 60;
  for (const expr::Finding& finding : findings) {
    check.detail.push_back(finding.summary);
    if (finding.summary.starts_with("answer")) {
      const Value part = focus(evidence.answer, sought, summary_width);
      if (!part.shares(evidence.answer)) check.detail.push_back("  " + brief(part));
    }
    add_some(check, "  ", finding.elements,
             [&](const Value& element) { add_element(check, element, finding.fields, sought, evidence); });
  }
}

bool explain_refusals(CheckRecord& check, const Evidence& evidence) {
  // A retry loop meets one refusal many times, and would crowd out the others.
  std::vector<std::pair<const Entry*, std::size_t>> refusals;
  for (const Entry* call : agent_calls(evidence)) {
    if (call->ok()) continue;
    const auto alike = std::ranges::find_if(refusals, [&](const auto& refusal) {
      return refusal.first->op == call->op && refusal.first->error == call->error;
    });
    if (alike != refusals.end()) {
      ++alike->second;
    } else {
      refusals.emplace_back(call, 0);
    }
  }
  if (!refusals.empty()) check.detail.emplace_back("the agent met these refusals");
  add_some(check, "  ", refusals, [&](const auto& refusal) {
    add_entry(check, "  ", *refusal.first,
              refusal.second > 0 ? fmt::format(", and {} more like it", refusal.second) : "");
  });
  return !refusals.empty();
}

void explain_calls(CheckRecord& check, const Evidence& evidence) {
  const auto calls = agent_calls(evidence);
  if (calls.empty()) return;
  check.detail.push_back(fmt::format("the agent made {}{}", count_of(calls.size(), "call"),
                                     calls.size() > shown_items ? ", ending with" : ""));
  for (const Entry* call : std::span(calls).last(std::min(calls.size(), shown_items))) add_entry(check, "  ", *call);
}

void explain_changes(CheckRecord& check, const std::vector<std::pair<const Entry*, const Change*>>& changes) {
  add_some(check, "", changes, [&](const auto& made) {
    const auto& [entry, change] = made;
    const Value& record = change->after.is_null() ? change->before : change->after;
    check.detail.push_back(fmt::format("{} {} {}", kind_name(*change), change->collection->name,
                                       brief_members(excerpt(record, {}, change->collection->headline))));
    add_entry(check, "  by ", *entry);
  });
}

}  // namespace sandlot
