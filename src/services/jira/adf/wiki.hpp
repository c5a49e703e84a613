#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "services/jira/adf/nodes.hpp"

/// What reading and writing wiki markup share.
namespace sandlot::jira::adf {

/// The characters that a backslash makes plain.
inline constexpr std::string_view escapable = "*_-+^~?{}[]!|#&";

struct Effect {
  char marker;
  std::string_view mark;
  std::string_view variant = {};  ///< Of a subsup mark
};

inline constexpr auto effects = std::to_array<Effect>({{'*', "strong"},
                                                       {'_', "em"},
                                                       {'-', "strike"},
                                                       {'+', "underline"},
                                                       {'^', "subsup", "sup"},
                                                       {'~', "subsup", "sub"}});

/// Wiki markup tells panels apart by their background.
struct PanelColor {
  std::string_view type;
  std::string_view color;
};

inline constexpr auto panel_colors = std::to_array<PanelColor>(
    {{"info", "#deebff"}, {"note", "#eae6ff"}, {"success", "#e3fcef"}, {"warning", "#fefae6"}, {"error", "#ffebe6"}});

/// A letter or digit, or any byte beyond ASCII. An effect neither starts nor ends inside a word.
bool is_word_byte(char byte);

/// The length of the escape, `[link]`, `{{code}}` or `!image!` at the start of a text, or 0.
std::size_t enclosed_length(std::string_view text);
/// The length of the bare address at this place, or 0.
std::size_t url_length(std::string_view text, std::size_t place);

/// The inline nodes of a paragraph. Images come back among them as mediaSingle nodes.
Nodes read_inlines(std::string_view markup, const NameOf& name_of);

}  // namespace sandlot::jira::adf
