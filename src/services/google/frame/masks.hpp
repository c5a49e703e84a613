#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/value.hpp"

namespace sandlot::google {

/// A selection of fields: "nextPageToken,files(id,owners/emailAddress)". A dot does as a slash does.
struct Mask {
  std::string name;       ///< "*" for every field; empty at the root
  bool is_whole = false;  ///< Whatever else is named below it
  std::vector<Mask> below;
};

/// Refuses a mask that is malformed, or names what the API's `schema` lacks.
Mask parse_mask(std::string_view text, std::string_view api, std::string_view schema);

/// What a mask selects of a reply.
Value select(const Value& value, const Mask& mask);
/// `target` with the mask's fields as they are in `source`, and without those that it lacks.
Value overwrite(const Value& target, const Value& source, const Mask& mask);

/// Without null members, at any depth.
Value without_nulls(const Value& value);

}  // namespace sandlot::google
