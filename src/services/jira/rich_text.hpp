#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "services/jira/request.hpp"

/// Descriptions, comments and the like. They are stored in both forms, so each version reads back what it wrote.
namespace sandlot::jira {

/// Of the wiki markup, whichever form was sent.
inline constexpr std::size_t max_text_length = 32767;

/// `{wiki, adf}`, or null for nothing. Refuses the other version's form, invalid ADF and text that is too long, as a
/// problem with `field`.
Value read_rich_text(const Editor& editor, std::string_view field, const Value& sent);
inline Value show_rich_text(const Viewer& viewer, const Value& wiki, const Value& document) {
  return viewer.version == 2 ? wiki : document;
}
std::string html_of(const World& world, const Value& document);
/// For `all_text`: what a reader sees, and then the markup if that differs, as `*` and `_` may be part of a secret.
std::string prose_in(const Value& wiki, const Value& document);
/// The addresses of the users whom the ADF within a value mentions.
Value mentions_in(const World& world, const Value& value);

}  // namespace sandlot::jira
