#pragma once

#include <string>
#include <string_view>

/// PostgreSQL's text holds no NUL and only valid UTF-8. Each other byte, and U+0001 itself, is stored as U+0001 and two
/// hexadecimal digits, so equal texts stay equal and ordinary ones stay as they are.
namespace sandlot::postgresql {

std::string escape_text(std::string_view bytes);
std::string unescape_text(std::string_view text);

}  // namespace sandlot::postgresql
