#pragma once

#include <cstddef>
#include <string_view>

namespace sandlot {

constexpr std::size_t max_reference_bytes = std::size_t{32} << 20U;

/// The Markdown parser copies a definition (`[x]: URL "title"`) to each `[x]`, so a small text can stand for gigabytes.
/// This tells, in linear time, whether those copies might pass `max_reference_bytes`. Lines end in "\n".
bool has_huge_references(std::string_view markdown);

}  // namespace sandlot
