#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Other people's text in Markdown. It goes only into code, where nothing is a link, a tag, a mention or a command.
namespace sandlot::report {

/// A code span on one line, of at most `limit` code points, that is safe in a table too.
std::string code_span(std::string_view text, std::size_t limit = 300);

/// A fenced block that nothing in it can close, with a blank line after it. It must start a line. Lines past
/// `max_bytes` are left out.
std::string code_block(std::string_view text, std::size_t max_bytes = 8000);

}  // namespace sandlot::report
