#include "services/google/gmail/mime/entity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/frame/multipart.hpp"
#include "services/google/gmail/mime/charsets.hpp"
#include "services/google/gmail/mime/headers.hpp"

namespace sandlot::google::mime {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr int max_depth = 20;
constexpr std::size_t max_parts = 2000;
constexpr std::size_t max_headers = 1000;
constexpr std::size_t max_header_bytes = std::size_t{32} << 10U;
constexpr std::size_t max_head_bytes = std::size_t{500} << 10U;

Refusal broken(std::string_view why) { return invalid_argument(fmt::format("Invalid MIME message: {}.", why)); }

bool is_header_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char byte) { return byte > ' ' && byte <= '~'; });
}

/// The body starts after a blank line, or at the first line that is no header.
void read_head(Entity& entity) {
  std::string_view rest = entity.source;
  while (!rest.empty()) {
    const std::string_view before = rest;
    const std::string_view line = take_line(rest);
    if (line.empty()) break;
    const std::size_t colon = line.find(':');
    if (!entity.headers.empty() && (line.front() == ' ' || line.front() == '\t')) {
      entity.headers.back().second += line;
      entity.lines.back() = {entity.lines.back().data(), rest.data()};
    } else if (colon != none && is_header_name(line.substr(0, colon))) {
      if (entity.headers.size() == max_headers) throw broken("it has too many headers");
      entity.headers.emplace_back(line.substr(0, colon), line.substr(colon + 1));
      entity.lines.emplace_back(before.data(), rest.data());
    } else {
      rest = before;
      break;
    }
  }
  if (entity.source.size() - rest.size() > max_head_bytes) throw broken("its headers have over 500 KB");
  for (auto& [name, value] : entity.headers) {
    if (value.size() > max_header_bytes) throw broken("a header has over 32 KB");
    value = std::string(trim(value));
  }
  entity.body = rest;
}

std::string from_quoted_printable(std::string_view rest) {
  std::string bytes;
  while (!rest.empty()) {
    const std::string_view before = rest;
    const std::string_view line = take_line(rest);
    const std::string_view content = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (content.ends_with('=')) {
      bytes += decode_escapes(content.substr(0, content.size() - 1));
    } else {
      bytes.append(decode_escapes(line)).append(before.substr(line.size(), before.size() - rest.size() - line.size()));
    }
  }
  return bytes;
}

/// Some programs pad each line.
std::string from_base64_lines(std::string_view body) {
  std::string digits(body);
  std::erase_if(digits, [](char byte) { return byte == '\r' || byte == '\n' || byte == ' ' || byte == '\t'; });
  std::string bytes;
  for (const std::string_view run : split(digits, '=')) {
    const auto decoded = from_base64(run);
    if (!decoded) throw broken("a part that claims to be base64 is not");
    bytes += *decoded;
  }
  return bytes;
}

std::string decode_body(const Entity& entity) {
  const std::string encoding = bare_type(find_header(entity.headers, "Content-Transfer-Encoding"));
  if (encoding == "base64") return from_base64_lines(entity.body);
  if (encoding == "quoted-printable") return from_quoted_printable(entity.body);
  if (encoding.find("uue") != none) throw unsupported("uuencoded mail");
  return std::string(entity.body);
}

Entity read_entity(std::string_view source, std::string_view usual_type, int depth, std::size_t& count) {
  if (depth > max_depth) throw broken("its parts are nested too deeply");
  if (++count > max_parts) throw broken("it has too many parts");
  Entity entity{.source = source};
  read_head(entity);
  const std::string_view content_type = find_header(entity.headers, "Content-Type");
  const std::string_view disposition = find_header(entity.headers, "Content-Disposition");
  Parameters parameters = read_parameters(content_type);
  entity.type = to_utf8(bare_type(content_type), "");
  if (entity.type.find('/') == none) entity.type = usual_type;
  entity.charset = parameters["charset"];
  entity.filename = read_parameters(disposition)["filename"];
  if (entity.filename.empty()) entity.filename = parameters["name"];

  if (entity.type.starts_with("multipart/")) {
    if (parameters["boundary"].empty()) throw broken("a multipart names no boundary");
    const std::string_view part_type = entity.type == "multipart/digest" ? "message/rfc822" : "text/plain";
    // Gmail takes one that lacks its closing delimiter.
    const Multipart found = split_multipart(entity.body, parameters["boundary"], Content::text, max_parts);
    entity.margins = std::string(found.preamble).append(found.epilogue);
    for (const std::string_view part : found.parts) {
      entity.parts.push_back(read_entity(part, part_type, depth + 1, count));
    }
    if (entity.parts.empty()) throw broken("a multipart has no part within its boundary");
    return entity;
  }
  entity.is_attachment =
      !entity.filename.empty() || bare_type(disposition) == "attachment" || !entity.type.starts_with("text/");
  entity.bytes = std::make_shared<const std::string>(decode_body(entity));
  if (entity.type == "message/rfc822") {
    entity.parts.push_back(read_entity(*entity.bytes, "text/plain", depth + 1, count));
  }
  return entity;
}

std::string write_head(const Entity& entity, const Headers& changes) {
  if (changes.empty()) return {entity.source.data(), entity.body.data()};
  std::string head;
  for (const auto& [name, value] : changes) {
    if (!value.empty()) head += fmt::format("{}: {}\r\n", name, value);
  }
  for (std::size_t place = 0; place < entity.headers.size(); ++place) {
    const auto is_it = [&](const auto& each) { return equals_ignoring_case(each.first, entity.headers[place].first); };
    if (std::ranges::any_of(changes, is_it)) continue;
    head.append(entity.lines[place]).append(entity.lines[place].ends_with('\n') ? "" : "\r\n");
  }
  return head + "\r\n";
}

}  // namespace

std::string Entity::text() const { return to_utf8(*bytes, charset); }

Entity parse(std::string_view source) {
  std::size_t count = 0;
  return read_entity(source, "text/plain", 0, count);
}

std::string with_headers(const Entity& entity, const Headers& changes) {
  return write_head(entity, changes).append(entity.body);
}

std::string rewrite(const Entity& entity, const std::function<std::string(std::string)>& change) {
  Headers changes;
  const std::string subject = decode_words(find_header(entity.headers, "Subject"));
  if (const std::string changed = change(subject); changed != subject) {
    changes.emplace_back("Subject", encode_words(changed));
  }
  std::string body;
  if (entity.is_multipart()) {
    const char* done = entity.body.begin();
    for (const Entity& part : entity.parts) {
      body += change({done, part.source.begin()}) + rewrite(part, change);
      done = part.source.end();
    }
    body += change({done, entity.body.end()});
  } else {
    body = entity.parts.empty() ? change(*entity.bytes) : rewrite(entity.parts.front(), change);
    if (body == *entity.bytes) {
      body = entity.body;
    } else if (entity.body != *entity.bytes) {
      body = encode_body(body);
      changes.emplace_back("Content-Transfer-Encoding", "base64");
    }
  }
  return change(write_head(entity, changes)) + body;
}

std::string encode_body(std::string_view bytes) {
  constexpr std::size_t line_bytes = 57;
  std::string lines;
  for (std::size_t at = 0; at < bytes.size(); at += line_bytes) {
    lines.append(to_base64(bytes.substr(at, line_bytes))).append("\r\n");
  }
  return lines;
}

}  // namespace sandlot::google::mime
