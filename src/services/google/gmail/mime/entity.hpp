#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/headers.hpp"

/// Reads mail. Lines may end in CRLF or in LF alone.
namespace sandlot::google::mime {

/// A message, or a part of one. Its views are of the text that was parsed.
struct Entity {
  std::string_view source;
  Headers headers;                      ///< Unfolded, and not decoded
  std::vector<std::string_view> lines;  ///< Each header as it is written, with its line end
  std::string_view body;                ///< As it is written
  std::string type;                     ///< "text/plain"
  std::string charset;
  std::string filename;
  bool is_attachment = false;
  std::shared_ptr<const std::string> bytes;  ///< The body without its transfer encoding; null for a multipart
  std::vector<Entity> parts;                 ///< A multipart's, or the one message within a message/rfc822
  std::string margins;                       ///< What a multipart has before its first part and after its last

  bool is_multipart() const { return bytes == nullptr; }
  /// The bytes as UTF-8.
  std::string text() const;
};

/// Refuses a message whose structure or encoding is broken.
Entity parse(std::string_view source);

/// The entity with each of these headers at the top instead of any of that name. An empty value only removes.
std::string with_headers(const Entity& entity, const Headers& changes);

/// The entity with `change` applied to all its text, beneath any encoding. What that leaves alone stays as it is.
std::string rewrite(const Entity& entity, const std::function<std::string(std::string)>& change);

/// Base64 in lines.
std::string encode_body(std::string_view bytes);

}  // namespace sandlot::google::mime
