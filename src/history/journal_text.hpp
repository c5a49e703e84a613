#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "value/value.hpp"

namespace sandlot {

/// What `parse_json` makes of a recording, with the entries of its journal parsed on all cores. Nothing if the journal
/// is short, or the text is not laid out as Sandlot writes it.
std::optional<Value> parse_long_recording(std::string_view text, std::size_t nesting);

}  // namespace sandlot
