#pragma once

#include <string>
#include <string_view>

namespace sandlot {

/// What a reader sees of it.
std::string html_to_text(std::string_view html);

/// Safe between tags and in an attribute within double quotes.
std::string escape_html(std::string_view text);

}  // namespace sandlot
