#include "value/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "value/text_file.hpp"

namespace sandlot {
namespace {

constexpr std::string_view save_as_utf8 = "save the file as UTF-8";

/// Where lines of UTF-8 start that another shell's `>>` has appended to the UTF-16 that PowerShell's `>` wrote. They
/// would be read as Chinese letters, unseen if a comment comes before them. The size, if there are none.
std::size_t start_of_appended_lines(std::string_view bytes) {
  constexpr std::size_t shortest = 4;
  const std::size_t last_zero = bytes.rfind('\0');
  const std::string_view tail = bytes.substr(last_zero + 1);
  if (last_zero == std::string_view::npos || tail.size() < shortest) return bytes.size();
  // In UTF-16LE, only the letters of Gurmukhi and Gujarati end in a line feed's byte, and they come in runs.
  const bool ends_line = tail.ends_with("\r\n") || (tail.ends_with('\n') && tail[tail.size() - 3] != '\n');
  const bool has_line_with_key = tail.find(": ", tail.find('\n')) != std::string_view::npos;
  return (bytes.starts_with("\xFF\xFE") && ends_line) || has_line_with_key ? last_zero + 1 : bytes.size();
}

std::vector<std::uint32_t> find_line_starts(std::string_view text) {
  std::vector<std::uint32_t> starts{0};
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n")) starts.push_back(at + 1);
  }
  return starts;
}

}  // namespace

std::string_view line_before(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return before.substr(before.find_last_of("\r\n") + 1);
}

std::string_view line_from(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(std::min(offset, text.size()));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

void quote_line(Diagnostic& diagnostic, std::string_view text, std::size_t begin, std::size_t end) {
  const std::string_view before = line_before(text, begin);
  const std::string_view rest = line_from(text, begin);
  diagnostic.source_line = std::string(before).append(rest);
  diagnostic.location.column = static_cast<int>(utf8::length(before)) + 1;
  diagnostic.width = std::max(static_cast<int>(utf8::length(rest.substr(0, end - std::min(begin, end)))), 1);
}

Source::Source(std::string name, std::string bytes) : name_(std::move(name)), text_(std::move(bytes)) {
  if (text_.starts_with("PK\x03\x04") || text_.starts_with("\xD0\xCF\x11\xE0")) {
    throw InvalidInput(Diagnostic{.message = "this is a workbook, a word processor's document or an archive, not text",
                                  .hint = R"(save it as "CSV UTF-8" or as plain text)",
                                  .location = {.file = name_}});
  }
  if (utf16::has_mark(text_)) convert_from_utf16();
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  if (text_.size() >= std::numeric_limits<std::uint32_t>::max()) throw InvalidInput(name_ + " is too large");
  require_utf8();
}

void Source::convert_from_utf16() {
  const std::string bytes = std::exchange(text_, {});
  const std::size_t end = start_of_appended_lines(bytes);
  std::size_t at = 2;
  for (std::size_t next = at; next + 2 <= end; at = next) {
    const auto code_point = utf16::decode(bytes, utf16::order_of(bytes), next);
    if (!code_point) break;
    utf8::append(text_, *code_point);
  }
  if (at < bytes.size()) {
    fail(text_.size(), text_.size(),
         fmt::format("the file starts as UTF-16, but {} here",
                     end < bytes.size() ? "goes on in another encoding" : "has half a character"),
         std::string(save_as_utf8));
  }
}

void Source::require_utf8() const {
  for (std::size_t next = 0; next < text_.size();) {
    const std::size_t at = next;
    if (static_cast<signed char>(text_[at]) > 0) {
      ++next;
      continue;
    }
    const auto code_point = utf8::decode(text_, next);
    if (!code_point) {
      fail(at, next, fmt::format("byte {} is not UTF-8", printable(text().substr(at, 1))),
           fmt::format(
               "{}{}; it may be in Windows-1252 or Latin-1 now", save_as_utf8,
               to_lower(name_).ends_with(".csv") ? R"( ("CSV UTF-8" in Excel, -Encoding UTF8 in PowerShell))" : ""));
    }
    if (*code_point == 0) {
      fail(at, next, "the file holds a zero byte",
           fmt::format("{}; it may be binary, or UTF-16 without a byte order mark", save_as_utf8));
    }
  }
}

Location Source::locate(std::size_t offset) const {
  std::call_once(lines_found_, [&] { line_starts_ = find_line_starts(text_); });
  const auto line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  return {name_, static_cast<int>(line), static_cast<int>(utf8::length(line_before(text_, offset))) + 1};
}

Diagnostic Source::diagnostic(std::size_t begin, std::size_t end, std::string message, std::string hint) const {
  Diagnostic result{.message = std::move(message), .hint = std::move(hint), .location = locate(begin)};
  quote_line(result, text_, begin, end);
  return result;
}

void Source::fail(std::size_t begin, std::size_t end, std::string message, std::string hint) const {
  throw InvalidInput(diagnostic(begin, end, std::move(message), std::move(hint)));
}

}  // namespace sandlot
