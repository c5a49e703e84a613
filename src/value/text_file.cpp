#include "value/text_file.hpp"

#include <utility>

#include "base/files.hpp"
#include "base/utf16.hpp"
#include "value/document.hpp"
#include "value/source.hpp"

namespace sandlot {

std::string without_byte_order_mark(std::string bytes) {
  if (!bytes.starts_with(byte_order_mark) && !utf16::has_mark(bytes)) return bytes;
  try {
    return std::string(Source("", bytes).text());
  } catch (const InvalidInput&) {
    return bytes;
  }
}

Result<std::string> read_text_file(const std::filesystem::path& path) {
  auto bytes = read_file(path, max_document_bytes);
  if (!bytes) return bytes;
  return without_byte_order_mark(*std::move(bytes));
}

}  // namespace sandlot
