#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "services/common/text_search.hpp"
#include "value/value.hpp"

/// What the searches of Gmail, Calendar and Drive are built of. Each has a language of its own.
namespace sandlot::google {

using Test = std::function<bool(const Value& record)>;

Test all_of(std::vector<Test> tests);
Test any_of(std::vector<Test> tests);

/// Terms that a text must all have, in any order. What stands between double quotes is one.
class Terms {
 public:
  using Cut = std::vector<std::string_view> (*)(std::string_view text);

  /// `cut` makes terms of what is outside the quotes. Those without a word are dropped.
  Terms(std::string_view wanted, TextPattern::Endings endings, Cut cut);

  bool empty() const { return patterns_.empty(); }
  bool are_in(std::string_view text) const;

 private:
  std::vector<TextPattern> patterns_;
};

}  // namespace sandlot::google
