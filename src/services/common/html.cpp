#include "services/common/html.hpp"

#include <cmark-gfm/houdini.h>

#include <cstdint>

#include "base/text.hpp"

namespace sandlot {
namespace {

constexpr auto npos = std::string_view::npos;

/// Adds what the entity at the start of `html` stands for, and returns its length; 0 if there is none. cmark-gfm knows
/// all of HTML's, and this part of it has no state.
std::size_t add_entity(std::string& text, std::string_view html) {
  constexpr std::size_t longest_name = 32;
  if (!html.starts_with('&')) return 0;
  const std::string_view name = html.substr(1, longest_name);
  cmark_strbuf buffer;
  cmark_strbuf_init(cmark_get_default_mem_allocator(), &buffer, 0);
  const bufsize_t length = houdini_unescape_ent(&buffer, reinterpret_cast<const std::uint8_t*>(name.data()),
                                                static_cast<bufsize_t>(name.size()));
  const std::string_view shown(reinterpret_cast<const char*>(buffer.ptr), static_cast<std::size_t>(buffer.size));
  // A check is written with the space and the hyphen of a keyboard.
  text += shown == "\u00A0" ? " " : shown == "\u2010" ? "-" : shown;
  cmark_strbuf_free(&buffer);
  return length > 0 ? static_cast<std::size_t>(length) + 1 : 0;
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
    } else if (const std::size_t length = add_entity(text, html.substr(at)); length > 0) {
      at += length - 1;
    } else {
      text += byte;
    }
  }
  return std::string(trim(text));
}

std::string escape_html(std::string_view text) {
  const std::string html = replace_all(text, "&", "&amp;");
  return replace_all(replace_all(replace_all(html, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

}  // namespace sandlot
