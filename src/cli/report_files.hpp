#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "cli/html_report.hpp"
#include "grade/record.hpp"

/// The reports that `run` and `report` write to files.
namespace sandlot::cli {

/// What a format's option takes to print its report instead.
inline constexpr const char* standard_output = "-";

/// An option for each format. If they `may_print`, one without a file stands for `standard_output`.
std::vector<Option> report_options(bool may_print);

/// The files that those options name, but for any of `inputs`. Throws InvalidInput for one that looks like the user's
/// own, as when the name after a flag was forgotten.
std::vector<std::string> report_files(const Arguments& arguments, const std::vector<std::string>& inputs);

/// Throws InvalidInput if it looks like the user's own file, or `is_taken`.
void require_own_file(std::string_view flag, const std::string& file, bool is_taken = false);

/// Empties those that exist: an earlier run's report must not be taken for this one's, however this one ends.
void empty_stale_reports(const std::vector<std::string>& files);
/// Makes an empty file. Throws InvalidInput if it cannot be written.
void empty_file(const std::string& file);

bool prints_report(const Arguments& arguments);
/// Throws SystemFailure.
void write_reports(const Arguments& arguments, const RunRecord& run, const Whereabouts& whereabouts);

/// Empty if there is no such file, or it is as a run leaves it that did not end. Throws InvalidInput.
std::optional<RunRecord> read_report(const std::string& file);

Option fail_on_option();
/// --fail-on, or SANDLOT_FAIL_ON. Throws InvalidInput.
std::optional<FailOn> parse_fail_on(const Arguments& arguments);

}  // namespace sandlot::cli
