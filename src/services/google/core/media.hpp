#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "world/service.hpp"

/// However it was uploaded (simple, multipart or resumable), media reaches the plain endpoint's handler once, whole,
/// beside the metadata's members. In `args` it is `media: {mimeType, content}`, or with `content_base64`, which is also
/// how a step or a tool sends it.
namespace sandlot::google {

struct Media {
  std::string type;  ///< In lower case, without parameters; empty if none was named
  std::string bytes;
};

std::optional<Media> uploaded(const Context& context);

/// A reply of bytes. No mask is applied to it, and a Range header is honoured.
Reply download(const Context& context, std::string_view filename, Media media);

}  // namespace sandlot::google
