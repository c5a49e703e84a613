#include "services/google/gmail/mime/compose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/google/gmail/mime/entity.hpp"

namespace sandlot::google::mime {
namespace {

bool is_printable(char byte) { return byte >= ' ' && byte <= '~'; }

std::string text_part(std::string_view type, std::string_view text) {
  constexpr std::size_t max_line_length = 998;
  const std::string unified = replace_all(text, "\r\n", "\n");
  const bool is_plain = std::ranges::all_of(split(unified, '\n'), [](std::string_view line) {
    return line.size() <= max_line_length && std::ranges::all_of(line, is_printable);
  });
  const std::string body = replace_all(unified, "\n", "\r\n");
  return fmt::format("Content-Type: {}; charset=\"UTF-8\"\r\n{}\r\n{}", type,
                     is_plain ? "" : "Content-Transfer-Encoding: base64\r\n", is_plain ? body : encode_body(body));
}

std::string attachment_part(const gmail::Attachment& attachment) {
  std::string type = attachment.type;
  const bool is_container = to_lower(type).starts_with("multipart/") || to_lower(type).starts_with("message/");
  if (is_container || type.find('/') == std::string::npos || !std::ranges::all_of(type, is_printable)) {
    type = "application/octet-stream";
  }
  if (type.starts_with("text/") && utf8::is_valid(attachment.bytes)) type += "; charset=\"UTF-8\"";
  return fmt::format("Content-Type: {}\r\nContent-Disposition: attachment{}\r\n", type,
                     write_parameter("filename", attachment.filename)) +
         "Content-Transfer-Encoding: base64\r\n\r\n" + encode_body(attachment.bytes);
}

/// The boundary is a hash of the parts, so none of them holds it.
std::string multipart(std::string_view kind, const std::vector<std::string>& parts) {
  if (parts.size() == 1) return parts.front();
  const std::string boundary = fmt::format("{:028x}", stable_hash(join(parts, "")));
  std::string text = fmt::format("Content-Type: multipart/{}; boundary=\"{}\"\r\n\r\n", kind, boundary);
  for (const std::string& part : parts) text += fmt::format("--{}\r\n{}\r\n", boundary, part);
  return text + fmt::format("--{}--\r\n", boundary);
}

}  // namespace

std::string compose(const Letter& letter) {
  Headers headers{{"MIME-Version", "1.0"},
                  {"From", write_addresses({letter.from})},
                  {"To", write_addresses(letter.to)},
                  {"Cc", write_addresses(letter.cc)},
                  {"Bcc", write_addresses(letter.bcc)},
                  {"Subject", encode_words(letter.subject)}};
  headers.insert(headers.end(), letter.headers.begin(), letter.headers.end());
  std::string head;
  for (const auto& [name, value] : headers) {
    if (!value.empty()) head += fmt::format("{}: {}\r\n", name, value);
  }
  std::vector<std::string> versions;
  if (!letter.text.empty() || letter.html.empty()) versions.push_back(text_part("text/plain", letter.text));
  if (!letter.html.empty()) versions.push_back(text_part("text/html", letter.html));
  std::vector parts{multipart("alternative", versions)};
  for (const gmail::Attachment& attachment : letter.attachments) parts.push_back(attachment_part(attachment));
  return head + multipart("mixed", parts);
}

}  // namespace sandlot::google::mime
