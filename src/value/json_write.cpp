#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/encoding.hpp"
#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

/// The ASCII bytes that stand for themselves in a string.
constexpr auto is_literal = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0x20; byte < 0x80; ++byte) table[byte] = byte != '"' && byte != '\\';
  return table;
}();

using Block [[gnu::vector_size(16)]] = signed char;
constexpr Block positions{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/// Copies a whole block, and tells whether its first `count` bytes are literal.
[[gnu::always_inline]] inline bool copy_block(const char* in, char* out, std::size_t count = sizeof(Block)) {
  Block bytes{};
  std::memcpy(&bytes, in, sizeof bytes);
  std::memcpy(out, &bytes, sizeof bytes);
  // Bytes above ASCII are negative.
  const Block special =
      ((bytes < ' ') | (bytes == '"') | (bytes == '\\')) & (positions < static_cast<signed char>(count));
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(special);
  return (low | high) == 0;
}

/// Needs room for a block past the end of the text, and may write there even if it returns false.
[[gnu::always_inline]] inline bool copy_if_plain(const Value& string, char* out) {
  static_assert(sizeof(Value) == sizeof(Block));
  const std::string_view text = string.text();
  if (static_cast<const void*>(text.data()) == &string) return copy_block(text.data(), out, text.size());
  if (text.size() < sizeof(Block)) return false;
  for (std::size_t at = 0; at + sizeof(Block) < text.size(); at += sizeof(Block)) {
    if (!copy_block(text.data() + at, out + at)) return false;
  }
  return copy_block(text.data() + text.size() - sizeof(Block), out + text.size() - sizeof(Block));
}

/// Gathers small pieces, because each append to a string is a call into the library. Nothing is lost only if `flush`
/// comes last.
class Writer {
 public:
  explicit Writer(std::string& out) : out_(out) {}

  void flush() { out_.append(pending_.data(), std::exchange(size_, 0)); }

  void compact(const Value& value) {
    if (value.is_string()) {
      string(value);
    } else if (value.is_object()) {
      put('{');
      for (const Member& member : value.members()) {
        if (&member != value.members().data()) put(',');
        string(member.key);
        put(':');
        compact(member.value);
      }
      put('}');
    } else if (value.is_list()) {
      put('[');
      for (const Value& item : value.items()) {
        if (&item != value.items().data()) put(',');
        compact(item);
      }
      put(']');
    } else if (value.is_bool()) {
      put(value.is_true() ? "true" : "false");
    } else if (value.is_null()) {
      put("null");
    } else {
      number(value);
    }
  }

  void pretty(const Value& value, std::size_t indent) {
    if (value.size() == 0) {
      compact(value);
      return;
    }
    put(value.is_list() ? '[' : '{');
    for (std::size_t position = 0; position < value.size(); ++position) {
      if (position > 0) put(',');
      new_line(indent + 2);
      if (value.is_object()) {
        string(value.members()[position].key);
        put(": ");
      }
      pretty(value.is_list() ? value.items()[position] : value.members()[position].value, indent + 2);
    }
    new_line(indent);
    put(value.is_list() ? ']' : '}');
  }

 private:
  void put(char byte) {
    if (size_ == pending_.size()) flush();
    pending_[size_++] = byte;
  }

  void put(std::string_view bytes) {
    if (bytes.size() > pending_.size() - size_) flush();
    if (bytes.size() > pending_.size()) {
      out_ += bytes;
    } else {
      size_ += bytes.copy(pending_.data() + size_, bytes.size());
    }
  }

  void new_line(std::size_t indent) {
    put('\n');
    for (; indent > 0; --indent) put(' ');
  }

  /// Stands in for an ASCII byte that is not literal, or for a byte that is not UTF-8.
  void substitute(char byte) {
    constexpr std::string_view named = "\"\\\b\f\n\r\t";
    constexpr std::string_view names = R"("\bfnrt)";
    if (const auto at = named.find(byte); at != std::string_view::npos) {
      put('\\');
      put(names[at]);
    } else if (static_cast<unsigned char>(byte) < 0x20) {
      put("\\u00");
      put(to_hex({&byte, 1}));
    } else {
      put("\uFFFD");
    }
  }

  /// Most strings are short and need no escape, and are checked as they are copied.
  [[gnu::always_inline]] void string(const Value& value) {
    const std::size_t length = value.text().size();
    char* start = pending_.data() + size_;
    if (length + sizeof(Block) + 2 > pending_.size() - size_ || !copy_if_plain(value, start + 1)) {
      escaped(value.text());
      return;
    }
    start[0] = start[length + 1] = '"';
    size_ += length + 2;
  }

  [[gnu::noinline]] void escaped(std::string_view text) {
    put('"');
    std::size_t written = 0;
    for (std::size_t offset = scan::plain_words(text, '"', '\\'); offset < text.size();) {
      const auto byte = static_cast<unsigned char>(text[offset]);
      if (is_literal[byte]) {
        ++offset;
        continue;
      }
      std::size_t next = offset;
      if (!utf8::decode(text, next) || byte < 0x80) {
        put(text.substr(written, offset - written));
        substitute(text[offset]);
        written = next;
      }
      offset = next;
    }
    put(text.substr(written));
    put('"');
  }

  void number(const Value& value) {
    if (!value.is_integer()) {
      put(value.number_text());
      return;
    }
    std::array<char, 20> digits{};
    put({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value.integer()).ptr});
  }

  std::string& out_;
  std::size_t size_ = 0;
  std::array<char, 2048> pending_;
};

}  // namespace

void append_json(std::string& out, const Value& value) {
  Writer writer(out);
  writer.compact(value);
  writer.flush();
}

std::string to_json(const Value& value) {
  std::string out;
  append_json(out, value);
  return out;
}

std::string to_pretty_json(const Value& value) {
  std::string out;
  Writer writer(out);
  writer.pretty(value, 0);
  writer.flush();
  return out + '\n';
}

}  // namespace sandlot
