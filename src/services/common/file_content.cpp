#include "services/common/file_content.hpp"

#include "base/encoding.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "world/refusal.hpp"

namespace sandlot {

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
  constexpr std::size_t min_run_bytes = 4;
  std::string runs;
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
