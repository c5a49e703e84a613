#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

/// Text in UTF-16 that starts with its byte order mark.
namespace sandlot::utf16 {

inline bool has_mark(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

/// Decodes the code point at `offset`, where two bytes must be left, and moves past it. Half of a surrogate pair gives
/// nothing and is passed over.
inline std::optional<char32_t> decode(std::string_view bytes, std::size_t& offset) {
  const std::size_t high = bytes.front() == '\xFE' ? 0 : 1;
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

}  // namespace sandlot::utf16
