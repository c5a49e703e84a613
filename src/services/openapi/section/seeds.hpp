#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "services/openapi/section/references.hpp"

/// The records that a world starts with.
namespace sandlot::openapi::section {

/// The most that one service may have, written and generated.
inline constexpr std::int64_t max_seeds = 100'000;

/// A record that was written out, or the fixed fields of some that are generated.
struct Seed {
  Node node;
  Value fields;
  std::int64_t count = 1;
};

struct Stock {
  Fields fields;
  std::vector<Seed> written;  ///< Those with an id first, so that no other is given it
  std::vector<Seed> generated;
};

/// Parents come before their children, and what is referred to comes first wherever no circle prevents it.
using Seeds = std::vector<Stock>;

/// From the section's `records`, with its files inline. Throws InvalidInput.
Seeds parse_seeds(const Node& node, const Model& model, const References& references);

/// Throws InvalidInput for a repeated id, and for a parent or a reference that leads nowhere.
/// `first_row` keeps what is made up for these records from repeating that of earlier ones.
void plant(Transaction& tx, const Seeds& seeds, const References& references, std::size_t first_row = 0);

}  // namespace sandlot::openapi::section
