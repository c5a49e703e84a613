#include "world/blueprint.hpp"

#include <algorithm>

#include "world/delegation.hpp"
#include "world/polling.hpp"
#include "world/rate_limit.hpp"
#include "world/reactions.hpp"
#include "world/secret_values.hpp"
#include "world/service.hpp"

namespace sandlot {

const Service* Blueprint::find_service(std::string_view name) const {
  const auto found = std::ranges::find_if(services, [&](const auto& service) { return service->name == name; });
  return found != services.end() ? found->get() : nullptr;
}

const Person* Blueprint::find_person(std::string_view handle) const {
  const auto found = std::ranges::find(people, handle, &Person::handle);
  return found != people.end() ? &*found : nullptr;
}

std::vector<std::string> Blueprint::actor_handles() const {
  std::vector<std::string> handles{std::string(agent_handle)};
  for (const Person& person : people) handles.push_back(person.handle);
  return handles;
}

std::vector<std::string> Blueprint::service_names() const {
  std::vector<std::string> names;
  std::ranges::transform(services, std::back_inserter(names), &Service::name);
  return names;
}

std::vector<std::string> Blueprint::operation_names() const {
  std::vector<std::string> names;
  for (const auto& service : services) {
    for (const Operation& operation : service->operations) names.push_back(service->name + "." + operation.name);
  }
  return names;
}

std::vector<std::string> Blueprint::vendor_operation_names() const {
  auto names = operation_names();
  for (const auto& service : services) {
    for (const std::string& missing : service->missing_operations) names.push_back(service->name + "." + missing);
  }
  return names;
}

std::vector<const Collection*> Blueprint::visible_collections() const {
  auto collections = all_collections();
  std::erase_if(collections, [](const Collection* collection) { return collection->hidden; });
  return collections;
}

std::vector<const Collection*> Blueprint::all_collections() const {
  std::vector collections{&own::clock(),       &own::counters(),     &own::timers(), &own::faults(),
                          &own::backoffs(),    &own::events(),       &own::polls(),  &own::buckets(),
                          &own::delegations(), &own::secret_values()};
  for (const auto& service : services) std::ranges::copy(service->collections, std::back_inserter(collections));
  return collections;
}

namespace own {

const Collection& clock() {
  static const Collection collection{.name = "sandlot.clock", .hidden = true};
  return collection;
}

const Collection& counters() {
  static const Collection collection{.name = "sandlot.counters", .hidden = true};
  return collection;
}

const Collection& timers() {
  static const Collection collection{.name = "sandlot.timers", .hidden = true};
  return collection;
}

const Collection& faults() {
  static const Collection collection{.name = "sandlot.faults", .hidden = true};
  return collection;
}

const Collection& backoffs() {
  static const Collection collection{.name = "sandlot.backoffs", .hidden = true};
  return collection;
}

}  // namespace own
}  // namespace sandlot
