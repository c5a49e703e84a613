#pragma once

#include "world/visibility.hpp"

namespace sandlot {

/// A `Visibility::sight` that also tells which records are seen alike, as a channel's messages are. Their readers are
/// then worked out once for them all.
struct SightOfLikes {
  Sight (*sight)(const World&, const Collection&, const Value& record);
  /// All of a record that `sight` reads, which is given that in its place. Null if the record's sight is its own.
  Value (*likeness)(const Collection&, const Value& record);

  Sight operator()(const World& world, const Collection& collection, const Value& record) const {
    const Value part = likeness(collection, record);
    return sight(world, collection, part.is_null() ? record : part);
  }
};

/// Records of a collection that have the same likeness have the same sight in any world. Null promises nothing.
inline Value likeness_of(const Visibility& visibility, const Collection& collection, const Value& record) {
  const auto* likes = visibility.sight.target<SightOfLikes>();
  return likes != nullptr ? likes->likeness(collection, record) : Value();
}

}  // namespace sandlot
