#pragma once

#include <cstddef>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

namespace sandlot::fuzz {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return bound == 0 ? 0 : engine_() % bound; }
  bool percent(std::size_t chance) { return below(100) < chance; }
  /// Of a range that is not empty.
  decltype(auto) pick(const auto& range) { return range[below(std::size(range))]; }

 private:
  std::mt19937_64 engine_;
};

/// Values that have been seen, by the names under which they could be wanted.
class Memory {
 public:
  /// `context` says what the value is about: a collection's name, or an operation's.
  void learn(const Value& value, std::string_view context, Dice& dice, int depth = 0);

  /// These give null if there is none.
  Value value_named(std::string_view key, Dice& dice) const { return recall(by_key_, key, dice); }
  /// An id, number, key or name of something that one of these words stands for.
  Value identifier(std::string_view words, Dice& dice) const;
  /// An object that has stood under this key.
  Value object_named(std::string_view key, Dice& dice) const { return recall(objects_, key, dice); }
  Value any_object(Dice& dice) const { return recall(objects_, "", dice); }

 private:
  using Shelves = std::map<std::string, std::vector<Value>, std::less<>>;

  static void keep(Shelves& shelves, std::string_view name, const Value& value, Dice& dice);
  static Value recall(const Shelves& shelves, std::string_view name, Dice& dice);

  Shelves by_key_;
  Shelves by_noun_;
  Shelves objects_;
};

/// A number at the edge of some range, as JSON spells it.
std::string_view odd_number(Dice& dice);
std::string odd_text(Dice& dice);

/// The value with one part changed, added or removed. `key` is the name under which it stands.
Value mutate(const Value& value, std::string_view key, const Memory& memory, Dice& dice);

}  // namespace sandlot::fuzz
