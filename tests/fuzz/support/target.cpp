#include "target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"
#include "value/json.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sandlot::fuzz::try_input(sandlot::fuzz::text_of(data, size));
  return 0;
}

namespace sandlot::fuzz {

void fail(std::string_view broken_rule, std::string_view evidence) {
  fmt::print(stderr, "BROKEN RULE: {}\n{}\n", broken_rule, printable(abbreviate(evidence, 4000)));
  std::abort();
}

void require_same(const Value& expected, const Value& found, std::string_view rule) {
  if (expected != found) fail(rule, fmt::format("expected {} and found {}", to_json(expected), to_json(found)));
}

std::size_t hand_over(std::string_view mutated, std::uint8_t* data, std::size_t size, std::size_t capacity) {
  if (mutated.empty() || mutated.size() > capacity) return std::min(size, capacity);
  std::ranges::copy(mutated, data);
  return mutated.size();
}

}  // namespace sandlot::fuzz
