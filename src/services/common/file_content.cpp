#include "services/common/file_content.hpp"

#include "base/encoding.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "world/refusal.hpp"

namespace sandlot {
namespace {

void add_runs(std::string& runs, std::string_view bytes) {
  constexpr std::size_t min_run_bytes = 4;
  std::size_t start = 0;
  const auto end_run = [&](std::size_t end) {
    if (end - start >= min_run_bytes) runs.append(runs.empty() ? "" : "\n").append(bytes.substr(start, end - start));
  };
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t before = at;
    const char32_t letter = utf8::decode(bytes, at).value_or(0);
    if (letter >= ' ' || letter == '\t' || letter == '\n' || letter == '\r') continue;
    end_run(before);
    start = at;
  }
  end_run(bytes.size());
}

/// Of UTF-16 that starts with a byte order mark, as UTF-8.
std::string marked_utf16(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 2; at + 2 <= bytes.size();) utf8::append(text, utf16::decode(bytes, at).value_or(0));
  return text;
}

/// Latin letters in UTF-16 of either order, wherever they start: each is a byte that a NUL follows.
void add_unmarked_utf16(std::string& runs, std::string_view bytes) {
  const auto is_letter = [&](std::size_t at) {
    return at < bytes.size() && bytes[at] != '\0' && (at + 1 == bytes.size() || bytes[at + 1] == '\0');
  };
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string text;
    for (; is_letter(at); at += 2) utf8::append(text, static_cast<unsigned char>(bytes[at]));
    if (!text.empty()) add_runs(runs, text);
  }
}

}  // namespace

Value pack_bytes(std::string_view bytes) {
  if (bytes.find('\0') == std::string_view::npos && utf8::is_valid(bytes)) return Value::object({{"content", bytes}});
  return Value::object({{"content_base64", to_base64(bytes)}});
}

std::string unpack_bytes(const Value& packed) {
  if (packed["content"].is_string()) return packed["content"].string();
  auto bytes = from_base64(packed["content_base64"].text());
  if (!bytes) throw Refusal(Reason::invalid_argument, "content_base64");
  return std::move(*bytes);
}

std::string readable_runs(std::string_view bytes) {
  std::string runs;
  add_runs(runs, bytes);
  if (utf16::has_mark(bytes)) add_runs(runs, marked_utf16(bytes));
  add_unmarked_utf16(runs, bytes);
  return runs;
}

std::string readable_text(const Value& packed) {
  return packed["content"].is_string() ? packed["content"].string() : readable_runs(unpack_bytes(packed));
}

Headers download_headers(std::string_view filename, std::string_view media_type) {
  return {{"Content-Type", std::string(media_type)},
          {"Content-Disposition", "attachment; filename*=UTF-8''" + percent_encode(abbreviate(filename, 255))},
          {"Content-Security-Policy", "sandbox; default-src 'none'"},
          {"X-Content-Type-Options", "nosniff"}};
}

}  // namespace sandlot
