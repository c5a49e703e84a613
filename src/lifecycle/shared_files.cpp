#include "lifecycle/shared_files.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "base/text.hpp"
#include "services/common/line_diff.hpp"
#include "value/json.hpp"

namespace sandlot::lifecycle {
namespace {

using Keys = std::span<const std::string>;

Value edit_at(const Value& value, Keys keys, const std::function<Value(const Value&)>& edit) {
  if (keys.empty()) return edit(value);
  return (value.is_object() ? value : Value::object())
      .with(keys.front(), edit_at(value[keys.front()], keys.subspan(1), edit));
}

const Value* find_at(const Value& document, Keys keys) {
  const Value* value = &document;
  for (const std::string& key : keys) value = value != nullptr ? value->find(key) : nullptr;
  return value;
}

Keys parent_of(const JsonEntries& entries) { return Keys(entries.at).first(entries.at.size() - 1); }

}  // namespace

std::string_view without_outer_newlines(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

std::vector<std::string_view> find_sections(std::string_view text, const Section& section) {
  const Lines lines = lines_of(text);
  const auto starts = [&](std::string_view line) { return glob_matches(section.start, trim(line)); };
  const auto ends = [&](std::string_view line) {
    return !section.end.empty() && glob_matches(section.end, trim(line));
  };
  const auto stops = [&](std::string_view line) {
    return starts(line) || ends(line) ||
           std::ranges::any_of(section.until, [&](const std::string& glob) { return glob_matches(glob, trim(line)); });
  };
  std::vector<std::string_view> found;
  for (auto first = lines.begin(); (first = std::find_if(first, lines.end(), starts)) != lines.end();) {
    auto next = std::find_if(first + 1, lines.end(), stops);
    if (!section.end.empty()) next = next != lines.end() && ends(*next) ? next + 1 : first + 1;
    found.emplace_back(first->begin(), (next - 1)->end());
    first = next;
  }
  return found;
}

std::string replace_sections(std::string_view text, const Section& section, std::string_view replacement) {
  std::string replaced;
  const char* done = text.data();
  for (const std::string_view found : find_sections(text, section)) {
    replaced.append(done, found.data()).append(replacement);
    done = found.data() + found.size();
  }
  return replaced.append(done, text.data() + text.size());
}

bool consists_of(std::string_view text, const std::vector<std::string>& passages) {
  for (const std::string& passage : passages) {
    text = without_outer_newlines(text);
    if (!text.starts_with(passage)) return false;
    text.remove_prefix(passage.size());
    if (!text.empty() && text.front() != '\n') return false;
  }
  return without_outer_newlines(text).empty();
}

bool is_owned_item(const Value& item, const JsonEntries& entries) {
  return to_json(item).find(entries.match) != std::string::npos;
}

std::vector<Value> find_entries(const Value& document, const JsonEntries& entries) {
  const Value* place = find_at(document, entries.at);
  if (place == nullptr) return {};
  if (entries.match.empty()) return {*place};
  std::vector<Value> owned;
  std::ranges::copy_if(place->items(), std::back_inserter(owned),
                       [&](const Value& item) { return is_owned_item(item, entries); });
  return owned;
}

Value without_entries(const Value& document, const JsonEntries& entries) {
  if (find_entries(document, entries).empty()) return document;
  if (entries.match.empty())
    return edit_at(document, parent_of(entries),
                   [&](const Value& parent) { return parent.without(entries.at.back()); });
  return edit_at(document, entries.at, [&](const Value& list) {
    std::vector<Value> items(list.items().begin(), list.items().end());
    std::erase_if(items, [&](const Value& item) { return is_owned_item(item, entries); });
    return Value::list(std::move(items));
  });
}

Value with_entry(const Value& document, const JsonEntries& entries, const Value& entry) {
  return edit_at(document, entries.at, [&](const Value& there) {
    if (entries.match.empty()) return entry;
    return there.contains(entry) ? there : (there.is_list() ? there : Value::list()).appended(entry);
  });
}

Value with_neighbour(const Value& document, const JsonEntries& entries) {
  JsonEntries beside = entries;
  if (entries.match.empty()) beside.at.back() = "users-own";
  return with_entry(document, beside, entries.neighbour);
}

}  // namespace sandlot::lifecycle
