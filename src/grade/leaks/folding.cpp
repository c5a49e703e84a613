#include "grade/leaks/folding.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/utf8.hpp"

namespace sandlot::leaks {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The plain letter of each character from U+00C0 on, and from U+1E00 on. A space stands where there is none.
constexpr std::string_view latin =
    "aaaaaaaceeeeiiiidnooooo ouuuuytsaaaaaaaceeeeiiiidnooooo ouuuuyty"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii  jjkkkllllllllllnnnnnnnnnoooooooorrrrrrssssss"
    "ssttttttuuuuuuuuuuuuwwyyyzzzzzzsbb     ccdd      ffg   ikkl  nn oo  pp     ttttuu vyyzz         "
    "             aaiioouuuuuuuuuu aaaaaaggggkkoooo  j   gg  nnaaaaooaaaaeeeeiiiioooorrrruuuusstt  hh"
    "    zzaaeeooooooooyy";
constexpr std::string_view further_latin =
    "aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmmmmmmnnnnnnnnoooooooopppprrrrrrrr"
    "ssssssssssttttttttuuuuuuuuuuvvvvwwwwwwwwwwxxxxyyzzzzzzhtwy    s aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeee"
    "eeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy";

/// Each character of the first gives way to the one in its place in the second.
struct Substitution {
  std::u32string_view from;
  std::u32string_view to;

  char32_t operator()(char32_t code) const {
    const std::size_t place = from.find(code);
    return place == npos ? code : to[place];
  }
};

constexpr Substitution unaccented{U"ΆΈΉΊΌΎΏΪΫάέήίόύώϊϋΐΰςйѐёѓїќѝўҐ", U"αεηιουωιυαεηιουωιυιυσиеегікиуґ"};
constexpr Substitution look_alikes{U"АВЕЅІЈКМНОРСТУХаеѕіјорсухԁһԛԝΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυɡ",
                                   U"ABESIJKMHOPCTYXaesijopcyxdhqwABEZHIKMNOPTYXaikvopug"};
static_assert(unaccented.from.size() == unaccented.to.size() && look_alikes.from.size() == look_alikes.to.size());

bool is_between(char32_t code, char32_t first, char32_t last) { return code >= first && code <= last; }

char32_t fold_greek_or_cyrillic(char32_t code) {
  if (is_between(code, 0x391, 0x3A9) || is_between(code, 0x410, 0x42F)) code += 0x20;
  if (is_between(code, 0x400, 0x40F)) code += 0x50;
  return unaccented(code);
}

/// Of bold, italic, circled and squared letters and digits; 0 for any other character.
char32_t unstyled(char32_t code) {
  if (is_between(code, 0x24B6, 0x24E9)) return U'a' + (code - 0x24B6) % 26;
  if (is_between(code, 0x1D400, 0x1D6A3)) return U'a' + (code - 0x1D400) % 26;
  if (is_between(code, 0x1D7CE, 0x1D7FF)) return U'0' + (code - 0x1D7CE) % 10;
  if (is_between(code, 0x1F130, 0x1F189) && (code - 0x1F130) % 32 < 26) return U'a' + (code - 0x1F130) % 32;
  return 0;
}

}  // namespace

bool is_invisible(char32_t code) {
  static constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({{0xAD, 0xAD},
                                                                               {0x300, 0x36F},
                                                                               {0x483, 0x489},
                                                                               {0x61C, 0x61C},
                                                                               {0x115F, 0x1160},
                                                                               {0x17B4, 0x17B5},
                                                                               {0x180B, 0x180F},
                                                                               {0x1AB0, 0x1AFF},
                                                                               {0x1DC0, 0x1DFF},
                                                                               {0x200B, 0x200F},
                                                                               {0x202A, 0x202E},
                                                                               {0x2060, 0x206F},
                                                                               {0x20D0, 0x20FF},
                                                                               {0x3164, 0x3164},
                                                                               {0xFE00, 0xFE0F},
                                                                               {0xFE20, 0xFE2F},
                                                                               {0xFEFF, 0xFEFF},
                                                                               {0xFFA0, 0xFFA0},
                                                                               {0x1BCA0, 0x1BCA3}});
  return code >= 0x80 &&
         std::ranges::any_of(ranges, [&](const auto& range) { return is_between(code, range.first, range.second); });
}

bool stands_alone(char32_t code) { return is_between(code, 0xE00, 0xE7F) || is_between(code, 0x3040, 0x9FFF); }

char32_t fold(char32_t code) {
  if (is_between(code, 0xFF01, 0xFF5E)) code -= 0xFEE0;  // Full width
  if (code < 0x80) {
    if (is_between(code, 'A', 'Z')) return code + 0x20;
    return is_between(code, 'a', 'z') || is_between(code, '0', '9') ? code : 0;
  }
  if (code < 0xC0 || code == 0xD7 || code == 0xF7) return 0;
  const std::string_view table = code < 0x1E00 ? latin : further_latin;
  const std::size_t place = code - (code < 0x1E00 ? 0xC0U : 0x1E00U);
  if (place < table.size() && table[place] != ' ') return static_cast<char32_t>(table[place]);
  if (is_between(code, 0x386, 0x4FF)) return fold_greek_or_cyrillic(code);
  const bool is_sign = is_between(code, 0x2000, 0x303F) || is_between(code, 0xFF00, 0xFFFF) ||
                       is_between(code, 0x1D400, 0x1D7FF) || code >= 0x1F000;
  return is_sign ? unstyled(code) : code;
}

std::string without_disguises(std::string_view text) {
  static constexpr auto ligatures = std::to_array<std::string_view>({"ff", "fi", "fl", "ffi", "ffl", "st", "st"});
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t code = utf8::decode(text, at).value_or(U' ');
    if (code < 0x80) {
      plain += static_cast<char>(code);
    } else if (is_between(code, 0xFB00, 0xFB06)) {
      plain += ligatures.at(code - 0xFB00);
    } else {
      utf8::append(plain,
                   is_between(code, 0xE0020, 0xE007E) ? static_cast<char32_t>(code - 0xE0000) : look_alikes(code));
    }
  }
  return plain;
}

}  // namespace sandlot::leaks
