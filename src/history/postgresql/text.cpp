#include "history/postgresql/text.hpp"

#include <charconv>

#include "base/encoding.hpp"
#include "base/utf8.hpp"

namespace sandlot::postgresql {
namespace {

constexpr char escape = '\x01';

}  // namespace

std::string escape_text(std::string_view bytes) {
  if (bytes.find('\0') == std::string_view::npos && bytes.find(escape) == std::string_view::npos &&
      utf8::is_valid(bytes))
    return std::string(bytes);
  std::string text;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t start = at;
    if (utf8::decode(bytes, at).value_or(0) > 1) {
      text += bytes.substr(start, at - start);
    } else {
      text += escape + to_hex(bytes.substr(start, 1));
      at = start + 1;
    }
  }
  return text;
}

std::string unescape_text(std::string_view text) {
  std::string bytes;
  for (auto at = text.find(escape); at != std::string_view::npos && at + 3 <= text.size(); at = text.find(escape)) {
    unsigned char byte = 0;
    std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
    bytes.append(text.substr(0, at)).push_back(static_cast<char>(byte));
    text.remove_prefix(at + 3);
  }
  bytes += text;
  return bytes;
}

}  // namespace sandlot::postgresql
