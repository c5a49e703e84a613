#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "value/value.hpp"

/// libFuzzer's own mutation of bytes, and what it takes in its place.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed);

namespace sandlot::fuzz {

/// What diagnostics call an input.
inline constexpr const char* input_name = "input.yaml";

/// Each target defines it. An exception that escapes is a finding.
void try_input(std::string_view input);

/// Reports a finding, and aborts.
[[noreturn]] void fail(std::string_view broken_rule, std::string_view evidence);

inline void require(bool holds, std::string_view rule, std::string_view evidence = {}) {
  if (!holds) fail(rule, evidence);
}

void require_same(const Value& expected, const Value& found, std::string_view rule);

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Puts a mutated input in place if it fits, and returns the size of what is then there.
std::size_t hand_over(std::string_view mutated, std::uint8_t* data, std::size_t size, std::size_t capacity);

}  // namespace sandlot::fuzz
