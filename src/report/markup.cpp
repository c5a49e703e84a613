#include "report/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace sandlot::report {
namespace {

constexpr std::size_t line_length = 600;

/// Parsers treat very long runs of backticks each in their own way.
constexpr std::size_t longest_run = 16;

/// Shortens the long runs of backticks, and gives the length of the longest that is left.
std::size_t limit_backticks(std::string& text) {
  std::string kept;
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    if (run > longest_run) continue;
    longest = std::max(longest, run);
    kept += byte;
  }
  text = kept;
  return longest;
}

}  // namespace

std::string code_span(std::string_view text, std::size_t limit) {
  // A table splits at "|" even inside code, and elsewhere "\|" would show its backslash.
  std::string content = replace_all(abbreviate(printable(text), limit), "|", "¦");
  const std::size_t run = limit_backticks(content);
  return fmt::format("{0}{1}{2}{1}{0}", std::string(run + 1, '`'), run > 0 || content.empty() ? " " : "", content);
}

std::string code_block(std::string_view text, std::size_t max_bytes) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::string content;
  for (const std::string_view line : split(text, '\n')) {
    const std::string shown = abbreviate(printable(line), line_length);
    if (content.size() + shown.size() > max_bytes) {
      content += "…\n";
      break;
    }
    content += shown + "\n";
  }
  const std::size_t run = limit_backticks(content);
  return fmt::format("{0}text\n{1}{0}\n\n", std::string(std::max<std::size_t>(run + 1, 3), '`'), content);
}

}  // namespace sandlot::report
