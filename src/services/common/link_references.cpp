#include "services/common/link_references.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

namespace sandlot {
namespace {

bool is_among(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }

/// No less than the size of a definition from its colon on. Its title starts within three lines, and may run on.
std::size_t definition_size(std::string_view text, std::size_t colon) {
  std::size_t lines_end = colon;
  for (int line = 0; line < 3; ++line) lines_end = std::min(text.find('\n', lines_end + 1), text.size());
  std::size_t end = lines_end;
  for (const std::string_view quotes : {"\"", "'", "()"}) {
    const auto is_quote = [&](std::size_t at) { return is_among(text[at], quotes) && text[at - 1] != '\\'; };
    std::size_t at = lines_end - 1;
    while (at > colon && !is_quote(at)) --at;
    if (text[at] != quotes.front() || !is_among(text[at - 1], " \t\n>")) continue;
    at = lines_end;
    while (at < text.size() && !is_quote(at)) ++at;
    end = std::max(end, at);
  }
  return end - colon;
}

/// Labels match by Unicode's case folding. A key has only what no other letter folds to ("ß" is "ss"), so labels that
/// match have one key.
void extend_key(std::string& key, char byte) {
  if (is_among(byte, "0123456789bcdegmopqruvxz")) key += byte;
  if (is_among(byte, "BCDEGMOPQRUVXZ")) key += static_cast<char>(byte - 'A' + 'a');
}

struct Label {
  std::size_t uses = 0;
  std::size_t longest_definition = 0;
};

}  // namespace

bool has_huge_references(std::string_view markdown) {
  // What may stand before a definition: the marks of quotes, lists and tasks, and a byte order mark.
  constexpr std::string_view margin = " \t\v\f>-+*.)0123456789[]xX\xEF\xBB\xBF";
  std::unordered_map<std::string, Label> labels;
  std::string key;
  bool is_in_margin = true;
  bool is_in_label = false;
  bool may_define = false;
  bool is_escaped = false;
  for (std::size_t at = 0; at < markdown.size(); ++at) {
    const char byte = markdown[at];
    if (byte == '[' && !is_escaped) {
      key.clear();
      is_in_label = true;
      may_define = is_in_margin;
    } else if (byte == ']' && !is_escaped && is_in_label) {
      is_in_label = false;
      Label& label = labels[key];
      if (may_define && markdown.substr(at + 1).starts_with(':')) {
        label.longest_definition = std::max(label.longest_definition, definition_size(markdown, at + 1));
      }
      if (++label.uses * label.longest_definition > max_reference_bytes) return true;
    } else if (is_in_label) {
      extend_key(key, byte);
    }
    is_escaped = byte == '\\' && !is_escaped;
    is_in_margin = byte == '\n' || (is_in_margin && is_among(byte, margin));
  }
  std::size_t total = 0;
  for (const auto& [name, label] : labels) total += label.uses * label.longest_definition;
  return total > max_reference_bytes;
}

}  // namespace sandlot
