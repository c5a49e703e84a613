#include "lifecycle/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "grade/record_json.hpp"
#include "value/json.hpp"

namespace sandlot::lifecycle {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1} << 30U;

Value statuses_of(const RunRecord& run) {
  std::vector<Member> statuses;
  statuses.reserve(run.scenarios.size());
  for (const ScenarioRecord& scenario : run.scenarios)
    statuses.push_back({scenario.name, to_string(scenario.status())});
  return Value::object(std::move(statuses));
}

}  // namespace

std::vector<RunFile> files_of(std::size_t position, const ScenarioRecord& scenario, const Transcript& transcript) {
  const std::string stem =
      fmt::format("{}-{}", position + 1, replace_all(replace_all(scenario.name, "/", "-"), " ", "-"));
  const Value head = Value::object({{"version", 1}});
  const Value report = record_value({.scenarios = {scenario}});
  std::vector<RunFile> files{
      {fmt::format("results/{}.json", stem), to_pretty_json(head.with(report["scenarios"].items().front()))}};
  if (!transcript.log.empty()) files.push_back({fmt::format("logs/{}.log", stem), transcript.log});
  if (!transcript.snapshots.empty())
    files.push_back(
        {fmt::format("snapshots/{}.json", stem), to_json(head.with("snapshots", Value::list(transcript.snapshots)))});
  return files;
}

Value journal_of(const Transcript& transcript) {
  constexpr std::size_t longest_log = 200'000;
  return Value::object({{"version", 1},
                        {"answer", ""},
                        {"turn_answers", Value::list()},
                        {"journal", Value::list()},
                        {"lifecycle", Value::object({{"steps", Value::list(transcript.steps)},
                                                     {"log", abbreviate(transcript.log, longest_log)}})}});
}

void Manifest::add(const RunFile& file) { hashes_.push_back({file.name, to_hex(sha256(file.contents))}); }

std::string Manifest::text(const RunRecord& run, std::string_view backend) const {
  return to_pretty_json(Value::object(
      {{"version", 1}, {"backend", backend}, {"scenarios", statuses_of(run)}, {"files", Value::object(hashes_)}}));
}

std::vector<std::string> inconsistencies(const std::filesystem::path& folder, const RunRecord& run) {
  const auto text = read_file(folder / manifest_file, max_file_bytes);
  const auto is_ours = [](const ScenarioRecord& scenario) { return scenario.fingerprint.parts.contains("spec"); };
  if (!text && std::ranges::none_of(run.scenarios, is_ours)) return {};
  const Value manifest = parse_json(text.value_or("")).value_or(Value());
  if (manifest["version"] != 1 || !manifest["files"].is_object())
    return {fmt::format("{} is missing or damaged", manifest_file)};
  std::vector<std::string> sentences;
  if (manifest["scenarios"] != statuses_of(run))
    sentences.push_back(fmt::format("run.json and {} disagree on the scenarios or their results", manifest_file));
  for (const auto& [name, hash] : manifest["files"].members()) {
    std::error_code error;
    const bool is_there =
        process::path_flaw(name.text()).empty() && std::filesystem::is_regular_file(folder / name.text(), error);
    if (!is_there || to_hex(sha256(read_file(folder / name.text(), max_file_bytes).value_or(""))) != hash.text())
      sentences.push_back(fmt::format("{} is {}", name.text(), is_there ? "not as the run wrote it" : "missing"));
  }
  return sentences;
}

}  // namespace sandlot::lifecycle
