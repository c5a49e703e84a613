#include "services/openapi/section/legible_id.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "services/openapi/crud.hpp"
#include "services/openapi/crud/filling.hpp"
#include "services/openapi/crud/store.hpp"

namespace sandlot::openapi::section {
namespace {

std::string prefix_of(const Resource& resource) {
  constexpr std::size_t letters = 4;
  const Value& keywords = resource.traits->id_schema.outline().keywords;
  const auto examples = keywords["examples"].items();
  const std::string_view example = examples.empty() ? keywords["example"].text() : examples.front().text();
  const std::size_t mark = example.rfind('_');
  if (mark != std::string_view::npos && mark > 0) return std::string(example.substr(0, mark));
  return resource.name.substr(0, std::min(letters, resource.name.find('_')));
}

}  // namespace

Value legible_id(const World& world, const Resource& resource) {
  if (resource.is_singleton) return {};
  const schema::Schema& own = resource.traits->id_schema;
  const std::string prefix = prefix_of(resource);
  Value id;
  for (std::size_t nth = world.records(resource.collection).size() + 1;; ++nth) {
    id = fmt::format("{}_{:04}", prefix, nth);
    if (find_record(world, resource, id).is_null()) break;
  }
  const auto takes = [&](const schema::Schema& slot) {
    return slot.outline().keywords["format"].is_null() && schema::fits(slot, id);
  };
  return takes(own) && std::ranges::all_of(resource.traits->id_parameters, takes) ? id : Value();
}

}  // namespace sandlot::openapi::section
