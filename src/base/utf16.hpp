#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/utf8.hpp"

namespace sandlot::utf16 {

enum class Order : std::uint8_t { little, big };

inline bool has_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

/// By the byte order mark. Without one, it is big-endian.
inline Order order_of(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") ? Order::little : Order::big; }

/// Decodes the code point at `offset`, where two bytes must be left, and moves past it. Half of a surrogate pair gives
/// nothing and is passed over.
inline std::optional<char32_t> decode(std::string_view bytes, Order order, std::size_t& offset) {
  const std::size_t high = order == Order::big ? 0 : 1;
  const auto unit = [&]() -> char32_t {
    return (static_cast<unsigned char>(bytes[offset + high]) * 256U) +
           static_cast<unsigned char>(bytes[offset + 1 - high]);
  };
  const auto is_half = [](char32_t code, char32_t first) { return code >= first && code < first + 0x400; };
  const char32_t code = unit();
  offset += 2;
  if (!is_half(code, 0xD800) && !is_half(code, 0xDC00)) return code;
  if (!is_half(code, 0xD800) || offset + 2 > bytes.size() || !is_half(unit(), 0xDC00)) return std::nullopt;
  const char32_t whole = 0x10000 + ((code - 0xD800) << 10U) + (unit() - 0xDC00);
  offset += 2;
  return whole;
}

/// Without the mark, and with `stand_in` for each half of a surrogate pair.
inline std::string to_utf8(std::string_view bytes, Order order, char32_t stand_in) {
  std::string text;
  for (std::size_t at = has_mark(bytes) && order_of(bytes) == order ? 2 : 0; at + 2 <= bytes.size();)
    utf8::append(text, decode(bytes, order, at).value_or(stand_in));
  return text;
}

}  // namespace sandlot::utf16
