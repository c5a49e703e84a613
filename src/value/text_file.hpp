#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace sandlot {

/// In UTF-8.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The bytes as UTF-8 without a byte order mark, if they have one. For whatever looks at a file that someone saved
/// before, or without, reading it as a document. Bytes that are not what their mark says are left for the parser.
std::string without_byte_order_mark(std::string bytes);

/// A file of at most `max_document_bytes`, read so.
Result<std::string> read_text_file(const std::filesystem::path& path);

}  // namespace sandlot
