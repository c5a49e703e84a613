#include "services/common/html.hpp"

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr auto entities = std::to_array<std::pair<std::string_view, char32_t>>({{"amp", '&'},
                                                                                {"lt", '<'},
                                                                                {"gt", '>'},
                                                                                {"quot", '"'},
                                                                                {"apos", '\''},
                                                                                {"nbsp", ' '},
                                                                                {"ndash", 0x2013},
                                                                                {"mdash", 0x2014},
                                                                                {"lsquo", 0x2018},
                                                                                {"rsquo", 0x2019},
                                                                                {"ldquo", 0x201C},
                                                                                {"rdquo", 0x201D},
                                                                                {"hellip", 0x2026},
                                                                                {"euro", 0x20AC},
                                                                                {"pound", 0xA3},
                                                                                {"copy", 0xA9},
                                                                                {"percnt", '%'},
                                                                                {"dollar", '$'},
                                                                                {"hyphen", '-'}});

std::optional<char32_t> entity(std::string_view name) {
  for (const auto& [known, character] : entities) {
    if (known == name) return character;
  }
  if (name.size() < 2 || name[0] != '#') return {};
  const bool is_hex = name[1] == 'x' || name[1] == 'X';
  const std::string_view digits = name.substr(is_hex ? 2 : 1);
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 10);
  const bool is_character = code > 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  if (error != std::errc() || end != digits.data() + digits.size() || !is_character) return {};
  return code == 0xA0 ? U' ' : static_cast<char32_t>(code);
}

/// `tag` is what stands between the angle brackets.
void add_break(std::string& text, std::string_view tag) {
  if (tag.starts_with('/')) tag.remove_prefix(1);
  const std::string name = to_lower(tag.substr(0, tag.find_first_of(" \t\r\n/")));
  if (!is_listed(name, "br p div li tr td th ul ol table blockquote pre hr h1 h2 h3 h4 h5 h6")) return;
  if (text.ends_with(' ')) text.pop_back();
  if (name == "br" || !text.ends_with('\n')) text += '\n';
}

}  // namespace

std::string html_to_text(std::string_view html) {
  std::string text;
  const std::size_t last_close = html.rfind('>');
  for (std::size_t at = 0; at < html.size(); ++at) {
    const char byte = html[at];
    const char next = at + 1 < html.size() ? html[at + 1] : ' ';
    if (byte == '<' && last_close != npos && at < last_close && (is_ascii_letter(next) || next == '/' || next == '!')) {
      const std::size_t end = html.find('>', at);
      add_break(text, html.substr(at + 1, end - at - 1));
      at = end;
    } else if (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r') {
      if (!text.ends_with(' ') && !text.ends_with('\n')) text += ' ';
    } else {
      const std::size_t length = byte == '&' ? html.substr(at, 12).find(';') : npos;
      const auto character = length == npos ? std::nullopt : entity(html.substr(at + 1, length - 1));
      if (character) {
        utf8::append(text, *character);
        at += length;
      } else {
        text += byte;
      }
    }
  }
  return std::string(trim(text));
}

std::string escape_html(std::string_view text) {
  const std::string html = replace_all(text, "&", "&amp;");
  return replace_all(replace_all(replace_all(html, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

}  // namespace sandlot
