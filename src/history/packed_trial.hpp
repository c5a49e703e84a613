#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "catalog/definition.hpp"
#include "history/recording.hpp"

/// A trial as the history keeps it. Its journal is `{version, answer, turn_answers, journal, world}`: the entries as
/// checks see them, which can be read with no world at all, and in `world` what else it takes to rebuild one. What
/// trials have in common, each service's first records and each API description, is in parts, which `world` names by
/// their hashes.
namespace sandlot {

std::string part_hash(std::string_view part);

struct PackedTrial {
  Value journal;
  std::vector<std::string> parts;  ///< As JSON, without those of earlier trials
};

/// Packs the trials of one run. It runs no handler, and reads first records only if it has not met them before.
class TrialPacker {
 public:
  /// The mask must outlive this.
  explicit TrialPacker(const Mask& mask) : mask_(mask) {}

  PackedTrial pack(const StoredTrial& trial);

 private:
  using Tables = std::vector<std::pair<std::string, Records>>;

  std::string add_part(std::string_view kind, const Value& content, PackedTrial& packed);
  std::string keep_records(Tables tables, PackedTrial& packed);
  std::string keep_description(const Value& description, PackedTrial& packed);

  const Mask& mask_;
  std::set<std::string> hashes_;
  std::vector<std::pair<Tables, std::string>> recent_records_;  ///< With their hashes, the last used first
  std::vector<std::pair<Value, std::string>> descriptions_;
};

/// A part by its hash; null if there is none.
using PartFinder = std::function<Value(const std::string& hash)>;

/// Rebuilds packed trials, and remembers what they share.
class TrialUnpacker {
 public:
  explicit TrialUnpacker(PartFinder find) : find_(std::move(find)) {}

  /// With the worlds, the answers, the task and the definitions. Throws InvalidInput.
  StoredTrial unpack(const Value& journal);
  /// Throws InvalidInput.
  const Value& part(const std::string& hash);

 private:
  const WorldDefinition& definition_of(const Value& world);

  PartFinder find_;
  std::map<std::string, Value> parts_;
  std::optional<std::pair<Value, WorldDefinition>> last_definition_;  ///< With what it was made from
};

}  // namespace sandlot
