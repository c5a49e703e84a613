#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "world/call.hpp"

/// The bodies of multipart uploads, batches and mail. Lines may end in CRLF or in LF alone, as Python's client sends
/// them.
namespace sandlot::google {

struct Entity {
  Headers headers;
  std::string_view body;
};

struct Multipart {
  std::string_view preamble;
  std::vector<std::string_view> parts;
  std::string_view epilogue;
  bool is_closed = false;
};

/// Of a body that is `binary`, a CR before a delimiter is content unless the part's own delimiter ended in CRLF.
enum class Content : bool { text, binary };

/// Stops once it has more than `most` parts.
Multipart split_multipart(std::string_view body, std::string_view boundary, Content content, std::size_t most);

/// Headers, a blank line and a body. Refuses a line that is no header.
Entity read_entity(std::string_view text);
/// Refuses a malformed body, and one with over `most` parts.
std::vector<Entity> read_parts(const WireRequest& request, std::size_t most);

/// "text/plain" for "Text/Plain; charset=UTF-8".
std::string bare_type(std::string_view content_type);

/// Removes a line from `rest`, and returns it without its end.
std::string_view take_line(std::string_view& rest);

}  // namespace sandlot::google
