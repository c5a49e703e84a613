#include "catalog/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "services/openapi/planting.hpp"
#include "world/pipeline.hpp"

namespace sandlot {

StepOutcome add_record(const World& world, const Node& request) {
  request.allow_keys({"collection", "fields"});
  const auto collections = world.blueprint().visible_collections();
  std::vector<std::string> names;
  std::ranges::transform(collections, std::back_inserter(names), &Collection::name);
  const Collection& collection = *collections[request.require("collection").choice("collection", names)];
  const Node fields = request["fields"];
  if (fields && !fields.value().is_object()) fields.fail("`fields` takes a map");
  if (is_full(world)) return {.world = world, .refusal = request.diagnostic("the world has outgrown its `max_bytes`")};

  Transaction tx(world);
  const Service& service = *world.blueprint().find_service(collection.service_name());
  Value record = openapi::plant_record(service, tx, collection, Value::object().with(fields.value()));
  if (record.is_null()) {
    request["collection"].fail(fmt::format("only {}'s own operations write {}", service.name, collection.name),
                               "inject a call as one of the people, or put it in the world");
  }
  Entry entry{
      .at = tx.now(), .kind = Entry::Kind::control, .applied = true, .op = "sandlot.record", .args = request.value()};
  return {std::move(tx).commit(std::move(entry)), std::move(record)};
}

}  // namespace sandlot
