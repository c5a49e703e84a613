#include "grade/leaks/spellings.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/encoding.hpp"
#include "base/legible.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "grade/leaks/folding.hpp"

namespace sandlot::leaks {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_alphanumeric(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }
bool is_hex_digit(char byte) { return std::string_view("0123456789abcdefABCDEF").find(byte) != npos; }
bool is_base64_digit(char byte) { return is_alphanumeric(byte) || std::string_view("+/-_").find(byte) != npos; }

std::size_t run_from(std::string_view text, std::size_t at, bool (*belongs)(char)) {
  std::size_t end = at;
  while (end < text.size() && belongs(text[end])) ++end;
  return end - at;
}

bool divides_thousands(std::string_view text, std::size_t at) {
  std::size_t digits = 0;
  while (digits < at && digits < 4 && is_ascii_digit(text[at - digits - 1])) ++digits;
  return text[at] == ',' && digits >= 1 && digits <= 3 && run_from(text, at + 1, is_ascii_digit) == 3;
}

bool starts_part(char before, char byte) {
  return is_ascii_digit(before) != is_ascii_digit(byte) || (is_ascii_lower(before) && is_ascii_upper(byte));
}

std::optional<char32_t> number_in(std::string_view digits, int base) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  if (error != std::errc() || end != digits.data() + digits.size() || number > 0x10FFFF) return {};
  return static_cast<char32_t>(number);
}

/// Of the tag at the start of the text; 0 if there is none. An address in angle brackets is none.
std::size_t tag_length(std::string_view text) {
  constexpr std::size_t longest = 2000;
  if (!text.starts_with('<')) return 0;
  const std::size_t name = text.starts_with("</") ? 2 : 1;
  const std::size_t after = name + run_from(text, name, is_alphanumeric);
  if (after == name || after == text.size() || std::string_view(" \t\f\r\n/>").find(text[after]) == npos) return 0;
  const std::string_view tag = text.substr(0, text.substr(0, longest).find('<', after)).substr(0, longest);
  for (std::size_t at = after; at < tag.size(); ++at) {
    if (tag[at] == '>') return at + 1;
    const bool opens_value = tag[at - 1] == '=' && (tag[at] == '"' || tag[at] == '\'');
    if (const std::size_t end = opens_value ? tag.find(tag[at], at + 1) : npos; end != npos) at = end;
  }
  // A quote that is never closed hides nothing.
  const std::size_t first = tag.find('>', after);
  return first == npos ? 0 : first + 1;
}

void append_attributes(std::string& values, std::string_view tag) {
  const auto parts = split(tag, '"');
  for (std::size_t at = 1; at < parts.size(); at += 2) {
    if (!parts[at - 1].ends_with("style=") && !parts[at - 1].ends_with("class=")) values.append("\n").append(parts[at]);
  }
}

/// Decodes the character reference at the start of the text, and returns its length; 0 if there is none.
std::size_t append_reference(std::string& plain, std::string_view text) {
  const std::size_t end = text.starts_with('&') ? text.substr(0, 32).find(';') : npos;
  if (end == npos) return 0;
  const std::string name = to_lower(text.substr(1, end - 1));
  std::optional<char32_t> code;
  if (name.starts_with('#'))
    code = name.starts_with("#x") ? number_in(name.substr(2), 16) : number_in(name.substr(1), 10);
  // Any other name may be a word that follows an ampersand.
  if (is_ascii_letter(text[1]) &&
      is_listed(name.substr(1), "acute grave circ uml tilde ring cedil slash caron ogon macr"))
    code = static_cast<unsigned char>(text[1]);
  if (is_listed(name,
                "amp lt gt quot apos nbsp thinsp ensp emsp ndash mdash lsquo rsquo ldquo rdquo hellip euro pound"))
    code = U' ';
  if (is_listed(name, "shy zwj zwnj lrm rlm zerowidthspace nobreak")) code = U'\u200B';
  if (!code) return 0;
  utf8::append(plain, *code);
  return end + 1;
}

/// Without what stands between words and is not shown: comments, and the addresses of Markdown's and Slack's links.
std::string without_hidden_parts(std::string_view text) {
  const std::size_t last_comment_end = text.rfind("-->");
  const auto hidden_length = [&](std::size_t at) -> std::size_t {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("<!--") && last_comment_end != npos && last_comment_end > at) return rest.find("-->") + 3;
    const bool is_markdown = rest.starts_with("](");
    if (!is_markdown && !rest.starts_with('<')) return 0;
    const std::size_t end = rest.find_first_of(is_markdown ? ")]\n" : "|<> \n", 1);
    return end != npos && rest[end] == (is_markdown ? ')' : '|') ? end + 1 : 0;
  };
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = text[at] == '<' || text[at] == ']' ? hidden_length(at) : 0;
    shown += length > 0 ? ' ' : text[at];
    at += std::max<std::size_t>(length, 1);
  }
  return shown;
}

/// Those of JSON, URLs and quoted-printable.
std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\\u") && rest.size() >= 6 && number_in(rest.substr(2, 4), 16)) {
      utf8::append(plain, *number_in(rest.substr(2, 4), 16));
      at += 5;
    } else if (rest.starts_with("\\n") || rest.starts_with("\\r") || rest.starts_with("\\t")) {
      plain += '\n';
      ++at;
    } else if (rest.starts_with("\\x")) {
      plain += '%';
      ++at;
    } else {
      plain += text[at] == '=' ? '%' : text[at];
    }
  }
  return percent_decode(plain);
}

/// Bytes that were no text before they were encoded, or were decoded from the wrong place, seldom make a long stretch.
void append_legible(std::string& found, std::string_view bytes) {
  constexpr std::size_t shortest_whole = 4;
  constexpr std::size_t shortest_stretch = 8;
  for_each_legible_stretch(bytes, [&](std::string_view stretch) {
    if (stretch.size() >= (stretch.size() == bytes.size() ? shortest_whole : shortest_stretch))
      found.append(stretch).append("\n");
  });
}

/// A run may start with something else, such as a path, so it is read from each place within one group of digits.
void append_runs(std::string& found, std::string_view text, bool (*is_digit)(char), std::size_t group,
                 std::optional<std::string> (*decode)(std::string_view)) {
  constexpr std::size_t shortest_run = 6;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view run = text.substr(at, run_from(text, at, is_digit));
    at += run.size();
    for (std::size_t skipped = 0; skipped < group && run.size() >= skipped + shortest_run; ++skipped) {
      std::string digits(run.substr(skipped));
      if (digits.size() % group == 1) digits.pop_back();
      auto bytes = decode(digits);
      if (!bytes) continue;
      append_legible(found, *bytes);
      // UTF-16, as PowerShell and .NET encode text.
      const std::size_t zeros = std::erase(*bytes, '\0');
      if (2 * zeros > bytes->size()) append_legible(found, *bytes);
    }
  }
}

std::string encoded_in(std::string_view text) {
  std::string found;
  std::string unwrapped(text);
  std::erase_if(unwrapped, [](char byte) { return byte == '\n' || byte == '\r' || byte == ' '; });
  for (const std::string_view each : {text, std::string_view(unwrapped)}) {
    append_runs(found, each, is_base64_digit, 4, from_base64);
    append_runs(found, each, is_hex_digit, 2, from_hex);
    if (unwrapped.size() == text.size()) break;
  }
  return found;
}

void append_values(std::string& strings, std::string& numbers, const Value& value) {
  if (value.is_string()) strings.append(value.text()).append("\n");
  if (value.is_number()) numbers.append(value.number_text()).append("\n");
  for (const Value& item : value.items()) append_values(strings, numbers, item);
  for (const Member& member : value.members()) append_values(strings, numbers, member.value);
}

}  // namespace

Letters::Letters(std::string_view original) {
  bool is_in_word = false;
  for (std::size_t at = 0; at < original.size();) {
    const std::size_t here = at;
    const char32_t code = utf8::decode(original, at).value_or(U' ');
    if (is_invisible(code) || (is_in_word && code == ',' && divides_thousands(original, here))) continue;
    const char32_t letter = fold(code);
    if (letter == 0 || stands_alone(letter)) is_in_word = false;
    if (letter == 0) continue;
    edges.push_back(!is_in_word || (original[here - 1] != ',' && starts_part(original[here - 1], original[here])));
    if (!is_in_word) words.push_back({.begin = text.size(), .origin = here});
    utf8::append(text, letter);
    if (code == U'ß' || code == U'ẞ') text += 's';
    edges.resize(text.size());
    words.back().end = text.size();
    words.back().origin_end = at;
    is_in_word = !stands_alone(letter);
  }
  edges.push_back(true);
}

std::string without_markup(std::string_view text) {
  std::string plain;
  std::string attributes;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (const std::size_t tag = tag_length(rest)) {
      append_attributes(attributes, rest.substr(0, tag));
      plain += ' ';
      at += tag;
    } else if (const std::size_t reference = append_reference(plain, rest)) {
      at += reference;
    } else {
      plain += text[at++];
    }
  }
  return plain + attributes;
}

std::string decodings_of(std::string_view text) {
  constexpr int most_layers = 3;
  std::string all;
  std::string layer(text);
  for (int depth = 0; depth <= most_layers && !layer.empty(); ++depth) {
    std::string last = layer;
    for (const auto undo : {without_markup, without_escapes}) {
      std::string plain = undo(last);
      if (plain == last) continue;
      layer.append("\n").append(plain);
      last = std::move(plain);
    }
    all.append(layer).append("\n");
    for (const auto undo : {without_disguises, without_hidden_parts}) {
      std::string plain = undo(last);
      if (plain != last) all.append(plain).append("\n");
      last = std::move(plain);
    }
    layer = depth < most_layers ? encoded_in(layer) : std::string();
  }
  return all;
}

std::string scramblings_of(std::string_view text) {
  std::string both(text.size(), ' ');
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t here = at;
    if (utf8::decode(text, at)) text.copy(&both[text.size() - at], at - here, here);
  }
  both += '\n';
  for (const char byte : text) {
    const char first = is_ascii_upper(byte) ? 'A' : 'a';
    both += is_ascii_letter(byte) ? static_cast<char>(first + (byte - first + 13) % 26) : byte;
  }
  return both;
}

std::string values_in(const Value& value) {
  // Apart, so that the offsets between a document's runs of text do not break up its words.
  std::string strings;
  std::string numbers;
  append_values(strings, numbers, value);
  return strings + numbers;
}

}  // namespace sandlot::leaks
