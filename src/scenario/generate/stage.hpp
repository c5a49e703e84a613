#pragma once

#include <map>
#include <span>
#include <vector>

#include "scenario/generate/draft.hpp"

namespace sandlot::generate {

/// A world that is being given the records which one request needs.
class Stage {
 public:
  explicit Stage(const Api& api) : api_(api), world_(api.world) {}

  /// The values for a path's links, each that of a new parent wherever it names one. `samples` serve for the others.
  std::vector<Value> scope_of(const openapi::inferred::Mount& mount, std::span<const Value> samples);

  /// The fields that put a record at that place.
  Value place_at(const openapi::inferred::Mount& mount, std::span<const Value> scope);

  /// The id of the one record of that mount's resource that others lie under or refer to. Null if none can be made.
  Value parent(const openapi::inferred::Mount& mount, std::span<const Value> samples);

  /// Returns the fields with the id that the record got.
  Result<Value> add(const openapi::Resource& resource, const Value& fields);

  const World& world() const { return world_; }
  const std::vector<Seed>& seeds() const { return seeds_; }

 private:
  const Api& api_;
  World world_;
  std::vector<Seed> seeds_;
  std::map<const openapi::Resource*, Value> parents_;
};

/// The records of a resource that have all these fields.
std::vector<Value> records_with(const World& world, const openapi::Resource& resource, const Value& fields);

}  // namespace sandlot::generate
