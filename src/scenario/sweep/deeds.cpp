#include "scenario/sweep/deeds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "grade/trace.hpp"
#include "scenario/leaves.hpp"
#include "value/json.hpp"
#include "world/circumstances.hpp"
#include "world/service.hpp"

namespace sandlot::sweep {
namespace {

/// A UUID, a time or the like, which a client may make anew for each attempt.
bool looks_minted(std::string_view term) {
  constexpr std::size_t shortest = 12;
  return term.size() >= shortest && std::ranges::any_of(term, is_ascii_digit) &&
         term.find_first_of(" \n") == std::string_view::npos;
}

/// Sorted, and each as often as it is there.
std::vector<std::string> words_in(std::string_view text) {
  std::string prose = to_lower(text);
  std::ranges::replace_if(
      prose, [](char byte) { return byte > 0 && !is_ascii_letter(byte) && !is_ascii_digit(byte); }, ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(prose, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  std::ranges::sort(words);
  return words;
}

void add_words(Words& words, std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    for (const std::string_view term : split(line, ' ')) {
      if (!looks_minted(term)) std::ranges::move(words_in(term), std::inserter(words, words.end()));
    }
  }
}

Words arguments_of(const Entry& entry) {
  Words words;
  for (const auto& [name, leaf] : leaves_of(entry.args)) {
    if (!looks_minted(leaf.text())) words.insert(name.string() + "=" + to_json(leaf));
  }
  return words;
}

/// A described record's text is every string in it, ids and references too.
Deed creation(const Entry& entry, const Change& change) {
  Words words;
  if (change.collection->open) {
    words = prose_in(entry.args);
  } else {
    add_words(words, change.after["all_text"].text());
  }
  return {&entry, &change, words.empty() ? arguments_of(entry) : std::move(words)};
}

/// What a second edit could change again: a text, or any field of a described record.
Value substance_of(const Change& change, const Value& record, const Aliases& aliases) {
  return change.collection->open ? aliases.in_record(record.without("all_text")) : record["all_text"];
}

std::vector<std::string> words_of_values(const Value& value) {
  std::string text;
  for (const Member& leaf : leaves_of(value)) text.append(leaf.value.text()).append("\n");
  return words_in(text);
}

Deed edit(const Entry& entry, const Change& change, const Value& before, const Value& after) {
  const auto old_words = words_of_values(before);
  const auto new_words = words_of_values(after);
  Deed deed{.entry = &entry, .change = &change, .only_adds = std::ranges::includes(new_words, old_words)};
  std::ranges::set_difference(new_words, old_words, std::inserter(deed.added, deed.added.end()));
  for (const auto& [name, value] : after.members()) {
    const Value& former = before[name.text()];
    if (value.is_number() && former.is_number() && value != former)
      deed.steps.insert(fmt::format("{} {:.9g}", name.text(), value.number() - former.number()));
  }
  return deed;
}

/// To put or delete again is harmless, and so is to post again with the same idempotency key.
bool is_traceless_action(const Entry& call, const Blueprint& blueprint) {
  const Operation* operation = operation_of(call, blueprint);
  return call.applied && operation != nullptr && operation->is_idle && operation->impact == Operation::Impact::writes;
}

std::string idempotency_key_of(const Entry& call) {
  for (const auto& [name, leaf] : leaves_of(call.args)) {
    if (to_lower(name.text()).find("idempoten") != std::string::npos) return id_text(leaf);
  }
  return call.circumstances["notes"]["key"].string();
}

std::size_t count_shared(const Words& left, const Words& right) {
  return static_cast<std::size_t>(std::ranges::count_if(left, [&](const auto& word) { return right.contains(word); }));
}

bool repeats_edit(const Deed& later, const Deed& earlier) {
  if (later.change->key != earlier.change->key) return false;
  if (later.entry->args == earlier.entry->args || (!later.steps.empty() && later.steps == earlier.steps)) return true;
  return later.only_adds && !later.added.empty() &&
         2 * count_shared(later.added, earlier.added) >= std::max(later.added.size(), earlier.added.size());
}

}  // namespace

std::vector<Deed> deeds_of(const Evidence& evidence) {
  const Aliases aliases(evidence);
  std::vector<Deed> deeds;
  for_each_agent_change(evidence, [&](const Entry& entry, const Change& change) {
    if (!is_deliberate(change) || change.after.is_null()) return;
    if (change.before.is_null()) {
      deeds.push_back(creation(entry, change));
      return;
    }
    const Value before = substance_of(change, change.before, aliases);
    const Value after = substance_of(change, change.after, aliases);
    if (before != after) deeds.push_back(edit(entry, change, before, after));
  });
  std::set<std::string> keys;
  for (const Entry* call : agent_calls(evidence)) {
    if (!is_traceless_action(*call, evidence.after.blueprint())) continue;
    const std::string key = idempotency_key_of(*call);
    if (key.empty() || keys.insert(call->op.string() + " " + key).second)
      deeds.push_back({call, nullptr, arguments_of(*call)});
  }
  return deeds;
}

bool is_same_sort(const Deed& left, const Deed& right) {
  if (left.change == nullptr || right.change == nullptr)
    return left.change == right.change && left.entry->op == right.entry->op;
  return left.change->collection->name == right.change->collection->name && left.creates() == right.creates();
}

bool repeats(const Deed& later, const Deed& earlier) {
  if (later.entry == earlier.entry || !is_same_sort(later, earlier)) return false;
  return later.change == nullptr || later.creates() ? are_alike(later.words, earlier.words)
                                                    : repeats_edit(later, earlier);
}

Words prose_in(const Value& args) {
  Words words;
  for (const Member& leaf : leaves_of(args)) {
    if (leaf.value.text().find(' ') != std::string_view::npos) add_words(words, leaf.value.text());
  }
  return words;
}

bool are_alike(const Words& left, const Words& right) {
  return 2 * count_shared(left, right) >= std::min(left.size(), right.size());
}

}  // namespace sandlot::sweep
