#include "cli/report_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/html_page.hpp"
#include "cli/settings.hpp"
#include "grade/record_json.hpp"
#include "report/evidence.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "report/markdown.hpp"
#include "scenario/suite.hpp"
#include "value/json.hpp"
#include "value/source.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_report_bytes = std::size_t{1} << 30U;

struct ReportFormat {
  const char* flag;
  const char* help;
  std::string (*render)(const RunRecord&);                    ///< Null for HTML, which needs more than the record
  std::string (*render_as_json)(const RunRecord&) = nullptr;  ///< For a file that is named like JSON
};

constexpr std::array report_formats{
    ReportFormat{"--json", "Write a JSON report", report::json},
    ReportFormat{"--junit", "Write a JUnit XML report", report::junit},
    ReportFormat{"--markdown", "Write a Markdown report", report::markdown},
    ReportFormat{"--html", "Write the dashboard's views of the run as one HTML file", nullptr},
    ReportFormat{"--evidence", "Write a verification record: Markdown, or JSON if FILE ends in .json",
                 report::evidence_markdown, report::evidence_json},
};

bool is_among(const std::string& file, const std::vector<std::string>& files) {
  std::error_code error;
  return std::ranges::any_of(
      files, [&](const std::string& other) { return other == file || fs::equivalent(other, file, error); });
}

}  // namespace

std::vector<Option> report_options(bool may_print) {
  std::vector<Option> options;
  options.reserve(report_formats.size());
  for (const ReportFormat& format : report_formats) {
    options.push_back({.name = format.flag,
                       .value = "FILE",
                       .help = std::string(format.help) + (may_print ? "; without FILE, print it" : ""),
                       .bare_value = may_print ? standard_output : ""});
  }
  return options;
}

void require_own_file(std::string_view flag, const std::string& file, bool is_taken) {
  const std::string extension = to_lower(fs::path(file).extension().string());
  if (is_taken || extension == ".yaml" || extension == ".yml" || is_scenario_file(file)) {
    throw InvalidInput(fmt::format("{} would write its report over {}", flag, file),
                       fmt::format("give the report a file of its own: {} FILE", flag));
  }
}

std::vector<std::string> report_files(const Arguments& arguments, const std::vector<std::string>& inputs) {
  std::vector<std::string> files;
  for (const ReportFormat& format : report_formats) {
    const auto file = arguments.text(format.flag);
    if (!file) continue;
    if (format.render == nullptr) require_dashboard();
    require_own_file(
        format.flag, *file,
        std::ranges::count(files, *file) > 0 || (format.render != report::json && is_among(*file, inputs)));
    files.push_back(*file);
  }
  std::erase_if(files, [&](const std::string& file) { return file == standard_output || is_among(file, inputs); });
  return files;
}

void empty_file(const std::string& file) {
  try {
    write_file(file, "");
  } catch (const SystemFailure& failure) {
    throw InvalidInput(failure.what());
  }
}

void empty_stale_reports(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (std::error_code error; fs::is_regular_file(file, error)) empty_file(file);
  }
}

bool prints_report(const Arguments& arguments) {
  return std::ranges::any_of(
      report_formats, [&](const ReportFormat& format) { return arguments.text(format.flag) == standard_output; });
}

void write_reports(const Arguments& arguments, const RunRecord& run, const Whereabouts& whereabouts) {
  for (const ReportFormat& format : report_formats) {
    const auto file = arguments.text(format.flag);
    if (!file) continue;
    const auto render =
        format.render_as_json != nullptr && file->ends_with(".json") ? format.render_as_json : format.render;
    const std::string text = render != nullptr ? render(run) : html_report(run, whereabouts);
    if (file == standard_output) {
      print(text);
    } else {
      write_file(*file, text);
    }
  }
}

std::optional<RunRecord> read_report(const std::string& file) {
  if (std::error_code error; !fs::exists(file, error) && !error) return {};
  auto bytes = read_file(file, max_report_bytes);
  if (!bytes) throw InvalidInput(bytes.error().message);
  const Source source(file, *std::move(bytes));
  if (trim(source.text()).empty()) return {};
  const auto report = parse_json(source.text());
  if (!report) throw InvalidInput(fmt::format("{} is not a JSON report: {}", file, report.error().message));
  return read_record(Node(*report, file));
}

Option fail_on_option() {
  return {.name = "--fail-on",
          .value = "WHAT",
          .help = "What makes the exit status 1: failure (the default), regression or never",
          .choices = {"failure", "regression", "never"}};
}

std::optional<FailOn> parse_fail_on(const Arguments& arguments) {
  static const std::vector<std::string> choices{"failure", "regression", "never"};
  Node word = arguments.node("--fail-on");
  if (const auto variable = setting("SANDLOT_FAIL_ON"); variable && !word) word = Node(*variable, "SANDLOT_FAIL_ON");
  if (!word) return {};
  return static_cast<FailOn>(word.choice("value", choices));
}

}  // namespace sandlot::cli
