#include "base/percent.hpp"

#include <charconv>

namespace sandlot {
namespace {

bool is_unreserved(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         (character >= '0' && character <= '9') || std::string_view("-._~").find(character) != std::string_view::npos;
}

}  // namespace

std::string percent_encode(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  encoded.reserve(text.size());
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (is_unreserved(character)) {
      encoded += character;
    } else {
      encoded += {'%', digits[byte / 16U], digits[byte % 16U]};
    }
  }
  return encoded;
}

std::string percent_decode(std::string_view text, Plus plus) {
  std::string decoded(text);
  if (plus != Plus::is_space && text.find('%') == std::string_view::npos) return decoded;
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    char character = text[at];
    if (character == '+' && plus == Plus::is_space) {
      character = ' ';
    } else if (character == '%' && at + 2 < text.size()) {
      const char* digits = &text[at + 1];
      unsigned char byte = 0;
      if (std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
        character = static_cast<char>(byte);
        at += 2;
      }
    }
    decoded[size++] = character;
  }
  decoded.resize(size);
  return decoded;
}

}  // namespace sandlot
