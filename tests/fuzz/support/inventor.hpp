#pragma once

#include "mutator.hpp"
#include "world/toolset.hpp"

namespace sandlot::fuzz {

/// Makes up moves (see `play`) from a service's table, with arguments that are mostly of the right type and that mostly
/// name something which exists.
class Inventor {
 public:
  /// `recent` has what the moves just before have sent and been told, and `known` all else.
  Inventor(const Service& service, const Memory& recent, const Memory& known, Dice& dice)
      : service_(service), recent_(recent), known_(known), dice_(dice) {}

  Value call(const Operation& operation);
  Value tool(const Tool& own);

 private:
  /// `words` hint at what it identifies, beside its name.
  Value argument(std::string_view name, const std::string& words, const Value& schema, int depth = 0);
  Value remembered(std::string_view name, const std::string& words, std::string_view type);
  Value made_up(std::string_view name, const std::string& words, const Value& schema, int depth);

  const Service& service_;
  const Memory& recent_;
  const Memory& known_;
  Dice& dice_;
};

/// Learns the records that a service has.
void learn_records(Memory& memory, const World& world, const Service& service, Dice& dice);

}  // namespace sandlot::fuzz
