#include "cli/sweep_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot::cli {
namespace {

using sweep::Fate;

constexpr std::size_t column_width = 14;

std::string words_for(Fate fate) { return replace_all(sweep::to_string(fate), "_", " "); }

std::string painted(Fate fate, std::size_t width, Style style) {
  const std::string word = fmt::format("{:<{}}", is_finding(fate) ? to_upper(words_for(fate)) : words_for(fate), width);
  return is_finding(fate) ? style.red(word) : is_undecided(fate) ? style.yellow(word) : word;
}

std::string subject_of(const sweep::Case& each) { return printable(fmt::format("{} #{}", each.op, each.nth)); }

std::string matrix_text(const std::vector<SweptCase>& cases, Style style) {
  std::vector<Failure> columns;
  std::map<std::pair<std::int64_t, std::string>, std::map<Failure, Fate>> rows;
  std::size_t width = 0;
  for (const auto& [each, ending, file, trial] : cases) {
    if (std::ranges::count(columns, each.fail) == 0) columns.push_back(each.fail);
    rows[{each.seq, subject_of(each)}][each.fail] = ending.fate;
    width = std::max(width, utf8::length(subject_of(each)));
  }
  const auto line = [&](std::string_view subject, const auto& cell) {
    std::string text = fmt::format("  {:<{}}  ", subject, width);
    for (const Failure column : columns) text += cell(column);
    return text.erase(text.find_last_not_of(' ') + 1) + "\n";
  };
  std::string text = line("", [](Failure column) { return fmt::format("{:<{}}", to_string(column), column_width); });
  for (const auto& [row, fates] : rows) {
    text += line(row.second, [&, &own = fates](Failure column) {
      return own.contains(column) ? painted(own.at(column), column_width, style)
                                  : fmt::format("{:<{}}", "-", column_width);
    });
  }
  return text;
}

Value case_json(const SweptCase& each) {
  return each.sweep_case.fault().with(
      Value::object({{"seq", each.sweep_case.seq},
                     {"outcome", sweep::to_string(each.ending.fate)},
                     {"finding", is_finding(each.ending.fate)},
                     {"detail", join(each.ending.detail, "\n")},
                     {"scenario_file", each.file.empty() ? Value() : Value(each.file)}}));
}

}  // namespace

std::string reproducing_command(const SweptCase& each, std::int64_t seed) {
  return "sandlot run " + each.file + (seed != 1 ? fmt::format(" --seed {}", seed) : "");
}

std::string sweep_text(const SweptScenario& scenario, Style style) {
  std::string text = "\n" + style.bold(printable(scenario.name)) + "\n";
  if (!scenario.lack.empty()) return text + scenario.lack;
  if (scenario.cases.empty()) return text + "  its trial has no write or event for these faults\n";
  text += matrix_text(scenario.cases, style);
  for (const SweptCase& swept : scenario.cases) {
    const auto& [each, ending, file, trial] = swept;
    if (ending.fate == Fate::not_run || (!is_finding(ending.fate) && !is_undecided(ending.fate))) continue;
    text += fmt::format("\n  {}: {} on {}\n", painted(ending.fate, 0, style), to_string(each.fail), subject_of(each));
    for (const std::string& line : ending.detail) text += "    " + printable(line) + "\n";
    if (!file.empty())
      text += fmt::format("    {} {}\n", style.dim("reproduce with:"),
                          printable(reproducing_command(swept, scenario.seed)));
  }
  return text;
}

std::string sweep_summary(const std::vector<SweptScenario>& scenarios) {
  std::map<Fate, std::size_t> counts;
  for (const SweptScenario& scenario : scenarios) {
    for (const SweptCase& each : scenario.cases) ++counts[each.ending.fate];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [fate, count] : counts) parts.push_back(fmt::format("{} {}", count, words_for(fate)));
  return "\n" + (parts.empty() ? "No fault was tried" : join(parts, ", ")) + "\n";
}

Value sweep_json(const std::vector<SweptScenario>& scenarios) {
  std::vector<Value> documents;
  for (const SweptScenario& scenario : scenarios) {
    std::vector<Value> cases;
    std::ranges::transform(scenario.cases, std::back_inserter(cases), case_json);
    documents.push_back(Value::object({{"name", scenario.name},
                                       {"problem", scenario.lack.empty() ? Value() : Value(trim(scenario.lack))},
                                       {"seed", scenario.seed},
                                       {"cases", Value::list(std::move(cases))}}));
  }
  return Value::object({{"version", 1}, {"scenarios", Value::list(std::move(documents))}});
}

}  // namespace sandlot::cli
