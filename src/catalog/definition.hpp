#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/services.hpp"
#include "value/document.hpp"

namespace sandlot {

class FirstRecords;

/// A world file with all that it extends folded in.
struct WorldDefinition {
  Node document;
  std::vector<Node> setup;  ///< Those of the extended worlds first
  std::vector<Node> faults;
  std::vector<Diagnostic> warnings;
  std::vector<ServiceDefinition> services;  ///< Shared by every world that is built from it
  std::vector<Node> events;                 ///< Those of the extended worlds first
  /// The ids of a scenario's `steps` and turns, so that its events and checks may name them.
  std::vector<std::string> later_ids;
  std::shared_ptr<FirstRecords> first_records;  ///< Likewise shared, and filled by the first build. May be null.
};

/// The keys of a world file.
const std::vector<std::string>& world_keys();

/// `reference` is a starter's name, a file's path or a world itself. Paths are relative to `folder`; without one, as
/// for a world that a client uploads, no file is read. Throws InvalidInput.
WorldDefinition load_world(const Node& reference, const std::optional<std::filesystem::path>& folder,
                           Descriptions& descriptions);
/// With no registered descriptions.
WorldDefinition load_world(const Node& reference, const std::optional<std::filesystem::path>& folder);

/// One document that extends nothing and names no file or id, and that `load_world` reads back as the same world.
Value flatten(const WorldDefinition& definition);

}  // namespace sandlot
