#include "services/common/file_content.hpp"

#include "base/encoding.hpp"
#include "base/legible.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "world/refusal.hpp"

namespace sandlot {
namespace {

void add_runs(std::string& runs, std::string_view bytes) {
  constexpr std::size_t min_run_bytes = 4;
  for_each_legible_stretch(bytes, [&](std::string_view run) {
    if (run.size() >= min_run_bytes) runs.append(runs.empty() ? "" : "\n").append(run);
  });
}

/// Whether the letters from `start` to `end` are also what the file has when it is read by its byte order mark.
bool agrees_with_mark(std::string_view bytes, std::size_t start, std::size_t end) {
  if (!utf16::has_mark(bytes)) return false;
  if (utf16::order_of(bytes) == utf16::Order::little) return start % 2 == 0 && end <= bytes.size();
  return start % 2 == 1 && bytes[start - 1] == '\0';
}

/// Latin letters in UTF-16 of either order, wherever they start: each is a byte that a NUL follows.
void add_unmarked_utf16(std::string& runs, std::string_view bytes) {
  const auto is_letter = [&](std::size_t at) {
    return at < bytes.size() && bytes[at] != '\0' && (at + 1 == bytes.size() || bytes[at + 1] == '\0');
  };
  for (std::size_t at = utf16::has_mark(bytes) ? 2 : 0; at < bytes.size(); ++at) {
    const std::size_t start = at;
    std::string text;
    for (; is_letter(at); at += 2) utf8::append(text, static_cast<unsigned char>(bytes[at]));
    if (!text.empty() && !agrees_with_mark(bytes, start, at)) add_runs(runs, text);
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
  if (utf16::has_mark(bytes)) add_runs(runs, utf16::to_utf8(bytes, utf16::order_of(bytes), 0));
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
