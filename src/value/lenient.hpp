#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "value/document.hpp"
#include "value/json.hpp"

/// The parsers as ForeignDocument uses them.
namespace sandlot {

/// Each parser passes over any further faults in silence.
inline constexpr std::size_t max_noted_faults = 20;

struct RepeatedKey {
  Value object;
  Value key;
};

/// How the error starts for JSON that is nested too deeply, and may well be valid.
inline constexpr std::string_view too_deep_message = "lists and maps nest more than";

enum class JsonSyntax : bool { strict, with_comments_and_final_commas };

Result<Value, JsonError> parse_json_leniently(std::string_view text, JsonSyntax syntax,
                                              std::vector<RepeatedKey>& repeats);

/// The first document of the stream that is not empty.
Node parse_yaml_leniently(std::string text, std::string file, std::vector<Diagnostic>& faults);

}  // namespace sandlot
