#include "services/jira/jql/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot::jira::jql {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view punctuation = "=!<>~(),[]|&";
constexpr std::string_view reserved_characters = "{}*/%+^$#@?;";

constexpr std::string_view keywords =
    "and or not empty null in is was changed order by asc desc before after from to on during cf";
constexpr std::string_view reserved_words =
    "abort access add alias all alter any as audit avg begin between boolean break byte catch char character check "
    "checkpoint collate collation column commit connect continue count create current date decimal declare decrement "
    "default defaults define delete delimiter difference distinct divide do double drop else encoding end equals "
    "escape exclusive exec execute exists explain false fetch file field first float for function go goto grant "
    "greater group having identified if immediate increment index initial inner inout input insert int integer "
    "intersect intersection into isempty isnull join last left less like limit lock long max min minus mode modify "
    "modulo more multiply next noaudit notin nowait number object of option outer output power previous prior "
    "privileges public raise raw remainder rename resource return returns revoke right row rowid rownum rows select "
    "session set share size sqrt start strict string subtract sum synonym table then trans transaction trigger true "
    "uid union unique update user validate values view when whenever where while with";

/// The four hexadecimal digits after `\u`, if this is such an escape.
std::optional<char32_t> code_unit(std::string_view text) {
  const auto bytes = text.starts_with("\\u") && text.size() >= 6 ? from_hex(text.substr(2, 4)) : std::nullopt;
  if (!bytes) return {};
  return static_cast<char32_t>((static_cast<unsigned char>(bytes->front()) * 256U) +
                               static_cast<unsigned char>(bytes->back()));
}

void read_escape(std::string_view query, std::size_t& at, std::string& text) {
  const std::string_view rest = query.substr(at);
  if (const auto unit = code_unit(rest)) {
    const char32_t low = code_unit(rest.substr(6)).value_or(0);
    const bool is_pair = (*unit & 0xFC00U) == 0xD800 && (low & 0xFC00U) == 0xDC00;
    const char32_t alone = (*unit & 0xF800U) == 0xD800 ? U'\uFFFD' : *unit;
    utf8::append(text, is_pair ? static_cast<char32_t>(0x10000U + ((*unit & 0x3FFU) << 10U) + (low & 0x3FFU)) : alone);
    at += is_pair ? 12 : 6;
    return;
  }
  const std::size_t known = rest.size() > 1 ? std::string_view("'\"\\ tnr").find(rest[1]) : none;
  if (known == none) {
    throw SyntaxError(fmt::format(R"('{}' is an illegal JQL escape sequence. The valid escape sequences are \', \", )"
                                  R"(\t, \n, \r, \\, '\ ' and \uXXXX.)",
                                  utf8::prefix(rest, 2)),
                      at);
  }
  text += std::string_view("'\"\\ \t\n\r")[known];
  at += 2;
}

void read_character(std::string_view query, std::size_t& at, std::string& text) {
  if (query[at] == '\\') {
    read_escape(query, at, text);
    return;
  }
  if (const auto code = static_cast<unsigned char>(query[at]); code < ' ') {
    throw SyntaxError(
        fmt::format(R"(The character 'U+{0:04X}' is illegal. You must use the escape '\u{0:04x}' instead.)", code), at);
  }
  text += query[at++];
}

std::string read_quoted(std::string_view query, std::size_t& at) {
  const std::size_t start = at++;
  std::string text;
  while (at < query.size() && query[at] != query[start] && query[at] != '\n' && query[at] != '\r') {
    read_character(query, at, text);
  }
  if (at == query.size() || query[at] != query[start]) {
    throw SyntaxError(text.empty() ? "The quoted string has not been completed."
                                   : fmt::format("The quoted string '{}' has not been completed.", text),
                      start);
  }
  ++at;
  return text;
}

std::string read_word(std::string_view query, std::size_t& at) {
  std::string text;
  while (at < query.size() && spaces.find(query[at]) == none && punctuation.find(query[at]) == none &&
         query[at] != '"' && query[at] != '\'') {
    if (reserved_characters.find(query[at]) != none) {
      throw SyntaxError(
          fmt::format("The character '{}' is a reserved JQL character. You must enclose it in a string or "
                      "use the escape '\\u{:04x}' instead.",
                      query[at], static_cast<int>(query[at])),
          at);
    }
    read_character(query, at, text);
  }
  return text;
}

std::string read_sign(std::string_view query, std::size_t& at) {
  const bool is_double = is_listed(query.substr(at, 2), "!= !~ <= >= && ||") && at + 1 < query.size();
  const std::string_view sign = query.substr(at, is_double ? 2 : 1);
  at += sign.size();
  return std::string(sign.front() == '&' ? "and" : sign.front() == '|' ? "or" : sign);
}

}  // namespace

Token next_token(std::string_view query, std::size_t& offset) {
  offset = std::min(query.find_first_not_of(spaces, offset), query.size());
  Token token{.offset = offset};
  if (offset == query.size()) return token;
  const char first = query[offset];
  token.kind = first == '"' || first == '\''     ? Token::Kind::quoted
               : punctuation.find(first) != none ? Token::Kind::sign
                                                 : Token::Kind::word;
  token.text = token.kind == Token::Kind::quoted ? read_quoted(query, offset)
               : token.kind == Token::Kind::sign ? read_sign(query, offset)
                                                 : read_word(query, offset);
  token.written = query.substr(token.offset, offset - token.offset);
  if (token.kind == Token::Kind::word && is_listed(to_lower(token.written), keywords)) {
    token.kind = Token::Kind::sign;
    token.text = to_lower(token.written);
  }
  return token;
}

bool is_reserved(std::string_view word) {
  const std::string lower = to_lower(word);
  return is_listed(lower, keywords) || is_listed(lower, reserved_words);
}

}  // namespace sandlot::jira::jql
