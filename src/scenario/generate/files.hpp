#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "scenario/generate/draft.hpp"

/// Drafts as files. Each starts with a stamp: a hash of the rest, by which an edit is noticed.
namespace sandlot::generate {

enum class Format : bool { yaml, python };

std::string file_name(std::string_view scenario, Format format);
std::string render(const Api& api, const Draft& draft, Format format);

enum class Condition : std::uint8_t {
  absent,
  pristine,  ///< As it was generated
  edited,
  foreign,  ///< Anything without a stamp, a link included
};

Condition condition_of(const std::filesystem::path& file);

/// Whether it is as it was generated for this service and description.
bool is_pristine_for(const Api& api, const std::filesystem::path& file, Format format);

}  // namespace sandlot::generate
