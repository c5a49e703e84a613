#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lifecycle/spec.hpp"

/// Tells the tool's part of a shared file from the user's.
namespace sandlot::lifecycle {

std::string_view without_outer_newlines(std::string_view text);

/// Views of the text, each of whole lines. A start that is never ended stands alone, and takes no text of the user's.
std::vector<std::string_view> find_sections(std::string_view text, const Section& section);
/// With each of them replaced.
std::string replace_sections(std::string_view text, const Section& section, std::string_view replacement);

/// Whether the text is just these passages, in order, each on lines of its own, with only empty lines around them.
bool consists_of(std::string_view text, const std::vector<std::string>& passages);

bool is_owned_item(const Value& item, const JsonEntries& entries);
std::vector<Value> find_entries(const Value& document, const JsonEntries& entries);
Value without_entries(const Value& document, const JsonEntries& entries);
/// With `entry` as one of them, and the objects on the way.
Value with_entry(const Value& document, const JsonEntries& entries, const Value& entry);
/// With the user's entry beside where they belong.
Value with_neighbour(const Value& document, const JsonEntries& entries);

}  // namespace sandlot::lifecycle
