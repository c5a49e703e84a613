#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "services/openapi/crud.hpp"
#include "services/openapi/section/fields.hpp"

/// Fields that hold the ids of other records.
namespace sandlot::openapi::section {

struct Reference {
  enum class OnDelete : std::uint8_t { refuse, cascade, allow };

  const Resource* from = nullptr;
  FieldPath path;  ///< Keys; any list on the way, or at the end, stands for each of its items
  const Resource* to = nullptr;
  OnDelete on_delete = OnDelete::refuse;
};

using References = std::vector<Reference>;

/// From the section's `references`, whose fields get indexes. Throws InvalidInput.
References parse_references(const Node& node, Model& model);

/// The record with `exchange(id)` in place of each id that the reference finds in it. One that becomes null is left
/// out. An object stands for its own id.
Value exchange_ids(const Reference& reference, const Value& record, const std::function<Value(const Value&)>& exchange);
std::vector<Value> ids_in(const Reference& reference, const Value& record);

/// The first id in `after`, and not in `before`, that leads to no record.
std::optional<Misfit> find_dangling(const World& world, const References& references, const Resource& resource,
                                    const Value& before, const Value& after);

/// Holds the transaction's changes to the references: deletes what cascades, and throws a Refusal for an id that leads
/// nowhere. The ids that the server made up for what the request created are let pass.
void enforce(const References& references, const Exchange& exchange, const Effect& effect);

}  // namespace sandlot::openapi::section
