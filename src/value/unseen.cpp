#include "value/unseen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"

namespace sandlot {
namespace {

/// What a character is, if it makes a text differ from one that looks the same. No-break spaces that typography asks
/// for, in a number or beside French punctuation, are meant.
const char* unseen_kind(char32_t before, char32_t character, char32_t after) {
  const auto is_among = [](char32_t one, std::u32string_view all) {
    return all.find(one) != std::u32string_view::npos;
  };
  if (is_among(character, U"\u00AD\u200B\u2060\uFEFF")) return "an invisible character";
  if (character >= 0x300 && character <= 0x36F && before < 0x80) return "an accent that is apart from its letter";
  const bool is_typography = before == U'\u00AB' || is_among(after, U"0123456789?!:;%\u00BB");
  return is_among(character, U"\u00A0\u202F") && !is_typography ? "a no-break space" : nullptr;
}

}  // namespace

std::optional<UnseenCharacter> find_unseen_character(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; })) return {};
  char32_t before = 0;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t at = next;
    const char32_t character = utf8::decode(text, next).value_or(0);
    std::size_t further = next;
    const char32_t after = next < text.size() ? utf8::decode(text, further).value_or(0) : 0;
    const char* kind = unseen_kind(std::exchange(before, character), character, after);
    if (kind == nullptr) continue;
    const auto code = static_cast<std::uint32_t>(character);
    return UnseenCharacter{text.substr(at, next - at), code,
                           fmt::format("{} (U+{:04X}) makes this differ from text that looks the same", kind, code)};
  }
  return {};
}

}  // namespace sandlot
