#include "net/form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/text.hpp"
#include "net/http.hpp"

namespace sandlot::net {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Removes the text up to the first `separator`, and the separator, from `rest`. Without one it takes everything.
std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

/// Takes the inside of the quoted string that `rest` starts with. A backslash escapes only a quote or a backslash,
/// because clients send Windows paths unescaped.
std::string take_quoted(std::string_view& rest) {
  std::string text;
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] != '"'; ++at) {
    if (rest[at] == '\\' && at + 1 < rest.size() && (rest[at + 1] == '"' || rest[at + 1] == '\\')) ++at;
    text += rest[at];
  }
  rest.remove_prefix(at);
  return text;
}

/// Reads `a=b; c="d;e"`.
Headers parse_parameters(std::string_view rest) {
  Headers parameters;
  while (!rest.empty()) {
    const std::size_t name_end = rest.substr(0, rest.find(';')).find('=');
    if (name_end == nowhere) {
      take_until(rest, ';');
      continue;
    }
    const std::string_view name = trim(rest.substr(0, name_end));
    rest.remove_prefix(name_end + 1);
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    if (rest.starts_with('"')) {
      parameters.emplace_back(name, take_quoted(rest));
      take_until(rest, ';');
    } else {
      parameters.emplace_back(name, trim(take_until(rest, ';')));
    }
  }
  return parameters;
}

/// Prefers the form `filename*=UTF-8''na%C3%AFve.txt` (RFC 8187), which some clients send for names beyond ASCII.
std::string filename_of(const Headers& parameters) {
  std::string_view extended = header(parameters, "filename*");
  const std::string_view charset = take_until(extended, '\'');
  take_until(extended, '\'');
  if (equals_ignoring_case(charset, "utf-8") && !extended.empty()) return percent_decode(extended);
  return std::string(header(parameters, "filename"));
}

std::string_view without_carriage_return(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

Result<FormField> parse_part(std::string_view rest, std::size_t number) {
  FormField field;
  while (!rest.empty()) {
    std::string_view line = without_carriage_return(take_until(rest, '\n'));
    if (line.empty()) break;
    if (line.find(':') == nowhere) {
      return Error{fmt::format("part {} of the multipart body has no blank line after its headers", number)};
    }
    const std::string_view name = trim(take_until(line, ':'));
    if (equals_ignoring_case(name, "Content-Type")) {
      field.content_type = trim(line);
    } else if (equals_ignoring_case(name, "Content-Disposition")) {
      const Headers parameters = parse_parameters(line);
      field.name = header(parameters, "name");
      field.filename = filename_of(parameters);
    }
  }
  if (field.name.empty()) {
    return Error{fmt::format("part {} of the multipart body has no Content-Disposition header with a name", number)};
  }
  field.value = rest;
  return field;
}

enum class Line : std::uint8_t { content, opens_part, closes_body };

Line classify(std::string_view line, std::string_view boundary) {
  if (!line.starts_with("--") || !line.substr(2).starts_with(boundary)) return Line::content;
  const std::string_view after = line.substr(2 + boundary.size());
  const bool closes = after.starts_with("--");
  if (!trim(after.substr(closes ? 2 : 0)).empty()) return Line::content;
  return closes ? Line::closes_body : Line::opens_part;
}

}  // namespace

MediaType parse_media_type(std::string_view header) {
  const std::string_view type = take_until(header, ';');
  const Headers parameters = parse_parameters(header);
  return {.type = to_lower(trim(type)),
          .charset = to_lower(net::header(parameters, "charset")),
          .boundary = std::string(net::header(parameters, "boundary"))};
}

std::vector<FormField> parse_form(std::string_view text) {
  std::vector<FormField> fields;
  while (!text.empty()) {
    std::string_view pair = take_until(text, '&');
    if (pair.empty()) continue;
    const std::string_view name = take_until(pair, '=');
    fields.push_back({.name = percent_decode(name, Plus::is_space), .value = percent_decode(pair, Plus::is_space)});
  }
  return fields;
}

Result<std::vector<FormField>> parse_multipart(std::string_view body, std::string_view boundary) {
  if (boundary.empty()) return Error{"the multipart Content-Type names no boundary"};
  std::vector<FormField> fields;
  std::size_t part_start = nowhere;
  bool bare_line_feeds = false;
  for (std::string_view rest = body; !rest.empty();) {
    const std::size_t line_start = body.size() - rest.size();
    const std::string_view line = take_until(rest, '\n');
    const Line kind = classify(line, boundary);
    if (kind == Line::content) continue;
    if (part_start != nowhere) {
      // The line break before a delimiter belongs to the delimiter.
      std::string_view part = body.substr(part_start, line_start - part_start);
      if (part.ends_with('\n')) part.remove_suffix(1);
      auto field = parse_part(bare_line_feeds ? part : without_carriage_return(part), fields.size() + 1);
      if (!field) return field.error();
      fields.push_back(*std::move(field));
    }
    if (kind == Line::closes_body) return fields;
    part_start = body.size() - rest.size();
    bare_line_feeds = !line.ends_with('\r');
  }
  const std::string shown = printable(abbreviate(boundary, 80));
  if (part_start == nowhere) return Error{fmt::format("the multipart body lacks its boundary \"--{}\"", shown)};
  return Error{fmt::format("the multipart body ends without its closing boundary \"--{}--\"", shown)};
}

}  // namespace sandlot::net
