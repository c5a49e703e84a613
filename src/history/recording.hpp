#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "grade/verdict.hpp"
#include "value/document.hpp"
#include "value/mask.hpp"
#include "world/collection_memo.hpp"

/// A recording is one file with a world's services, its first records and its journal, and what else checks saw of a
/// trial. Reading one runs no handler.
namespace sandlot {

struct StoredTrial {
  World seeded;
  Evidence evidence;
  std::vector<expr::Definition> definitions;
  std::string scenario;  ///< Empty for a served world, which has none of what follows but `is_masked`
  std::string scenario_file;
  std::string plot;  ///< A hash of what the agent was told, and of what was to happen while it ran
  std::int64_t number = 1;
  std::string status;
  Conduct conduct;  ///< Without what Python scored
  bool is_masked = false;
};

/// Writes recordings, and masks and spells only once the first records that they share. For one thread.
class Recorder {
 public:
  /// The mask must outlive it.
  explicit Recorder(const Mask& mask) : mask_(mask) {}

  /// `describe` gives what stands for an API description: itself, or the number of a `shared_description_file`.
  std::string text(const StoredTrial& trial, const std::function<Value(const Value&)>& describe = std::identity());

 private:
  struct Json {
    std::string text;
    bool is_masked = false;
  };

  Json first_records(const World& seeded);

  const Mask& mask_;
  CollectionMemo<Json> memo_;
  std::pair<std::string, std::string> hashed_records_;  ///< The last text, and its hash
};

std::string recording_text(const StoredTrial& trial, const Mask& mask);

/// Throws InvalidInput, with the file's name and the cause.
StoredTrial read_recording(const std::filesystem::path& file);

/// Where a run's folder keeps a description that its trials share.
std::filesystem::path shared_description_file(const std::filesystem::path& run, std::int64_t number);

/// Any JSON file of Sandlot's own that has a version. Throws InvalidInput.
Node read_stored(const std::filesystem::path& file);

}  // namespace sandlot
