#include "cli/recordings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "base/text.hpp"
#include "cli/settings.hpp"
#include "history/runs.hpp"

namespace sandlot::cli {
namespace {

namespace fs = std::filesystem;

struct RunChoice {
  fs::path folder;
  TrialChoice trials;
};

bool is_run(const std::string& word) {
  std::error_code error;
  if (fs::is_regular_file(word, error)) return false;
  return word == "last" || parse_decimal(word) || fs::exists(fs::path(word) / "run.json", error);
}

/// Nothing if the word names no run.
std::optional<RunChoice> run_choice(const Arguments& arguments, std::string word) {
  TrialChoice trials{.scenario = arguments.text("--scenario")};
  const std::size_t colon = word.rfind(':');
  if (std::error_code error; colon != std::string::npos && !fs::exists(word, error)) {
    trials.trial = parse_decimal(std::string_view(word).substr(colon + 1));
    if (trials.trial) word.erase(colon);
  }
  if (!is_run(word)) return {};
  return RunChoice{run_folder_named(arguments, Node(word, "a run's id")), std::move(trials)};
}

std::vector<fs::path> json_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error); !error && at != fs::recursive_directory_iterator();
       at.increment(error)) {
    if (at->path().extension() == ".json") files.push_back(at->path());
  }
  if (error) throw InvalidInput(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::ranges::sort(files);
  return files;
}

}  // namespace

fs::path run_folder_named(const Arguments& arguments, const Node& word) {
  std::string text = word.text();
  if (text == "last") return find_run_folder(data_folder(arguments), std::nullopt);
  if (std::error_code error; !parse_decimal(text) && fs::is_directory(text, error)) return text;
  return find_run_folder(data_folder(arguments),
                         parse_whole_number(word.location().file, text, 1, std::numeric_limits<int>::max()));
}

std::vector<fs::path> recording_files(const Arguments& arguments, const std::string& word) {
  std::error_code error;
  const auto run = run_choice(arguments, word);
  if (!run && !fs::is_directory(word, error)) return {word};
  std::vector<fs::path> files = run ? trial_files(run->folder, run->trials) : json_files_in(word);
  if (files.empty()) throw InvalidInput(fmt::format("found no recording in {}", word));
  return files;
}

StoredTrial one_recording(const Arguments& arguments, const std::string& word) {
  const auto run = run_choice(arguments, word);
  return run ? load_trial(run->folder, run->trials) : read_recording(word);
}

}  // namespace sandlot::cli
