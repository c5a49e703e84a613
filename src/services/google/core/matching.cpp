#include "services/google/core/matching.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/search_query.hpp"

namespace sandlot::google {

Test all_of(std::vector<Test> tests) {
  return [tests = std::move(tests)](const Value& record) {
    return std::ranges::all_of(tests, [&](const Test& test) { return test(record); });
  };
}

Test any_of(std::vector<Test> tests) {
  return [tests = std::move(tests)](const Value& record) {
    return std::ranges::any_of(tests, [&](const Test& test) { return test(record); });
  };
}

Terms::Terms(std::string_view wanted, TextPattern::Endings endings, Cut cut) {
  require_short_query(wanted);
  bool is_quoted = false;
  for (const std::string_view stretch : split(wanted, '"')) {
    for (const std::string_view term : is_quoted ? std::vector{stretch} : cut(stretch)) {
      if (TextPattern pattern(term, endings); !pattern.empty()) patterns_.push_back(std::move(pattern));
    }
    is_quoted = !is_quoted;
  }
}

bool Terms::are_in(std::string_view text) const {
  const auto words = words_of(text);
  return std::ranges::none_of(patterns_, [&](const TextPattern& each) { return each.find_in(words).empty(); });
}

}  // namespace sandlot::google
