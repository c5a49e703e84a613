#include "catalog/first_records.hpp"

#include <algorithm>

#include "world/secret_values.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

std::vector<Value> sources_of(const WorldDefinition& definition) {
  std::vector<Value> sources{definition.document.value()};
  for (const ServiceDefinition& each : definition.services) sources.push_back(each.section.value());
  return sources;
}

}  // namespace

World FirstRecords::built_in(const WorldDefinition& definition, const Blueprint& blueprint) {
  std::vector<Value> sources = sources_of(definition);
  const std::scoped_lock lock(mutex_);
  if (kept_ && kept_->blueprint().start == blueprint.start && kept_->blueprint().services == blueprint.services &&
      std::ranges::equal(sources, sources_, &Value::shares)) {
    return *kept_;
  }
  const auto common = std::make_shared<Blueprint>(blueprint);
  common->seed = Blueprint().seed;
  auto tx = Transaction::seeding(World(common));
  for (const ServiceDefinition& each : definition.services) {
    if (!each.service->is_described) each.service->seed(tx, each.section);
  }
  sources_ = std::move(sources);
  return kept_.emplace(tx.world());
}

World FirstRecords::seed(const WorldDefinition& definition, const std::shared_ptr<const Blueprint>& blueprint) {
  auto tx = Transaction::seeding(built_in(definition, *blueprint).with_blueprint(blueprint));
  for (const ServiceDefinition& each : definition.services) {
    if (each.service->is_described) each.service->seed(tx, each.section);
  }
  seed_secret_values(tx, definition.document["secrets"]);
  return tx.world();
}

}  // namespace sandlot
