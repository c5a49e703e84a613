#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "grade/record.hpp"

namespace sandlot::report {

struct MarkdownExtras {
  std::string_view suggestion;  ///< A model's, as plain text
  std::string_view log_url;     ///< Of the CI job
  /// The least grave parts are left out to fit, and the report says so. The default is what a step summary may hold.
  std::size_t max_bytes = 1'000'000;
};

/// For GitHub and GitLab: the verdict, what changed in the tests, then the findings with regressions first.
std::string markdown(const RunRecord& run);
std::string markdown_with(const RunRecord& run, const MarkdownExtras& extras);

}  // namespace sandlot::report
