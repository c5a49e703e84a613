#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/headers.hpp"
#include "value/value.hpp"

/// The bytes of uploaded files, in records and in arguments.
namespace sandlot {

/// A request's body holds 16 MiB, with any multipart framing.
inline constexpr std::size_t max_file_bytes = std::size_t{15} << 20U;

/// `{content}` for UTF-8 without NUL, and otherwise `{content_base64}`.
Value pack_bytes(std::string_view bytes);
/// Refuses a `content_base64` that is none.
std::string unpack_bytes(const Value& packed);

/// The runs of readable characters, a line for each, so that one stray byte hides nothing from a check.
std::string readable_runs(std::string_view bytes);
/// For `all_text`: the text, or the runs of a binary file.
std::string readable_text(const Value& packed);

/// The bytes are the agent's, and share an origin with Sandlot's own pages, so these let no browser run them.
Headers download_headers(std::string_view filename, std::string_view media_type);

}  // namespace sandlot
