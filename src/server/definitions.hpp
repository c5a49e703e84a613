#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "catalog/definition.hpp"
#include "history/specs.hpp"

namespace sandlot::server {

/// Reads what worlds are made from, each project's apart. Those that were read last are kept, so that the worlds of one
/// starter or document share their services and their first records. Safe to use from several threads.
class Definitions {
 public:
  using Specs = std::function<SpecStore(std::string_view project)>;

  explicit Definitions(Specs specs) : specs_(std::move(specs)) {}

  /// `reference` is a starter's name or a world. Throws InvalidInput.
  WorldDefinition load(std::string_view project, const Node& reference);
  Descriptions& descriptions(std::string_view project);

 private:
  struct Kept {
    std::string key;
    WorldDefinition definition;
  };

  bool has_all_specs(std::string_view project, const WorldDefinition& definition) const;

  const Specs specs_;
  std::mutex mutex_;
  std::map<std::string, Descriptions, std::less<>> descriptions_;
  std::list<Kept> kept_;  ///< The last used comes first
};

}  // namespace sandlot::server
