#include "mutator.hpp"

#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "target.hpp"

namespace sandlot::fuzz {
namespace {

constexpr std::size_t shelf_size = 24;
constexpr int max_learnt_depth = 8;

/// "issue" and "comment" for "issueComments" or "issue_comments".
std::vector<std::string> nouns_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char letter : text) {
    if (!is_ascii_lower(letter) && !words.back().empty()) words.emplace_back();
    if (is_ascii_letter(letter)) words.back() += to_lower({&letter, 1});
  }
  for (std::string& word : words) {
    if (word.ends_with('s')) word.pop_back();
  }
  std::erase_if(words, [](const std::string& word) { return word.size() < 3; });
  return words;
}

std::string with_odd_number(std::string text, Dice& dice) {
  constexpr std::string_view digits = "0123456789";
  std::size_t start = text.find_first_of(digits, dice.below(text.size()));
  if (start == std::string::npos) start = std::min(text.find_first_of(digits), text.size());
  while (start > 0 && is_ascii_digit(text[start - 1])) --start;
  const std::size_t length = std::min(text.find_first_not_of(digits, start), text.size()) - start;
  // Dates keep their form only if their parts keep their lengths.
  if (dice.percent(30)) return text.replace(start, length, length, dice.pick(std::string_view("0129")));
  return text.replace(start, length, odd_number(dice));
}

std::string with_other_bytes(std::string text) {
  const std::size_t size = text.size();
  text.resize(size + 32);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

std::string mutate_text(std::string text, Dice& dice) {
  // Mail, files and page tokens travel so.
  if (const auto bytes = text.size() >= 16 ? from_base64(text) : std::nullopt; bytes && utf8::is_valid(*bytes))
    return to_base64url(mutate_text(*bytes, dice));
  const std::size_t roll = dice.below(100);
  if (roll < 35) return with_odd_number(std::move(text), dice);
  if (roll < 50) return odd_text(dice);
  if (roll < 60) return text.insert(dice.below(text.size() + 1), odd_text(dice));
  return with_other_bytes(std::move(text));
}

Value odd_value(Dice& dice) {
  const std::array<Value, 9> values{Value(),
                                    true,
                                    false,
                                    Value::from_number_text(odd_number(dice)),
                                    odd_text(dice),
                                    Value::list(),
                                    Value::list({Value()}),
                                    Value::list({Value::object()}),
                                    Value::object()};
  return dice.pick(values);
}

Value mutate_list(const Value& list, std::string_view key, const Memory& memory, Dice& dice) {
  std::vector<Value> items(list.items().begin(), list.items().end());
  const auto at = items.begin() + static_cast<std::ptrdiff_t>(dice.below(items.size()));
  const std::size_t roll = dice.below(100);
  if (items.empty() || roll < 10) {
    const Value other = memory.value_named(key, dice);
    items.insert(at, other.items().empty() ? odd_value(dice) : dice.pick(other.items()));
  } else if (roll < 18) {
    items.erase(at);
  } else if (roll < 26) {
    items.push_back(mutate(Value(*at), key, memory, dice));
  } else {
    *at = mutate(*at, key, memory, dice);
  }
  return Value::list(std::move(items));
}

Value mutate_object(const Value& object, std::string_view key, const Memory& memory, Dice& dice) {
  const std::size_t roll = dice.below(100);
  if (object.size() == 0 || roll < 14) {
    const Value other = dice.percent(75) ? memory.object_named(key, dice) : memory.any_object(dice);
    if (other.size() == 0) return object.with(utf8::repair(odd_text(dice)), odd_value(dice));
    const Member& member = dice.pick(other.members());
    return object.with(member.key.text(), member.value);
  }
  // Of two members the larger, as it has more to go wrong.
  const Member& one = dice.pick(object.members());
  const Member& other = dice.pick(object.members());
  const auto& [name, value] = one.value.size() >= other.value.size() ? one : other;
  if (roll < 19) return object.without(name.text());
  if (roll < 22) return object.without(name.text()).with(utf8::repair(mutate_text(name.string(), dice)), value);
  return object.with(name.text(), mutate(value, name.text(), memory, dice));
}

}  // namespace

void Memory::keep(Shelves& shelves, std::string_view name, const Value& value, Dice& dice) {
  std::vector<Value>& shelf = shelves[std::string(name)];
  if (std::ranges::find(shelf, value) != shelf.end()) return;
  if (shelf.size() < shelf_size) {
    shelf.push_back(value);
  } else {
    shelf[dice.below(shelf_size)] = value;
  }
}

Value Memory::recall(const Shelves& shelves, std::string_view name, Dice& dice) {
  const auto shelf = shelves.find(name);
  return shelf != shelves.end() ? dice.pick(shelf->second) : Value();
}

void Memory::learn(const Value& value, std::string_view context, Dice& dice, int depth) {
  if (depth > max_learnt_depth || value.size() == 0) return;
  if (value.is_list()) {
    learn(dice.pick(value.items()), context, dice, depth + 1);
    return;
  }
  keep(objects_, context, value, dice);
  keep(objects_, "", value, dice);
  for (const auto& [name, member] : value.members()) {
    if (member.is_null() || name.text().ends_with("_url")) continue;
    keep(by_key_, name.text(), member, dice);
    if (is_listed(name.text(), "id key name number ts sha login slug")) {
      for (const std::string& noun : nouns_in(context)) keep(by_noun_, noun, member, dice);
    }
    learn(member, name.text(), dice, depth + 1);
  }
}

Value Memory::identifier(std::string_view words, Dice& dice) const {
  const std::vector<std::string> nouns = nouns_in(words);
  return nouns.empty() ? Value() : recall(by_noun_, dice.pick(nouns), dice);
}

std::string_view odd_number(Dice& dice) {
  static const std::vector<std::string_view> numbers = split(
      "0 1 2 3 -1 7 31 100 999 1001 9999 65536 1000000 2147483647 2147483648 -2147483648 4294967296 99999999999 "
      "253402300800 9007199254740993 9223372036854775 9223372036854775807 -9223372036854775808 9223372036854775808 "
      "18446744073709551616 0.5 1e18 1e308 -1e308 1e999 1e-999",
      ' ');
  return dice.pick(numbers);
}

std::string odd_text(Dice& dice) {
  static const std::vector<std::string_view> texts = split(
      "| |\n|\r\n|é|İß|😀|\u200B|*|/|../|.|-|%|\\|\"|'|<|<a href=\"x|&#x110000;|{{|[|@|:|,|null|me|main|a@b.test|"
      "dana@acme.test|https://a.test/b?c#d|2026-01-05|2026-03-29T01:30:00+01:00|0000-01-01T00:00:00+23:59|"
      "9999-12-31T23:59:59-23:59|9999-12-31|1767603600.000100|Europe/London|1h|text/html",
      '|');
  if (dice.percent(4)) return std::string(dice.below(1200), dice.pick(std::string_view("a9 (*[<\n")));
  return std::string(dice.percent(15) ? odd_number(dice) : dice.pick(texts));
}

Value mutate(const Value& value, std::string_view key, const Memory& memory, Dice& dice) {
  const bool has_parts = value.is_list() || value.is_object();
  const std::size_t roll = dice.below(has_parts ? 300 : 100);
  if (roll < 10) return odd_value(dice);
  if (roll < 28) {
    if (Value other = memory.value_named(key, dice); !other.is_null()) return other;
  }
  if (value.is_list()) return mutate_list(value, key, memory, dice);
  if (value.is_object()) return mutate_object(value, key, memory, dice);
  if (value.is_string()) return utf8::repair(mutate_text(value.string(), dice));
  if (value.is_bool()) return !value.is_true();
  if (value.is_integer() && dice.percent(30)) return value.integer() ^ static_cast<std::int64_t>(1 + dice.below(7));
  return Value::from_number_text(odd_number(dice));
}

}  // namespace sandlot::fuzz
